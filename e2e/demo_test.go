package e2e

import (
	"compress/gzip"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/vizserver/replay"
)

func TestDemoLightsUpThePage(t *testing.T) {
	t.Parallel()
	browser := harness.NewBrowser(t)
	w := harness.NewWorld(t)
	w.Start("cwviz-serve", "demo")
	page := browser.Open(openedURL(t, w))
	page.WaitFor(`document.querySelector('[data-node][data-status=running], [data-node][data-status=retry]')`)
	page.WaitFor(`['ship-feature', 'audit-routes'].every(name => document.body.textContent.includes(name))`)
	is.New(t).Equal(page.Errors(), nil)
}

func TestDemoKeepsToItself(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	w := harness.NewWorld(t)
	w.Play("2.1.358/fan-out") // The user's own run, which the demo must not show.
	tmp := w.Path("demo-tmp")
	is.NoErr(os.Mkdir(tmp, 0o700))
	w.Setenv("TMPDIR", tmp)
	demo := w.Start("cwviz-serve", "demo")

	opened, err := url.Parse(openedURL(t, w))
	is.NoErr(err)
	server := harness.ServerAt(t, "http://"+opened.Host)
	session := server.Do(http.MethodPost, "/api/session", `{"ticket":"`+opened.Query().Get("ticket")+`"}`)
	is.NoErr(json.Unmarshal(session.Body, &server.Server)) // the ticket buys the token
	harness.Eventually(t, func() error {
		return checkStatusesByName(server.Get("/api/runs"), map[string]string{
			"cut-release": "failed", "translate": "completed", "ship-feature": "running", "audit-routes": "running",
		})
	})

	demo.Signal(os.Interrupt)
	demo.Succeed()
	left, err := os.ReadDir(tmp)
	is.NoErr(err)
	is.Equal(len(left), 0)             // the demo removes its folder
	is.Equal(len(w.BrowserCalls()), 1) // it opens one tab
}

// TestDemoRuns checks that each of the demo's runs tells the story that it was recorded for.
func TestDemoRuns(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]struct {
		status string
		counts map[string]int
	}{
		"live/ship-feature": {"completed", map[string]int{"pass": 4, "fail": 2, "done": 5}},
		"live/audit-routes": {"completed", map[string]int{"pass": 92, "fail": 12, "error": 1, "done": 38}},
		"past/cut-release":  {"failed", map[string]int{"pass": 2, "fail": 1, "done": 1}},
		"past/translate":    {"completed", map[string]int{"pass": 4, "done": 4}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is := is.New(t)
			w := harness.NewWorld(t)
			file, err := os.Open(harness.Checkout(t, filepath.Join("vizserver/internal/cli/demo/recordings", name+".jsonl.gz")))
			is.NoErr(err)
			defer file.Close()
			text, err := gzip.NewReader(file)
			is.NoErr(err)
			rec, err := replay.Read(text)
			is.NoErr(err)
			is.NoErr(replay.NewPlayer(rec, w.Home, replay.Options{}).End(t.Context()))

			var run struct {
				Status      string
				Counts      map[string]int
				GraphSource string `json:"graph_source"`
				Steps       []struct{ Label, Node string }
			}
			is.NoErr(json.Unmarshal([]byte(w.MustRun("cwviz-serve", "show", "last", "--json")), &run))
			is.Equal(run.Status, want.status)
			is.Equal(run.Counts, want.counts)
			is.Equal(run.GraphSource, "script")
			for _, step := range run.Steps {
				if step.Node == "" {
					t.Errorf("%s is on no node", step.Label)
				}
			}
		})
	}
}
