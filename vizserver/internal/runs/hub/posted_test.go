package hub_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/runs/feed"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
	"github.com/cwviz/cwviz/vizserver/internal/source/ingest"
	"github.com/cwviz/cwviz/vizserver/replay"
)

// tryPost posts an event, and returns the code with which it was refused, if it was.
func tryPost(t testing.TB, h *hub.Hub, kind, key, status string, more row) (refusal string) {
	t.Helper()
	fields := row{"session_id": "s", "ts": 1, "kind": kind, "step_key": key, "status": status, "summary": ""}
	maps.Copy(fields, more)
	event, fault := ingest.Parse([]byte(claudetest.JSON(fields)))
	if fault != nil {
		return fault.Code
	}
	err := h.Post(event)
	if fault, ok := errors.AsType[*api.Fault](err); ok {
		return fault.Code
	}
	if err != nil {
		t.Error(err)
	}
	return ""
}

func post(t testing.TB, h *hub.Hub, kind, key, status string, more row) {
	t.Helper()
	if refusal := tryPost(t, h, kind, key, status, more); refusal != "" {
		t.Errorf("%s %.20q was refused: %s", kind, key, refusal)
	}
}

// postSteps adds steps to a run, each with one event.
func postSteps(t testing.TB, h *hub.Hub, runID, kind string, count int) {
	t.Helper()
	for i := range count {
		post(t, h, kind, fmt.Sprint(runID, "-", i), "pass", row{"run_id": runID})
	}
}

// keptRuns returns the ids of the runs of the session "s", which the list and the feed must agree on.
func keptRuns(t *testing.T, h *hub.Hub) []string {
	t.Helper()
	ids := slices.Sorted(maps.Keys(snapshot(h)["s"].Runs))
	for _, id := range ids {
		viewWithTokens(t, h, "s:"+id)
	}
	is.New(t).Equal(len(list(t, h, catalog.Query{}).Runs), len(ids))
	return ids
}

func snapshot(h *hub.Hub) map[string]feed.Session {
	state, listener := h.Feed.Listen()
	listener.Close()
	return state.Sessions
}

func TestAPostedRunThroughItsRounds(t *testing.T) {
	is, h := is.New(t), liveHub(t, newConfig(t))
	p := openPage(t, h, "s:default")
	post(t, h, "step_start", "x/gate:r1", "running", row{"workflow": "build"})
	post(t, h, "step_stop", "x/gate:r1", "pass", row{"result": row{"verdict": "FAIL"}})
	p.shows(t, "completed: fail")
	is.Equal(snapshot(h)["s"].Runs["default"], feed.Run{Status: "finished", StepKeys: []string{"x/gate:r1"}})

	post(t, h, "step_start", "x/gate:r1", "running", nil)
	p.shows(t, "running: running")
	step := snapshot(h)["s"].Steps["x/gate:r1"]
	is.Equal(step.Statuses, []string{"running", "pass", "running"})
	is.Equal([]string{step.NodeStatus, step.Stage, step.Slice}, []string{"retry", "gate", "x"})
	is.Equal(p.run.Graph.Nodes[0].Status, run.Retry)

	post(t, h, "run_stop", "", "fail", row{"summary": "out of time"})
	p.shows(t, "failed: interrupted")
	post(t, h, "step_stop", "x/gate:r1", "pass", nil)
	p.shows(t, "failed: pass")
	is.True(snapshot(h)["s"].Runs["default"].Stopped)
	is.Equal(list(t, h, catalog.Query{Name: "build"}).Runs[0].Cause, "failed: out of time")
}

func TestPostedAgentsPairAcrossKeysAndKeepRunsApart(t *testing.T) {
	is, h := is.New(t), liveHub(t, newConfig(t))
	post(t, h, "step_start", "k", "running", row{"agent_id": "a", "run_id": "one"})
	post(t, h, "step_start", "k", "running", row{"agent_id": "a", "run_id": "two"})
	post(t, h, "step_stop", "other", "fail", row{"agent_id": "a"})
	is.Equal(statuses(viewWithTokens(t, h, "s:one")), "completed: fail")
	is.Equal(statuses(viewWithTokens(t, h, "s:two")), "running: running")
	is.Equal(slices.Sorted(maps.Keys(snapshot(h)["s"].Steps)), []string{"k", "k#2"})
}

