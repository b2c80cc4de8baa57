package control_test

import (
	"testing"

	"github.com/cwviz/cwviz/vizserver/internal/control"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/source"
)

// prover stands in for the retrace of twins, which may or may not end in time.
type prover struct {
	// nodes are what the next hooks get proved, by agent.
	nodes map[string]string
	waits int
}

type provedRun struct {
	control.Run
	*prover
}

func (r provedRun) ViewWithPlacement(needsProof func(view.Placed) bool) (view.Placed, source.Site, error) {
	placed, site, err := r.Run.ViewWithPlacement(nil)
	if err != nil || !needsProof(placed) {
		return placed, site, err
	}
	r.waits++
	for _, step := range placed.Run.Steps {
		if node := r.nodes[step.AgentID]; node != "" {
			placed.Overlay.Steps[step.Index] = overlay.Placement{Node: node, Proved: true}
		}
	}
	return placed, site, nil
}

// newTwinScene has two nodes that every agent fits.
func newTwinScene(t *testing.T) (s *scene, p *prover, first, second string) {
	t.Helper()
	s, p = newScene(t), &prover{}
	s.Write(s.SavedScript("jobs"), twins)
	s.wrap = func(found control.Run) control.Run { return provedRun{found, p} }
	return s, p, s.firstAgentNode(), s.firstAgentNode() + "-2"
}

func TestARunWithNoGateWaitsForNoProof(t *testing.T) {
	s, p, _, _ := newTwinScene(t)
	s.saveGraph("other.viz.yaml", "other", "gate: true")
	s.act(api.ActionRequest{Kind: api.ActionNote, AgentID: "a0", Text: "Hello"})
	s.is.True(!s.call("a0").Hold)
	s.is.Equal(p.waits, 0)
}

func TestALateProofEndsOnlyANeedlessHold(t *testing.T) {
	s, p, free, gated := newTwinScene(t)
	s.act(api.ActionRequest{Kind: api.ActionGate, Node: gated})
	s.Start("a1", "y/job:r1")
	s.Start("a2", "z/job:r1")
	s.is.True(s.call("a0").Hold && s.call("a1").Hold && s.call("a2").Hold)

	p.nodes = map[string]string{"a0": free, "a1": gated, "a2": gated}
	s.is.True(!s.ask("PreToolUse", "a0", true).Hold && s.ask("PreToolUse", "a1", true).Hold)
	steps := s.shown().Steps
	s.is.Equal([]bool{steps[0].Held, steps[1].Hold.AtGate, steps[2].Hold.AtGate}, []bool{false, true, false})
	s.act(api.ActionRequest{Kind: api.ActionUngate, Node: gated})
	s.act(api.ActionRequest{Kind: api.ActionNote, Node: gated, Text: "Hello"})
	s.is.True(s.ask("PreToolUse", "a2", true).Hold) // taking a gate off releases nobody
}

func TestALateProofEndsAPassThatWasNone(t *testing.T) {
	s, p, free, gated := newTwinScene(t)
	s.act(api.ActionRequest{Kind: api.ActionGate, Node: gated})
	s.finish("a0", "x/job:r1")
	s.Start("a1", "y/job:r1")
	p.nodes = map[string]string{"a1": free}
	s.is.True(s.call("a1").Hold)
	s.is.Equal(s.shown().Steps[1].Cause, `approval, as "x/job:r1" may have passed a gate unheld`)

	p.nodes["a0"] = free
	s.is.True(!s.ask("PreToolUse", "a1", true).Hold)
	steps := s.shown().Steps
	s.is.True(steps[0].Hold == nil && steps[0].Cause == "" && !steps[1].Held)
}

func TestAProofLastsForHooksThatGetNone(t *testing.T) {
	s, p, free, gated := newTwinScene(t)
	s.act(api.ActionRequest{Kind: api.ActionGate, Node: gated})
	p.nodes = map[string]string{"a0": free}
	s.is.True(!s.call("a0").Hold)
	p.nodes = nil
	s.finish("a0", "x/job:r1")
	s.Start("a1", "y/job:r1")
	p.nodes = map[string]string{"a1": free}
	s.is.True(!s.call("a1").Hold)
	s.is.Equal(p.waits, 2)
}
