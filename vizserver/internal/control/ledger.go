package control

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
)

// ledger is what a run's log adds up to.
type ledger struct {
	header
	size    int64
	damaged int
	unsaved []entry

	actions []api.Action
	agents  map[string]*agentState
	// gates are the nodes that the user gated or ungated, which beats what the graph says.
	gates map[string]bool
}

type agentState struct {
	// heldFor is what the agent was held for, if it ever was.
	heldFor string
	// answer and stop are indexes of actions, or none.
	answer, stop int
	// got are the actions that have reached the agent.
	got map[int]bool
}

const none = -1

func newLedger() *ledger { return &ledger{agents: map[string]*agentState{}, gates: map[string]bool{}} }

func (l *ledger) agent(id string) *agentState {
	if l.agents[id] == nil {
		l.agents[id] = &agentState{answer: none, stop: none, got: map[int]bool{}}
	}
	return l.agents[id]
}

// add applies a new entry, and keeps it to be saved.
func (l *ledger) add(e entry) {
	e.At = run.MillisOf(time.Now())
	l.unsaved = append(l.unsaved, e)
	l.apply(e)
}

func (l *ledger) apply(e entry) {
	index := len(l.actions)
	switch e.Kind {
	case entryHeld:
		l.agent(e.AgentID).heldFor = cmp.Or(e.Text, atGate)
		return
	case entryDelivered:
		if e.Action >= 0 && e.Action < len(l.actions) {
			action := &l.actions[e.Action]
			action.Reached, action.DeliveredAt = action.Reached+1, run.Earliest(action.DeliveredAt, e.At)
			l.agent(e.AgentID).got[e.Action] = true
		}
		return
	case api.ActionGate, api.ActionUngate:
		l.gates[e.Node] = e.Kind == api.ActionGate
	case api.ActionApprove:
		l.agent(e.AgentID).answer = index
	case api.ActionRefuse:
		l.agent(e.AgentID).answer, l.agent(e.AgentID).stop = index, index
	case api.ActionStop:
		l.agent(e.AgentID).stop = index
	case api.ActionNote:
	}
	l.actions = append(l.actions, api.Action{ActionRequest: e.ActionRequest, Index: index, At: e.At})
}

func (l *ledger) isGated(node *api.Node) bool { return view.IsGated(node, l.gates) }

// isArmed reports whether anything is aimed at a node, and so may concern any agent of the run.
func (l *ledger) isArmed() bool {
	return slices.Contains(slices.Collect(maps.Values(l.gates)), true) ||
		slices.ContainsFunc(l.actions, func(a api.Action) bool { return a.Kind == api.ActionNote && a.Node != "" })
}

// waits reports whether the agent is at a gate that nobody has answered.
func (a *agentState) waits() bool { return a.heldFor != "" && a.answer == none && a.stop == none }

// stopCause is what the agent and the page are told of a stop.
func stopCause(action *api.Action) string {
	cause := "stopped by the user"
	if action.Kind == api.ActionRefuse {
		cause = "refused by the user at its gate"
	}
	if action.Text != "" {
		cause += ": " + action.Text
	}
	return cause
}