func TestLimitsOfPostedRuns(t *testing.T) {
	is, h := is.New(t), liveHub(t, newConfig(t))
	for i := range feed.MaxSteps {
		post(t, h, "step_start", fmt.Sprint(i), "running", nil)
	}
	is.Equal(tryPost(t, h, "step_start", "one more", "running", nil), "session_full")
	for range feed.MaxStatuses {
		post(t, h, "step_stop", "0", "fail", nil)
		post(t, h, "step_start", "0", "running", nil)
	}
	kept, shown := snapshot(h)["s"], viewWithTokens(t, h, "s:default")
	is.Equal([]int{len(kept.Steps), len(shown.Steps), len(shown.Problems)}, []int{feed.MaxSteps, feed.MaxSteps, 1})
	is.Equal([]int{len(kept.Events), len(kept.Steps["0"].Statuses)}, []int{feed.MaxEvents, feed.MaxStatuses})

	for i := range feed.MaxSessions {
		post(t, h, "run_start", "", "running", row{"session_id": fmt.Sprint("later", i)})
	}
	_, err := h.Find("s:default")
	is.True(errors.Is(err, api.ErrNotFound))
	is.Equal([]int{len(snapshot(h)), len(list(t, h, catalog.Query{}).Runs)}, []int{feed.MaxSessions, feed.MaxSessions})
}

func TestOneSessionCannotOutgrowTheBudget(t *testing.T) {
	is, h := is.New(t), liveHub(t, newConfig(t))
	_, stalled := h.Feed.Listen()
	before := measure()
	accepted := 0
	for i := range 2000 {
		if tryPost(t, h, "step_stop", fmt.Sprint(i, strings.Repeat("k", 40_000)), "pass", row{"result": strings.Repeat("r", 16_000)}) == "" {
			accepted++
		}
	}
	is.Equal(len(viewWithTokens(t, h, "s:default").Steps), accepted)
	is.True(measure().heapKiB-before.heapKiB < feed.MaxBytes>>10)
	is.Equal(len(viewWithTokens(t, h, "s:default").Problems), 1)
	_, ok := stalled.Take()
	is.True(!ok) // a listener that never reads is cut off

	postSteps(t, h, "next", "step_stop", 2)
	is.Equal(keptRuns(t, h), []string{"next"})
}

func TestAnEventIsInTheSnapshotOrTheStreamNeverBoth(t *testing.T) {
	const posters, each = 4, 200
	h := liveHub(t, newConfig(t))
	var posting sync.WaitGroup
	var states []feed.Snapshot
	var listeners []*feed.Listener
	for poster := range posters {
		posting.Go(func() {
			for i := range each {
				post(t, h, "step_start", fmt.Sprint(poster, "-", i), "running", nil)
				if poster == 0 && i%20 == 0 {
					state, listener := h.Feed.Listen()
					states, listeners = append(states, state), append(listeners, listener)
				}
			}
		})
	}
	posting.Wait()
	for i, listener := range listeners {
		streamed, _ := listener.Take()
		is.New(t).Equal(len(states[i].Sessions["s"].Steps)+len(streamed), posters*each)
	}
}

func TestALiveRunIsStreamedOnce(t *testing.T) {
	is, config := is.New(t), newConfig(t)
	h := liveHub(t, config)
	_, listener := h.Feed.Listen()
	recording, err := replay.Open("../../../testdata/recordings/2.1.358/retry-loop.jsonl")
	is.NoErr(err)
	player := replay.NewPlayer(recording, filepath.Dir(config), replay.Options{Speed: 20, Hook: func(payload []byte, pid int) { sendHook(t, h, payload, pid) }})
	is.NoErr(player.End(t.Context()))
	tally := map[string]int{}
	eventually(t, func() error {
		events, _ := listener.Take()
		for _, encoded := range events {
			var event struct{ Kind, Status string }
			is.NoErr(json.Unmarshal(encoded, &event))
			tally[event.Kind+" "+event.Status]++
		}
		want := map[string]int{"run_start running": 1, "step_start running": 11, "step_stop pass": 4, "step_stop fail": 2, "step_stop unknown": 5, "run_stop unknown": 1}
		if !maps.Equal(tally, want) {
			return fmt.Errorf("streamed %v", tally)
		}
		return nil
	})
	for _, session := range snapshot(h) {
		is.Equal(session.Steps["cart/gate:r1"].Result, api.JSON(`{"verdict":"FAIL","summary":"2 tests fail"}`))
		is.Equal(session.Steps["planner"].NodeStatus, "pass")
	}
}

