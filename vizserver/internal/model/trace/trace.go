// Package trace holds what a retrace proves of a run, in the terms of the run's graph. It is pure.
//
// A retrace gives the calls that the script makes, each with its place in the script's text. New turns those places
// into nodes and loops, and draws the conclusions that need no graph: which calls were redone, and whose verdicts were read.
package trace

import (
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/wfparse/engine"
)

// None stands for no call.
const None = -1

// Trace does not change once it is made. Its methods can be called on nil, which proves nothing.
type Trace struct {
	api.Retrace
	// Calls are those of the latest launch in the order in which the script made them, then those of earlier launches.
	Calls []Call
	Logs  []string
	// Thrown has the message of each job of parallel() or pipeline() that threw, unless agent() itself did.
	Thrown []string
	// Ending is nil unless the script ended in agreement with the journal.
	Ending *Ending
	// Complete tells that the retrace agrees with every row of the journal and with the record.
	Complete bool

	byKey map[string]int
	// generation is that of the retrace which the trace was made of.
	generation int
}

// Call is one call of agent().
type Call struct {
	// Key is the journal's name for the call. It is empty if no row is proved to be this call's.
	Key          string
	Label, Phase string
	// Nodes are the nodes of the script's own graph that the call can be on. There is one for nearly every call.
	Nodes []string
	// Site is the same number for all calls that one chain of calls in the script's text has made.
	Site int
	// Line is that of the agent( call, or for a call in a child workflow, of the workflow( call.
	Line int
	// Trips are the loops and fan-outs around the call, the outermost first.
	Trips []Trip
	// WaitedFor holds indexes in Trace.Calls. It is nil for a call of an earlier launch.
	WaitedFor []int
	// Open tells that the call has no answer yet, and Queued that no agent has been started for it either.
	Open, Queued bool
	// Failed tells that the call died or gave a failing verdict, and VerdictRead that the script looked at that verdict.
	Failed, VerdictRead bool
	// RedoneBy is the call that did the same work again because the script went back after a failure, or None.
	RedoneBy int
	// Repeats tells that the call is such a second go.
	Repeats bool

	// reads counts the looks at the answer that VerdictRead rests on.
	reads int
}

// Trip is one pass through a loop, one item of a fan-out, or one level of a recursion.
type Trip struct {
	engine.Trip
	// Loop is the id of the loop that the graph draws for it, if any.
	Loop string
}

// Recursion is the kind of a trip whose Index is the depth of a recursive call. Depth zero has no trip.
const Recursion engine.TripKind = 0

// IsItem reports whether the trip is one item of a list, as opposed to one more try.
func (t Trip) IsItem() bool { return t.Kind != engine.Loop && t.Kind != Recursion }

// Ending is how the script ended.
type Ending struct {
	// Terminal is the terminal of the script's own graph, or empty if none is known.
	Terminal  string
	Threw     bool
	WaitedFor []int
}

// Unavailable returns the trace of a run that could not be retraced.
func Unavailable(reason string) *Trace {
	return &Trace{Retrace: api.Retrace{State: api.RetraceNone, Note: "The run could not be retraced: " + reason + ". " + fallback("Its")}}
}

func fallback(which string) string {
	return which + " steps are placed by their labels and prompts, and a failure counts as redone only where a label numbers the rounds."
}

// IndexOf returns the index of the call that a step is proved to be, or None.
func (t *Trace) IndexOf(step *run.Step) int {
	if t == nil {
		return None
	}
	if index, ok := t.byKey[step.Call]; ok {
		return index
	}
	return None
}

// CallOf returns the call that a step is proved to be, or nil.
func (t *Trace) CallOf(step *run.Step) *Call {
	if index := t.IndexOf(step); index != None {
		return &t.Calls[index]
	}
	return nil
}

// Name gives a label and a phase to the steps of a client that writes neither in its journal.
func (t *Trace) Name(r *run.Run) {
	if t == nil {
		return
	}
	for _, step := range r.Steps {
		if step.Label != "" {
			continue
		}
		if call := t.CallOf(step); call != nil {
			step.Label, step.Phase = call.Label, call.Phase
		}
	}
}

// WaitedFor returns the indexes of the steps that a step waited for, or nil if that is not known.
func (t *Trace) WaitedFor(r *run.Run, step *run.Step) []int {
	call := t.CallOf(step)
	if call == nil || call.WaitedFor == nil {
		return nil
	}
	indexes := make([]int, 0, len(call.WaitedFor))
	for _, waited := range call.WaitedFor {
		if earlier := r.StepOfCall(t.Calls[waited].Key); earlier != nil {
			indexes = append(indexes, earlier.Index)
		}
	}
	return indexes
}

// RedoOf returns the step that did a step's work again, or nil.
func (t *Trace) RedoOf(r *run.Run, step *run.Step) *run.Step {
	if call := t.CallOf(step); call != nil && call.RedoneBy != None {
		return r.StepOfCall(t.Calls[call.RedoneBy].Key)
	}
	return nil
}

// LoopBetween returns the id of the loop that the script went round on its way from one call to a later one, if any.
func LoopBetween(from, to *Call) string {
	for _, trip := range to.Trips {
		earlier, found := from.tripOf(trip.Group)
		if earlier.Index >= trip.Index || !found && trip.Kind != Recursion {
			continue
		}
		// A call on the way out of a loop is within it in the script, and outside it in the graph.
		for _, loop := range [...]string{trip.Loop, earlier.Loop} {
			if loop != "" {
				return loop
			}
		}
	}
	return ""
}

func (c *Call) tripOf(group int) (Trip, bool) {
	for _, trip := range c.Trips {
		if trip.Group == group {
			return trip, true
		}
	}
	return Trip{}, false
}
