package sandbox

import (
	"encoding/json"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

type retraceRequest struct {
	ID uint64
	// Script is set in the first request for a retrace.
	Script *scriptRequest
	Rows   []retrace.Row
	// Forget lists retraces that were closed, or went to another process.
	Forget []uint64
}

type scriptRequest struct {
	Source   string
	Args     json.RawMessage
	Verdicts *vizgraph.Verdicts
	Reuse    *engine.Reuse
}

type retraceProcess = process[retraceRequest, traceChanges]

var retraceWork = serveIfAsked("retrace", followed{}.serve)

// followed holds the retraces of a child by their ids.
type followed map[uint64]*following

type following struct {
	*retrace.Retrace
	sent retrace.Trace
}

func (f followed) serve(in retraceRequest, s *server[retraceRequest, traceChanges]) (traceChanges, error) {
	for _, id := range in.Forget {
		delete(f, id)
	}
	if in.Script != nil {
		script, err := engine.Compile(in.Script.Source)
		if err != nil {
			return traceChanges{}, err
		}
		rules := verdict.Default().Extend(in.Script.Verdicts)
		f[in.ID] = &following{Retrace: retrace.New(script, retrace.Options{
			Options: engine.Options{Args: in.Script.Args, Child: compiled(s.askParent), Reuse: in.Script.Reuse},
			Passes: func(result json.RawMessage) bool {
				return rules.Read(verdict.Extract(string(result))).Outcome == verdict.Pass
			},
			Fails: func(result json.RawMessage) bool {
				return rules.Read(verdict.Extract(string(result))).OfRun().Outcome == verdict.Fail
			},
		})}
	}
	r := f[in.ID]
	r.Feed(in.Rows...)
	last := r.sent
	r.sent = r.Trace()
	return changesSince(last, r.sent), nil
}

// compiled returns a function for engine.Options.Child that looks for each child workflow once.
func compiled(children Children) func(string, bool) (*engine.Script, error) {
	type found struct {
		script *engine.Script
		err    error
	}
	known := map[question]found{}
	return func(reference string, isPath bool) (*engine.Script, error) {
		child, ok := known[question{reference, isPath}]
		if !ok {
			if source, exists := children(reference, isPath); exists {
				child.script, child.err = engine.Compile(source)
			}
			known[question{reference, isPath}] = child
		}
		return child.script, child.err
	}
}

func changesSince(last, trace retrace.Trace) traceChanges {
	if last.Generation != trace.Generation {
		last = retrace.Trace{}
	}
	changes := traceChanges{Trace: trace, Steps: len(trace.Steps), Logs: len(trace.Logs), FailedJobs: len(trace.FailedJobs)}
	changes.Trace.Steps, changes.Trace.Logs, changes.Trace.FailedJobs = nil, trace.Logs[len(last.Logs):], trace.FailedJobs[len(last.FailedJobs):]
	for i, step := range trace.Steps {
		if i >= len(last.Steps) || step.ChangedSince(last.Steps[i]) {
			changes.StepIndexes, changes.Trace.Steps = append(changes.StepIndexes, i), append(changes.Trace.Steps, step)
		}
	}
	return changes
}
