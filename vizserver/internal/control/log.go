package control

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// The kinds of entry beside the user's actions.
const (
	// entryHeld is an agent that waits for the user, for the reason in Text.
	entryHeld api.ActionKind = "held"
	// entryReleased ends a hold or a pass that needs no answer of its own: the pass that it followed has been answered,
	// or the agent has been proved to be on a node with no gate.
	entryReleased api.ActionKind = "released"
	// entryPassed is an agent that finished at a gate without being approved; Text says how.
	entryPassed api.ActionKind = "passed"
	// entryProved has in Node where an agent was proved to be, for the hooks that have no time to prove it again.
	entryProved api.ActionKind = "proved"
	// entryDelivered is an action that reached an agent.
	entryDelivered api.ActionKind = "delivered"
	// entryWithheld is a note for a node that was kept from an agent, which may be on another node.
	entryWithheld api.ActionKind = "withheld"
	// entryGatedFile has in Text the graph file that gives the run gates, or nothing once that file has none.
	entryGatedFile api.ActionKind = "gated_file"
	// entryStandingCap has in USD the cap for all runs that the hook has met, whether or not an action beats it.
	entryStandingCap api.ActionKind = "standing_cap"
	// entryCapReached tells that the cap is spent, and entryCapUnreached that lower prices have undone that.
	entryCapReached   api.ActionKind = "cap_reached"
	entryCapUnreached api.ActionKind = "cap_unreached"
	// entryCapHeld is an agent that the cap holds, for the reason in Text, until entryCapReleased.
	entryCapHeld     api.ActionKind = "cap_held"
	entryCapReleased api.ActionKind = "cap_released"
	// entryStoppedIn has in Client the Claude Code whose agents are all being stopped, and entryStopOver tells that
	// a later launch has begun, which that stop was not meant for.
	entryStoppedIn api.ActionKind = "stopped_in"
	entryStopOver  api.ActionKind = "stop_over"
)

// entry is any line of a log but the first.
type entry struct {
	At run.Millis `json:"at"`
	api.ActionRequest
	// Action is the index of the action that was delivered or withheld.
	Action int `json:"action,omitempty"`
	// Steps is, for a pass, how many steps the run had by then.
	Steps int `json:"steps,omitempty"`
	// AfterPass marks a hold whose only reason is that an earlier agent passed its gate.
	AfterPass bool `json:"after_pass,omitempty"`
	// Unproved marks a hold or a pass whose only reason is that the agent's node is not proved. Node is then the gated
	// node that it may be on, if one fits.
	Unproved bool `json:"unproved,omitempty"`
	// Uncounted says, for a hold at the cap, why the run's cost is not known.
	Uncounted string `json:"uncounted,omitempty"`
	// Client is a process id.
	Client int `json:"client,omitempty"`
}

func agentEntry(kind api.ActionKind, agentID, text string) entry {
	return entry{ActionRequest: api.ActionRequest{Kind: kind, AgentID: agentID, Text: text}}
}

// runLog is what the entries of a run's log add up to.
type runLog struct {
	header
	firstLine []byte
	// size is the length of the whole lines on disk, and damaged counts those that could not be read.
	size    int64
	damaged int
	unsaved []entry

	actions []*api.Action
	agents  map[string]agentState
	// gates holds the latest gate or ungate action on each node, which beats what the graph says.
	gates map[string]*api.Action
	// passes are the agents that passed a gate, in that order.
	passes    []entry
	gatedFile string
	cap       capState
}

type agentState struct {
	// heldFor is the reason of the agent's hold, which stays when it is answered.
	heldFor       string
	heldAfterPass bool
	everHeld      bool
	// capHold is the reason of its hold at the cap, and uncounted is as in an entry.
	capHold, uncounted string
	// doubt is the entry of its hold or pass, if that is Unproved.
	doubt    *entry
	provedOn string
	// passed says how the agent got past its gate, if it did.
	passed       string
	answer, stop *api.Action
	// endedBy is the stop or refusal that has reached the agent.
	endedBy *api.Action
	// pastHolds are when it was held at a gate or the cap, and heldSince when a hold began that still lasts.
	pastHolds []run.Interval
	heldSince run.Millis
	// got and withheld are indexes of actions.
	got, withheld []int
}

func newRunLog() *runLog {
	return &runLog{agents: map[string]agentState{}, gates: map[string]*api.Action{}}
}

// add applies a new entry, and keeps it to be saved.
func (l *runLog) add(e entry) {
	e.At = run.MillisOf(time.Now())
	l.unsaved = append(l.unsaved, e)
	l.apply(e)
}

