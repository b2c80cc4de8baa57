// Package verdict reads the result of an agent or a script as a pass, a failure or neither.
//
// It works in two stages, because a result can be megabytes and the rules can change while it is shown.
// [Extract] goes through the result once and keeps the few short values that could matter:
//
//	{"ok": true, "tests": {"status": "FAIL: two totals"}, "log": "…"}  →  ok is true; tests.status is "FAIL"
//
// [Rules.Read] gives each of those facts a meaning, and the worst one stands: here a failure, "tests.status: FAIL".
package verdict

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cwviz/cwviz/vizgraph"
)

// Outcome is what a verdict means. It is empty when that is neither a pass nor a failure.
type Outcome string

// The outcomes of known verdicts.
const (
	Pass Outcome = vizgraph.Pass
	Fail Outcome = vizgraph.Fail
)

// Doubt is why a result that has no outcome cannot be taken for a good one.
type Doubt string

// The doubts. A plain report has none.
const (
	// Unknown is a verdict that the rules do not know.
	Unknown Doubt = "unknown"
	// Inconclusive is a verdict such as "skipped".
	Inconclusive Doubt = "inconclusive"
	// FailingItem is a failure among the things that a result lists.
	FailingItem Doubt = "failing item"
)

// Reading is the verdict of one result.
type Reading struct {
	// Word is the verdict as it was written, or empty when there is none.
	Word    string
	Outcome Outcome
	Doubt   Doubt
}

// OfRun returns the reading for a script's own result. An agent that lists failures may have been asked to find them,
// and the script decides what follows. A script that ends by listing them has left them standing.
func (r Reading) OfRun() Reading {
	if r.Doubt == FailingItem {
		return Reading{Word: r.Word, Outcome: Fail}
	}
	return r
}

// Rules say which fields hold a verdict and what each word means. They do not change once made.
type Rules struct {
	vizgraph.VerdictRules
	meanings map[string]meaning
	// vocabulary has each word that occurs in a key of meanings, and the fillers and negations.
	vocabulary wordSet
	// addedFields are those that a graph names. It is nil in the built-in rules.
	addedFields wordSet
}

// Default returns the built-in rules.
func Default() *Rules { return defaultRules() }

// Fallback returns the built-in rules for a run whose graph file did not load, and whose own rules are thus not known.
func Fallback() *Rules { return fallbackRules() }

// IsFallback reports whether the rules stand in for those of a graph file that did not load.
func (r *Rules) IsFallback() bool { return r == Fallback() }

var (
	fallbackRules = sync.OnceValue(func() *Rules { return new(*Default()) })
	defaultRules  = sync.OnceValue(func() *Rules {
		r := &Rules{VerdictRules: *vizgraph.BuiltinVerdicts(), meanings: map[string]meaning{}, vocabulary: maps.Clone(fillers)}
		maps.Copy(r.vocabulary, negations)
		for m, words := range map[meaning][]string{inconclusive: r.Inconclusive, finished: r.Finished, finding: r.VerdictRules.Findings} {
			for _, word := range words {
				r.learn(word, m)
			}
		}
		for word, outcome := range r.Verdicts {
			r.learn(word, meaningOfBoolean(outcome == vizgraph.Pass))
		}
		return r
	})
)

func (r *Rules) learn(term string, m meaning) {
	r.meanings[keyOf(term)] = m
	for word := range wordsOf(term) {
		r.vocabulary[word] = true
	}
}

// Extend returns the rules with a graph's own fields and words added. Its words replace built-in ones.
func (r *Rules) Extend(extra *vizgraph.Verdicts) *Rules {
	if extra == nil {
		return r
	}
	extended := &Rules{VerdictRules: r.VerdictRules, meanings: maps.Clone(r.meanings), vocabulary: maps.Clone(r.vocabulary), addedFields: wordSet{}}
	extended.Fields, extended.Booleans, extended.Verdicts = slices.Clone(r.Fields), slices.Clone(r.Booleans), maps.Clone(r.Verdicts)
	maps.Copy(extended.addedFields, r.addedFields)
	for _, field := range extra.Fields {
		extended.Fields = append(extended.Fields, vizgraph.NormalWord(field))
		extended.Booleans = append(extended.Booleans, vizgraph.NormalWord(field))
		extended.addedFields[keyOf(field)] = true
	}
	add := func(words []string, outcome string) {
		for _, word := range words {
			extended.Verdicts[vizgraph.NormalWord(word)] = outcome
			extended.learn(word, meaningOfBoolean(outcome == vizgraph.Pass))
		}
	}
	add(extra.Pass, vizgraph.Pass)
	add(extra.Fail, vizgraph.Fail)
	return extended
}

// Read finds the verdict among a result's facts. The worst stands, so fields that contradict each other are no pass.
func (r *Rules) Read(facts []Fact) Reading {
	var worst meaning
	var word string
	judgesFinding := false
	for i := range facts {
		fact := &facts[i]
		m := fact.builtin
		if r.addedFields != nil {
			m = r.meaningOf(fact)
		}
		// In {"verdict": "refuted", "ok": true} the verdict is the answer, and "ok" says only that there is one.
		if m == finding && fact.field == "verdict" && worst <= passing {
			worst, word, judgesFinding = m, fact.word(), true
		}
		if m > worst && (m > passing || !judgesFinding) {
			worst, word = m, fact.word()
		}
	}
	reading := readings[worst]
	reading.Word = word
	return reading
}

var readings = [...]Reading{
	passing: {Outcome: Pass}, unknown: {Doubt: Unknown}, inconclusive: {Doubt: Inconclusive},
	failingItem: {Doubt: FailingItem}, failing: {Outcome: Fail},
}

func (r *Rules) meaningOf(fact *Fact) meaning {
	form, place := fact.form, fact.place
	if r.addedFields[fact.field] && fact.isTopLevel() {
		form, place = asVerdict, whole
	}
	m := fact.meaning
	switch {
	case fact.isBoolean && form == asVerdict:
		m = meaningOfBoolean(fact.value == "true")
	case form == asVerdict:
		m = r.readVerdict(splitWords(fact.value))
	case form == asProse:
		m = r.readProse(fact.value)
	}
	// A part can spoil the whole, but cannot make it a pass. Parts have statuses of all kinds, such as "open".
	switch {
	case place == whole:
		return m
	case place == item && m == failing && !itemFindings[keyOf(fact.value)], m == failingItem:
		return failingItem
	case place == part && (m > unknown || m == unknown && strings.HasSuffix(fact.field, "verdict")):
		return m
	default:
		return silent
	}
}

// itemFindings fail a step, but in a list they describe a claim.
var itemFindings = setOf(`unverified finding`)

func meaningOfBoolean(value bool) meaning {
	if value {
		return passing
	}
	return failing
}

// Findings returns the words to tally for a result besides its verdict, such as "refuted" or "not refuted".
func (r *Rules) Findings(facts []Fact) []string {
	var words []string
	for i := range facts {
		fact := &facts[i]
		if !fact.isBoolean || !fact.isTopLevel() || r.addedFields[fact.field] {
			continue
		}
		name := strings.ReplaceAll(fact.field, "_", "")
		if slices.ContainsFunc(r.Tallies, func(tally string) bool { return strings.EqualFold(tally, name) }) {
			words = append(words, fact.word())
		}
	}
	return words
}
