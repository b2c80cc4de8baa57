package e2e

import (
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/corpus"
)

func TestPageScrollsPastEveryRun(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	scene.server.Stop()
	const count = 237 // three pages, of three projects
	corpus.NewHome(t, scene.Path(""), 1).Archive(count)
	scene.server = scene.Serve()
	tab := scene.open("", "")
	tab.shows(".run-row")

	tab.run(`window.seen = new Set(); window.list = document.querySelector('.virtual[aria-label="Run list"]'); list.scrollTop = 0`)
	// One screen at a time, as with Page Down.
	tab.run(`const frame = () => new Promise(requestAnimationFrame);
		window.scrolling = setInterval(async () => {
			if (window.busy) return;
			window.busy = true;
			await frame(); await frame();
			for (const row of list.querySelectorAll('.run-row')) seen.add(row.dataset.run);
			list.scrollTop += list.clientHeight;
			window.busy = false;
		}, 10)`)
	tab.WaitFor(`seen.size === ` + jsLiteral(count))
}

func TestPageFindsARunByWhatItsRowLeavesOut(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "fan-out")
	reason := strings.Repeat("and so on ", 50) + "last-words"
	scene.post("nightly", "step_stop", "pass", map[string]any{"step_key": "build"})
	scene.post("nightly", "run_stop", "pass", map[string]any{"result": map[string]any{"verdict": "BLOCKED", "reason": reason}})
	tab := scene.open(ids[0], "&view=steps&search=last-words")
	tab.lists(".run-row b", "nightly")
	is.New(t).True(!strings.Contains(string(scene.server.Get("/api/runs")), "last-words")) // the row does not hold them

	scene.post("nightly", "step_stop", "pass", map[string]any{"step_key": "late"})
	tab.shows(".run-row .counts", "2") // a change to the row does not drop it
}
