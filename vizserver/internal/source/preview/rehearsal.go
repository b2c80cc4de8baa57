package preview

import (
	"context"

	"github.com/cwviz/cwviz/vizserver/internal/graphs/scriptfile"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/trace"
	"github.com/cwviz/cwviz/vizserver/internal/rehearsal"
	"github.com/cwviz/cwviz/vizserver/internal/source/rehearsed"
	"github.com/cwviz/cwviz/wfparse"
	"github.com/cwviz/cwviz/wfparse/rehearse"
)

// An outcome is a rehearsal as far as it has come. That of a graph file is zero.
type outcome struct {
	summary *api.Rehearsal
	report  rehearse.Report
	trace   *trace.Trace
}

// A job is a rehearsal in the background. Its methods can be called on nil, which never ends.
type job struct {
	stop context.CancelFunc
	// outcome is set before ended is closed.
	outcome outcome
	ended   chan struct{}
}

// startRehearsal returns what is known of a file at once, and for a script that would launch, the job that finds the rest.
func startRehearsal(file *scriptfile.File, options *Options) (outcome, *job) {
	switch {
	case !file.IsScript():
		return outcome{}, nil
	case file.Refused:
		return outcome{summary: rehearsed.Refusal(wfparse.Check(file.Text))}, nil
	}
	ctx, stop := context.WithCancel(context.Background())
	j := &job{stop: stop, ended: make(chan struct{})}
	go func() {
		defer stop()
		j.outcome = rehearseFile(ctx, file, options)
		close(j.ended)
		options.Rehearsed()
	}()
	return outcome{summary: &api.Rehearsal{State: api.RehearsalPending}}, j
}

func rehearseFile(ctx context.Context, file *scriptfile.File, options *Options) outcome {
	report, err := rehearsal.Run(ctx, rehearsal.Script{Source: file.Text, Args: options.Args, Children: file.Children.Find})
	if err != nil {
		return outcome{summary: &api.Rehearsal{State: api.RehearsalUnavailable, Notes: []string{"The rehearsal failed: " + err.Error() + "."}}}
	}
	made := outcome{summary: rehearsed.Summary(report), report: *report}
	if report.Run != nil {
		made.trace = rehearsed.Trace(report.Run, file.Locator)
	}
	return made
}

func (j *job) cancel() {
	if j != nil {
		j.stop()
	}
}

func (j *job) hasEnded() bool {
	if j == nil {
		return false
	}
	select {
	case <-j.ended:
		return true
	default:
		return false
	}
}
