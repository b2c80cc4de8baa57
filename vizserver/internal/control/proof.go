package control

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
)

// Where labels and prompts leave an agent's node open, a retrace proves it. Each hook is a process of its own and waits
// only briefly for that, so one may have the proof and the next not. The log makes up for it in both directions:
// it keeps a proof, and a later proof ends a hold that was made for want of one.

// placement returns where a step is, by the view or by an earlier proof that the view does not rule out.
func (l *runLog) placement(placed view.Placed, step *api.Step) overlay.Placement {
	placement, provedOn := placed.Overlay.Steps[step.Index], l.agents[step.AgentID].provedOn
	if !placement.Proved && mayBeOn(placement, provedOn) {
		return overlay.Placement{Node: provedOn, Proved: true}
	}
	return placement
}

// needsProof reports whether a retrace could change what happens to an agent.
func (l *runLog) needsProof(placed view.Placed, agentID string) bool {
	if !l.isArmed() && !l.hasGate(placed.Run) {
		return false
	}
	return slices.ContainsFunc(placed.Run.Steps, func(step api.Step) bool {
		mayHavePassed := hasResult(&step) && l.agents[step.AgentID].answer == nil
		return (step.AgentID == agentID || mayHavePassed) && !l.placement(placed, &step).Proved
	})
}

// recordProofs keeps the proof of the asking agent's node, and ends the hold and the passes that proofs show to be needless.
func (l *runLog) recordProofs(at *position) {
	if placement := l.placement(at.Placed, at.step); at.neededProof && placement.Proved {
		l.addProof(at.agentID, placement.Node)
	}
	l.releaseIfProvedFree(at, at.agentID)
	for _, pass := range slices.Clone(l.passes) {
		l.releaseIfProvedFree(at, pass.AgentID)
	}
}

func (l *runLog) releaseIfProvedFree(at *position, agentID string) {
	agent, step := l.agents[agentID], stepOf(at.Run, agentID)
	if agent.doubt == nil || agent.answer != nil || step == nil {
		return
	}
	// An agent that proves to be on the node in question stays, though that gate may have been taken off since.
	if placement := l.placement(at.Placed, step); placement.Proved && placement.Node != agent.doubt.Node && l.gatedNode(at.Run, placement) == nil {
		l.addProof(agentID, placement.Node)
		l.add(agentEntry(entryReleased, agentID, ""))
	}
}

func (l *runLog) addProof(agentID, node string) {
	if l.agents[agentID].provedOn != node {
		proved := agentEntry(entryProved, agentID, "")
		proved.Node = node
		l.add(proved)
	}
}
