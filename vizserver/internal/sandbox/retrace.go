package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

// A Script is what a retrace runs.
type Script struct {
	Source string
	// Args is the JSON of the run's arguments, or nil if it had none.
	Args     json.RawMessage
	Children Children
	// Verdicts extends the built-in rules for what passes. It may be nil.
	Verdicts *vizgraph.Verdicts
	// Reuse is set for a run that a rewind made.
	Reuse *engine.Reuse
}

// A Retrace follows one run in a shared process. It is safe for concurrent use.
type Retrace struct {
	id uint64

	mu     sync.Mutex
	script Script
	// rows holds all that were fed, so that another process can take the retrace over.
	rows []retrace.Row
	// home is the process that has taken the first sent of them, and slot the place of that process in the pool.
	home  *retraceProcess
	slot  *slot
	sent  int
	trace retrace.Trace
	err   error
}

var (
	lastRetraceID atomic.Uint64
	errClosed     = errors.New("the retrace is closed")
)

// NewRetrace returns a retrace of a script. Nothing runs until the first Feed. It must be closed.
func NewRetrace(script Script) *Retrace { return &Retrace{id: lastRetraceID.Add(1), script: script} }

// Feed takes the run's next rows, if any, and returns all that is known so far. That trace never changes afterwards.
// An error comes with the last trace that was made. It is final, unless it is that of ctx: then the rows are kept, and
// the next Feed takes them.
func (r *Retrace) Feed(ctx context.Context, rows ...retrace.Row) (retrace.Trace, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err != nil {
		return r.trace, r.err
	}
	r.rows = append(r.rows, rows...)
	shared, err := r.send(ctx, false)
	if err != nil && shared && ctx.Err() == nil {
		// The process may have died of another script's memory, or have been killed from outside.
		_, err = r.send(ctx, true)
	}
	if err != nil && ctx.Err() == nil {
		r.fail(err)
	}
	return r.trace, err
}

// send gives a process the rows that it lacks. It tells whether an error may not be this script's fault.
func (r *Retrace) send(ctx context.Context, alone bool) (shared bool, err error) {
	s, err := workers.take(ctx, r.slot)
	if err != nil {
		return false, err
	}
	defer workers.release(s)
	if alone {
		s.stop()
	}
	shared = s.process != nil
	if err := s.start(); err != nil {
		return false, err
	}
	in := retraceRequest{ID: r.id}
	if r.home != s.process {
		r.leave()
		r.home, r.slot, r.sent = s.process, s, 0
		workers.settle(s, r.id)
		in.Script = &scriptRequest{Source: r.script.Source, Args: r.script.Args, Verdicts: r.script.Verdicts, Reuse: r.script.Reuse}
	}
	in.Rows, in.Forget = r.rows[r.sent:], workers.takeForgotten(s)
	changes, err := s.process.call(ctx, retraceTime, in, r.script.Children)
	if s.process.ended {
		s.stop()
		return shared && !errors.Is(err, ErrTime), err
	}
	if err == nil {
		r.sent, r.trace = len(r.rows), changes.applyTo(r.trace)
	}
	return false, err
}

// Close lets go of the retrace's memory, here and in its process. It waits for a Feed that is under way.
func (r *Retrace) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fail(errClosed)
}

func (r *Retrace) fail(err error) {
	r.leave()
	r.err, r.rows, r.script = err, nil, Script{}
}

func (r *Retrace) leave() {
	if r.slot != nil {
		workers.forget(r.slot, r.id)
	}
	r.home, r.slot = nil, nil
}

// traceChanges is a trace less what the last one that was sent already has.
type traceChanges struct {
	// Trace has only the steps that changed, and the logs and failed jobs that are new.
	Trace retrace.Trace
	// StepIndexes has the index of each of those steps. The counts are those of the whole trace.
	StepIndexes             []int
	Steps, Logs, FailedJobs int
}

func (c traceChanges) applyTo(last retrace.Trace) retrace.Trace {
	trace := c.Trace
	trace.Steps = make([]retrace.Step, c.Steps)
	copy(trace.Steps, last.Steps)
	for i, index := range c.StepIndexes {
		trace.Steps[index] = c.Trace.Steps[i]
	}
	trace.Logs = extended(last.Logs, c.Trace.Logs, c.Logs)
	trace.FailedJobs = extended(last.FailedJobs, c.Trace.FailedJobs, c.FailedJobs)
	return trace
}

// extended returns a list of that length which begins as last does and ends in tail. It leaves last as it is.
func extended[T any](last, tail []T, length int) []T {
	return append(slices.Clip(last[:length-len(tail)]), tail...)
}
