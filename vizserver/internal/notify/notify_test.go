//go:build unix

package notify

import (
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

func TestEachEventIsToldOnce(t *testing.T) {
	waiting := func(agents ...string) *api.Run {
		shown := new(api.Run)
		shown.Status, shown.Concerns, shown.Waiting = run.Running, []api.Concern{api.WaitsForUser}, "permission prompt"
		for _, id := range agents {
			shown.Steps = append(shown.Steps, api.Step{StepState: api.StepState{AgentID: id, Status: run.Waiting}})
		}
		return shown
	}
	state := func(status run.Status, endedAt run.Millis, concerns ...api.Concern) *api.Run {
		return &api.Run{Head: api.Head{Summary: api.Summary{Status: status, EndedAt: endedAt, Concerns: concerns}}}
	}
	atCap := func(usd float64) *api.Run {
		shown := state(run.Running, 0)
		shown.Cap = &api.Cap{USD: usd, Reached: true}
		return shown
	}
	var known told
	for i, c := range []struct {
		shown *api.Run
		want  string
	}{
		{state(run.Running, 0), ""},
		{atCap(2), "cap"},
		{atCap(1), ""},
		{atCap(3), "cap"},
		{waiting("a"), "waiting"},
		{waiting("a", "b"), ""},
		{waiting("b"), ""},
		{waiting("c"), "waiting"},
		{waiting(), ""},
		{state(run.Running, 0, api.WaitsForLimit, api.AgentDied), "failure waiting"},
		{waiting("c"), "waiting"},
		{state(run.Interrupted, 10, api.JobThrew), "ended"},
		{state(run.Interrupted, 11), ""},
		{state(run.Running, 0, api.AgentDied), ""},
		{state(run.Stopped, 20), "ended"},
		{state(run.Completed, 30), "ended"},
	} {
		var kinds []string
		for _, event := range append(known.update(c.shown), known.update(c.shown)...) {
			kinds = append(kinds, event.Kind)
		}
		if got := strings.Join(kinds, " "); got != c.want {
			t.Errorf("state %d told %q, want %q", i, got, c.want)
		}
	}
}

// home has a config folder, a state folder, and the files "events" and "log".
type home struct {
	*testing.T
	dir string
}

func newHome(t *testing.T) home { return home{t, claudecode.CanonicalConfig(t.TempDir())} }

func (h home) path(name string) string { return filepath.Join(h.dir, name) }

func (h home) read(name string) string {
	data, _ := os.ReadFile(h.path(name))
	return string(data)
}

func (h home) startRun(id string) *claudetest.Run {
	r := claudetest.NewRun(h, h.path(".claude"), id)
	r.Own(nil)
	r.Start("a0", "job")
	return r
}

// serve starts a hub and its notifier, whose command notes each event and then runs more.
func (h home) serve(more string, timeout time.Duration) (n *Notifier, stop func()) {
	logFile, err := os.Create(h.path("log"))
	is.New(h).NoErr(err)
	log := slog.New(slog.NewTextHandler(logFile, nil))
	chooser, err := graphs.NewChooser(graphs.Options{StateDir: h.path("state"), Log: log})
	is.New(h).NoErr(err)
	runs := hub.New(hub.Options{Config: h.path(".claude"), Graphs: chooser, Log: log})
	n = New(Options{Hub: runs, StateDir: h.path("state"), Log: log, Command: "cat >>'" + h.path("events") + "'; " + more, Timeout: timeout})
	stopHub := runs.Start()
	ctx, cancel := context.WithCancel(h.Context())
	var running sync.WaitGroup
	running.Go(func() { n.Run(ctx) })
	stop = sync.OnceFunc(func() {
		cancel()
		running.Wait()
		stopHub()
	})
	h.Cleanup(stop)
	return n, stop
}

func (h home) await(what string, holds func() bool) {
	h.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			h.Fatalf("waited in vain for %s; the events are:\n%s%s", what, h.read("events"), h.read("log"))
		}
	}
}

func (h home) awaitEvents(want string) {
	h.Helper()
	h.await(want, func() bool {
		var got []string
		for line := range strings.Lines(h.read("events")) {
			var event Event
			_ = json.Unmarshal([]byte(line), &event)
			got = append(got, event.Run+" "+event.Kind)
		}
		return strings.Join(got, ", ") == want
	})
}

func TestAMissedEndIsToldButNoHistory(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	past := h.startRun("wf_past")
	past.Finish("a0", "job", "FAIL")
	past.End("completed", claudetest.Row{"durationMs": 1})
	live := h.startRun("wf_live")
	live.Finish("a0", "job", claudetest.Row{"ok": false})
	n, stop := h.serve("", 0)
	h.awaitEvents("wf_live failure")
	// Reading a past run changes its row.
	found, err := n.Hub.Find("wf_past")
	is.New(t).NoErr(err)
	_, err = found.ViewWithTokens()
	is.New(t).NoErr(err)
	stop()

	live.End("completed", nil)
	n, _ = h.serve("", 0)
	h.serve("", 0)
	h.awaitEvents("wf_live failure, wf_live ended")
	// A launch hook can arrive after a short run has ended.
	n.Launched("wf_past")
	h.awaitEvents("wf_live failure, wf_live ended, wf_past failure, wf_past ended")
}

func TestASlowCommandDelaysNoEventAndIsLogged(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	live := h.startRun("wf_1")
	live.Finish("a0", "job", claudetest.Row{"ok": false})
	n, _ := h.serve("until test -e '"+h.path("go")+"'; do sleep 0.05; done; echo no route >&2; exit 7", time.Minute)
	h.awaitEvents("wf_1 failure")
	live.End("completed", nil)
	h.awaitEvents("wf_1 failure, wf_1 ended")
	is.New(t).True(n.Busy())
	live.Write(h.path("go"), "")
	h.await("both failures in the log", func() bool { return strings.Count(h.read("log"), "exit status 7: no route") == 2 && !n.Busy() })
}

func TestACommandIsEndedAtItsTimeout(t *testing.T) {
	err := runCommand("sleep 60 | cat", new(Event), 10*time.Millisecond)
	is.New(t).Equal(err.Error(), "it was ended after 10ms")
}

func TestAProgramGetsNoArguments(t *testing.T) {
	is, path := is.New(t), filepath.Join(t.TempDir(), "tell me")
	is.NoErr(os.WriteFile(path, []byte("#!/bin/sh\nexit $#\n"), 0o700))
	is.NoErr(runCommand(path, new(Event), time.Minute))
}
