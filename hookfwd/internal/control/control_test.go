package control

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/internal/payload"
)

// files maps paths from a home folder to their texts.
type files map[string]string

const (
	gateFile  = "shop/.claude-local/viz/deploy.viz.yaml"
	metaFile  = "session/subagents/workflows/wf_1/agent-a1.meta.json"
	plainMeta = "session/subagents/agent-a1.meta.json"
	gateEntry = `{"at":1,"kind":"gate","node":"ship"}`
)

// newScene lays out a home folder in which the agent a1 is in the run wf_1 of the workflow "deploy".
func newScene(t *testing.T, event string, more files) (a *agent, home string) {
	t.Helper()
	home = t.TempDir()
	for name, value := range map[string]string{
		"CWVIZ_STATE_DIR": filepath.Join(home, "state"), "CLAUDE_CONFIG_DIR": filepath.Join(home, ".claude"), "CLAUDE_PROJECT_DIR": "", "CWVIZ_GRAPH": "",
		"TMPDIR": home,
	} {
		t.Setenv(name, value)
	}
	write(t, home, files{"session/workflows/scripts/deploy-wf_1.js": "", "shop/.git/HEAD": ""})
	if _, ordinary := more[plainMeta]; !ordinary {
		write(t, home, files{metaFile: ""})
	}
	write(t, home, more)
	return newAgent(fmt.Appendf(nil, `{"hook_event_name":%q,"agent_id":"a1","cwd":%q,"transcript_path":%q}`,
		event, filepath.Join(home, "shop"), filepath.Join(home, "session.jsonl"))), home
}

func write(t *testing.T, home string, all files) {
	t.Helper()
	for name, text := range all {
		path := filepath.Join(home, name)
		is.New(t).NoErr(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
	}
}

func TestWhatFileNamesTell(t *testing.T) {
	for name, test := range map[string]struct {
		files          files
		pending, gated bool
	}{
		"nothing":                 {nil, false, false},
		"a graph with no gate":    {files{gateFile: "name: deploy"}, false, false},
		"a gate in its file":      {files{gateFile: "gate: true"}, true, true},
		"a gate in a .yml":        {files{"shop/.claude-local/viz/deploy.viz.yml": "gate: true"}, true, true},
		"another workflow's gate": {files{"shop/.claude-local/viz/other.viz.yaml": "gate: true"}, true, false},
		"a child's gate": {files{
			"shop/.claude-local/viz/other.viz.yaml": "gate: true", "session/subagents/workflows/wf_1/journal.jsonl": `{"phase":"▸ other"}`,
		}, true, true},
		"an ordinary subagent":   {files{gateFile: "gate: true", plainMeta: ""}, true, false},
		"a note for it":          {files{"state/control/agents/a1": "wf_1"}, true, false},
		"a note on a node":       {files{"state/control/armed/wf_1": "", "state/control/runs/wf_1.jsonl": `{"kind":"note"}`}, true, false},
		"a gate from the page":   {files{"state/control/armed/wf_1": "", "state/control/runs/wf_1.jsonl": gateEntry}, true, true},
		"an unreadable log":      {files{"state/control/armed/wf_1": "", "state/control/runs/wf_1.jsonl/x": ""}, true, true},
		"a gate in another run":  {files{"state/control/armed/wf_2": "", "state/control/runs/wf_2.jsonl": gateEntry}, false, false},
		"a state folder of junk": {files{"state": "not a folder"}, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			a, _ := newScene(t, "PreToolUse", test.files)
			is.New(t).Equal([]bool{a.mayHavePending(), a.mayBeGated()}, []bool{test.pending, test.gated})
		})
	}
}

func TestAnUnreadableStateFolderIsAskedAbout(t *testing.T) {
	a, home := newScene(t, "PreToolUse", nil)
	if os.Symlink("state", filepath.Join(home, "state")) != nil {
		t.Skip("no links here")
	}
	is.New(t).True(a.mayHavePending())
}