func (l *runLog) apply(e entry) {
	agent := l.agents[e.AgentID]
	switch e.Kind {
	case entryHeld:
		agent.heldFor, agent.heldAfterPass, agent.everHeld = cmp.Or(e.Text, atGate), e.AfterPass, true
		// Another hook can send an agent back to work as it finishes, and it is then held after all.
		l.dropPass(e.AgentID, &agent)
		agent.doubt = doubtIn(e)
	case entryReleased:
		agent.heldFor, agent.doubt = "", nil
		l.dropPass(e.AgentID, &agent)
	case entryPassed:
		agent.passed, agent.doubt, l.passes = e.Text, doubtIn(e), append(l.passes, e)
	case entryProved:
		agent.provedOn = e.Node
	case entryGatedFile:
		l.gatedFile = e.Text
	case entryCapHeld:
		agent.capHold, agent.uncounted, agent.everHeld = e.Text, e.Uncounted, true
	case entryCapReleased:
		agent.capHold, agent.uncounted = "", ""
	case entryStandingCap, entryCapReached, entryCapUnreached, entryStoppedIn, entryStopOver:
		l.cap.apply(e)
	case entryDelivered, entryWithheld:
		if e.Action >= 0 && e.Action < len(l.actions) {
			agent.applyDelivery(e, l.actions[e.Action])
		}
	default:
		l.applyAction(e, &agent)
	}
	if e.AgentID != "" {
		agent.noteWait(e.At)
		l.agents[e.AgentID] = agent
	}
}

// noteWait keeps the times at which the agent was held, given that of its newest entry.
func (a *agentState) noteWait(at run.Millis) {
	switch isHeld := a.waits() || a.capHold != ""; {
	case isHeld && a.heldSince == 0:
		a.heldSince = at
	case !isHeld && a.heldSince != 0:
		a.pastHolds, a.heldSince = append(a.pastHolds, run.Interval{From: a.heldSince, To: max(a.heldSince, at)}), 0
	}
}

func doubtIn(e entry) *entry {
	if !e.Unproved {
		return nil
	}
	return &e
}

func (l *runLog) dropPass(agentID string, agent *agentState) {
	agent.passed = ""
	l.passes = slices.DeleteFunc(l.passes, func(pass entry) bool { return pass.AgentID == agentID })
}

func (a *agentState) applyDelivery(e entry, action *api.Action) {
	if e.Kind == entryWithheld {
		a.withheld = append(a.withheld, action.Index)
		action.WithheldFrom++
		return
	}
	a.got = append(a.got, action.Index)
	action.Reached, action.DeliveredAt = action.Reached+1, run.Earliest(action.DeliveredAt, e.At)
	if slices.Contains(a.withheld, action.Index) {
		action.WithheldFrom--
	}
	if action.Kind == api.ActionStop || action.Kind == api.ActionStopAll || action.Kind == api.ActionRefuse {
		a.endedBy = action
	}
}

func (l *runLog) applyAction(e entry, agent *agentState) {
	action := &api.Action{ActionRequest: e.ActionRequest, Index: len(l.actions), At: e.At}
	l.actions = append(l.actions, action)
	switch e.Kind {
	case api.ActionGate, api.ActionUngate:
		l.gates[e.Node] = action
	case api.ActionApprove, api.ActionContinue:
		agent.answer = action
	case api.ActionRefuse:
		agent.answer, agent.stop = action, action
	case api.ActionStop:
		agent.stop = action
	case api.ActionCap, api.ActionUncap:
		l.cap = capState{chosen: action, standing: l.cap.standing}
	case api.ActionStopAll:
		l.cap.stopAll, l.cap.stoppedIn = action, 0
	case api.ActionNote:
	}
}

// isGated tells whether a node has a gate, given whether its graph sets one.
func (l *runLog) isGated(node string, inGraph bool) bool {
	if action := l.gates[node]; action != nil {
		return action.Kind == api.ActionGate
	}
	return inGraph
}

// isArmed reports whether the log has something that may concern any agent of the run, and not just one that it names.
func (l *runLog) isArmed() bool {
	return l.damaged > 0 || l.gatedFile != "" || len(l.passes) > 0 ||
		slices.ContainsFunc(slices.Collect(maps.Values(l.gates)), func(a *api.Action) bool { return a.Kind == api.ActionGate }) ||
		slices.ContainsFunc(l.actions, func(a *api.Action) bool { return a.Kind == api.ActionNote && a.Node != "" })
}

// lastHold returns why the agent was held, or nothing.
func (a agentState) lastHold() hold {
	last := hold{reason: a.heldFor}
	if a.doubt != nil {
		last.unproved, last.node = true, a.doubt.Node
	}
	return last
}

// waits reports whether the agent is held and nobody has answered.
func (a agentState) waits() bool {
	return a.heldFor != "" && a.passed == "" && a.answer == nil && a.stop == nil && a.endedBy == nil
}

// waitsAtCap reports whether the cap holds the agent.
func (a agentState) waitsAtCap() bool { return a.capHold != "" && a.stop == nil && a.endedBy == nil }

// isHeld reports whether a hook is holding a call of the agent's, at a gate or at the cap.
func (a agentState) isHeld() bool { return a.waits() || a.waitsAtCap() }

// stopCause is what an agent and the page are told of the action that ended it.
func stopCause(action *api.Action, agentID string) string {
	cause := "stopped by the user"
	if action.Kind == api.ActionRefuse {
		cause = "refused by the user at its gate"
	}
	if action.AgentID != agentID {
		cause = "refused by the user after an earlier agent passed its gate"
	}
	if action.Kind == api.ActionStopAll {
		cause = "stopped by the user at the run's cap"
	}
	if action.Text != "" {
		cause += ": " + action.Text
	}
	return cause
}
