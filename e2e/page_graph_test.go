package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/vizserver/replay"
)

// graphCamera is the JavaScript for where the graph is going to be: e and f are its offset, and a its scale.
const graphCamera = `new DOMMatrix(document.querySelector('.graph-stage').style.transform)`

// nodeInSight is the JavaScript for whether the element that a selector names is wholly inside the graph's frame.
func nodeInSight(selector string) string {
	return fmt.Sprintf(`((node, frame) => node.top >= frame.top && node.bottom <= frame.bottom && node.left >= frame.left && node.right <= frame.right)(
		...[%s, '.graph-viewport'].map(selector => document.querySelector(selector).getBoundingClientRect()))`, jsLiteral(selector))
}

func TestPagePatchesTheGraphInPlace(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	playback := scene.Player("2.1.358/retry-loop", replay.Options{Hook: scene.Hook})
	playback.To(900)
	tab := scene.open(playback.RunID, "")
	tab.shows("[data-graph-source=script]")
	tab.shows(".card[data-status=pending]", "commit")
	tab.run(`window.drawn = [...document.querySelectorAll('[data-node], .edge')].map(element => [element, element.style.cssText])`)

	playback.End()
	tab.shows(".card[data-status=skipped]", "docs")
	tab.shows(".card[data-status=pass]", "review", "APPROVED", "round 3 of 3")
	tab.shows(".terminal[data-status=done]", "Done")
	tab.WaitFor(`document.querySelectorAll('.edge.back[data-taken=true]').length === 2`)
	tab.WaitFor(`drawn.every(([element, place]) => element.isConnected && element.style.cssText === place)`)
	tab.lists(".band-title b", "Prepare", "Build", "Ship")

	tab.clickText(".card", "gate")
	tab.lists(".round-head", "Round 3", "Round 2", "Round 1")
	tab.shows(".drawer .source-line[aria-current]", "const gate = await agent(")
	tab.clickText(".node-step", "gate:r1")
	tab.shows(".drawer-head", "gate:r1", "FAIL")
}

func TestPageMovesAboutTheGraph(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	step := func(i int, kind, status string) {
		scene.post("long", kind, status, map[string]any{"step_key": fmt.Sprint("s", i), "stage": fmt.Sprint("stage-", i)})
	}
	for i := range 70 {
		step(i, "step_stop", "pass")
	}
	step(70, "step_start", "running")
	tab := scene.open("session:long", "")
	const active = ".card[data-status=running]"
	tab.shows("[data-graph-source=linear]")
	tab.shows(active)
	tab.Type("u")
	tab.WaitFor(nodeInSight(active) + " && " + graphCamera + ".a >= 0.85") // unfolded, a big graph is readable, where the run is
	tab.shows(".minimap.needed")

	step(70, "step_stop", "pass")
	step(5, "step_start", "running")
	const reopened = ".card[data-status=retry]"
	tab.WaitFor(nodeInSight(reopened))

	tab.Type(strings.Repeat(kb.ArrowDown, 10))
	tab.WaitFor("!" + nodeInSight(reopened))
	tab.shows("[aria-label='Follow the active node'][aria-pressed=false]")
	tab.Type("f")
	tab.WaitFor(nodeInSight(reopened))

	before := harness.Eval[[]float64](tab.Page, "(m => [m.a, m.e])("+graphCamera+")")
	tab.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, 500, 400, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 560, 400, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, 560, 400, chromedp.ButtonLeft))
	tab.WaitFor(fmt.Sprintf("%s.e === %v", graphCamera, before[1]+60))
	tab.Type("+")
	tab.WaitFor(fmt.Sprintf("%s.a > %v", graphCamera, before[0]))
	tab.Type("0")
	tab.WaitFor(nodeInSight(".card") + " && " + nodeInSight(".terminal"))

	tab.Type("l")
	tab.shows(".legend", "Skipped", "Route taken")
}

func TestPageShowsLabelsAsTyped(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	labels := []string{`<b>"tax" & [vat]</b>`, "end", "1. x", "権限", "<img src=x onerror=alert(1)>", "`a` --> b; %% c", "__proto__"}
	for _, label := range labels {
		scene.post("<i>names</i>", "step_stop", "fail", map[string]any{"step_key": label, "stage": label, "phase": label, "result": label})
	}
	tab := scene.open("session:<i>names</i>", "")
	tab.lists("h1", "<i>names</i>")
	tab.lists(".card .node-label", labels...)
	tab.lists(".band-title b", labels...)
	tab.clickText(".tabs a", "Steps")
	tab.Type("j")
	tab.lists(".step-row .cell-label > [title]:not(.step-note)", labels...)
	tab.lists(".drawer [data-section=Result] .text", labels[0])
	is.New(t).Equal(tab.count("#app img, h1 *, .node-label *"), 0)
}

