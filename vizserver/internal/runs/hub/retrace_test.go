package hub_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
	"github.com/cwviz/cwviz/vizserver/replay"
	"github.com/cwviz/cwviz/wfparse/engine"
)

const (
	passing, failing, plain = `{"verdict":"PASS"}`, `{"verdict":"FAIL"}`, `"Here it is."`

	untilItPasses = `let result
do {
  await agent('Mend the build', { label: 'mend' })
  result = await agent('Check the build', { label: 'check', schema })
} while (result.verdict === 'FAIL')
`
	lookAlikes = `const size = await agent('Size it', { label: 'size', schema })
if (size.large) await agent('Do it', { label: 'work', model: 'opus' })
else await agent('Do it', { label: 'work', model: 'haiku' })
`
)

func TestRecordingsAreRetracedInFull(t *testing.T) {
	eachRecording(t, func(t *testing.T, c replay.Case, recording *replay.Recording) {
		t.Helper()
		is, config := is.New(t), newConfig(t)
		player := replay.NewPlayer(recording, filepath.Dir(config), replay.Options{})
		defer player.Close()
		for _, moment := range c.Moments {
			is.NoErr(moment.Reach(t.Context(), player))
			for _, want := range moment.Runs {
				shown := viewWithTokens(t, coldHub(t, config), want.ID)
				is.Equal(*shown.Retrace, api.Retrace{State: api.RetraceFull})
				is.True(!slices.ContainsFunc(shown.Steps, func(s api.Step) bool { return s.Node == "" || s.Label == "" }))
			}
		}
	})
}

func TestARowIsNeverGreenerThanItsEvidence(t *testing.T) {
	is, config := is.New(t), newConfig(t)
	r := launch(t, config, "wf_mended", untilItPasses, "")
	r.answer(plain, failing, plain, passing)
	r.complete()

	server := liveHub(t, config)
	p := openPage(t, server)
	first := list(t, server, catalog.Query{}).Runs[0]
	is.True(first.Provisional && first.Outcome == run.Fail) // a server's list does not wait
	eventually(t, func() error {
		p.catchUp()
		if row := p.rows[r.ID]; row.Provisional || row.Outcome != run.Done {
			return fmt.Errorf("the page was told %+v", row)
		}
		return nil
	})
	is.Equal(list(t, server, catalog.Query{}).Runs[0].Outcome, run.Done)

	// A command's list retraces within its budget, which a busy machine can miss.
	eventually(t, func() error {
		if rows := list(t, coldHub(t, config), catalog.Query{Outcome: "done"}).Runs; len(rows) != 1 || rows[0].Provisional {
			return fmt.Errorf("the command lists %+v", rows)
		}
		return nil
	})
}

func TestAListClearsADeathThatOnlyTheRecordHas(t *testing.T) {
	config := newConfig(t)
	r := launch(t, config, "wf_old", "while (!await agent('Build', { label: 'build' }));\nreturn 'ok'", "")
	r.old = true
	r.startAgents()
	r.engine.Answer(r.engine.Running()[0], engine.Answer{})
	r.progress[0]["state"], r.progress[0]["error"] = "error", "API Error: 400"
	r.answer(plain)
	r.complete()
	eventually(t, func() error {
		if row := list(t, coldHub(t, config), catalog.Query{}).Runs[0]; row.Outcome != run.Pass || row.Counts[run.Error] != 1 {
			return fmt.Errorf("the command lists %+v", row)
		}
		return nil
	})
}

func TestAStepNeverHopsBetweenNodes(t *testing.T) {
	is, config := is.New(t), newConfig(t)
	r := launch(t, config, "wf_alike", lookAlikes, "")
	r.startAgents()
	p := openPage(t, liveHub(t, config), r.ID)
	p.shows(t, "running: running")
	r.answer(`{"large":false}`)
	eventually(t, func() error {
		p.catchUp()
		if got := placed(p.run); got != "size@size work@work-2" {
			return fmt.Errorf("the page has %s", got)
		}
		return nil
	})
	for _, patch := range p.patches {
		for _, step := range patch.Steps {
			is.True(step.Index == 0 || step.Node == "work-2" || step.Node == "" && step.Placing)
		}
	}
	is.Equal(nodeOf(p.run, "work").Status, run.Skipped)
}

