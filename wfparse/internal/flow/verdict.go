package flow

import (
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
)

// VerdictOf tells which verdict it is when a result's field equals word, or is truthy when word is nil.
// It goes by the rules that colour a step, and gives "" for any other field or word.
func VerdictOf(field string, word any) string {
	rules, field := vizgraph.BuiltinVerdicts(), vizgraph.NormalWord(field)
	switch text, isText := word.(string); {
	case isText && (field == "" || slices.Contains(rules.Fields, field)):
		return verdictOfWord(text)
	case !slices.Contains(rules.Booleans, field):
	case word == nil, word == true:
		return vizgraph.Pass
	case word == false:
		return vizgraph.Fail
	}
	return ""
}

func verdictOfWord(word string) string {
	return vizgraph.BuiltinVerdicts().Verdicts[vizgraph.NormalWord(word)]
}

// OtherVerdict returns fail for pass, and pass for fail.
func OtherVerdict(verdict string) string {
	if verdict == vizgraph.Pass {
		return vizgraph.Fail
	}
	return vizgraph.Pass
}
