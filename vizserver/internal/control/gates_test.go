package control_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/vizserver/internal/control"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

func TestAnAgentWhoseRowIsLateIsHeld(t *testing.T) {
	s := newScene(t)
	s.act(gate)
	late := time.AfterFunc(300*time.Millisecond, func() { s.Start("a1", "y/job:r1") })
	defer late.Stop()
	s.is.True(s.call("a1").Hold)
}

func TestUngatingReleasesNobodyAndHoldsNoMore(t *testing.T) {
	s := newScene(t)
	s.is.Equal(s.act(gate).Index, s.act(gate).Index)
	s.is.True(s.call("a0").Hold)
	s.act(api.ActionRequest{Kind: api.ActionUngate, Node: "job"})
	s.Start("a1", "y/job:r1")
	s.is.True(s.call("a0").Hold && !s.call("a1").Hold)
	s.act(api.ActionRequest{Kind: api.ActionApprove, AgentID: "a0"})
	s.is.Equal(s.call("a0"), control.Decision{})
	for _, folder := range []string{controldir.In(s.stateDir).Armed(), controldir.In(s.stateDir).Agents()} {
		markers, _ := os.ReadDir(folder)
		s.is.Equal(len(markers), 0) // the hook has nothing left to ask about
	}
}

// twins has two calls whose steps look alike.
const twins = "export const meta = {name: 'jobs', description: ''}\nif (args.a) await agent(args.x, {label: args.y})\nelse await agent(args.x, {label: args.y})"

func (s *scene) firstAgentNode() string {
	nodes := s.shown().Graph.Nodes
	return nodes[slices.IndexFunc(nodes, func(node api.Node) bool { return node.Kind == "agent" })].ID
}

// saveStaleGraph writes a graph with a gate on a node that a0 does not fit.
func (s *scene) saveStaleGraph(more string) {
	path := s.saveGraph("jobs.viz.yaml", "jobs", "gate: true, "+more)
	text, err := os.ReadFile(path)
	s.is.NoErr(err)
	s.Write(path, strings.Replace(string(text), "stage: job", "stage: task", 1))
}

func TestAnAgentIsHeldWhereAGateMayBeMeant(t *testing.T) {
	const broken = "jobs.viz.yaml may set gates and could not be loaded"
	for name, test := range map[string]struct {
		arrange func(*scene)
		// cause is a part of it, and empty for an agent that must not be held.
		cause string
	}{
		"a .viz.yml":      {func(s *scene) { s.saveGraph("jobs.viz.yml", "jobs", "gate: true") }, "approval at its gate"},
		"a typo":          {func(s *scene) { s.saveGraph("jobs.viz.yaml", "jobs", "gate: true, lable: x") }, broken},
		"a misspelt gate": {func(s *scene) { s.saveGraph("jobs.viz.yaml", "jobs", "gaet: true") }, broken},
		"a misnamed file": {func(s *scene) { s.saveGraph("mine.viz.yaml", "jobs", "gate: true") }, "at its gate in mine.viz.yaml"},
		"a second file": {func(s *scene) {
			s.saveGraph("jobs.viz.yaml", "jobs", "gate: false")
			s.saveGraph("jobs.viz.yml", "jobs", "gate: true")
		}, "at its gate in jobs.viz.yml"},
		"a file that was emptied": {func(s *scene) {
			path := s.saveGraph("jobs.viz.yaml", "jobs", "gate: true")
			s.Start("a1", "y/job:r1")
			s.call("a1")
			s.Write(path, "")
		}, broken},
		"a --graph with a typo": {func(s *scene) { s.is.NoErr(s.store.UseGraph(s.saveGraph("g.yaml", "jobs", "gate: true, lable: x"))) }, "g.yaml may set gates"},
		"a lost node":           {func(s *scene) { s.act(gate); s.saveGraph("jobs.viz.yaml", "jobs", "gate: false") }, "no longer has"},
		"a damaged log":         {func(s *scene) { s.Write(s.log(), `{"version":2}`+"\n"+`{"at":1,"kind":"ga`+"\n") }, "could not be read"},
		"one of two nodes": {func(s *scene) {
			s.Write(s.SavedScript("jobs"), twins)
			s.act(api.ActionRequest{Kind: api.ActionGate, Node: s.firstAgentNode()})
		}, "may be on the gated node"},
		"a label that has changed since the file was made": {func(s *scene) { s.saveStaleGraph("line: 3") }, "its node is not known"},

		"a step that a written file leaves out": {func(s *scene) { s.saveStaleGraph("") }, ""},
		"a typo and no gate":                    {func(s *scene) { s.saveGraph("jobs.viz.yaml", "jobs", "lable: x") }, ""},
		"another workflow's typo":               {func(s *scene) { s.saveGraph("other.viz.yaml", "other", "gate: true, lable: x") }, ""},
		"another workflow's --graph":            {func(s *scene) { s.is.NoErr(s.store.UseGraph(s.saveGraph("g.yaml", "other", "gate: true, lable: x"))) }, ""},
		"a gate taken out of its file": {func(s *scene) {
			s.saveGraph("jobs.viz.yaml", "jobs", "gate: true")
			s.Start("a1", "y/job:r1")
			s.call("a1")
			s.saveGraph("jobs.viz.yaml", "jobs", "gate: false")
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			test.arrange(s)
			s.is.Equal(s.call("a0").Hold, test.cause != "")
			if cause := s.shown().Steps[0].Cause; !strings.Contains(cause, test.cause) {
				t.Errorf("the cause is %q", cause)
			}
		})
	}
}

