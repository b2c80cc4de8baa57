package verdict

import (
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizgraph"

	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

const (
	longestWord = 64
	// mostOtherFacts bounds the fields kept for rules that a graph may add later.
	mostOtherFacts = 24
)

// Fact is one short value of a result that could be a verdict.
// Facts outlive the result, so that any rules can be applied without reading it again.
type Fact struct {
	// Field is empty when the value is the whole result.
	Field   string
	Value   string
	Boolean bool

	field, word string // normalised once, as rules are applied at every update
}

// Extract returns the facts in a result, given as JSON. They share no memory with it.
func Extract(resultJSON string) []Fact {
	result := gjson.Parse(resultJSON)
	if !result.IsObject() {
		if fact, ok := newFact("", result); ok && !fact.Boolean && (isBareWord(fact.Value) || strings.Count(fact.word, "_") < 3) {
			return []Fact{fact}
		}
		return nil
	}
	var facts []Fact
	others := 0
	result.ForEach(func(key, value gjson.Result) bool {
		fact, ok := newFact(key.Str, value)
		if ok && !Default().reads(fact) {
			others++
			ok = others <= mostOtherFacts
		}
		if ok {
			facts = append(facts, fact)
		}
		return true
	})
	return facts
}

func newFact(field string, value gjson.Result) (Fact, bool) {
	text := strings.TrimSpace(value.Str)
	if value.IsBool() {
		text = value.Raw
	}
	if text == "" || len(field) > longestWord {
		return Fact{}, false
	}
	if len(text) > longestWord {
		// A sentence is no known word, but in the verdict's own field it must still keep the step from passing.
		if vizgraph.NormalWord(field) != "verdict" {
			return Fact{}, false
		}
		text = textutil.OneLine(text, longestWord/2)
	}
	field, text = strings.Clone(field), strings.Clone(text)
	return Fact{Field: field, Value: text, Boolean: value.IsBool(), field: vizgraph.NormalWord(field), word: vizgraph.NormalWord(text)}, true
}

func isBareWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' && r != '-' })
}
