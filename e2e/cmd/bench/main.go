// Bench measures every interface of cwviz beside a baseline from the same run, and prints the figures as Markdown.
// It checks each answer that it times, and fails on a wrong one; a slow one only shows as a missed goal.
//
//	make bench                                    every section but the soak
//	make bench ARGS='-only hook,list -seed 7'     some sections, on other inputs
//	make bench ARGS='-inputs /tmp/inputs'         only write the inputs, to profile with
package main

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cwviz/cwviz/e2e/internal/corpus"
	"github.com/cwviz/cwviz/e2e/internal/harness"
)

// A section fills one table.
type section struct {
	name, title string
	// heads name the columns of the figure and of its baseline.
	heads   [2]string
	measure func(*bench)
}

var (
	besideBaseline = [2]string{"Figure", "Baseline"}
	besideSmall    = [2]string{"Large", "Small"}
)

var sections = []section{
	{"hook", "The hook", besideBaseline, (*bench).hook},
	{"live", "A live run in the page", besideBaseline, (*bench).live},
	{"start", "Starting the server", besideBaseline, (*bench).start},
	{"list", "The list of runs", besideBaseline, (*bench).list},
	{"show", "A finished run", besideBaseline, (*bench).show},
	{"page", "A finished run in the page", besideBaseline, (*bench).page},
	{"transcript", "A long transcript", besideBaseline, (*bench).transcript},
	{"ingest", "Posted events", besideBaseline, (*bench).ingest},
	{"script", "Script to graph", besideBaseline, (*bench).script},
	{"retrace", "Retracing", besideBaseline, (*bench).retrace},
	{"rehearse", "Rehearsing", besideBaseline, (*bench).rehearse},
	{"memory", "Memory and idle time", besideBaseline, (*bench).memory},
	{"commands", "Commands", besideSmall, (*bench).commands},
	{"routes", "Routes", besideSmall, (*bench).routes},
	{"mcp", "MCP tools", besideSmall, (*bench).mcp},
	{"views", "Views", besideSmall, (*bench).views},
	{"layout", "Graphs that are readable whole", besideBaseline, (*bench).layout},
	{"scale", "Ten times the size", [2]string{"At 10×", "At 1×"}, (*bench).scale},
	{"soak", "Soak", besideBaseline, (*bench).soak},
}

type options struct {
	seed     uint64
	effort   float64
	soakRuns int
	// These folders are for the layout section.
	scriptDir, runDir, pictureDir string
}

func main() {
	var opts options
	only := flag.String("only", "", "run only these `sections`: "+strings.Join(sectionNames(), ","))
	skip := flag.String("skip", "soak", "leave out these `sections`, unless -only names them")
	inputsDir := flag.String("inputs", "", "write the inputs as home folders in this new `folder`, and measure nothing")
	flag.Uint64Var(&opts.seed, "seed", 1, "generate the inputs from this `number`")
	flag.Float64Var(&opts.effort, "effort", 1, "multiply the number of samples by this `factor`")
	flag.IntVar(&opts.soakRuns, "soak-runs", 20, "put this `number` of real runs through the soak")
	flag.StringVar(&opts.scriptDir, "scripts", "", "layout: preview the scripts in this `folder`, not generated ones")
	flag.StringVar(&opts.runDir, "runs", "", "layout: also open the runs in a copy of this Claude `folder`")
	flag.StringVar(&opts.pictureDir, "pictures", "", "layout: save a picture of each graph in this `folder`")
	flag.Parse()

	harness.Program(func(t harness.T) {
		if *inputsDir != "" {
			writeInputs(t, *inputsDir, opts.seed)
			return
		}
		chosen, err := choose(*only, *skip)
		harness.Must(t, err)
		// An interrupt ends the measuring and not the program, so that gigabytes of inputs are still removed.
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		t.Cleanup(stop)
		printHeader(os.Stdout, opts.seed)
		shared := newInputs(t, opts.seed)
		for _, s := range chosen {
			began := time.Now()
			b := &bench{T: t, ctx: ctx, options: opts, inputs: shared, table: table{title: s.title, heads: s.heads}}
			b.run(s.measure)
			b.print(os.Stdout)
			t.Logf("%s took %v", s.name, time.Since(began).Round(time.Second))
			harness.Must(t, ctx.Err())
		}
	})
}

func sectionNames() (names []string) {
	for _, s := range sections {
		names = append(names, s.name)
	}
	return names
}

// choose returns the sections that the lists of -only and -skip leave.
func choose(only, skip string) ([]section, error) {
	split := func(list string) []string { return strings.Fields(strings.ReplaceAll(strings.ToLower(list), ",", " ")) }
	wanted, unwanted := split(only), split(skip)
	for _, name := range slices.Concat(wanted, unwanted) {
		if !slices.Contains(sectionNames(), name) {
			return nil, fmt.Errorf("no section is called %q; there are %s", name, strings.Join(sectionNames(), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(sections), func(s section) bool {
		if len(wanted) > 0 {
			return !slices.Contains(wanted, s.name)
		}
		return slices.Contains(unwanted, s.name)
	}), nil
}

func writeInputs(t harness.T, dir string, seed uint64) {
	dir, err := filepath.Abs(dir)
	harness.Must(t, err)
	harness.Must(t, os.Mkdir(dir, 0o700))
	for _, name := range slices.Sorted(maps.Keys(recipes)) {
		home := filepath.Join(dir, string(name))
		runs := recipes[name](corpus.NewHome(t, home, seed))
		fmt.Printf("HOME=%s: the newest of %d runs is %s\n", home, len(runs), runs[0].ID)
	}
}
