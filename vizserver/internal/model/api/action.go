package api

import (
	"strconv"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// ActionKind tells what the user did to a run.
type ActionKind string

// The kinds of action.
const (
	ActionNote    ActionKind = "note"
	ActionStop    ActionKind = "stop"
	ActionGate    ActionKind = "gate"
	ActionUngate  ActionKind = "ungate"
	ActionApprove ActionKind = "approve"
	ActionRefuse  ActionKind = "refuse"
	// ActionContinue lets a run go on after an agent has passed its gate unheld.
	ActionContinue ActionKind = "continue"
	// ActionCap sets the run's cap, and ActionUncap leaves it with none. Either beats a cap for all runs.
	ActionCap   ActionKind = "cap"
	ActionUncap ActionKind = "uncap"
	// ActionStopAll ends each agent of a capped run at its next tool call, until the launch ends or the cap is changed.
	ActionStopAll ActionKind = "stop_all"
)

// Delivery is how far an action has got to its agents.
type Delivery string

// The states of an action that has something to deliver.
const (
	Queued    Delivery = "queued"
	Delivered Delivery = "delivered"
	TooLate   Delivery = "too_late"
	// Withheld is a note for a node that has reached nobody, as the agents that may be on that node are not proved to be.
	Withheld Delivery = "withheld"
)

// ActionRequest is the body of POST /api/runs/{id}/actions. It is aimed at one agent, at one node or at the run.
type ActionRequest struct {
	Kind    ActionKind `json:"kind"`
	AgentID string     `json:"agent_id,omitempty"`
	Node    string     `json:"node,omitempty"`
	Text    string     `json:"text,omitempty"`
	// Key is any text that the sender makes up for a note. A note sent again with the same key arrives once.
	Key string `json:"key,omitempty"`
	// USD is the cap.
	USD float64 `json:"usd,omitempty"`
}

// Action is something that the user did to a run.
type Action struct {
	ActionRequest
	// Index is the action's place in Run.Actions.
	Index int        `json:"index"`
	At    run.Millis `json:"at"`
	// Delivery is empty for setting or removing a gate or a cap.
	Delivery Delivery `json:"delivery,omitempty"`
	// Reached counts the agents that got it, and DeliveredAt is when the first did.
	Reached     int        `json:"reached,omitempty"`
	DeliveredAt run.Millis `json:"delivered_at,omitempty"`
	// WithheldFrom counts the agents that did not get a note for a node, as they may be on another node.
	WithheldFrom int `json:"withheld_from,omitempty"`
}

// Cap is the most that a run may cost before its agents are held.
type Cap struct {
	// USD is zero only if the record of the cap was lost, which Uncounted then says.
	USD float64 `json:"usd"`
	// ForAllRuns marks the cap of cwviz-install --max-usd.
	ForAllRuns bool `json:"for_all_runs,omitempty"`
	// Reached tells that a hook has found the cap spent.
	Reached bool `json:"reached,omitempty"`
	// Uncounted says why the run's cost is not known, while that holds an agent.
	Uncounted string `json:"uncounted,omitempty"`
	// Stopped tells that the user has stopped all agents.
	Stopped bool `json:"stopped,omitempty"`
}

// Holds reports whether agents wait for the user at their next tool call. A nil cap holds none.
func (c *Cap) Holds() bool { return c != nil && !c.Stopped && (c.Reached || c.Uncounted != "") }

// CapWords gives "$5.00". Unlike a cost, a cap is never rounded.
func CapWords(usd float64) string {
	text := strconv.FormatFloat(usd, 'f', 2, 64)
	if rounded, _ := strconv.ParseFloat(text, 64); rounded != usd {
		text = strconv.FormatFloat(usd, 'f', -1, 64)
	}
	return "$" + text
}

// Hold is how a step stands with a gate or the cap: what it asks to do while it is held, or that it could not be held.
type Hold struct {
	// Calls are all the tool calls that a held agent is waiting to make, in full.
	Calls []PendingCall `json:"calls,omitempty"`
	// AtGate marks the usual hold, of an agent on a gated node of the run's graph. For any other, the step's cause says more.
	AtGate bool `json:"at_gate,omitempty"`
	// AtCap marks a hold by the run's cap. It takes no approval.
	AtCap bool `json:"at_cap,omitempty"`
	// Faulty marks a hold that no answer can end until a fault is mended, which the step's cause names.
	Faulty bool `json:"faulty,omitempty"`
	// Passed marks an agent that finished without being held or approved, since it made no tool call at its gate.
	Passed bool `json:"passed,omitempty"`
	// Unanswered marks such an agent for as long as the agents that start after it are held.
	Unanswered bool `json:"unanswered,omitempty"`
}

// PendingCall is a tool call that has not been made yet.
type PendingCall struct {
	Tool string `json:"tool"`
	// Input is empty for a call that takes none.
	Input []InputField `json:"input,omitempty"`
	// Unknown marks a call whose input was too large for the hook and is in no transcript.
	Unknown bool `json:"unknown,omitempty"`
}

// InputField is one field of a tool call's input. Its value is the text of a string, or JSON for anything else.
type InputField struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// AgentNode returns the node with an id if agents can run on it, or else nil.
func (g *Graph) AgentNode(id string) *Node {
	for i := range g.Nodes {
		if node := &g.Nodes[i]; node.ID == id && (node.Kind == "agent" || node.Kind == "workflow") {
			return node
		}
	}
	return nil
}