func TestPostedRunsThatSpellOneID(t *testing.T) {
	h := liveHub(t, newConfig(t))
	post(t, h, "step_stop", "k", "pass", row{"session_id": "a:b", "run_id": "c"})
	post(t, h, "step_stop", "k", "fail", row{"session_id": "a", "run_id": "b:c"})
	is.New(t).Equal(len(list(t, h, catalog.Query{}).Runs), 2)
	is.New(t).Equal(statuses(viewWithTokens(t, h, "a:b:c")), "completed: pass")
}

func TestAFailurePastTheLimitStillCounts(t *testing.T) {
	h := liveHub(t, newConfig(t))
	for i := range feed.MaxSteps {
		post(t, h, "step_stop", fmt.Sprint(i), "pass", nil)
	}
	is.New(t).Equal(tryPost(t, h, "step_stop", "one more", "fail", nil), "session_full")
	is.New(t).Equal(viewWithTokens(t, h, "s:default").Outcome, run.Fail)
}

func TestAnAbandonedPostedRunKeepsNoServerBusy(t *testing.T) {
	h, before := liveHub(t, newConfig(t)), time.Now().Add(-time.Second)
	post(t, h, "step_start", "k", "running", nil)
	is.New(t).True(h.Busy(before) && !h.Busy(time.Now().Add(time.Second)))
}

func TestAFullSessionDropsItsOldestFinishedRunsFirst(t *testing.T) {
	is, h := is.New(t), liveHub(t, newConfig(t))
	const quarter = feed.MaxSteps / 4
	postSteps(t, h, "a-open", "step_start", quarter)
	postSteps(t, h, "b", "step_stop", quarter)
	post(t, h, "run_stop", "", "pass", row{"run_id": "b"})
	postSteps(t, h, "c", "step_stop", quarter)
	postSteps(t, h, "d", "step_stop", quarter)

	post(t, h, "step_stop", "first", "fail", row{"run_id": "new"})
	is.Equal(keptRuns(t, h), []string{"a-open", "c", "d", "new"})
	is.Equal(statuses(viewWithTokens(t, h, "s:new")), "completed: fail")
	postSteps(t, h, "new", "step_stop", 2*quarter)
	is.Equal(keptRuns(t, h), []string{"a-open", "new"})

	// The open run has had no event since the new one began, so it goes last.
	for i := range quarter + 1 {
		post(t, h, "step_stop", fmt.Sprint("more", i), "pass", row{"run_id": "new"})
	}
	is.Equal(keptRuns(t, h), []string{"new"})
	is.Equal(len(snapshot(h)["s"].Steps), 3*quarter+2)

	// A run that comes back says that it is not whole, unless it had stopped.
	post(t, h, "step_stop", "late", "pass", row{"run_id": "a-open"})
	post(t, h, "step_stop", "again", "pass", row{"run_id": "b"})
	is.Equal([]int{len(viewWithTokens(t, h, "s:a-open").Problems), len(viewWithTokens(t, h, "s:b").Problems)}, []int{1, 0})
}

func TestRunsAtWorkDoNotPushEachOtherOut(t *testing.T) {
	is, h := is.New(t), liveHub(t, newConfig(t))
	for i := range feed.MaxSteps {
		post(t, h, "step_start", fmt.Sprint(i), "running", row{"run_id": fmt.Sprint(i % 2)})
	}
	is.Equal(tryPost(t, h, "step_start", "one more", "running", row{"run_id": "0"}), "session_full")
	post(t, h, "step_stop", "0", "pass", row{"run_id": "0"}) // a step that is kept still ends
	is.Equal(keptRuns(t, h), []string{"0", "1"})
}

func TestASessionTakesAnyNumberOfRunsInTurn(t *testing.T) {
	is, h := is.New(t), liveHub(t, newConfig(t))
	for i := range feed.MaxRuns + 5 {
		post(t, h, "step_stop", "k", "pass", row{"run_id": fmt.Sprint("r", i, "."), "agent_id": fmt.Sprint("a", i)})
	}
	kept := snapshot(h)["s"]
	is.Equal([]int{len(kept.Runs), len(kept.Steps)}, []int{feed.MaxRuns, feed.MaxRuns})
	_, err := h.Find("s:r4.")
	is.True(errors.Is(err, api.ErrNotFound))
	is.Equal(statuses(viewWithTokens(t, h, "s:r5.")), "completed: pass")
	is.Equal(statuses(viewWithTokens(t, h, "s:r1004.")), "completed: pass")
}