func TestAFanOutShowsItsSizeQueueAndLog(t *testing.T) {
	is, config := is.New(t), newConfig(t)
	r := launch(t, config, "wf_fan", `const { files } = await agent('List them', { label: 'list', schema })
log('found ' + files.length)
await pipeline(files, f => agent('Read ' + f, { label: 'read:' + f, phase: 'Read' }), (_, f) => agent('Port ' + f, { label: 'port:' + f }))
`, "")
	r.old = true
	r.answer(`{"files":["a","b","c","d","e","f"]}`, plain)
	h := coldHub(t, config)
	shown := viewWithTokens(t, h, r.ID)
	is.Equal(placed(shown), "list@list read:a@read read:b@read read:c@read read:d@read") // the journal has no labels
	is.Equal(shown.Phase, "Read")
	read, port := nodeOf(shown, "read"), nodeOf(shown, "port")
	is.Equal([]int{read.Expected, read.Queued, port.Expected, port.Queued, shown.Queued}, []int{6, 2, 6, 1, 3})
	is.Equal(shown.LastLog, "found 6")

	found, err := h.Find(r.ID)
	is.NoErr(err)
	details, err := found.Details()
	is.NoErr(err)
	is.Equal(details.Logs, []string{"found 6"})
	is.Equal(details.Queue[2], api.QueuedAgent{Label: "port:a", Node: "port"})
	step, err := found.Step(4)
	is.NoErr(err)
	is.Equal(step.WaitedFor, []int{0})
}

func TestArgumentsThatAreNotKnown(t *testing.T) {
	for name, c := range map[string]struct {
		body  string
		state api.RetraceState
		note  string
	}{
		"never read":     {"await agent('One')\nawait agent('Two')", api.RetraceFull, ""},
		"of no effect":   {"await agent('One')\nawait agent(args?.other ?? 'Two')", api.RetraceFull, ""},
		"needed at once": {"await agent('One ' + args.file)\nawait agent('Two')", api.RetraceNone, "its arguments were not found"},
		"needed later":   {"await agent('One')\nawait agent('Two ' + args?.file)", api.RetracePartial, "after 1 step: its arguments were not found"},
	} {
		t.Run(name, func(t *testing.T) {
			is, config := is.New(t), newConfig(t)
			r := launch(t, config, "wf_args", c.body, `{"file":"a.go"}`)
			r.answer(plain)
			h := coldHub(t, config)
			shown := viewWithTokens(t, h, r.ID)
			is.Equal(shown.Retrace.State, c.state)
			is.True(strings.Contains(shown.Retrace.Note, c.note))
			is.True(shown.Steps[0].Node != "" && shown.Steps[1].Node != "") // the fallback takes over
			is.Equal(shown.Queued, 0)

			r.answer(plain)
			r.complete()
			is.Equal(viewWithTokens(t, h, r.ID).Retrace.State, api.RetraceFull) // the record has them
		})
	}
}

func TestWithNoRetraceNothingIsRedoneOrGuessed(t *testing.T) {
	is, config := is.New(t), newConfig(t)
	r := launch(t, config, "wf_other", untilItPasses+lookAlikes, "")
	r.answer(plain, failing, plain, passing, `{"large":true}`, plain)
	r.script = strings.Replace(r.script, "let result", "let result = JSON.parse('{')", 1)
	r.complete()
	shown := viewWithTokens(t, coldHub(t, config), r.ID)
	is.Equal(shown.Retrace.State, api.RetraceNone)
	is.Equal(placed(shown), "mend@mend check@check mend@mend check@check size@size work@")
	is.Equal(shown.Outcome, run.Fail)
	is.True(!shown.Provisional && nodeOf(shown, "work").MayHaveRun && nodeOf(shown, "work-2").MayHaveRun)
}

func TestAGraphFilePlacesAndTheRetraceJudges(t *testing.T) {
	const graph = `name: jobs
entry: build
nodes:
  - {id: build, label: Build, step_key: mend, on_pass: gate}
  - {id: gate, label: Gate, step_key: check, on_pass: done, on_fail: build}
  - {id: done, label: Done, terminal: true}
`
	const shards = `for (let shard = 0; shard < 2; shard++) {
  await agent('Mend shard ' + shard, { label: 'mend' })
  await agent('Check shard ' + shard, { label: 'check', schema })
}`
	for body, want := range map[string]string{
		untilItPasses: "done: mend@build* check@gate* mend@build check@gate",
		shards:        "fail: mend@build check@gate mend@build check@gate",
	} {
		config := newConfig(t)
		r := launch(t, config, "wf_file", body, "")
		r.Write(filepath.Join(project.VizDir(r.Cwd), "jobs.viz.yaml"), graph)
		r.answer(plain, failing, plain, passing)
		r.complete()
		shown := viewWithTokens(t, coldHub(t, config), r.ID)
		is.New(t).Equal(string(shown.Outcome)+": "+placed(shown), want)
	}
}

