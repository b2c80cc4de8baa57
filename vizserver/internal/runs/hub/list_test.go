package hub_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

func TestPagesGiveEveryRunOnceInOrder(t *testing.T) {
	is, config, random := is.New(t), newConfig(t), rand.New(rand.NewPCG(1, 1))
	var want []string
	for i := range 60 {
		r := claudetest.NewRun(t, config, fmt.Sprintf("wf_%02d", i))
		r.StartedAt = time.Now().Add(-time.Duration(i+1) * time.Hour)
		r.Do("Finished.")
		r.End("completed", nil)
		// A long run's files are newer than those of runs that started after it.
		written := r.StartedAt.Add(time.Duration(random.IntN(i*60+1)) * time.Minute)
		is.NoErr(errors.Join(os.Chtimes(r.Journal(), written, written), os.Chtimes(r.Record(), written, written)))
		want = append(want, r.ID)
	}
	for i := range 30 {
		// A copied folder's files are all new.
		r := claudetest.NewRun(t, config, fmt.Sprintf("wf_copy%02d", i))
		r.StartedAt = time.Now().Add(-time.Duration(100+i) * time.Hour)
		r.End("completed", nil)
		want = append(want, r.ID)
	}
	live := claudetest.NewRun(t, config, "wf_live")
	live.Own(nil)
	want = slices.Insert(want, 0, live.ID)
	for _, limit := range []int{1, 7, 91, 100} {
		h, q := coldHub(t, config), catalog.Query{Limit: limit}
		var got []string
		for {
			page := list(t, h, q)
			for _, row := range page.Runs {
				got = append(got, row.ID)
			}
			if page.Next == nil {
				break
			}
			q.Cursor = *page.Next
		}
		is.Equal(got, want)
	}
	h := coldHub(t, config)
	is.Equal(list(t, h, catalog.Query{Words: "JOBS f_42", Limit: 5}).Runs[0].ID, "wf_42")
	is.Equal(len(list(t, h, catalog.Query{Status: "running"}).Runs), 1)
	is.Equal(h.Catalog.Projects(), []string{live.Cwd})
	is.Equal(viewWithTokens(t, h, "wf_li").ID, live.ID)
	_, err := h.Find("wf_4")
	is.True(errors.Is(err, api.ErrAmbiguous))
}

func TestARunIsGreenOnlyWhenKnownToBeGood(t *testing.T) {
	for name, c := range map[string]struct {
		results []any
		status  string
		record  row
		outcome run.Status
		cause   string
	}{
		"no verdict":        {[]any{"PASS"}, "completed", row{"result": "All moved."}, run.Done, ""},
		"passed":            {[]any{"PASS"}, "completed", row{"result": row{"ok": true}}, run.Pass, ""},
		"blocked":           {[]any{"PASS"}, "completed", row{"result": row{"status": "BLOCKED"}}, run.Fail, "ended BLOCKED at Work"},
		"an agent died":     {[]any{"PASS", nil}, "completed", row{"result": "ok"}, run.Error, "1 agent failed at Work: the agent gave no result"},
		"failed verdict":    {[]any{"FAIL", "PASS"}, "completed", nil, run.Fail, "1 failed verdict at Work"},
		"threw":             {[]any{"PASS"}, "failed", row{"error": "Error: no files\n    at workflow.js:3:1"}, run.Error, "failed at Work: no files"},
		"a job threw":       {[]any{"PASS"}, "completed", row{"result": "ok", "logs": []string{"pipeline[12] failed: boom", "parallel[0] failed: agent({schema}): x", "mine] failed: no"}}, run.Error, "1 parallel job threw: boom"},
		"no list of agents": {[]any{"PASS"}, "completed", row{"workflowProgress": nil}, run.Done, ""},
		"unknown status":    {[]any{"PASS"}, "melted", nil, run.Interrupted, `stopped at Work: the record has the unknown status "melted"`},
	} {
		t.Run(name, func(t *testing.T) {
			is, r := is.New(t), claudetest.NewRun(t, newConfig(t), "wf_1")
			r.Do(c.results...)
			r.End(c.status, c.record)
			listed := list(t, coldHub(t, r.Config), catalog.Query{}).Runs[0]
			is.Equal(listed.Outcome, c.outcome)
			is.Equal(listed.Cause, c.cause)
		})
	}
}

func TestEveryFailureOfALargeFanOutShows(t *testing.T) {
	is, r := is.New(t), claudetest.NewRun(t, newConfig(t), "wf_1")
	for i := range 500 {
		r.Do(row{"passed": i >= 276})
	}
	r.End("completed", nil)
	shown := viewWithTokens(t, coldHub(t, r.Config), r.ID)
	is.Equal(shown.Counts[run.Fail], 276)
	is.Equal(shown.Counts[run.Pass], 224)
	is.Equal(shown.Graph.Nodes[0].Status, run.Fail)
}

func TestAPageHearsOfRunsWithNoHooks(t *testing.T) {
	is, config := is.New(t), newConfig(t)
	old := claudetest.NewRun(t, config, "wf_old")
	old.Do("PASS")
	old.End("completed", nil)
	h := liveHub(t, config)
	p := openPage(t, h)
	is.Equal(list(t, h, catalog.Query{}).Runs[0].Tokens, nil)
	r := claudetest.NewRun(t, config, "wf_new")
	r.Own(nil)
	r.StartedAt = time.Now()
	r.Start("a0", "x")
	eventually(t, func() error {
		p.catchUp()
		if !strings.Contains(p.launched, r.ID) || p.rows[r.ID].Counts[run.Running] != 1 || p.rows[old.ID].Tokens == nil {
			return fmt.Errorf("launched %q, rows %+v", p.launched, p.rows)
		}
		return nil
	})
}

func TestPatchesDoNotGrowWithTheRun(t *testing.T) {
	r, _, p := ownedRun(t)
	want := "running:"
	var sizes []int
	for _, count := range []int{10, 1000} {
		r.Do(slices.Repeat([]any{"PASS"}, count)...)
		want += strings.Repeat(" pass", count)
		eventually(t, func() error {
			p.catchUp()
			if p.run == nil || statuses(p.run) != want || p.run.Tokens == nil || int(p.run.Tokens.Output) != 10*len(p.run.Steps) {
				return errors.New("not yet counted")
			}
			return nil
		})
		p.patches = nil
		r.Do("PASS")
		want += " pass"
		p.shows(t, want)
		sizes = append(sizes, len(encode(p.patches[len(p.patches)-1])))
	}
	is.New(t).True(sizes[1] < 2*sizes[0])
}
