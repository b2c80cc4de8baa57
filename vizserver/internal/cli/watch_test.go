package cli

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

func TestExitZeroIsAPromise(t *testing.T) {
	fullLog := slices.Repeat([]string{"a file"}, 1000)
	for name, c := range map[string]struct {
		record  row
		results []any
		code    int
		text    string
	}{
		"a plain report":          {row{"result": row{"report": "All moved.", "errors": []any{}}}, nil, 0, "jobs  completed  wf_1"},
		"findings":                {row{}, []any{row{"verdict": "confirmed"}, row{"verdict": "odd"}, row{"errors": []string{"a typo"}}}, 0, "completed  wf_1"},
		"a failing sentence":      {row{"result": "VERDICT: FAIL. Two totals differ."}, nil, exitFlawed, "ended FAIL at Work: Two totals differ"},
		"a failing step":          {row{}, []any{"Verdict: needs work"}, exitFlawed, "1 failed verdict at Work"},
		"listed failures":         {row{"result": row{"failed": []string{"cart"}}}, nil, exitFlawed, "completed with failures"},
		"skipped":                 {row{"result": row{"status": "skipped", "reason": "no database"}}, nil, exitFlawed, "ended skipped at Work: no database"},
		"an unknown word":         {row{"result": row{"verdict": "amber"}}, nil, exitUnknownVerdict, `verdicts: {pass: ["amber"]}`},
		"unknown, and a death":    {row{"result": row{"verdict": "amber"}}, []any{nil}, exitFlawed, "1 agent failed at Work"},
		"a full log":              {row{"logs": fullLog, "script": "await parallel([])"}, nil, exitFlawed, "may have thrown"},
		"a full log, and no jobs": {row{"logs": fullLog, "script": "await agent('a')"}, nil, 0, "completed  wf_1"},
		"a large failure":         {row{"result": row{"log": strings.Repeat("x", 1<<20), "ok": false}}, nil, exitFlawed, "ended not ok"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.finishedRun("wf_1", c.record, c.results...)
			m.run("show", "last", "--watch").expect(t, c.code, c.text)
		})
	}
}

func TestAGraphFileTeachesAWordOnlyIfItLoads(t *testing.T) {
	const graph = "name: jobs\nentry: work\nnodes:\n  - {id: work, label: Work, stage: job, on_pass: done}\n  - {id: done, label: Done, terminal: true}\n"
	m := newMachine(t)
	r := m.finishedRun("wf_1", row{"result": row{"verdict": "Amber"}})
	m.finishedRun("wf_2", row{"result": "PASS"})
	for lesson, code := range map[string]int{"": exitUnknownVerdict, `verdicts: {pass: ["Amber"]}`: 0, `verdicts: {fail: ["Amber"]}`: exitFlawed} {
		r.Write(m.graphFile(), graph+lesson)
		m.run("show", "wf_1", "--watch").expect(t, code)
	}
	r.Write(m.graphFile(), graph+"verdict: {fail: [pass]}")
	m.run("show", "wf_2", "--watch").expect(t, exitFlawed, "its graph file did not load", m.graphFile())
}

func TestTheLessonNamesTheFileThatIsRead(t *testing.T) {
	m := newMachine(t)
	m.finishedRun("wf_1", row{"workflowName": "team/review", "result": row{"verdict": "Amber"}})
	m.run("show", "wf_1", "--watch").expect(t, exitUnknownVerdict, filepath.Join(filepath.Dir(m.graphFile()), "team%2Freview.viz.yaml"))
}

func TestAWatchEndsWhenItsRunCannotBeSeen(t *testing.T) {
	m := newMachine(t)
	r := claudetest.NewRun(t, m.config, "wf_1")
	r.Own(row{"pidDomain": "linux:another-container"})
	r.Start("a0", "job")
	m.run("runs").expect(t, 0, "out of sight", "cannot be seen", time.Now().Format("2006-01-"))
	m.run("show", "wf_1", "--watch", "--unseen-timeout", "50ms").expect(t, exitUnseen, "cannot be seen")
}
