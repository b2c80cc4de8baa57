// Package verdict reads an agent's result as a pass, a fail or neither.
package verdict

import (
	"maps"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizgraph"
)

// Outcome is what a verdict means. It is empty for a word that the rules do not know.
type Outcome string

// The outcomes of known verdicts.
const (
	Pass Outcome = vizgraph.Pass
	Fail Outcome = vizgraph.Fail
)

// Rules say which fields hold a verdict and what each word means. They do not change once made.
type Rules vizgraph.VerdictRules

// Default returns the built-in rules.
func Default() *Rules { return (*Rules)(vizgraph.BuiltinVerdicts()) }

// Extend returns the rules with a graph's own fields and words added.
func (r *Rules) Extend(extra *vizgraph.Verdicts) *Rules {
	if extra == nil {
		return r
	}
	extended := &Rules{slices.Clone(r.Fields), slices.Clone(r.Booleans), r.Tallies, maps.Clone(r.Verdicts)}
	for _, field := range extra.Fields {
		extended.Fields = append(extended.Fields, vizgraph.NormalWord(field))
		extended.Booleans = append(extended.Booleans, vizgraph.NormalWord(field))
	}
	for _, word := range extra.Pass {
		extended.Verdicts[vizgraph.NormalWord(word)] = vizgraph.Pass
	}
	for _, word := range extra.Fail {
		extended.Verdicts[vizgraph.NormalWord(word)] = vizgraph.Fail
	}
	return extended
}

// Reading is the verdict of one result.
type Reading struct {
	// Word is the verdict as the agent wrote it, or empty when there is none.
	Word    string
	Outcome Outcome
}

// Read finds the verdict among a result's facts. Any failing field beats a passing one,
// and an unknown word in the field named "verdict" keeps other fields from making a pass.
func (r *Rules) Read(facts []Fact) Reading {
	var best Reading
	bestRank := 0
	for _, fact := range facts {
		if !r.reads(fact) {
			continue
		}
		reading, rank := r.meaning(fact), 1
		switch {
		case reading.Outcome == Fail:
			rank = 4
		case fact.field == "verdict":
			rank = 3
		case reading.Outcome == Pass:
			rank = 2
		case fact.Field == "" && !isBareWord(fact.Value):
			continue
		}
		if rank > bestRank {
			best, bestRank = reading, rank
		}
	}
	return best
}

// Findings returns the words to tally for a result besides its verdict, such as "refuted" or "not refuted".
func (r *Rules) Findings(facts []Fact) []string {
	var words []string
	for _, fact := range facts {
		name := strings.ReplaceAll(fact.field, "_", "")
		if fact.Boolean && !r.reads(fact) && slices.ContainsFunc(r.Tallies, func(t string) bool { return strings.EqualFold(t, name) }) {
			words = append(words, booleanWord(fact))
		}
	}
	return words
}

func (r *Rules) reads(fact Fact) bool {
	if fact.Boolean {
		return slices.Contains(r.Booleans, fact.field)
	}
	return fact.Field == "" || slices.Contains(r.Fields, fact.field)
}

func (r *Rules) meaning(fact Fact) Reading {
	switch {
	case !fact.Boolean:
		return Reading{fact.Value, Outcome(r.Verdicts[fact.word])}
	case fact.Value == "true":
		return Reading{booleanWord(fact), Pass}
	default:
		return Reading{booleanWord(fact), Fail}
	}
}

func booleanWord(fact Fact) string {
	if fact.Value == "true" {
		return fact.Field
	}
	return "not " + fact.Field
}
