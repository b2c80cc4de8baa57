package main

import (
	"time"

	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

func (b *bench) retrace() {
	b.method = "Finished runs of about 1,000 agents, with results of about 800 bytes. A retrace is timed from the script's text to its trace, " +
		"in one process. The first view is `GET /api/runs/RUN` until it is retraced, on a new server that has read the journal. " +
		"It adds the start of the sandbox, the traffic with it, the graph and the answer."
	for _, shape := range []struct {
		what string
		name recipe
	}{{"a fan-out", largeRun}, {"a pipeline", largePipeline}, {"a loop with " + count(2*loopTickets) + " failures to prove redone", largeLoop}} {
		in := b.input(shape.name)
		var again []time.Duration
		times := b.race(11, b.retraceHere(in), func() time.Duration {
			s := b.serve(in)
			defer s.end()
			s.Get(transcriptRoute(in.run, in.run.Agents[0]))
			first := b.retracedView(s, in)
			again = append(again, b.retracedView(s, in))
			return first
		})
		b.add(
			row{what: "Retrace of " + shape.what, figure: times[0], goal: under(50, "ms")},
			row{"Its first view", times[1], took(median(again)), "the second", goal{}})
	}
}

func (b *bench) retraceHere(in *input) trial {
	return func() time.Duration {
		began := time.Now()
		script, err := engine.Compile(in.run.Source())
		b.must(err)
		r := retrace.New(script, retrace.Options{})
		r.Feed(in.run.Rows...)
		trace := r.Trace()
		elapsed := time.Since(began)
		if !trace.Keyed || trace.Ending == nil || len(trace.Steps) != len(in.run.Agents) {
			b.Fatalf("the retrace of %s has %d of %d steps, and parted with %+v", in.run.Name, len(trace.Steps), len(in.run.Agents), trace.Parted)
		}
		return elapsed
	}
}

// retracedView returns how long it takes to get a run with its retrace. One request waits only so long for that.
func (b *bench) retracedView(s *server, in *input) time.Duration {
	began := time.Now()
	for {
		answer := s.Get("/api/runs/" + in.run.ID)
		elapsed := time.Since(began)
		got := decode[shownRun](b, answer)
		b.checkRow(got, in.run)
		if got.Retrace.State == "full" {
			return elapsed
		}
		if got.Retrace.State != "pending" {
			b.Fatalf("run %s: the retrace is %+v", got.ID, got.Retrace)
		}
	}
}
