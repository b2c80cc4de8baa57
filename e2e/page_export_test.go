package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
)

// exportFrom uses the export button, and returns the address of the file that the browser saved.
func exportFrom(scene *pageScene, runID, choice string) string {
	scene.t.Helper()
	dir, err := os.MkdirTemp(scene.Home, "downloads")
	harness.Must(scene.t, err)
	tab := scene.open(runID, "", devTools(browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir}))
	tab.Click("#export-menu")
	tab.clickText(".menu button", choice)
	var saved []string
	harness.Eventually(scene.t, func() error {
		saved, _ = filepath.Glob(filepath.Join(dir, "*"))
		// A download has another ending until it is whole.
		saved = slices.DeleteFunc(saved, func(path string) bool { return filepath.Ext(path) != ".html" && filepath.Ext(path) != ".md" })
		if len(saved) == 0 {
			return errors.New("no file was saved")
		}
		return nil
	})
	text, err := os.ReadFile(saved[0])
	harness.Must(scene.t, err)
	is.New(scene.t).True(!strings.Contains(string(text), scene.server.Token)) // an export never holds the token
	tab.Close()
	return "file://" + filepath.ToSlash(saved[0])
}

func TestPageExportsWorkOffline(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, ids := newPageScene(t, "retry-loop")
	const text = "</script><!-- <script> \u2028 %s"
	for _, slice := range []string{"a&b", "c"} {
		scene.post("odd", "step_stop", map[string]string{"a&b": "pass", "c": "fail"}[slice],
			map[string]any{"step_key": slice + text, "stage": "gate", "slice": slice, "result": text})
	}
	plain, full := exportFrom(scene, ids[0], "Offline page"), exportFrom(scene, ids[0], "with transcripts")
	odd := exportFrom(scene, "session:odd", "Offline page")
	scene.server.Stop()

	tab := scene.openAddress(plain)
	tab.shows(".card[data-status=pass]", "review", "round 3 of 3")
	tab.lists(".sidebar:not([hidden]), #export-menu")
	tab.Type("2j")
	tab.shows(".drawer", "Check that the work tree is clean.", "PASS", "Transcripts were left out")
	tab.Do(chromedp.Reload())
	tab.WaitFor(`document.querySelectorAll('.bar').length === 11 && document.querySelector('.drawer')`)
	tab.Type(strings.Repeat(",", 30))
	tab.shows(".card[data-status=pending]", "Ship")
	tab.shows(".card[data-status=pass]", "head-check")
	tab.Click("[data-tab=result]")
	tab.shows("[data-view=result]", "DONE")
	is.Equal(tab.Errors(), nil)

	tab = scene.openAddress(full + "?step=0")
	tab.shows(".tool-call", "StructuredOutput")
	is.Equal(tab.Errors(), nil)

	tab = scene.openAddress(odd + "?step=0")
	tab.WaitFor(`document.querySelector('.drawer [data-section=Result] .text').textContent === ` + jsLiteral(text))
	tab.shows(".card[data-status=fail]")
	tab.choose("Slice", "a&b")
	tab.shows(".card[data-status=pass]")
	is.Equal(tab.Errors(), nil)
}
