package view_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
)

// completedAfter sums up a run with a step for each "phase: cause". The cause "user" stands for a stop by the user.
func completedAfter(endings ...string) api.Summary {
	r := new(run.Run)
	for i, ending := range endings {
		phase, cause, _ := strings.Cut(ending, ": ")
		id := strconv.Itoa(i)
		r.Apply(&run.Event{Kind: run.StepStop, Call: id, AgentID: id, Phase: phase, Status: run.Error, Summary: cause})
		if cause == "user" {
			r.Apply(&run.Event{Kind: run.StepAbort, AgentID: id, Summary: "stopped by the user"})
		}
	}
	r.Apply(&run.Event{Kind: run.RunStop, Status: run.Completed})
	return view.Summary(&view.Input{Run: r, Rules: verdict.Default(), Placements: func() []overlay.Placement { return make([]overlay.Placement, len(r.Steps)) }})
}

func TestEachDeathKeepsItsPhaseAndReason(t *testing.T) {
	row := completedAfter("Read: 400", "Port: 403", "Port: 403", "Port: 500", "Test: 502", "Test: 503", "Test: user")
	is := is.New(t)
	is.Equal(row.Cause, "1 agent failed at Read: 400; 2 agents failed at Port: 403; 1 agent failed at Port: 500; 2 more agents failed; you stopped 1 agent at Test")
	is.Equal(row.Concerns, []api.Concern{api.AgentDied, api.AgentStopped})
	is.True(strings.Contains(row.SearchText, "503"))
}

func TestALongCauseHidesNoOther(t *testing.T) {
	row := completedAfter("Read: "+strings.Repeat("long ", 500)+"end", "Port: 403")
	is := is.New(t)
	is.True(strings.HasSuffix(row.Cause, "…; 1 agent failed at Port: 403") && len(row.Cause) < 300)
	is.True(strings.Contains(row.SearchText, "long end"))
}

func TestAUsersOwnStopIsNoDeathAndNoSuccess(t *testing.T) {
	row := completedAfter("Read: user")
	is.New(t).Equal([]any{row.Outcome, row.StatusText, row.Cause}, []any{run.Done, "completed with warnings", "you stopped 1 agent at Read"})
}

func TestAWaitForAUsageLimitTellsTheLatestReset(t *testing.T) {
	is, r := is.New(t), new(run.Run)
	limit := func(label string, resets time.Time) api.Summary {
		ending := run.Ending{Kind: run.EndedByAPI, Unreported: true, ResetsAt: run.MillisOf(resets)}
		r.Apply(&run.Event{Kind: run.StepStart, Call: label, AgentID: label, Label: label})
		r.Apply(&run.Event{Kind: run.StepActivity, AgentID: label, Activity: &run.Activity{Ending: ending}})
		return view.Summary(&view.Input{Run: r, Rules: verdict.Default()})
	}
	three := time.Date(2030, time.May, 6, 15, 0, 0, 0, time.Local)
	zone, _ := three.Zone()
	is.Equal(limit("port", three).Cause, "port waits for the usage limit to reset at 2030-05-06 15:00 "+zone)
	row := limit("test", three.Add(-time.Hour))
	is.Equal(row.Cause, "2 agents wait for the usage limit to reset at 2030-05-06 15:00 "+zone)
	is.Equal([]any{row.Outcome, row.Concerns}, []any{run.Waiting, []api.Concern{api.WaitsForLimit}})
}
