package control_test

import (
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/controldir"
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
	// wrap, if set, stands between the hook and the run.
	wrap func(control.Run) control.Run
	// These are as in a control.Question.
	maxUSD    float64
	capOnly   bool
	clientPID int
}

func newScene(t testing.TB) *scene {
	t.Helper()
	home := claudecode.CanonicalConfig(t.TempDir())
	s := &scene{Run: claudetest.NewRun(t, filepath.Join(home, ".claude"), "wf_1"), is: is.New(t), stateDir: filepath.Join(home, "state")}
	s.store = control.NewStore(s.stateDir)
	s.Write(filepath.Join(s.Config, "settings.json"), "\ufeff"+`{"hooks":{"PreToolUse":[{"hooks":[{"command":"/bin/cwviz-hook","args":["--control"]}]}]}}`)
	s.Own(nil)
	s.Write(s.SavedScript("jobs"), "")
	s.Start("a0", "x/job:r1")
	return s
}

// hub is new at each call, as after a restart.
func (s *scene) hub(openControls func(string) hub.ControlLog) *hub.Hub {
	log := slog.New(slog.DiscardHandler)
	chooser, err := graphs.NewChooser(graphs.Options{StateDir: s.stateDir, Log: log})
	s.is.NoErr(err)
	return hub.New(hub.Options{Config: s.Config, Graphs: chooser, Log: log, OpenControls: openControls})
}

func (s *scene) found() *hub.Run {
	found, err := s.hub(func(id string) hub.ControlLog { return s.store.Open(id) }).Find(s.ID)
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

// call is the hook before a tool call of an agent.
func (s *scene) call(agent string) control.Decision { return s.ask("PreToolUse", agent, false) }

// finish has an agent end with no further call.
func (s *scene) finish(agent, label string) {
	s.is.Equal(s.ask("SubagentStop", agent, false), control.Decision{})
	s.Finish(agent, label, "Done.")
}

func (s *scene) ask(event, agent string, wasHeld bool) control.Decision {
	payload := s.Hook(event, row{"agent_id": agent, "agent_type": "workflow-subagent", "tool_name": "Bash", "tool_use_id": "t1", "tool_input": row{"command": "ls"}})
	hook, err := claudecode.ParseHook(payload, 0)
	s.is.NoErr(err)
	question := &control.Question{Hook: hook, WasHeld: wasHeld, GraphFile: s.store.Graph(), MaxUSD: s.maxUSD, CapOnly: s.capOnly, ClientPID: s.clientPID}
	question.Call, question.Cwd = hook.ReadCall(payload)
	question.FindRun = func() (control.Run, error) {
		found, err := s.hub(nil).RunOfAgent(agent, hook.Session)
		if err == nil && s.wrap != nil {
			return s.wrap(found), nil
		}
		return found, err
	}
	decision, err := s.store.Decide(question)
	s.is.NoErr(err)
	s.is.True(!strings.Contains(string(decision.Output), `"allow"`))
	return decision
}

// saveGraph writes a graph with one node, for the stage "job", into the viz folder.
func (s *scene) saveGraph(file, workflow, more string) string {
	path := filepath.Join(s.Cwd, ".claude-local", "viz", file)
	s.Write(path, "name: "+workflow+"\nentry: a\nnodes:\n- {id: end, label: End, terminal: true}\n- {id: a, label: A, stage: job, on_pass: end, "+more+"}\n")
	return path
}

func (s *scene) log() string { return controldir.In(s.stateDir).Log(s.ID) }

var gate = api.ActionRequest{Kind: api.ActionGate, Node: "job"}
