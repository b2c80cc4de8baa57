package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
)

// readableWhole is the JavaScript for whether every node is in the graph's frame, with titles of 11 pixels or more.
const readableWhole = `(frame => 13 * ` + graphCamera + `.a >= 11 && [...document.querySelectorAll('.node')].map(node => node.getBoundingClientRect())
	.every(node => node.top >= frame.top && node.bottom <= frame.bottom && node.left >= frame.left && node.right <= frame.right)
)(document.querySelector('.graph-viewport').getBoundingClientRect())`

// phasedScene serves a graph of six phases with five calls each, of which p4-3 is gated. Its steps are posted with the returned function.
func phasedScene(t *testing.T) (scene *pageScene, step func(node, kind, status string)) {
	var groups, nodes strings.Builder
	for i := range 30 {
		if i%5 == 0 {
			fmt.Fprintf(&groups, "  - {id: p%d, label: Phase %[1]d}\n", i/5)
		}
		fmt.Fprintf(&nodes, "  - {id: p%d-%d, label: call %[1]d.%[2]d, group: p%[1]d, stage: p%[1]d-%[2]d, gate: %t, next: [{to: p%d-%d}]}\n", i/5, i%5, i == 23, (i+1)/5, (i+1)%5)
	}
	scene = &pageScene{browser: harness.NewBrowser(t), World: harness.NewWorld(t), t: t}
	scene.server = scene.Serve("--graph", scene.WriteFile("long.viz.yaml",
		"name: long\nentry: p0-0\ngroups:\n"+groups.String()+"nodes:\n"+nodes.String()+"  - {id: p6-0, label: Done, terminal: true}\n"))
	return scene, func(node, kind, status string) {
		scene.post("long", kind, status, map[string]any{"step_key": node, "stage": node})
	}
}

func TestPageFoldsPhasesAndFollowsTheRun(t *testing.T) {
	t.Parallel()
	scene, step := phasedScene(t)
	step("p0-0", "step_start", "running")
	tab := scene.open("session:long", "")
	tab.shows("[data-node=p0-0][data-status=running]")
	tab.shows("[data-node='fold:p5'][data-status=pending]", "Phase 5", "5 calls")
	tab.WaitFor(readableWhole)

	step("p0-0", "step_stop", "pass")
	step("p5-1", "step_start", "running")
	tab.shows("[data-node=p5-1][data-status=running]")
	tab.WaitFor(readableWhole)

	// Under the pointer nothing moves, and the closed fold says what happened in it.
	middle := harness.Eval[[]float64](tab.Page, `(box => [box.x + 50, box.y + 10])(document.querySelector('[data-node=p5-1]').getBoundingClientRect())`)
	tab.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, middle[0], middle[1]))
	step("p5-1", "step_stop", "pass")
	step("p3-2", "step_stop", "fail")
	tab.shows("[data-node='fold:p3'][data-status=fail]", "call 3.2")
	tab.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 5, 5))
	tab.shows("[data-node=p3-2][data-status=fail]")
	tab.shows("[data-node='fold:p4'] .gate-tag")
}

func TestPageFoldsAndUnfoldsByKeyboard(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, step := phasedScene(t)
	step("p0-0", "step_start", "running")
	tab := scene.open("session:long", "")
	const top = `Math.round(document.querySelector("[data-fold='fold:p2']").getBoundingClientRect().top)`
	tab.shows("[data-node='fold:p2']")
	tab.run(`document.querySelector("[data-node='fold:p2']").focus()`)
	tab.Type(kb.Enter)
	tab.shows("[data-fold='fold:p2'][aria-expanded=true]:focus")
	tab.WaitFor(nodeInSight("[data-node=p2-4]") + ` && !document.querySelector('.graph-stage').getAnimations().length`)

	before := harness.Eval[int](tab.Page, top)
	tab.Type(kb.Enter)
	tab.shows("[data-fold='fold:p2'][aria-expanded=false]:focus")
	moved := harness.Eval[int](tab.Page, top) - before
	is.True(max(moved, -moved) <= 1) // the card is where the band's title was

	tab.Type("u")
	tab.WaitFor(`document.querySelectorAll('.card').length === 30`)
	tab.Type("u")
	tab.shows("[data-node='fold:p2']")
	tab.WaitFor(readableWhole)

	scene.open("session:long", "&node=p3-1").shows("[data-node=p3-1][aria-current=true]") // a link unfolds what it names
}

func TestPageDrawsRetriesAsBadgesAndExitsAsTags(t *testing.T) {
	t.Parallel()
	scene := &pageScene{browser: harness.NewBrowser(t), World: harness.NewWorld(t), t: t}
	scene.server = scene.Serve("--graph", scene.WriteFile("ship.viz.yaml", `name: ship
entry: build
max_rounds: 3
on_rounds_exhausted: gave-up
nodes:
  - {id: build, label: Build, stage: build, on_pass: check, on_fail: build}
  - {id: check, label: Check, stage: check, on_pass: done, on_fail: broken}
  - {id: broken, label: Broken, terminal: true}
  - {id: gave-up, label: Gave up, terminal: true}
  - {id: done, label: Done, terminal: true}
`))
	scene.post("ship", "step_stop", "fail", map[string]any{"step_key": "cart/build:r1"})
	tab := scene.open("session:ship", "")
	tab.shows(".loop-badge[data-taken=false]", "up to 3 tries")
	tab.shows(".exit[data-node=broken][data-taken=false]", "Broken")
	is.New(t).Equal(tab.count(".edges .edge"), 2)

	scene.post("ship", "step_stop", "pass", map[string]any{"step_key": "cart/build:r2"})
	scene.post("ship", "step_stop", "fail", map[string]any{"step_key": "cart/check:r2"})
	scene.post("ship", "run_stop", "fail", nil)
	tab.shows(".loop-badge[data-taken=true]", "try 2 of 3")
	tab.shows(".exit[data-node=broken][data-taken=true]")
	tab.run(`document.querySelector('[data-node=check]').focus()`)
	tab.Type(kb.Tab + kb.Enter)
	tab.shows(".drawer-head", "Broken")
	tab.Click(".loop-badge")
	tab.shows(".drawer-head", "Build")
}

func TestPageFitsALongGraphOnAPhone(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	var script strings.Builder
	for i := range 30 {
		fmt.Fprintf(&script, "const r%d = await agent('Go on.', { label: 'stage %[1]d' })\n", i)
		if i%6 == 2 {
			fmt.Fprintf(&script, "if (!r%d) return 'stopped at %[1]d'\n", i)
		}
	}
	tab := scene.open(scene.preview(scene.WriteFile("stages.js", rehearsedMeta+script.String())), "")
	tab.Do(chromedp.EmulateViewport(390, 844))
	tab.shows("[data-narrow] .card[data-fold]", "calls")
	tab.WaitFor(readableWhole)
	tab.Type("u0")
	tab.WaitFor(`document.querySelectorAll('.card').length === 30 && ` + nodeInSight(".card") + " && " + nodeInSight(".terminal"))
}
