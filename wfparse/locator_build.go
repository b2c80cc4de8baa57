package wfparse

import (
	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/draw"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
)

// newLocator records what each call, ending and loop of a flow was drawn as.
func newLocator(f *flow.Flow, d *draw.Drawing) *Locator {
	l := &Locator{top: f.Top, queued: f.Queued, uses: map[flow.Position][]*use{}, loops: map[loopOfNode][]string{}}
	atSite, atPosition := map[*flow.Site]int{}, map[flow.Position]int{}
	for _, call := range f.CallsSince(0) {
		atSite[call.Site]++
		atPosition[call.Site.At]++
	}
	for _, n := range f.Nodes {
		switch {
		case n.Role == flow.RoleEnd:
			l.endings = append(l.endings, locatedEnding{d.NodeID(n), n.Ending.Site, n.Ending.At, n.Ending.TopReturnAt, n.Ending.Returns, n.Ending.ReturnsNothing})
		case n.HasSteps():
			u := &use{site: n.Call.Site, node: d.NodeID(n), wholeChild: n.Role == flow.RoleWorkflow}
			if !u.wholeChild {
				u.addLabelAndPhase(n.Call)
			}
			// Prompts are long, so they are kept only where they may be needed to tell two uses apart.
			if !u.wholeChild && (atSite[u.site] > 1 || atPosition[u.site.At] > 1 && u.labels == nil) {
				u.prompts = shapesOf(n.Call.Prompt, vizgraph.PromptBytes)
			}
			l.uses[u.site.At] = append(l.uses[u.site.At], u)
		}
	}
	for _, loop := range f.Loops {
		drawn := d.Loop(loop)
		for _, n := range f.Nodes[loop.First:loop.Last] {
			if drawn == nil || !n.HasSteps() {
				continue
			}
			for _, at := range loop.Positions {
				key := loopOfNode{d.NodeID(n), at}
				l.loops[key] = appendNew(l.loops[key], drawn.ID)
			}
		}
	}
	return l
}

func (u *use) addLabelAndPhase(call *flow.Call) {
	u.labels = shapesOf(call.Label, textutil.MaxMessage)
	// A phase that phase() or a parent workflow sets is not the call's own.
	if call.PhaseCallsBefore < 0 && call.Child == nil {
		u.phases = shapesOf(call.Phase, textutil.MaxMessage)
	}
}
