// Package overlay lays a run over a graph: it puts each step on a node, counts rounds, and decides the
// status of every node and which edges were taken. It is pure: no files, no clock.
//
// Take this script, the graph that is drawn from it, and a run of four steps:
//
//	do {                                         ┌─ fail ─┐          0 fix
//	  await agent('…', {label: 'fix'})           ▼        │          1 test FAIL
//	  r = await agent('…', {label: 'test'})     fix ───► test        2 fix
//	} while (r.verdict === 'FAIL')                        └─► done   3 test PASS
//
// Apply works in four passes:
//
//  1. Placing (place.go) puts steps 0 and 2 on fix, and 1 and 3 on test.
//  2. The walk (walk.go) goes through the steps in start order. It records the moves 0→1, 1→2 and 2→3, of which 1→2
//     goes round the loop. So steps 2 and 3 are in round 2, and they supersede steps 0 and 1.
//  3. Routing (path.go) turns each move into edges, and ending.go finds the terminal done and the way there.
//  4. Totals (totals.go) add up the steps that are not superseded: fix is done and test passes, both in round 2.
//
// The first two passes have two sources. For a step that was retraced, the trace says where it is, what it waited for
// and whether it was redone (traced.go). For any other, labels and the order of the steps have to tell (trip.go,
// round.go, work.go). That fallback also serves posted runs, and finds the moves on a graph that was not drawn from the script.
package overlay

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/trace"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// none stands for no node, loop, visit or work, which are all known by their places in lists.
const none = -1

// Overlay lays one run over one graph, again at each update. It is not safe for concurrent use.
type Overlay struct {
	topology *topology
	drawing  api.Graph
	placer   placer
	walker   walker
}

// Options adjusts Apply.
type Options struct {
	// Rules read verdicts. Nil means the built-in rules.
	Rules *verdict.Rules
	// Slice limits nodes and edges to that slice's steps and the steps that have no slice.
	Slice string
	// History adds each node's changes, and the time at which each edge was first taken.
	History bool
	// Rehearsed tells that stand-ins answered the run, so that its texts are made up.
	Rehearsed bool
	// Trace is what a retrace proves of the run, or nil. TraceIsBehind tells that a first or a newer one is to come.
	Trace         *trace.Trace
	TraceIsBehind bool
}

// awaitsTrace reports whether the steps that the trace lacks are about to be in it. Nothing is then guessed of them,
// which the trace could take back a moment later.
func (o *Options) awaitsTrace() bool {
	return o.TraceIsBehind && (o.Trace == nil || o.Trace.State == api.RetraceFull)
}

// Result is a run laid over a graph. Later calls of Apply do not change it.
type Result struct {
	Graph api.Graph
	// Steps has an entry for each step of the run, whatever slice is chosen.
	Steps []Placement
	// WantsPrompts lists the steps whose prompt is unread and would help to place them.
	WantsPrompts []int
	// Queue lists the agents of a running run that wait for their turn.
	Queue []api.QueuedAgent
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
	// Placing tells that Node is empty only until the retrace has come to the step, or its prompt has been read.
	Placing bool
	// Round is at least 1.
	Round int
	Slice string
	// Superseded tells that a later round or launch did the same work again. When in doubt it is false.
	Superseded bool
	// Retired tells that the node's counts leave the step out, as a later round has taken its place.
	Retired bool
}

// New returns an overlay for g, which must not change afterwards.
func New(g *vizgraph.Graph) *Overlay { return NewAssigned(g, nil) }

// NewForScript is New for the graph that was drawn from the run's own script, whose ids a trace uses.
func NewForScript(g *vizgraph.Graph) *Overlay {
	o := New(g)
	o.topology.ofRunScript = true
	return o
}

// NewAssigned is New for a graph that was made from the run itself, so that nodeOf knows each step's node id.
func NewAssigned(g *vizgraph.Graph, nodeOf func(*run.Step) string) *Overlay {
	p := newTopology(g)
	return &Overlay{topology: p, drawing: draw(p), placer: placer{topology: p, nodeOf: nodeOf}, walker: walker{topology: p}}
}

// Apply lays r over the graph. The result does not depend on earlier calls.
func (o *Overlay) Apply(r *run.Run, opts Options) Result {
	rules := cmp.Or(opts.Rules, verdict.Default())
	opts.Rules = rules
	o.placer.update(r, &opts)
	o.walker.walk(r, &o.placer, &opts)

	s := walkedRun{topology: o.topology, run: r, rules: rules, placer: &o.placer, walker: &o.walker, slice: opts.Slice}
	s.ending = s.findEnding(&opts)
	result := Result{Graph: o.drawing, Steps: o.placements()}
	result.Graph.Groups = slices.Clone(o.drawing.Groups)
	result.Graph.Nodes = slices.Clone(o.drawing.Nodes)
	result.Graph.Edges = slices.Clone(o.drawing.Edges)
	result.Graph.Slices = append([]string(nil), o.placer.slices[1:]...)
	s.paint(&result.Graph)
	if !opts.Rehearsed {
		s.wordEnding(&result.Graph)
	}
	if opts.Trace != nil && opts.Slice == "" {
		result.Queue = s.addProgress(&result.Graph, opts.Trace)
	}
	if opts.History {
		s.addHistory(&result.Graph)
	}
	for i := range o.placer.steps {
		if o.placer.steps[i].wantsPrompt {
			result.WantsPrompts = append(result.WantsPrompts, i)
		}
	}
	return result
}

func (o *Overlay) placements() []Placement {
	placements := make([]Placement, len(o.placer.steps))
	for i := range placements {
		step := &o.placer.steps[i]
		placements[i] = Placement{
			Proved: step.proved, Fits: step.fits, Placing: step.placing,
			Round: max(step.round, 1), Slice: o.placer.slices[step.slice], Superseded: step.obsolete,
		}
		if step.node != none {
			placements[i].Node = o.topology.nodes[step.node].ID
		}
	}
	// A reopened step has several visits, of which the last stands.
	for i := range o.walker.visits {
		v := &o.walker.visits[i]
		placed := &placements[v.step]
		placed.Round, placed.Superseded, placed.Retired = v.round, v.superseded, !v.shown()
	}
	return placements
}
