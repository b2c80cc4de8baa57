package wfparse

import (
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/draw"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// newLocator records what each call, ending and loop of a flow was drawn as.
func newLocator(f *flow.Flow, d *draw.Drawing) *Locator {
	l := &Locator{top: f.Top, queued: f.Queued, uses: map[*flow.Site][]use{}, loops: map[loopOfNode][]string{}}
	callsAt := map[*flow.Site]int{}
	for _, call := range f.CallsSince(0) {
		callsAt[call.Site]++
	}
	for _, n := range f.Nodes {
		switch {
		case n.Role == flow.RoleEnd:
			l.endings = append(l.endings, locatedEnding{d.NodeID(n), n.Ending.Site, n.Ending.At, n.Ending.TopReturnAt, n.Ending.Returns})
		case n.HasSteps():
			u := use{node: d.NodeID(n), wholeChild: n.Role == flow.RoleWorkflow}
			if callsAt[n.Call.Site] > 1 && !u.wholeChild {
				u.addTexts(n.Call)
			}
			l.uses[n.Call.Site] = append(l.uses[n.Call.Site], u)
		}
	}
	for _, traced := range f.Loops {
		drawn := d.Loop(traced)
		for _, n := range f.Nodes[traced.First:traced.Last] {
			if drawn == nil || !n.HasSteps() {
				continue
			}
			for _, at := range traced.Positions {
				key := loopOfNode{d.NodeID(n), at}
				l.loops[key] = appendNew(l.loops[key], drawn.ID)
			}
		}
	}
	return l
}

func (u *use) addTexts(call *flow.Call) {
	u.labels = shapesOf(call.Label, textutil.MaxMessage)
	u.prompts = shapesOf(call.Prompt, vizgraph.PromptBytes)
	// A phase that phase() or a parent workflow sets is not the call's own.
	if call.PhaseCallsBefore < 0 && call.Child == nil {
		u.phases = shapesOf(call.Phase, textutil.MaxMessage)
	}
}

// shapesOf returns the shapes that a text can have, or nil if it may be left out.
func shapesOf(text value.Value, room int) (shapes []textShape) {
	if slices.ContainsFunc(value.OptionsOf(text), func(option value.Value) bool { truth, known := value.TruthOf(option); return known && !truth }) {
		return nil
	}
	for _, variant := range value.Templates(text, room, value.MaxVariants) {
		var shape textShape
		for _, literal := range variant.Literals {
			shape = append(shape, withoutSpace(literal))
		}
		shapes = append(shapes, shape)
	}
	return shapes
}
