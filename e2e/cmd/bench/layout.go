package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"

	"github.com/cwviz/cwviz/e2e/internal/corpus"
	"github.com/cwviz/cwviz/e2e/internal/harness"
)

//go:embed layout.js
var measureDrawing string

// readableTitle is the least size of a card's title, in pixels, at which a graph counts as readable.
const readableTitle = 11

// A drawing is what layout.js measures of one graph.
type drawing struct {
	InView, Covered                bool
	Title, Area, Room              float64
	Cards, Folds, Crossings, Bends int
}

func (d drawing) readableWhole() bool { return d.InView && !d.Covered && d.Title >= readableTitle }

// A subject is a preview or a run to look at, with a name for its pictures.
type subject struct{ name, id string }

func (b *bench) layout() {
	b.method = fmt.Sprintf("Each graph is measured as it opens in a window of 1440 × 900, then after Fit in one of 390 × 844. "+
		"It is readable whole if every node is in view, no control covers a card, and titles have %d px or more.", readableTitle)
	w := harness.NewWorld(b)
	if b.runDir != "" {
		b.must(os.CopyFS(filepath.Join(w.Home, ".claude", "projects"), os.DirFS(filepath.Join(b.runDir, "projects"))))
	}
	s := w.Serve()
	tab := harness.NewBrowser(b).Open("about:blank")
	b.measureDrawings("Previews", tab, s, func(yield func(subject) bool) {
		for _, path := range b.scriptFiles(w) {
			request, err := json.Marshal(map[string]string{"path": path})
			b.must(err)
			made := decode[struct{ ID string }](b, s.Do(http.MethodPost, "/api/previews", string(request)).Body)
			if !yield(subject{filepath.Base(path), made.ID}) {
				return
			}
		}
	})
	b.measureDrawings("Runs", tab, s, func(yield func(subject) bool) {
		for _, row := range decode[struct{ Runs []struct{ ID, Name string } }](b, s.Get("/api/runs?limit=500")).Runs {
			if !yield(subject{row.Name + "-" + row.ID, row.ID}) {
				return
			}
		}
	})
}

// scriptFiles returns the scripts in the folder that -scripts names, or else generated ones.
func (b *bench) scriptFiles(w *harness.World) (paths []string) {
	if b.scriptDir == "" {
		for i, script := range corpus.Scripts(b.seed, b.rounds(30), smallScript) {
			paths = append(paths, w.WriteFile(fmt.Sprintf("script-%d.js", i), script))
		}
		return paths
	}
	folder, err := filepath.Abs(b.scriptDir)
	b.must(err)
	entries, err := os.ReadDir(folder)
	b.must(err)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".js" {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

func (b *bench) measureDrawings(kind string, tab *harness.Page, s *harness.Server, subjects func(func(subject) bool)) {
	var all, readable, fitted, unfolded, crossings, bends int
	var areas []float64
	for it := range subjects {
		b.must(b.ctx.Err())
		tab.Do(chromedp.EmulateViewport(1440, 900), chromedp.Navigate(s.PageURL(it.id)))
		tab.WaitFor(`document.querySelector('.card, [data-state=no-graph]') && !document.querySelector('.rehearsal')?.innerText.includes('Rehearsing…')`)
		if !harness.Eval[bool](tab, `Boolean(document.querySelector('.card'))`) {
			b.Logf("%s has no graph", it.name)
			continue
		}
		laptop := b.measureWindow(tab, kind, it, "laptop")
		tab.Do(chromedp.EmulateViewport(390, 844))
		harness.Eval[drawing](tab, measureDrawing)
		tab.Type("0")
		phone := b.measureWindow(tab, kind, it, "phone")

		if !laptop.readableWhole() || !phone.InView {
			b.Logf("%s: %s: on a laptop %+v, on a phone %+v", kind, it.name, laptop, phone)
		}
		all++
		readable += ones(laptop.readableWhole())
		fitted += ones(phone.InView)
		unfolded += ones(laptop.readableWhole() && laptop.Folds == 0)
		crossings, bends, areas = crossings+laptop.Crossings, bends+laptop.Bends, append(areas, laptop.Area)
	}
	if all == 0 {
		return
	}
	share := func(n int) figure { return figure{100 * float64(n) / float64(all), "%"} }
	b.add(
		row{what: fmt.Sprintf("%s: readable whole (%d of %d)", kind, readable, all), figure: share(readable),
			goal: goal{"97 % or more", func(value, _ float64) bool { return value >= 97 }}},
		row{what: kind + ": readable whole with nothing folded", figure: share(unfolded)},
		row{what: kind + ": in view after Fit on a phone", figure: share(fitted), goal: goal{"all", func(value, _ float64) bool { return value == 100 }}},
		row{what: kind + ": crossings in all", figure: figure{float64(crossings), "places"}},
		row{what: kind + ": bends in all", figure: figure{float64(bends), "places"}},
		row{what: kind + ": median area", figure: figure{median(areas) / 1000, "kpx²"}},
		row{what: kind + ": largest area", figure: figure{percentile(areas, 100) / 1000, "kpx²"}})
}

// measureWindow measures the graph once it is at rest, and saves a picture of it if -pictures asks for that.
func (b *bench) measureWindow(tab *harness.Page, kind string, it subject, window string) drawing {
	measured := harness.Eval[drawing](tab, measureDrawing)
	if b.pictureDir != "" {
		b.must(os.MkdirAll(b.pictureDir, 0o700))
		name := strings.Join([]string{strings.ToLower(kind), it.name, window}, "-") + ".png"
		tab.Screenshot(filepath.Join(b.pictureDir, strings.ReplaceAll(name, "/", "-")))
	}
	return measured
}

func ones(is bool) int {
	if is {
		return 1
	}
	return 0
}
