package hub_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
	"github.com/cwviz/cwviz/vizserver/replay"
	"github.com/cwviz/cwviz/wfparse/engine"
)

// onScreen spells what the header, the cards and the steps of a run show, less what depends on the clock.
func onScreen(shown *api.Run) string {
	lines := []string{fmt.Sprint(shown.Status, " ", shown.Outcome, shown.Counts, shown.Concerns, shown.Cause, " in ", shown.Phase, ", queued ", shown.Queued,
		string(encode([]any{shown.Tokens, shown.Cost})))}
	for _, node := range shown.Graph.Nodes {
		lines = append(lines, string(encode(node)))
	}
	for _, edge := range shown.Graph.Edges {
		lines = append(lines, fmt.Sprint(edge.From, "→", edge.To, " ", edge.Taken))
	}
	for _, s := range shown.Steps {
		lines = append(lines, string(encode([]any{s.Label, s.Node, s.Status, s.Verdict, s.Round, s.Attempts, s.Superseded, s.Replaced, s.Cached, s.Turns, s.Tokens, s.Cost})))
	}
	return strings.Join(lines, "\n")
}

func momentOf(t *testing.T, h *hub.Hub, id string, at run.Millis) *api.Run {
	t.Helper()
	found, err := h.Find(id)
	is.New(t).NoErr(err)
	moment, err := found.Moment(at, "")
	is.New(t).NoErr(err)
	return &moment.Run
}

func checkSameLines(t *testing.T, what, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("%s:\n got %s\nlive %s", what, gotLines[i], wantLines[i])
		}
	}
	is.New(t).Equal(len(gotLines), len(wantLines))
}

// watchedRun is a scripted run whose agents write transcripts, and whose every state is noted as a live page has it.
type watchedRun struct {
	*scriptedRun
	t      *testing.T
	hub    *hub.Hub
	random *rand.Rand
	seen   map[run.Millis]*api.Run
	// agents has the id of each call's agent in this launch, and results what a resume can reuse, by the call's key.
	agents  map[*engine.Call]string
	results map[string]json.RawMessage
	task    string
	count   int
}

// tick waits for the next millisecond, which is the resolution of the files' times.
func tick() run.Millis {
	time.Sleep(2 * time.Millisecond)
	return run.MillisOf(time.Now())
}

func (w *watchedRun) look() {
	at := tick()
	w.seen[at] = viewWithTokens(w.t, w.hub, w.ID)
	tick()
}

func (w *watchedRun) tell(row claudetest.Row) {
	row["timestamp"] = claudetest.Message("user", "", "")["timestamp"]
	w.Append(w.Session+".jsonl", row)
}

func (w *watchedRun) write(agent string) {
	w.count++
	row := claudetest.Message("assistant", fmt.Sprint("m", w.count), "Working.")
	row["message"].(claudetest.Row)["model"] = "claude-sonnet-4-5"
	w.Append(w.Transcript(agent), row)
}

func (w *watchedRun) startCalls() {
	for _, call := range w.engine.Running() {
		if w.agents[call] != "" {
			continue
		}
		w.count++
		w.agents[call] = fmt.Sprint("a", w.count)
		w.Append(w.Transcript(w.agents[call]), claudetest.Message("user", "", "[Workflow harness — computed task] It follows:\n  Work."))
		w.Append(w.Journal(), claudetest.Row{"type": "started", "key": w.keys.Of(call), "agentId": w.agents[call], "label": call.Label})
	}
}

// runLaunch runs the script to its end, and reports whether it threw.
func (w *watchedRun) runLaunch(deaths bool) (threw bool) {
	compiled, err := engine.Compile(w.script)
	is.New(w.t).NoErr(err)
	w.engine, w.keys, w.progress, w.task = compiled.Start(engine.Options{Concurrency: 3}), engine.Keys{}, nil, fmt.Sprint("task", w.count)
	w.StartedAt = time.Now()
	w.tell(claudetest.Row{"type": "user", "toolUseResult": claudetest.Row{"runId": w.ID, "taskId": w.task}})
	for tick(); w.engine.Ending() == nil && w.results[w.keys.Of(w.engine.Running()[0])] != nil; {
		call := w.engine.Running()[0]
		w.engine.Answer(call, engine.Answer{Value: w.results[w.keys.Of(call)]})
	}
	for w.engine.Ending() == nil {
		w.startCalls()
		w.look()
		call := w.engine.Running()[w.random.IntN(len(w.engine.Running()))]
		w.write(w.agents[call])
		row := claudetest.Row{"type": "result", "key": w.keys.Of(call), "agentId": w.agents[call]}
		result := json.RawMessage(fmt.Sprintf(`{"verdict":%q,"risk":%q}`, []string{"PASS", "FAIL"}[w.random.IntN(2)], []string{"low", "high"}[w.random.IntN(2)]))
		switch luck := w.random.IntN(7); {
		case luck == 0:
			continue
		case luck < 3 && deaths:
			row["type"], result = "failed", json.RawMessage("null")
		default:
			row["result"], w.results[w.keys.Of(call)] = result, result
		}
		w.Append(w.Journal(), row)
		w.progress = append(w.progress, claudetest.Row{"agentId": w.agents[call], "state": map[any]string{"result": "done", "failed": "error"}[row["type"]]})
		w.engine.Answer(call, engine.Answer{Value: result})
	}
	if w.engine.Ending().Result != nil {
		w.complete()
		return false
	}
	w.End("failed", claudetest.Row{"script": w.script, "workflowProgress": w.progress, "error": "Error: a stage died"})
	w.tell(claudetest.Row{"type": "queue-operation", "content": "<task-notification><task-id>" + w.task +
		`</task-id><status>failed</status><summary>Dynamic workflow "Jobs" failed: Error: a stage died</summary></task-notification>`})
	return true
}