func TestAHoldOutlastsItsLog(t *testing.T) {
	s := newScene(t)
	s.act(gate)
	s.is.True(s.call("a0").Hold)
	s.is.NoErr(os.RemoveAll(s.stateDir))
	s.is.True(s.ask("PreToolUse", "a0", true).Hold)
	s.is.Equal(s.shown().Steps[0].Hold.Calls, []api.PendingCall{{Tool: "Bash", Input: []api.InputField{{Name: "command", Value: "ls"}}}})
}

func TestAPassHoldsOnlyWhatFollows(t *testing.T) {
	for kind, wantOutput := range map[api.ActionKind]string{api.ActionApprove: "", api.ActionRefuse: "after an earlier agent passed its gate"} {
		s := newScene(t)
		s.Start("beside", "x/other:r1")
		s.act(gate)
		s.finish("a0", "x/job:r1")
		s.Start("after", "x/next:r1")
		s.is.True(!s.call("beside").Hold && s.call("after").Hold)
		steps := s.shown().Steps
		s.is.Equal([]any{*steps[0].Hold, steps[2].Cause}, []any{api.Hold{Passed: true, Unanswered: true}, `approval, as "x/job:r1" passed its gate unheld`})

		s.is.True(s.act(api.ActionRequest{Kind: kind, AgentID: "a0"}).Kind != api.ActionApprove)
		for range 2 { // two calls were held
			decision := s.ask("PreToolUse", "after", true)
			s.is.True(!decision.Hold && strings.Contains(string(decision.Output), wantOutput))
		}
		steps = s.shown().Steps
		s.is.True(!steps[2].Held && strings.HasPrefix(steps[0].Cause, "passed its gate unheld"))
	}
}

func TestAPassIsOverOnceItsStepRunsAgain(t *testing.T) {
	s := newScene(t)
	s.act(gate)
	s.is.Equal(s.ask("SubagentStop", "a0", false), control.Decision{})
	s.act(api.ActionRequest{Kind: api.ActionRefuse, AgentID: "a0"})
	time.Sleep(5 * time.Millisecond)
	s.Start("again", "x/job:r1")
	s.Start("after", "x/next:r1")
	s.is.True(s.call("again").Hold)
	s.is.Equal(s.call("after"), control.Decision{})
}

func TestAPassThatTheHookMissedIsFound(t *testing.T) {
	for age, wantHeld := range map[time.Duration]bool{20 * 365 * 24 * time.Hour: true, -time.Hour: false} {
		s := newScene(t)
		s.is.NoErr(os.Chtimes(s.saveGraph("jobs.viz.yaml", "jobs", "gate: true"), time.Time{}, time.Now().Add(-age)))
		s.Finish("a0", "x/job:r1", "Done.")
		s.Start("after", "x/next:r1")
		s.is.Equal(s.call("after").Hold, wantHeld) // a gate that was set afterwards was not passed
	}
}
