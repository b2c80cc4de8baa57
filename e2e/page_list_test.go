package e2e

import (
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/corpus"
	"github.com/cwviz/cwviz/e2e/internal/harness"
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
	for _, step := range []string{"first", "second"} {
		summary := strings.Repeat("and so on ", 30) + step + "-cause"
		scene.post("nightly", "step_stop", "fail", map[string]any{"step_key": step, "summary": summary})
	}
	tab := scene.open(ids[0], "&view=steps&search=second-cause")
	tab.lists(".run-row b", "nightly")
	is.New(t).True(!harness.Eval[bool](tab.Page, `document.querySelector('.run-row').outerHTML.replace(/href="[^"]*"/, '').includes('second-cause')`))

	scene.post("nightly", "run_stop", "fail", nil)
	tab.shows(".run-row[data-look=error], .run-row[data-look=fail]", "nightly") // a change to the row does not drop it
}
