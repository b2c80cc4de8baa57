package control_test

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/mailbox"
	"github.com/cwviz/cwviz/vizserver/internal/control"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

type row = claudetest.Row

// scene is a live run with controls installed, whose agent a0 is on the node "job".
type scene struct {
	*claudetest.Run
	is       *is.I
	stateDir string
	store    *control.Store
}

func newScene(t *testing.T) *scene {
	t.Helper()
	home := claudecode.CanonicalConfig(t.TempDir())
	s := &scene{Run: claudetest.NewRun(t, filepath.Join(home, ".claude"), "wf_1"), is: is.New(t), stateDir: filepath.Join(home, "state")}
	s.store = control.NewStore(s.stateDir)
	s.Write(filepath.Join(s.Config, "settings.json"), "\ufeff"+`{"hooks":{"PreToolUse":[{"hooks":[{"command":"/bin/cwviz-hook","args":["--control"]}]}]}}`)
	s.Own(nil)
	s.Start("a0", "x/job:r1")
	return s
}

// hub is new at each call, as after a restart.
func (s *scene) hub() *hub.Hub {
	log := slog.New(slog.DiscardHandler)
	chooser, err := graphs.NewChooser(graphs.Options{StateDir: s.stateDir, Log: log})
	s.is.NoErr(err)
	return hub.New(hub.Options{Config: s.Config, Graphs: chooser, Log: log, OpenControls: func(id string) hub.ControlLog { return s.store.Open(id) }})
}

func (s *scene) found() *hub.Run {
	found, err := s.hub().Find(s.ID)
	s.is.NoErr(err)
	return found
}

func (s *scene) shown() *api.Run {
	shown, err := s.found().ViewWithTokens()
	s.is.NoErr(err)
	return shown
}

func (s *scene) act(asked api.ActionRequest) api.Action {
	action, err := s.store.Act(s.found(), asked)
	s.is.NoErr(err)
	return action
}

func (s *scene) call(agent string) control.Decision {
	hook, err := claudecode.ParseHook(s.Hook("PreToolUse", row{"agent_id": agent, "agent_type": "workflow-subagent", "tool_name": "Bash"}), 0)
	s.is.NoErr(err)
	decision, err := s.store.Decide(func(id string, in claudecode.Session) (control.Run, error) { return s.hub().RunOfAgent(id, in) }, hook)
	s.is.NoErr(err)
	s.is.True(!strings.Contains(string(decision.Output), `"allow"`))
	return decision
}

func (s *scene) log() string { return filepath.Join(mailbox.In(s.stateDir).Logs(), s.ID+".jsonl") }

var gate = api.ActionRequest{Kind: api.ActionGate, Node: "job"}

// The log is a stored format: this text must open whole in every later release.
func TestALogOfVersion1(t *testing.T) {
	s := newScene(t)
	s.Write(s.log(), `{"version":1,"session":"/home/dev/.claude/projects/-shop/s"}
{"at":1,"kind":"gate","node":"job"}
{"at":2,"kind":"note","node":"job","text":"Slowly"}
{"at":3,"kind":"held","agent_id":"a0"}
{"at":4,"kind":"refuse","agent_id":"a0","text":"No"}
{"at":5,"kind":"delivered","agent_id":"a0","action":2}
`)
	shown := s.shown()
	s.is.True(shown.Graph.Nodes[0].Gate)
	s.is.Equal(shown.Steps[0].Cause, "refused by the user at its gate: No")
	s.is.Equal([]any{len(shown.Actions), shown.Actions[1].Text, shown.Actions[2].Delivery}, []any{3, "Slowly", api.Delivered})
}

func TestALaterVersionIsLeftAlone(t *testing.T) {
	s := newScene(t)
	const later = `{"version":2}` + "\nsomething new\n"
	s.Write(s.log(), later)
	_, err := s.store.Act(s.found(), gate)
	s.is.True(err != nil && strings.Contains(s.shown().Problems[0], "format version 2"))
	kept, err := os.ReadFile(s.log())
	s.is.NoErr(err)
	s.is.Equal(string(kept), later)
}

func TestDamageOpensNoGate(t *testing.T) {
	s := newScene(t)
	s.act(gate)
	s.Append(s.log(), "not JSON\n", `{"at":9,"kind":"ungate","node":"jo`)
	s.is.True(s.call("a0").Hold)
	shown := s.shown()
	s.is.True(shown.Steps[0].Held && strings.HasPrefix(shown.Problems[0], "1 line of its controls"))
}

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
	for _, folder := range []string{mailbox.In(s.stateDir).Runs(), mailbox.In(s.stateDir).Agents()} {
		markers, _ := os.ReadDir(folder)
		s.is.Equal(len(markers), 0) // the hook has nothing left to ask about
	}
}

func TestAGateInDoubtHolds(t *testing.T) {
	const graph = "name: jobs\nentry: a\nnodes:\n- {id: a, label: A, stage: job, gate: %t, on_pass: %s}\n- {id: end, label: End, terminal: true}\n"
	const twins = "export const meta = {name: 'jobs', description: ''}\nif (args.a) await agent(args.x, {label: args.y})\nelse await agent(args.x, {label: args.y})"
	save := func(s *scene, gated bool, next string) {
		s.Write(filepath.Join(s.Cwd, ".claude-local", "viz", "jobs.viz.yaml"), fmt.Sprintf(graph, gated, next))
	}
	for cause, arrange := range map[string]func(*scene){
		"could not be loaded": func(s *scene) { save(s, true, "typo") },
		"no longer has":       func(s *scene) { s.act(gate); save(s, false, "end") },
		"may be gated": func(s *scene) {
			s.Write(s.SavedScript("jobs"), twins)
			s.act(api.ActionRequest{Kind: api.ActionGate, Node: s.shown().Graph.Edges[0].To})
		},
	} {
		t.Run(cause, func(t *testing.T) {
			s := newScene(t)
			s.Write(s.SavedScript("jobs"), "")
			arrange(s)
			s.is.True(s.call("a0").Hold)
			s.is.True(strings.HasSuffix(s.shown().Steps[0].Cause, cause))
		})
	}
}

func TestANoteArrivesOnceAndAStopCanBeTooLate(t *testing.T) {
	s := newScene(t)
	s.act(api.ActionRequest{Kind: api.ActionNote, AgentID: "a0", Text: "Hello"})
	s.is.True(strings.Contains(string(s.call("a0").Output), "Hello"))
	s.is.Equal(s.call("a0"), control.Decision{})
	s.act(api.ActionRequest{Kind: api.ActionStop, AgentID: "a0"})
	s.Finish("a0", "x/job:r1", "PASS")
	shown := s.shown()
	s.is.Equal([]any{string(shown.Steps[0].Status), shown.Actions[1].Delivery}, []any{"pass", api.TooLate})
}
