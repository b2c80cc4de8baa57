package main

import (
	"slices"
	"time"

	"github.com/cwviz/cwviz/e2e/internal/corpus"
	"github.com/cwviz/cwviz/e2e/internal/harness"
)

const tenfold = 10

func (b *bench) scale() {
	b.method = "10,000 steps against 1,000; 20,000 past runs against 2,000; 50 live runs against 5, each with 16 agents at work " +
		"and four journal rows a second. To spare the disk, the transcripts of the steps are hard links to 64 files. " +
		"A script can call only 1,000 agents, so those two runs have made-up keys and are not retraced. A stream follows five of the live runs, for five seconds."
	b.manySteps()
	b.manyRuns()
	large, small := b.liveRuns(5*tenfold), b.liveRuns(5)
	for i, what := range []string{"journal row to stream, p95", "processor time", "memory at its peak", "descriptors"} {
		b.add(row{"Live runs: " + what, large[i], small[i], "", atMost(tenfold)})
	}
}

// meanOfTen returns a trial that lasts as long as one on ten times the input, and so meets as much noise.
func meanOfTen(try trial) trial {
	return func() (total time.Duration) {
		for range tenfold {
			total += try()
		}
		return total / tenfold
	}
}

// grows adds a row for a trial at ten times the size and at the usual one.
func (b *bench) grows(what string, rounds int, large, small *input, try func(*input) trial) {
	times := b.race(rounds, try(large), meanOfTen(try(small)))
	b.add(row{what, times[0], times[1], "", atMost(tenfold)})
}

func (b *bench) manySteps() {
	sweep := func(agents int) *input {
		spec := corpus.Sweep(agents)
		spec.Shared, spec.Unscripted = true, true
		return newInput(b, b.seed, oneRun(spec))
	}
	large, small, browser := sweep(tenfold*largeAgents), sweep(largeAgents), harness.NewBrowser(b)
	b.grows("Steps: `show --json`", 3, large, small, b.showCommand)
	times := b.race(3, b.coldGraph(browser, large), b.coldGraph(browser, small))
	b.add(row{"Steps: first graph in the page", times[0], times[1], "", atMost(tenfold)})
	peak := func(in *input) figure {
		s := b.serve(in)
		defer s.end()
		b.open(s, in.run)
		b.settle(s)
		return s.peak()
	}
	b.add(row{"Steps: memory at its peak with the run open", peak(large), peak(small), "", atMost(tenfold)})
}

func (b *bench) manyRuns() {
	large := newInput(b, b.seed, func(home *corpus.Home) []*corpus.Run { return home.Archive(tenfold * pastRuns) })
	small := b.input(archive)
	b.grows("Past runs: server start to first answer", 9, large, small, func(in *input) trial {
		return b.firstAnswer(in, "/", func(_ *server, answer []byte) { b.expect("the page", answer, "<title>") })
	})
	b.grows("Past runs: `runs --json`", 5, large, small, b.listCommand)
	peaks := map[*input]figure{}
	b.grows("Past runs: server start to `GET /api/runs`", 5, large, small, func(in *input) trial {
		return b.firstPage(in, func(s *server) { peaks[in] = s.peak() })
	})
	b.add(row{"Past runs: memory at its peak by then", peaks[large], peaks[small], "", atMost(tenfold)})
	b.grows("Past runs: `runs --json --limit 0`", 3, large, small, func(in *input) trial {
		return b.coldCommand(in, func(printed []byte) { b.checkList(printed, in.runs) }, "runs", "--json", "--limit", "0")
	})
}

// liveRuns has a server follow n runs, five of them for a page, and returns the delay, processor time, memory and descriptors.
func (b *bench) liveRuns(n int) [4]figure {
	const followed, beat, beats, rowsToFill = 5, 250 * time.Millisecond, 20, 18
	in := newInput(b, b.seed, nil)
	runs, ids := make([]*corpus.Run, n), make([]string, n)
	for i := range runs {
		runs[i] = b.launch(in, corpus.Sweep(largeAgents), 0)
		ids[i] = runs[i].ID
	}
	before := b.play(runs, 0, rowsToFill)
	s := b.serve(in)
	defer s.end()
	stream := b.collect(s, ids[:followed]...)
	stream.await(b, ids[followed-1], anyUpdate)
	b.sleep(time.Second)

	used := s.meter()
	rows := b.play(runs, beat, beats)
	busy := used()
	var delays []time.Duration
	for i, run := range runs[:followed] {
		ended := finished(run.Counts())
		seen := stream.await(b, run.ID, func(head shownRun) bool {
			return finished(head.Counts) == ended && head.Counts["running"] == len(run.Agents)-ended
		})
		delays = append(delays, b.delays(slices.Concat(before[i], rows[i]), progressOf(seen))[rowsToFill:]...)
	}
	if listed := decode[struct{ Runs []shownRun }](b, s.Get("/api/runs?status=running")).Runs; len(listed) != n {
		b.Fatalf("%d of %d live runs are listed as running", len(listed), n)
	}
	return [...]figure{took(percentile(delays, 95)), busy, s.peak(), s.descriptors()}
}