func TestPageShowsSlicesAndUnmappedSteps(t *testing.T) {
	t.Parallel()
	scene := &pageScene{browser: harness.NewBrowser(t), World: harness.NewWorld(t), t: t}
	scene.server = scene.Serve("--graph", scene.WriteFile("build.viz.yaml", `name: build
entry: gate
nodes:
  - {id: gate, label: Gate, stage: gate, on_pass: done}
  - {id: done, label: Done, terminal: true}
`))
	scene.post("build", "step_stop", "pass", map[string]any{"step_key": "cart/gate:r1"})
	scene.post("build", "step_stop", "fail", map[string]any{"step_key": "tax/gate:r1"})
	scene.post("build", "step_start", "running", map[string]any{"step_key": "stray"})
	tab := scene.open("session:build", "")
	tab.shows("[data-graph-source=config]", "build.viz.yaml")
	tab.shows("[data-node=gate][data-status=fail]")
	tab.choose("Slice", "cart")
	tab.shows("[data-node=gate][data-status=pass]")
	scene.post("build", "step_start", "running", map[string]any{"step_key": "cart/gate:r2"})
	tab.shows("[data-node=gate][data-status=retry]", "round 2") // a slice stays live

	tab.choose("Slice", "")
	scene.post("build", "step_stop", "fail", map[string]any{"step_key": "cart/lint:r1"})
	scene.post("build", "step_stop", "pass", map[string]any{"step_key": "cart/lint:r2"})
	tab.clickText(".unmapped a", "3 unmapped steps")
	tab.lists("a.step-row .cell-label", "stray", "cart/lint:r1 done again later", "cart/lint:r2")
}

func TestPageDrawsAPreviewAgainWhenItIsSaved(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	save := func(body string) string {
		return scene.WriteFile("draft.js", "export const meta = { name: 'draft', description: 'A draft' }\n"+body)
	}
	path := save("await agent('One.', { label: 'first' })\n")
	tab := scene.open(scene.preview(path), "")
	tab.shows(".run-header", "draft", "Rehearsal")
	tab.lists(".card .node-label", "first")

	save("await agent('One.', { label: 'first' })\nawait agent('Two.', { label: 'second' })\n")
	tab.lists(".card .node-label", "first", "second")
	save("await agent('One.', {{ })\n")
	tab.shows("[data-state=no-graph]", "cannot be drawn")
	tab.clickText("[data-finding=syntax-error] a", "Line 2")
	tab.shows(".source-line[aria-current]", "{{")
	save("await agent('Mended.')\n")
	tab.shows(".source-line[aria-current]", "Mended.")
	save("await agent('Mended.') // and a remark, which changes no node\n")
	tab.shows(".source-line[aria-current]", "and a remark")
}

func TestPageCountsItemsThatAreAtDifferentRounds(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	scene.post("build", "step_stop", "pass", map[string]any{"step_key": "cart/gate:r1"})
	scene.post("build", "step_stop", "fail", map[string]any{"step_key": "tax/gate:r1"})
	scene.post("build", "step_start", "running", map[string]any{"step_key": "tax/gate:r2"})
	tab := scene.open("session:build", "")
	tab.shows(".card[data-status=retry]", "1 of 2 so far")
	tab.lists(".card .count", "1", "1")
}

func TestPageOpensALargeGraphWhereItWentWrong(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	for i := range 70 {
		status := "pass"
		if i == 50 {
			status = "fail"
		}
		scene.post("long", "step_stop", status, map[string]any{"step_key": fmt.Sprint("s", i), "stage": fmt.Sprint("stage-", i)})
	}
	tab := scene.open("session:long", "")
	tab.shows(".card:not([data-fold])[data-status=fail]", "stage-50")
	tab.WaitFor(readableWhole)
}

func TestPageProperties(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	checks, err := os.ReadFile("testdata/page/properties.js")
	is.NoErr(err)
	scene, _ := newPageScene(t)
	is.Equal(harness.Eval[[]string](scene.open("", "").Page, string(checks)), []string{})
}
