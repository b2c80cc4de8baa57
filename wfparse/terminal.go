package wfparse

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/cwviz/cwviz/vizgraph"
)

// terminals gives each ending its terminal. Endings that are called the same share one.
func terminals(endings []*ending) map[*ending]*vizgraph.Node {
	plain := plainEnding(endings)
	byKey, byEnding := map[string]*vizgraph.Node{}, map[*ending]*vizgraph.Node{}
	for _, e := range endings {
		label := e.label(e.isPlain() && plain != nil && (e.line == plain.line || e.worked && e.reason == ""))
		own := &vizgraph.Node{ID: cmp.Or(vizgraph.Slug(label), "end"), Label: label, Line: e.line, Terminal: true, Throws: e.throws, Returns: e.returns}
		key := own.ID
		if e.throws {
			key = fmt.Sprint(e.line, label)
		}
		if shared := byKey[key]; shared != nil {
			shared.Returns, own = mergeReturns(shared.Returns, e.returns), shared
		}
		byKey[key], byEnding[e] = own, own
	}
	return byEnding
}

func (e *ending) isFailure() bool { return e.failed || verdictOfWord(e.status) == vizgraph.Fail }

func (e *ending) isPlain() bool { return !e.failed && e.status == "" }

// plainEnding picks the ending to call Done: the last that has no status, unless the script's last word is a good one.
func plainEnding(endings []*ending) *ending {
	for _, e := range slices.Backward(endings) {
		if e.isPlain() {
			return e
		} else if e.last && !e.isFailure() {
			break
		}
	}
	return nil
}

func (e *ending) label(done bool) string {
	const maxReason = 32
	switch {
	case done:
		return "Done"
	case e.status != "":
		return capitalise(strings.Join(strings.FieldsFunc(strings.ToLower(e.status), isNotWord), " "))
	case vizgraph.Slug(e.reason) != "":
		return capitalise(clip(strings.TrimRight(e.reason, ".:"), maxReason))
	case e.throws:
		return "Error"
	case e.failed:
		return "Failed"
	}
	return "Ended early"
}

func capitalise(text string) string {
	runes := []rune(text)
	runes[0] = unicode.ToUpper(runes[0])
	return string(runes)
}

// mergeReturns keeps what holds for the results of both endings.
func mergeReturns(a, b *vizgraph.Returns) *vizgraph.Returns {
	if a == nil || b == nil {
		return nil
	}
	merged := &vizgraph.Returns{Fields: sharedTexts(a.Fields, b.Fields), Starts: sharedTexts(a.Starts, b.Starts)}
	if a.Value == b.Value {
		merged.Value = a.Value
	}
	if a.Keys != nil && b.Keys != nil {
		merged.Keys = slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Keys, b.Keys))))
	}
	if merged.Value == "" && merged.Keys == nil && merged.Fields == nil && merged.Starts == nil {
		return nil
	}
	return merged
}

// sharedTexts returns the entries that both maps have, or nil when there are none.
func sharedTexts(a, b map[string]string) map[string]string {
	shared := maps.Clone(a)
	maps.DeleteFunc(shared, func(key, text string) bool { other, ok := b[key]; return !ok || other != text })
	if len(shared) == 0 {
		return nil
	}
	return shared
}
