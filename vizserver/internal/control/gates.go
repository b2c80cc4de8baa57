package control

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
)

// atGate is why an agent on a gated node is held.
const atGate = "approval at its gate"

// A hold is why an agent must wait. Its zero value is for one that need not.
type hold struct {
	reason string
	// unproved and node are as in an entry.
	unproved bool
	node     string
}

// isCertain tells that a gate is meant for the agent, and not just that one may be.
func (h hold) isCertain() bool { return strings.HasPrefix(h.reason, atGate) }

func (h hold) entry(kind api.ActionKind, agentID, text string) entry {
	e := agentEntry(kind, agentID, text)
	e.Unproved, e.Node = h.unproved, h.node
	return e
}

// holdAt returns the hold of a step that is on a gated node, or may be.
func holdAt(gated *api.Node, placement overlay.Placement) hold {
	if placement.Proved {
		return hold{reason: atGate}
	}
	return hold{reason: mayBeOnGated(cmp.Or(gated.Label, gated.ID)), unproved: true, node: gated.ID}
}

func mayBeOnGated(label string) string {
	return fmt.Sprintf("approval, as it may be on the gated node %q", label)
}

// reasonToHold returns what an agent must wait for, or nothing. Where a gate may be meant for it, it waits:
// a needless hold costs a click, and a gate that fails to hold cannot be made good.
func (l *runLog) reasonToHold(q *Question, at *position) hold {
	shown, placement := at.Run, l.placement(at.Placed, at.step)
	gated := l.gatedNode(shown, placement)
	switch {
	case gated != nil:
		return holdAt(gated, placement)
	case l.damaged > 0:
		return hold{reason: "approval, as a line of the run's controls that could not be read may have set a gate"}
	case q.WasHeld && !l.agents[at.agentID].everHeld:
		return hold{reason: "approval, as the record of its gate was lost"}
	case l.hasLostGate(shown):
		return hold{reason: "approval, as a gate was set on a node that the graph no longer has"}
	case !placement.Proved && len(placement.Fits) == 0 && l.hasGateOnCall(shown):
		return hold{reason: "approval, as its node is not known and may be gated", unproved: true}
	default:
		return hold{reason: l.reasonInOtherFiles(q, at)}
	}
}

// mayBeOn tells whether a step is on a node, or can be for all that is known.
func mayBeOn(placement overlay.Placement, node string) bool {
	return node != "" && (placement.Node == node || slices.Contains(placement.Fits, node))
}

// gatedNode returns a gated node that a step may be on, or nil.
func (l *runLog) gatedNode(shown *api.Run, placement overlay.Placement) *api.Node {
	for i := range shown.Graph.Nodes {
		if node := &shown.Graph.Nodes[i]; mayBeOn(placement, node.ID) && l.isGated(node.ID, node.Gate) {
			return node
		}
	}
	return nil
}

func (l *runLog) hasGate(shown *api.Run) bool {
	return slices.ContainsFunc(shown.Graph.Nodes, func(node api.Node) bool { return l.isGated(node.ID, node.Gate) })
}

// hasGateOnCall reports whether a gate is on a node that was drawn from the run or from a script. The step of such a
// node can stop fitting it when the script is edited. A graph that someone wrote may leave steps out on purpose.
func (l *runLog) hasGateOnCall(shown *api.Run) bool {
	return slices.ContainsFunc(shown.Graph.Nodes, func(node api.Node) bool {
		return l.isGated(node.ID, node.Gate) && (shown.GraphSource != graphs.SourceConfig || node.Line > 0)
	})
}

func (l *runLog) hasLostGate(shown *api.Run) bool {
	for id := range l.gates {
		if l.isGated(id, false) && shown.Graph.AgentNode(id) == nil {
			return true
		}
	}
	return false
}