func TestAnEditedGraphIsAskedAboutAgain(t *testing.T) {
	is := is.New(t)
	a, home := newScene(t, "PreToolUse", files{gateFile: "gate: true", "state/control/cleared/a1": ""})
	for age, want := range map[time.Duration]bool{time.Minute: false, -time.Minute: true} {
		is.NoErr(os.Chtimes(filepath.Join(home, gateFile), time.Time{}, time.Now().Add(-age)))
		is.Equal(a.mayHavePending(), want)
	}
}

var errCrash = errors.New("it crashed")

// answerWith has each step make one decision, and returns the hook's output.
func answerWith(t *testing.T, a *agent, ended chan os.Signal, steps ...func(wasHeld bool) (decision, error)) string {
	t.Helper()
	hook := &waiter{agent: a, client: os.Getpid(), ended: ended, retryPause: time.Millisecond, longestHold: time.Minute}
	hook.decide = func(_ payload.Payload, wasHeld bool) (decision, error) {
		step := steps[0]
		steps = steps[1:]
		return step(wasHeld)
	}
	output := hook.answer()
	is.New(t).Equal(len(steps), 0) // the hook asked as often as expected
	return string(output)
}

func crash(bool) (decision, error) { return decision{}, errCrash }

func TestAFaultHoldsAnAgentThatMayBeCapped(t *testing.T) {
	for name, test := range map[string]struct {
		files  files
		maxUSD string
		capped bool
	}{
		"no cap":               {nil, "off", false},
		"a cap for all runs":   {nil, "5", true},
		"an ordinary subagent": {files{plainMeta: ""}, "5", false},
		"a cap on its run":     {files{"state/control/capped/wf_1": ""}, "off", true},
		"a cap on another run": {files{"state/control/capped/wf_2": ""}, "off", false},
	} {
		t.Run(name, func(t *testing.T) {
			a, _ := newScene(t, "PreToolUse", test.files)
			a.maxUSD = test.maxUSD
			steps := []func(bool) (decision, error){crash}
			if test.capped {
				steps = append(steps, func(bool) (decision, error) { return decision{}, nil })
			}
			answerWith(t, a, nil, steps...)
		})
	}
}

func TestAFaultHoldsOnlyWhereAGateMayBeMeant(t *testing.T) {
	is := is.New(t)
	a, _ := newScene(t, "PreToolUse", files{"state/control/agents/a1": "wf_1"})
	is.Equal(answerWith(t, a, nil, crash), "")
	a, _ = newScene(t, "SubagentStop", files{gateFile: "gate: true"})
	is.Equal(answerWith(t, a, nil, crash), "")

	a, home := newScene(t, "PreToolUse", files{gateFile: "gate: true"})
	is.Equal(answerWith(t, a, nil, crash, crash, func(bool) (decision, error) {
		cause, _ := os.ReadFile(a.marker(a.folders.Faults()))
		log, _ := os.ReadFile(filepath.Join(home, "state", "debug.log"))
		is.Equal(string(cause), "it crashed")
		is.Equal(strings.Count(string(log), "it crashed"), 1)
		return decision{output: []byte("{}")}, nil
	}), "{}")
	is.True(!exists(a.marker(a.folders.Faults())))

	// Taking the gate out of the file is a way out.
	is.Equal(answerWith(t, a, nil, crash, func(bool) (decision, error) {
		write(t, home, files{gateFile: "gate: false"})
		return crash(false)
	}), "")
}

func TestAHoldOutlastsTheLossOfItsRecord(t *testing.T) {
	is := is.New(t)
	a, home := newScene(t, "PreToolUse", files{"state/control/held/a1": ""})
	is.Equal(answerWith(t, a, nil, func(bool) (decision, error) {
		time.AfterFunc(2*markerPoll, func() { _ = os.RemoveAll(filepath.Join(home, "state")) })
		return decision{hold: true}, nil
	}, crash, func(wasHeld bool) (decision, error) {
		is.True(wasHeld)
		return decision{}, nil
	}), "")
}

func TestAHookThatIsEndedRefusesTheCall(t *testing.T) {
	a, _ := newScene(t, "PreToolUse", nil)
	ended := make(chan os.Signal, 1)
	ended <- os.Interrupt
	is.New(t).Equal(answerWith(t, a, ended, func(bool) (decision, error) { return decision{hold: true}, nil }), stillHeld)
}
