package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/cwviz/cwviz/e2e/internal/harness"
)

var (
	//go:embed probe.js
	probeScript string
	//go:embed bare.html
	barePage string
	//go:embed ordinary.html
	ordinaryPage string
)

// openTab opens a tab with the probe in it. Close it before the next, as only the tab in front is painted.
func openTab(browser *harness.Browser, url string) *harness.Page {
	return browser.Open(url, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: probeScript})
		return err
	}))
}

func (b *bench) closeTab(tab *harness.Page) {
	if errors := tab.Errors(); len(errors) > 0 {
		b.Fatalf("the page's console: %q", errors)
	}
	tab.Close()
}

// evalTime returns the value of an expression that gives milliseconds.
func evalTime(tab *harness.Page, expression string) time.Duration {
	return time.Duration(harness.Eval[float64](tab, expression) * float64(time.Millisecond))
}

// firstGraph returns the time from a navigation to the first painted graph, which must have so many nodes once it is unfolded.
func (b *bench) firstGraph(browser *harness.Browser, url string, nodes int) time.Duration {
	tab := openTab(browser, url)
	elapsed := evalTime(tab, "probe.firstGraph")
	if harness.Eval[bool](tab, "Boolean(document.querySelector('.card[data-fold]'))") {
		tab.Type("u")
		tab.WaitFor("!document.querySelector('.card[data-fold]')")
	}
	if drawn := harness.Eval[int](tab, "document.querySelectorAll('[data-node]').length"); drawn != nodes {
		b.Fatalf("%d of %d nodes are drawn", drawn, nodes)
	}
	b.closeTab(tab)
	return elapsed
}

// coldGraph returns a trial of a new tab on a cold server.
func (b *bench) coldGraph(browser *harness.Browser, in *input) trial {
	nodes := len(b.graphOf(in).Nodes)
	return func() time.Duration {
		s := b.serve(in)
		defer s.end()
		return b.firstGraph(browser, s.PageURL(in.run.ID), nodes)
	}
}

func (b *bench) graphOf(in *input) shownGraph {
	return decode[shownRun](b, []byte(in.MustRun("cwviz-serve", "show", in.run.ID, "--json"))).Graph
}

// bareGraph returns a trial of a page that only loads a script from a folder and draws a graph, which takes the place of GRAPH.
func (b *bench) bareGraph(browser *harness.Browser, html, folder string, graph any, nodes int) trial {
	data, err := json.Marshal(graph)
	b.must(err)
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(folder)))
	routes.HandleFunc("/favicon.ico", func(http.ResponseWriter, *http.Request) {})
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, strings.Replace(html, "GRAPH", string(data), 1))
	})
	return func() time.Duration {
		// A new port is a new origin, which the browser has cached nothing of, as with each new cwviz-serve.
		bare := httptest.NewServer(routes)
		defer bare.Close()
		return b.firstGraph(browser, bare.URL, nodes)
	}
}

func (b *bench) page() {
	mermaid := harness.Checkout(b, "webassets/tools/node_modules/mermaid/dist")
	if _, err := os.Stat(mermaid); err != nil {
		harness.Missing(b, "Mermaid is not installed (make tools)")
	}
	in, browser := b.input(largeRun), harness.NewBrowser(b)
	b.method = fmt.Sprintf("%s agents and %d MB, in a new tab of headless Chromium on a cold server, from the navigation to the painted frame. "+
		"One bare page loads Mermaid as published and renders the run's exported Mermaid text. "+
		"The other loads nothing, and draws plain boxes in a column. Both have the graph in their HTML. "+
		"The script has three agent nodes.",
		count(largeAgents), in.run.Bytes/1e6)
	graph, text := b.graphOf(in), in.MustRun("cwviz-serve", "export", in.run.ID, "--format", "mermaid")
	times := b.race(11, b.coldGraph(browser, in),
		b.bareGraph(browser, ordinaryPage, mermaid, text, len(graph.Nodes)+1), // The export adds a caption.
		b.bareGraph(browser, barePage, b.inputs.scratch, graph, len(graph.Nodes)))
	b.add(
		row{"First graph", times[0], times[1], "bare page with Mermaid", atMost(1.5)},
		row{"First graph", times[0], times[2], "bare page with plain boxes", atMost(1.5)})

	var counted []time.Duration
	alwaysFirst := true
	steps := b.race(5, func() time.Duration {
		s := b.serve(in)
		defer s.end()
		began := time.Now()
		seen := b.collect(s, in.run.ID).await(b, in.run.ID, isCounted)
		first, last := seen[0], seen[len(seen)-1]
		b.checkRow(last.head, in.run)
		alwaysFirst = alwaysFirst && first.head.Tokens == nil && len(first.head.Steps) == largeAgents && len(first.head.Graph.Nodes) > 0
		counted = append(counted, last.at.Sub(began))
		return first.at.Sub(began)
	})
	b.add(row{"Graph and all steps sent to the page", steps[0], took(median(counted)), "its tokens, whose count starts after 300 ms",
		goal{"before the transcripts are read", func(_, _ float64) bool { return alwaysFirst }}})
}
