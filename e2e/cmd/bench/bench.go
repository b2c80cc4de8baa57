package main

import (
	"bytes"
	"context"
	"io"
	"math"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/cwviz/cwviz/e2e/internal/harness"
)

// bench is one section at work. As a [harness.T] it ends what was started for it when the section ends.
type bench struct {
	harness.T
	options
	table
	ctx      context.Context
	inputs   *inputs
	cleanups []func()
}

// Cleanup has f called when the section ends.
func (b *bench) Cleanup(f func()) { b.cleanups = append(b.cleanups, f) }

// run measures and cleans up where a failure ends only that, so that the other sections still give their figures.
func (b *bench) run(measure func(*bench)) {
	apart := func(f func()) {
		var done sync.WaitGroup
		done.Go(f)
		done.Wait()
	}
	b.broken = true
	apart(func() {
		measure(b)
		b.broken = false
	})
	for _, cleanup := range slices.Backward(b.cleanups) {
		apart(cleanup)
	}
}

func (b *bench) must(err error) { harness.Must(b, err) }

// expect ends the section unless an answer holds a text.
func (b *bench) expect(what string, answer []byte, want string) {
	if !bytes.Contains(answer, []byte(want)) {
		b.Fatalf("%s: the answer lacks %q:\n%.2000s", what, want, answer)
	}
}

// A trial does something once, checks the answer, and returns how long it took.
type trial func() time.Duration

// rounds returns how many samples to take where n is usual.
func (b *bench) rounds(n int) int { return max(1, int(math.Round(float64(n)*b.effort))) }

// race returns each trial's median. The trials take turns in a shifting order, so that noise hits them alike.
func (b *bench) race(rounds int, trials ...trial) []figure {
	samples := make([][]time.Duration, len(trials))
	for round := range b.rounds(rounds) {
		b.must(b.ctx.Err())
		for turn := range trials {
			i := (round + turn) % len(trials)
			samples[i] = append(samples[i], trials[i]())
		}
	}
	medians := make([]figure, len(trials))
	for i := range medians {
		medians[i] = took(median(samples[i]))
	}
	return medians
}

func (b *bench) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-b.ctx.Done():
		b.must(b.ctx.Err())
	}
}

type number interface{ ~int | ~int64 | ~float64 }

func median[N number](samples []N) N { return percentile(samples, 50) }

// percentile returns the smallest sample that p percent of them do not exceed, or zero if there are none.
func percentile[N number](samples []N, p int) N {
	if len(samples) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(samples))[(len(samples)*p+99)/100-1]
}

// timeCommand returns how long a command takes from its start to its exit, and all that it printed.
// Its input is ready and its output goes to a file, so that none of the time is this program's own.
func (b *bench) timeCommand(cmd *exec.Cmd, input []byte) (time.Duration, []byte) {
	output, err := os.CreateTemp(b.inputs.scratch, "output")
	b.must(err)
	defer os.Remove(output.Name())
	defer output.Close()
	stdin, feed, err := os.Pipe()
	b.must(err)
	defer stdin.Close()
	fill := func() {
		_, _ = feed.Write(input) // A command need not read its input.
		_ = feed.Close()
	}
	const fitsAnyPipe = 4096
	if len(input) <= fitsAnyPipe {
		fill()
	} else {
		go fill()
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, output, output

	began := time.Now()
	failure := cmd.Run()
	elapsed := time.Since(began)

	printed, err := io.ReadAll(io.NewSectionReader(output, 0, math.MaxInt64))
	b.must(err)
	if failure != nil && !reportsFaults(cmd) {
		b.Fatalf("%.200v: %v\n%.2000s", cmd, failure, printed)
	}
	return elapsed, printed
}

// reportsFaults tells whether a command's exit code says only that it found faults, as generated runs and scripts have.
func reportsFaults(cmd *exec.Cmd) bool {
	const scriptCanCrash, completedWithFaults = 1, 3
	code := cmd.ProcessState.ExitCode()
	return slices.Contains(cmd.Args, "--watch") && code == completedWithFaults || slices.Contains(cmd.Args, "rehearse") && code == scriptCanCrash
}

// command returns a trial of a command whose output must hold want.
func (b *bench) command(w *harness.World, want, name string, args ...string) trial {
	return func() time.Duration {
		elapsed, printed := b.timeCommand(w.Command(name, args...), nil)
		b.expect(name, printed, want)
		return elapsed
	}
}

// emptyProgram returns a trial of a Go program that does nothing.
func (b *bench) emptyProgram(w *harness.World) trial {
	return b.command(w, "", b.inputs.baseline("empty"))
}
