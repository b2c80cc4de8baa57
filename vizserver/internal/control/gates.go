package control

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
)

// atGate is why an agent on a gated node is held.
const atGate = "approval at its gate"

// reasonToHold returns what an agent must wait for, or nothing. Where a gate may be meant for it, it waits:
// a needless hold costs a click, and a gate that fails to hold cannot be made good.
func (l *runLog) reasonToHold(q *Question, at *position) string {
	shown, placement := at.Run, at.placement(at.step)
	gated := l.gatedNode(shown, placement)
	switch {
	case gated != nil && placement.Proved:
		return atGate
	case gated != nil:
		return fmt.Sprintf("approval, as it may be on the gated node %q", cmp.Or(gated.Label, gated.ID))
	case l.damaged > 0:
		return "approval, as a line of the run's controls that could not be read may have set a gate"
	case q.WasHeld && !l.agents[at.agentID].everHeld:
		return "approval, as the record of its gate was lost"
	case l.hasLostGate(shown):
		return "approval, as a gate was set on a node that the graph no longer has"
	// A graph that someone wrote may leave steps out on purpose.
	case !placement.Proved && len(placement.Fits) == 0 && shown.GraphSource != graphs.SourceConfig && l.hasGate(shown):
		return "approval, as its node is not known and may be gated"
	default:
		return l.reasonInOtherFiles(q, at)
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

func (l *runLog) hasLostGate(shown *api.Run) bool {
	for id := range l.gates {
		if l.isGated(id, false) && shown.Graph.AgentNode(id) == nil {
			return true
		}
	}
	return false
}
