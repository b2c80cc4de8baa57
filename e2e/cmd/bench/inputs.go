package main

import (
	"os"
	"os/exec"
	"path/filepath"

	"github.com/cwviz/cwviz/e2e/internal/corpus"
	"github.com/cwviz/cwviz/e2e/internal/harness"
)

// The real sizes.
const (
	smallAgents = 5
	largeAgents = 1000
	// loopTickets of three rounds each make 998 agents.
	loopTickets = 166
	pastRuns    = 2000
	pageOfRuns  = 50
	smallScript = 8 << 10
	largeScript = 200 << 10
)

// recipe names a home folder that several sections use.
type recipe string

const (
	smallRun      recipe = "small-run"
	largeRun      recipe = "large-run"
	largePipeline recipe = "large-pipeline"
	largeLoop     recipe = "large-loop"
	archive       recipe = "archive"
	transcripts   recipe = "transcripts"
)

// recipes fill a home folder, and return its runs with the newest first.
var recipes = map[recipe]func(*corpus.Home) []*corpus.Run{
	smallRun:      oneRun(corpus.Sweep(smallAgents)),
	largeRun:      oneRun(corpus.Sweep(largeAgents)),
	largePipeline: oneRun(shared(corpus.Port(largeAgents))),
	largeLoop:     oneRun(shared(corpus.Ship(loopTickets, 3))),
	archive:       func(home *corpus.Home) []*corpus.Run { return home.Archive(pastRuns) },
	transcripts: func(home *corpus.Home) []*corpus.Run {
		spec := corpus.Sweep(3)
		spec.Calls[0].Bytes, spec.Calls[2].Bytes = 100_000_000, 200_000
		return oneRun(spec)(home)
	},
}

func shared(spec corpus.Spec) corpus.Spec {
	spec.Shared = true
	return spec
}

func oneRun(spec corpus.Spec) func(*corpus.Home) []*corpus.Run {
	return func(home *corpus.Home) []*corpus.Run { return []*corpus.Run{home.Finished(spec)} }
}

// input is a world with generated runs.
type input struct {
	*harness.World
	home *corpus.Home
	runs []*corpus.Run
	// run is the newest.
	run *corpus.Run
}

// newInput makes a world that lasts as long as t. fill may be nil.
func newInput(t harness.T, seed uint64, fill func(*corpus.Home) []*corpus.Run) *input {
	w := harness.NewWorld(t)
	in := &input{World: w, home: corpus.NewHome(t, w.Home, seed)}
	if fill != nil {
		in.runs = fill(in.home)
		in.run = in.runs[0]
		// Otherwise the system would write the files out in the middle of a measurement.
		_ = exec.Command("sync", "-f", w.Home).Run()
	}
	return in
}

// inputs makes what sections share, on first use.
type inputs struct {
	t       harness.T
	seed    uint64
	scratch string
	made    map[recipe]*input
}

func newInputs(t harness.T, seed uint64) *inputs {
	return &inputs{t: t, seed: seed, scratch: harness.NewWorld(t).Home, made: map[recipe]*input{}}
}

// input returns a home folder that no section may change.
func (b *bench) input(name recipe) *input {
	in := b.inputs
	if in.made[name] == nil {
		in.made[name] = newInput(in.t, in.seed, recipes[name])
	}
	return in.made[name]
}

// baseline returns the path of a program from the folder baseline, built as the binaries are.
func (in *inputs) baseline(name string) string {
	path := filepath.Join(in.scratch, harness.Exe(name))
	if _, err := os.Stat(path); err != nil {
		cmd := exec.Command("go", "build", "-ldflags=-w", "-o", path, harness.ModulePrefix+"e2e/cmd/bench/baseline/"+name)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := cmd.CombinedOutput(); err != nil {
			in.t.Fatalf("build the baseline %s: %v\n%s", name, err, out)
		}
	}
	return path
}

// launch starts a run of a stand-in client, and lets it go until so many agents have started.
func (b *bench) launch(in *input, spec corpus.Spec, started int) *corpus.Run {
	client := in.Start(harness.Need(b, "sleep"), "3600")
	run := in.home.Live(spec, client.PID())
	for len(run.Agents) < started {
		run.Advance()
	}
	return run
}

// scripts saves a small and a large script as workflows of the project, and returns their paths.
func (b *bench) scripts(in *input) (small, large string) {
	return in.WriteFile("shop/.claude/workflows/small.js", corpus.Scripts(b.seed, 1, smallScript)[0]),
		in.WriteFile("shop/.claude/workflows/large.js", corpus.Scripts(b.seed, 1, largeScript)[0])
}