func TestARethrowIsTheTerminal(t *testing.T) {
	is, config := is.New(t), newConfig(t)
	r := launch(t, config, "wf_rethrow", `try {
  (await agent('Check', { label: 'check', schema })).files.length
} catch (error) {
  await agent('Undo', { label: 'undo' })
  throw error
}
return 'ok'`, "")
	r.answer(passing, plain)
	r.End("failed", claudetest.Row{"script": r.script, "workflowProgress": r.progress, "error": "TypeError: undefined is not an object"})
	shown := viewWithTokens(t, coldHub(t, config), r.ID)
	is.Equal(nodeOf(shown, "error").Status, run.Error)
	is.True(slices.ContainsFunc(shown.Graph.Edges, func(e api.Edge) bool { return e.From == "undo" && e.To == "error" && e.Taken }))
}

func TestTheWayToABaseCaseIsLit(t *testing.T) {
	config := newConfig(t)
	r := launch(t, config, "wf_base", `async function narrow(n) {
  if (n === 0) return agent('Blame', { label: 'blame' })
  const probed = await agent('Probe ' + n, { label: 'probe', schema })
  return probed.verdict === 'PASS' ? narrow(n - 1) : narrow(n - 2)
}
await narrow(args)`, "2")
	r.answer(passing, passing, plain)
	r.complete()
	for _, e := range viewWithTokens(t, coldHub(t, config), r.ID).Graph.Edges {
		if want := e.From != "start" || e.To != "blame"; e.Taken != want {
			t.Errorf("the edge from %s to %s: taken is %v", e.From, e.To, e.Taken)
		}
	}
}

func TestTheWayBackUpARecursionIsLit(t *testing.T) {
	config := newConfig(t)
	r := launch(t, config, "wf_up", `async function sum(n) {
  if (n === 0) return agent('Leaf', { label: 'leaf' })
  const halves = await parallel([() => sum(n - 1), () => sum(n - 1)])
  return agent('Merge ' + halves, { label: 'merge' })
}
await sum(args)`, "2")
	r.answer(slices.Repeat([]string{plain}, 7)...)
	r.complete()
	for _, e := range viewWithTokens(t, coldHub(t, config), r.ID).Graph.Edges {
		if (e.From == "join" || e.To == "join") && !e.Taken {
			t.Errorf("the edge from %s to %s is dark", e.From, e.To)
		}
	}
}

func TestAScriptThatNeverEndsHoldsNothingUp(t *testing.T) {
	is, config := is.New(t), newConfig(t)
	r := launch(t, config, "wf_hung", untilItPasses, "")
	// The pattern backtracks for years in one step of the interpreter.
	r.Write(r.SavedScript("jobs"), scriptHead+"const slow = /^(?=a)(a+)+$/.test('a'.repeat(80) + '!')\n"+untilItPasses)
	r.startAgents()
	h := liveHub(t, config)
	p := openPage(t, h, r.ID)
	p.shows(t, "running: running")
	r.answer(plain)
	p.shows(t, "running: done running")
	is.Equal(list(t, h, catalog.Query{}).Runs[0].Counts, api.Counts{run.Done: 1, run.Running: 1})
	is.Equal(p.run.Retrace.State, api.RetracePending) // all that came while the script ran
	is.Equal(placed(p.run), "mend@mend check@check")
	is.Equal(viewWithTokens(t, h, r.ID).Retrace.State, api.RetraceNone)
}

// BenchmarkRetrace opens a finished run of 1,000 agents, with and without its retrace. The sandbox's process is up.
func BenchmarkRetrace(b *testing.B) {
	config := newConfig(b)
	r := launch(b, config, "wf_large", `const files = Array.from({ length: 500 }, (_, i) => 'src/file' + i + '.go')
const results = await pipeline(files,
  f => agent('Port ' + f, { label: 'port:' + f }),
  (_, f) => agent('Check ' + f, { label: 'check:' + f, schema }))
return { ok: results.every(r => r.verdict === 'PASS') }
`, "")
	r.answer(slices.Repeat([]string{passing}, 1000)...)
	r.complete()
	b.Run("list", func(b *testing.B) {
		for b.Loop() {
			list(b, coldHub(b, config), catalog.Query{})
		}
	})
	b.Run("view", func(b *testing.B) {
		for b.Loop() {
			found, _ := coldHub(b, config).Find(r.ID)
			if shown, err := found.View(); err != nil || shown.Retrace.State != api.RetraceFull {
				b.Fatal(err, shown.Retrace)
			}
		}
	})
}
