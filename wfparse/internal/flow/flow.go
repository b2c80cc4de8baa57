package flow

import (
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
)

// An Exit is a link that has no end yet.
type Exit struct {
	From *Node
	When Condition
	// Back is the loop whose next round the link starts.
	Back *Loop
}

// A Link is an edge of the flow.
type Link struct {
	Exit
	To *Node
}

// A Flow is the control flow of a script with every helper written out at each of its calls.
type Flow struct {
	Nodes []*Node
	Links []Link
	Loops []*Loop
	// Exits lead to whatever is interpreted next. With none, the code there cannot run.
	Exits []Exit
	// Agents counts the nodes that have steps; Effects counts those, the endings, the throws and the waits.
	Agents, Effects int
	// Jumps counts what matters only within the current function: returns, breaks, continues and writes of flags.
	Jumps int
	// Work is what has been counted towards the limit on work.
	Work int
	// Top is the site of the script's top level. Queued is the top of the jobs that go through a concurrency limiter:
	// whichever job ends before them runs them, so the calls that lead there say nothing.
	Top, Queued *Site
}

// New returns a flow that has only its start node.
func New() *Flow {
	f := &Flow{Top: &Site{}, Queued: &Site{}}
	f.Exits = []Exit{{From: f.Append(&Node{})}}
	return f
}

// Unreachable tells whether no run can come to the code that is interpreted next.
func (f *Flow) Unreachable() bool { return len(f.Exits) == 0 }

// Connect adds a link from each of the exits to a node.
func (f *Flow) Connect(exits []Exit, to *Node) {
	for _, e := range exits {
		f.Links = append(f.Links, Link{e, to})
	}
}

// Append adds n after the current exits, and goes on from it.
func (f *Flow) Append(n *Node) *Node {
	n.Index = len(f.Nodes)
	f.Nodes = append(f.Nodes, n)
	f.Connect(f.Exits, n)
	if !f.Unreachable() {
		f.Exits = []Exit{{From: n}}
	}
	return n
}

// TakeExits returns the current exits and leaves none.
func (f *Flow) TakeExits() []Exit {
	exits := f.Exits
	f.Exits = nil
	return exits
}

// AddExits adds exits to the current ones.
func (f *Flow) AddExits(exits []Exit) { f.Exits = append(slices.Clip(f.Exits), exits...) }

// A Checkpoint is a state of the flow to compare with or go back to.
type Checkpoint struct {
	Nodes, links, loops    int
	Agents, Effects, Jumps int
	Exits                  []Exit
}

// Checkpoint returns the current state of the flow.
func (f *Flow) Checkpoint() Checkpoint {
	return Checkpoint{len(f.Nodes), len(f.Links), len(f.Loops), f.Agents, f.Effects, f.Jumps, f.Exits}
}

// IsIdleSince tells whether the code interpreted since m has no bearing on the graph: it starts no agent and waits
// for none, and has no ending, throw, jump or write of a flag.
func (f *Flow) IsIdleSince(m Checkpoint) bool { return f.Effects == m.Effects && f.Jumps == m.Jumps }

// RollBackIfIdle removes the code interpreted since m if it is idle. Most of a script is, so this keeps the flow small.
func (f *Flow) RollBackIfIdle(m Checkpoint) {
	if f.IsIdleSince(m) {
		f.Nodes, f.Links, f.Loops, f.Exits = f.Nodes[:m.Nodes], f.Links[:m.links], f.Loops[:m.loops], m.Exits
	}
}

// CallsSince returns the agent calls from the node with that index on.
func (f *Flow) CallsSince(index int) (calls []*Call) {
	for _, n := range f.Nodes[min(index, len(f.Nodes)):] {
		if n.HasSteps() {
			calls = append(calls, n.Call)
		}
	}
	return calls
}

// MarkPerItem notes that the nodes from that index on are the work for one item of a fan-out.
// Its loops, and its calls when there are several, move at each item's own pace.
func (f *Flow) MarkPerItem(index int) {
	for _, l := range slices.Backward(f.Loops) {
		if l.First < index {
			break
		}
		l.PerItem = true
	}
	calls := f.CallsSince(index)
	for _, call := range calls {
		if call.FanOut == nil {
			call.FanOut = &vizgraph.FanOut{}
		}
		call.FanOut.Pipeline = call.FanOut.Pipeline || len(calls) > 1
	}
}
