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

const (
	maxTerminalLabel = 32
	endedEarly       = "Ended early"
)

// terminals gives each ending its terminal. Endings that are called the same share one, unless their results say
// different things.
func terminals(endings []*flow.Ending) map[*flow.Ending]*vizgraph.Node {
	plain := plainEnding(endings)
	byEnding, sameName := map[*flow.Ending]*vizgraph.Node{}, map[string][]*flow.Ending{}
	for _, e := range endings {
		label := terminalLabel(e, isPlain(e) && plain != nil && (e.Line == plain.Line || e.SideStartsAgents && e.Reason == ""))
		own := &vizgraph.Node{ID: cmp.Or(vizgraph.Slug(label), "end"), Label: label, Line: e.Line, Terminal: true, Throws: e.Throws, Returns: e.Returns}
		key := own.ID
		if e.Throws {
			key = fmt.Sprint(e.Line, label)
		}
		byEnding[e], sameName[key] = own, append(sameName[key], e)
	}
	for _, namesakes := range sameName {
		shareTerminals(namesakes, endings, byEnding)
	}
	return byEnding
}

// shareTerminals gives one terminal to the namesakes of each outcome. Their id goes to the last whose outcome is not
// a negative one.
func shareTerminals(namesakes, all []*flow.Ending, byEnding map[*flow.Ending]*vizgraph.Node) {
	rivals := namesakes
	if byEnding[namesakes[0]].Label == endedEarly {
		// Any outcome says more than that label.
		rivals = all
	}
	byOutcome := map[string]*vizgraph.Node{}
	var keepsID *vizgraph.Node
	for _, e := range namesakes {
		outcome, negative := outcomeOf(e, byEnding[e].Label, rivals)
		if shared := byOutcome[outcome]; shared != nil {
			shared.Returns, byEnding[e] = mergeReturns(shared.Returns, e.Returns), shared
			continue
		}
		own := byEnding[e]
		own.Label, byOutcome[outcome] = cmp.Or(outcome, own.Label), own
		if !negative {
			keepsID = own
		}
	}
	for _, own := range byOutcome {
		if own != cmp.Or(keepsID, byEnding[namesakes[0]]) {
			own.ID = cmp.Or(vizgraph.Slug(own.Label), "end")
		}
	}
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
	switch {
	case done:
		return "Done"
	case e.Status != "":
		return textutil.Capitalise(strings.Join(strings.FieldsFunc(strings.ToLower(e.Status), textutil.IsNotWord), " "))
	case vizgraph.Slug(e.Reason) != "":
		return textutil.Capitalise(textutil.Clip(strings.TrimRight(e.Reason, ".:"), maxTerminalLabel))
	case e.Throws:
		return "Error"
	case e.Failed:
		return "Failed"
	}
	return endedEarly
}

// isPlain tells whether an ending says nothing of how the run went.
func isPlain(e *flow.Ending) bool { return !e.Failed && e.Status == "" }
