package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/cwviz/cwviz/e2e/internal/harness"
)

// view is a place in the page, and something that is painted only once it is there.
type view struct{ what, query, selector string }

// tour is every view of a run, in an order in which none follows one that shares its selector. NODE is the fan-out and MIDWAY a time.
var tour = []view{
	{"Timeline", "view=timeline", "[data-view=timeline] [data-step]"},
	{"Table of steps", "view=steps", "[data-view=steps] [data-step]"},
	{"Cost, to its flame", "view=cost", "[data-view=cost] .frame"},
	{"Table of steps, by tokens", "view=steps&sort=tokens", "[data-view=steps] [data-step]"},
	{"Result", "view=result", "[data-view=result] [data-section]"},
	{"Script", "view=script", "[data-view=script] [data-line]"},
	{"Graph, from another view", "", "[data-view=graph] [data-node]"},
	{"A node's drawer", "node=NODE", ".drawer [data-step]"},
	{"An agent's drawer, to its transcript", "step=0", ".drawer [data-entry]"},
	{"Replay, to a moment in the fan-out", "at=MIDWAY", "[data-node=NODE][data-status=running]"},
}

func (b *bench) views() {
	b.method = smallAndLarge + "From going to a view until headless Chromium has painted it, for the first time in that tab."
	browser := harness.NewBrowser(b)
	small, large, past := b.warm(b.input(smallRun)), b.warm(b.input(largeRun)), b.warm(b.input(archive))
	compare(b, "Load, to the list of runs", 5, past, small, func(s served) trial {
		return func() time.Duration {
			tab := openTab(browser, s.PageURL(""))
			defer b.closeTab(tab)
			return evalTime(tab, "probe.firstList")
		}
	})

	type visit struct {
		served
		view
	}
	visits := map[visit][]time.Duration{}
	compare(b, "Load, to the graph", 5, large, small, func(s served) trial {
		place := b.placesOf(s)
		return func() time.Duration {
			tab := openTab(browser, s.PageURL(s.run.ID))
			defer b.closeTab(tab)
			elapsed := evalTime(tab, "probe.firstGraph")
			for _, v := range tour {
				script := place.Replace(fmt.Sprintf("probe.visit('run=%s&%s', '%s')", s.run.ID, v.query, v.selector))
				visits[visit{s, v}] = append(visits[visit{s, v}], evalTime(tab, script))
			}
			return elapsed
		}
	})
	for _, v := range tour {
		b.add(row{what: v.what, figure: took(median(visits[visit{large, v}])), baseline: took(median(visits[visit{small, v}]))})
	}

	compare(b, "An exported file, to the graph", 3, large, small, func(s served) trial {
		file, nodes := filepath.Join(b.inputs.scratch, fmt.Sprint(len(s.run.Agents), ".html")), len(b.graphOf(s.input).Nodes)
		s.MustRun("cwviz-serve", "export", s.run.ID, "--output", file)
		return func() time.Duration { return b.firstGraph(browser, "file://"+filepath.ToSlash(file), nodes) }
	})
	smallPath, largePath := b.scripts(newInput(b, b.seed, nil))
	compare(b, "A script's preview, to the graph", 3, largePath, smallPath, func(path string) trial {
		id := b.preview(small.server, path)
		nodes := len(decode[shownRun](b, small.Get("/api/runs/"+id)).Graph.Nodes)
		return func() time.Duration { return b.firstGraph(browser, small.PageURL(id), nodes) }
	})
}

// placesOf fills in NODE and MIDWAY for a run.
func (b *bench) placesOf(s served) *strings.Replacer {
	steps := decode[shownRun](b, s.Get("/api/runs/"+s.run.ID)).Steps
	middle := steps[len(steps)/2]
	return strings.NewReplacer("NODE", middle.Node, "MIDWAY", fmt.Sprint(middle.StartedAt+1))
}