func TestAMomentIsWhatTheLivePageShowed(t *testing.T) {
	// The retrace makes up a success for a dead agent from these, until a real one has come.
	const fields = "schema.properties = { verdict: { enum: ['FAIL', 'PASS'] }, risk: { type: 'string' } }\n"
	scripts := map[string]string{
		"a loop in a fan-out": `
			await parallel(['a', 'b', 'c', 'd'].map((file) => async () => {
				for (let round = 1; round <= 3; round++) {
					const r = await agent('Fix ' + file + round, { label: 'fix:' + file, schema })
					if (r?.verdict === 'PASS') return
				}
			}))
			await agent('Sum up.', { label: 'report', schema })
			return { status: 'done' }`,
		"a pipeline in a loop": `
			for (let round = 1; round <= 2; round++) {
				const all = await pipeline(['a', 'b'], (file) => agent('Edit ' + file, { label: 'edit:' + file, schema }),
					(_, file) => agent('Test ' + file, { label: 'test:' + file, schema }))
				if (all.every((r) => r?.verdict === 'PASS')) break
			}
			return { status: 'done' }`,
		"a failure and a resume": `
			for (const stage of ['plan', 'build', 'check', 'ship']) {
				if (!await agent('Do ' + stage, { label: stage, schema })) throw new Error('a stage died')
			}
			return { status: 'done' }`,
	}
	for name, script := range scripts {
		for seed := range uint64(6) {
			t.Run(fmt.Sprint(name, " ", seed), func(t *testing.T) {
				t.Parallel()
				config := newConfig(t)
				w := &watchedRun{
					scriptedRun: launch(t, config, "wf_past", fields+script, ""), t: t, hub: coldHub(t, config), random: rand.New(rand.NewPCG(seed, 1)),
					seen: map[run.Millis]*api.Run{}, agents: map[*engine.Call]string{}, results: map[string]json.RawMessage{},
				}
				for deaths := true; w.runLaunch(deaths); deaths = false {
					w.look()
				}
				later := coldHub(t, config)
				is.New(t).True(len(w.seen) > 0)
				viewWithTokens(t, later, w.ID)
				for at, live := range w.seen {
					checkSameLines(t, fmt.Sprint("at ", at), onScreen(momentOf(t, later, w.ID, at)), onScreen(live))
				}
				checkFrames(t, later, w.ID)
			})
		}
	}
}

// checkFrames checks that an export's frames add up to the moments that a server gives, and that each failure shows at its mark.
func checkFrames(t *testing.T, h *hub.Hub, id string) {
	t.Helper()
	is := is.New(t)
	found, err := h.Find(id)
	is.NoErr(err)
	snapshot, err := found.Snapshot(hub.Parts{Slices: true})
	is.NoErr(err)
	replay := snapshot.Replays[""]
	is.True(len(replay.Frames) > 0)
	is.True(!strings.Contains(string(encode(replay)), "Working.")) // transcripts were not asked for
	p := page{run: &replay.First.Run}
	for _, frame := range replay.Frames {
		p.patch(&frame.Patch)
		checkSameLines(t, "a frame", onScreen(p.run), onScreen(momentOf(t, h, id, frame.At)))
	}
	for _, failure := range replay.Failures {
		if then := momentOf(t, h, id, failure.At); failure.Step != nil {
			is.Equal(then.Steps[*failure.Step].Status, failure.Status)
		} else {
			is.Equal(then.Status, run.Failed)
		}
	}
}

func TestMomentsOfRecordings(t *testing.T) {
	// Nothing keeps the time of a permission prompt, nor of a client's death.
	untimed := []string{"permission", "killed"}
	eachRecording(t, func(t *testing.T, c replay.Case, recording *replay.Recording) {
		t.Helper()
		if slices.ContainsFunc(untimed, func(word string) bool { return strings.Contains(c.Name, word) }) {
			return
		}
		is, config := is.New(t), newConfig(t)
		start := time.Now().Add(-time.Duration(recording.Length()) * time.Millisecond).Truncate(time.Millisecond)
		player := replay.NewPlayer(recording, filepath.Dir(config), replay.Options{Start: start})
		defer player.Close()
		is.NoErr(player.End(t.Context()))
		h := coldHub(t, config)
		for _, moment := range c.Moments[:len(c.Moments)-1] {
			for _, want := range moment.Runs {
				is.NoErr(want.Check(encode(momentOf(t, h, want.ID, run.MillisOf(start)+run.Millis(*moment.At))), replay.FilesAlone))
			}
		}
	})
}

// BenchmarkPast times one moment with its JSON, and all the frames of an export.
func BenchmarkPast(b *testing.B) {
	for _, agents := range []int{40, 1000} {
		config := newConfig(b)
		r := claudetest.NewRun(b, config, "wf_large")
		for range agents {
			r.Do(claudetest.Row{"verdict": "PASS"})
			time.Sleep(time.Millisecond)
		}
		r.End("completed", nil)
		h := coldHub(b, config)
		late := viewWithTokens(b, h, r.ID).Steps[agents*9/10].StartedAt
		found, _ := h.Find(r.ID)
		b.Run(fmt.Sprint("moment/", agents), func(b *testing.B) {
			for b.Loop() {
				moment, err := found.Moment(late, "")
				is.New(b).NoErr(err)
				encode(moment)
			}
		})
		b.Run(fmt.Sprint("frames/", agents), func(b *testing.B) {
			for b.Loop() {
				snapshot, err := found.Snapshot(hub.Parts{Slices: true})
				is.New(b).NoErr(err)
				b.ReportMetric(float64(len(encode(snapshot.Replays))>>10), "KiB")
			}
		})
	}
}
