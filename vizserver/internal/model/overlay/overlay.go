// Package overlay lays a run over a graph: it puts each step on a node, counts rounds, and decides the
// status of every node and which edges were taken. It is pure: no files, no clock.
//
// Apply works in four passes. Placing matches steps to nodes. The walk goes through the placed steps in
// start order and finds the trips along back edges, the work that was done again, and the moves from node
// to node. Routing turns moves into edges and finds the terminal. The board adds it all up for each node.
package overlay

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// none stands for no node, loop, visit or work, which are all known by their places in lists.
const none = -1

// Overlay lays one run over one graph, again at each update. It is not safe for concurrent use.
type Overlay struct {
	plan    *plan
	drawing api.Graph
	placer  placer
	walker  walker
}

// Options adjusts Apply.
type Options struct {
	// Rules read verdicts. Nil means the built-in rules.
	Rules *verdict.Rules
	// Slice limits nodes and edges to that slice's steps and the steps that have no slice.
	Slice string
	// History adds each node's changes, and the time at which each edge was first taken.
	History bool
}

// Result is a run laid over a graph. Later calls of Apply do not change it.
type Result struct {
	Graph api.Graph
	// Steps has an entry for each step of the run, whatever slice is chosen.
	Steps []Placement
	// WantsPrompts lists the steps whose prompt is unread and would help to place them.
	WantsPrompts []int
}

// Placement is where a step belongs.
type Placement struct {
	// Node is empty for a step that matches no node.
	Node string
	// Proved tells that the step can be on no other node than Node. Only then may a note for that node reach it.
	Proved bool
	// Fits holds the id of every node that a step which is not proved can be on; a gate on any of them holds it.
	// It is empty when no node fits, and must not be changed.
	Fits []string
	// Round is at least 1.
	Round int
	Slice string
	// Superseded tells that a later round or launch did the same work again. When in doubt it is false.
	Superseded bool
}

// New returns an overlay for g, which must not change afterwards.
func New(g *vizgraph.Graph) *Overlay { return NewAssigned(g, nil) }

// NewAssigned is New for a graph that was made from the run itself, so that nodeOf knows each step's node id.
func NewAssigned(g *vizgraph.Graph, nodeOf func(*run.Step) string) *Overlay {
	p := newPlan(g)
	return &Overlay{plan: p, drawing: draw(p), placer: placer{plan: p, nodeOf: nodeOf}, walker: walker{plan: p}}
}

// Apply lays r over the graph. The result does not depend on earlier calls.
func (o *Overlay) Apply(r *run.Run, opts Options) Result {
	rules := cmp.Or(opts.Rules, verdict.Default())
	o.placer.update(r)
	o.walker.walk(r, &o.placer, rules)

	s := scene{plan: o.plan, run: r, rules: rules, placer: &o.placer, walker: &o.walker, slice: opts.Slice}
	s.ending = s.findEnding()
	result := Result{Graph: o.drawing, Steps: o.placements()}
	o.supersedeUnmapped(r, rules, result.Steps)
	result.Graph.Groups = slices.Clone(o.drawing.Groups)
	result.Graph.Nodes = slices.Clone(o.drawing.Nodes)
	result.Graph.Edges = slices.Clone(o.drawing.Edges)
	result.Graph.Slices = append([]string(nil), o.placer.slices[1:]...)
	s.paint(&result.Graph)
	if opts.History {
		s.replay(&result.Graph)
	}
	for i := range o.placer.steps {
		if o.placer.steps[i].wantsPrompt {
			result.WantsPrompts = append(result.WantsPrompts, i)
		}
	}
	return result
}

// supersedeUnmapped marks the steps on no node whose slice and stage ran again in a later round.
func (o *Overlay) supersedeUnmapped(r *run.Run, rules *verdict.Rules, placements []Placement) {
	type work struct{ slice, stage string }
	laterRound := map[work]int{}
	for i, step := range slices.Backward(r.Steps) {
		placed := &placements[i]
		if stage := o.placer.steps[i].stage; stage != "" {
			same, status := work{placed.Slice, stage}, r.Judge(step, step.Latest(), rules).Status
			placed.Superseded = placed.Superseded || laterRound[same] > placed.Round && !status.Open()
			if status != run.Interrupted {
				laterRound[same] = max(laterRound[same], placed.Round)
			}
		}
	}
}

func (o *Overlay) placements() []Placement {
	placements := make([]Placement, len(o.placer.steps))
	for i := range placements {
		step := &o.placer.steps[i]
		placements[i] = Placement{Proved: step.proved, Fits: step.fits, Round: max(step.round, 1), Slice: o.placer.slices[step.lane], Superseded: step.obsolete}
		if step.node != none {
			placements[i].Node = o.plan.nodes[step.node].ID
		}
	}
	// A reopened step has several visits, of which the last stands.
	for i := range o.walker.visits {
		v := &o.walker.visits[i]
		placements[v.step].Round, placements[v.step].Superseded = v.round, v.superseded
	}
	return placements
}
