package draw

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
)

// terminals gives each ending its terminal. Endings that are called the same share one.
func terminals(endings []*flow.Ending) map[*flow.Ending]*vizgraph.Node {
	plain := plainEnding(endings)
	byKey, byEnding := map[string]*vizgraph.Node{}, map[*flow.Ending]*vizgraph.Node{}
	for _, e := range endings {
		label := terminalLabel(e, isPlain(e) && plain != nil && (e.Line == plain.Line || e.SideStartsAgents && e.Reason == ""))
		own := &vizgraph.Node{ID: cmp.Or(vizgraph.Slug(label), "end"), Label: label, Line: e.Line, Terminal: true, Throws: e.Throws, Returns: e.Returns}
		key := own.ID
		if e.Throws {
			key = fmt.Sprint(e.Line, label)
		}
		if shared := byKey[key]; shared != nil {
			shared.Returns, own = mergeReturns(shared.Returns, e.Returns), shared
		}
		byKey[key], byEnding[e] = own, own
	}
	return byEnding
}

// plainEnding picks the ending to call Done: the last that has no status. There is none if a later, unconditional
// ending has a status that is no failure.
func plainEnding(endings []*flow.Ending) *flow.Ending {
	for _, e := range slices.Backward(endings) {
		if isPlain(e) {
			return e
		} else if e.Unconditional && !e.IsFailure() {
			break
		}
	}
	return nil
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

// terminalLabel names an ending. done marks the one that is the ordinary way to finish.
func terminalLabel(e *flow.Ending, done bool) string {
	const maxReason = 32
	switch {
	case done:
		return "Done"
	case e.Status != "":
		return textutil.Capitalise(strings.Join(strings.FieldsFunc(strings.ToLower(e.Status), textutil.IsNotWord), " "))
	case vizgraph.Slug(e.Reason) != "":
		return textutil.Capitalise(textutil.Clip(strings.TrimRight(e.Reason, ".:"), maxReason))
	case e.Throws:
		return "Error"
	case e.Failed:
		return "Failed"
	}
	return "Ended early"
}

// isPlain tells whether an ending says nothing of how the run went.
func isPlain(e *flow.Ending) bool { return !e.Failed && e.Status == "" }
