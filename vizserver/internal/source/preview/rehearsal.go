package preview

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/graphs/scriptfile"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/forecast"
	"github.com/cwviz/cwviz/vizserver/internal/model/trace"
	"github.com/cwviz/cwviz/vizserver/internal/rehearsal"
	"github.com/cwviz/cwviz/vizserver/internal/source/rehearsed"
	"github.com/cwviz/cwviz/wfparse"
	"github.com/cwviz/cwviz/wfparse/rehearse"
)

// An outcome is a rehearsal as far as it has come. It does not change once it is made. That of a graph file is zero.
type outcome struct {
	summary *api.Rehearsal
	report  rehearse.Report
	trace   *trace.Trace
}

// A job is the rehearsal of one save.
type job struct {
	file   *scriptfile.File
	cancel context.CancelFunc
	// latest is never nil.
	latest atomic.Pointer[outcome]
}

// rehearseAgain ends the rehearsal of the last save, and starts one of this save if it is a script that would launch.
func (s *Source) rehearseAgain() {
	if s.job != nil {
		s.job.cancel()
	}
	ctx, cancel := context.WithCancel(context.Background())
	s.job = &job{file: s.file, cancel: cancel}
	switch {
	case !s.file.IsScript():
		s.job.latest.Store(&outcome{})
	case s.file.Refused:
		s.job.latest.Store(&outcome{summary: rehearsed.Refusal(wfparse.Check(s.file.Text))})
	default:
		s.job.latest.Store(&outcome{summary: &api.Rehearsal{State: api.RehearsalPending}})
		go s.rehearse(ctx, s.job)
	}
}

// rehearse runs beside Poll, so of the source it uses only the options, the site and the past runs.
func (s *Source) rehearse(ctx context.Context, j *job) {
	publish := func(made outcome) {
		j.latest.Store(&made)
		s.options.Rehearsed()
	}
	report, err := rehearsal.Run(ctx, rehearsal.Script{Source: j.file.Text, Args: s.options.Args, Children: j.file.Children.Find})
	if err != nil {
		publish(outcome{summary: &api.Rehearsal{State: api.RehearsalUnavailable, Notes: []string{"The rehearsal failed: " + err.Error() + "."}}})
		return
	}
	made := outcome{summary: rehearsed.Summary(report), report: *report}
	if report.Run != nil {
		made.trace = rehearsed.Trace(report.Run, j.file.Locator)
	}
	publish(made)

	// Past runs can take seconds to read, so the findings do not wait for the estimate.
	if estimate := rehearsal.Estimate(report, s.pastRunsOf(report.Name)); estimate != nil {
		made.summary = new(*made.summary)
		made.summary.Estimate = estimate
		publish(made)
	}
}

// pastRuns keeps a workflow's past runs for a while, so that not every save reads their transcripts again.
type pastRuns struct {
	mu       sync.Mutex
	workflow string
	readAt   time.Time
	runs     []forecast.PastRun
}

func (s *Source) pastRunsOf(workflow string) []forecast.PastRun {
	const keptFor = time.Minute
	past := &s.past
	past.mu.Lock()
	defer past.mu.Unlock()
	if past.workflow != workflow || time.Since(past.readAt) > keptFor {
		past.workflow, past.runs, past.readAt = workflow, s.options.PastRuns(workflow, s.site.Project), time.Now()
	}
	return past.runs
}
