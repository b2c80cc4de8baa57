package api

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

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
)

// Delivery is how far an action has got to its agents.
type Delivery string

// The states of an action that has something to deliver.
const (
	Queued    Delivery = "queued"
	Delivered Delivery = "delivered"
	TooLate   Delivery = "too_late"
)

// ActionRequest is the body of POST /api/runs/{id}/actions. It is aimed at one agent or at one node.
type ActionRequest struct {
	Kind    ActionKind `json:"kind"`
	AgentID string     `json:"agent_id,omitempty"`
	Node    string     `json:"node,omitempty"`
	Text    string     `json:"text,omitempty"`
}

// Action is something that the user did to a run.
type Action struct {
	ActionRequest
	// Index is the action's place in Run.Actions.
	Index int        `json:"index"`
	At    run.Millis `json:"at"`
	// Delivery is empty for gating and ungating.
	Delivery Delivery `json:"delivery,omitempty"`
	// Reached counts the agents that got it, and DeliveredAt is when the first did.
	Reached     int        `json:"reached,omitempty"`
	DeliveredAt run.Millis `json:"delivered_at,omitempty"`
}

// Hold is what the user is asked to approve.
type Hold struct{}

// AgentNode returns the node with an id if agents can run on it, or else nil.
func (g *Graph) AgentNode(id string) *Node {
	for i := range g.Nodes {
		if node := &g.Nodes[i]; node.ID == id && (node.Kind == "agent" || node.Kind == "workflow") {
			return node
		}
	}
	return nil
}
