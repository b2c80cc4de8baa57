package e2e

import (
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/vizserver/replay"
)

// prefer makes the browser report one of the user's settings.
func prefer(feature, value string) chromedp.Action[chromedp.Void] {
	return devTools(emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: feature, Value: value}}})
}

// seriousAxeFindings is the JavaScript for what axe-core finds serious or critical.
const seriousAxeFindings = `axe.run({resultTypes: ['violations'], preload: false}).then(({violations}) => violations
	.filter(({impact}) => impact === 'serious' || impact === 'critical')
	.flatMap(({id, nodes}) => nodes.slice(0, 3).map(node => id + ' at ' + node.target + ': ' + node.failureSummary)))`

// isAccessible checks what the tab shows now with axe-core, and that it fits the window. what names it in a failure.
func (p pageTab) isAccessible(what string) {
	p.t.Helper()
	if !harness.Eval[bool](p.Page, `'axe' in window`) {
		axe, err := os.ReadFile(harness.Checkout(p.t, "webassets/tools/node_modules/axe-core/axe.min.js"))
		if err != nil {
			harness.Missing(p.t, "axe-core is not installed (make tools)")
		}
		p.run(string(axe))
	}
	for _, finding := range harness.Eval[[]string](p.Page, seriousAxeFindings) {
		p.t.Errorf("%s: %s", what, finding)
	}
	if !harness.Eval[bool](p.Page, `document.querySelector('.main').scrollWidth <= document.querySelector('.main').clientWidth`) {
		p.t.Errorf("%s is wider than the window", what)
	}
}

func TestPageIsAccessible(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "script-throws", "retry-loop", "stopped")
	waiting := scene.Player("2.1.358/permission", replay.Options{Hook: scene.Hook})
	waiting.To(5061)

	for _, look := range []struct {
		scheme        string
		width, height int64
	}{{"light", 1440, 900}, {"dark", 1440, 900}, {"light", 720, 800}} {
		tab := scene.open(ids[0], "", prefer("prefers-color-scheme", look.scheme), chromedp.EmulateViewport(look.width, look.height))
		for _, view := range []struct{ query, keys, ready string }{
			{"run=" + ids[1], "l", ".legend"},
			{"run=" + ids[1] + "&view=steps&step=3", "", ".tool-call"},
			{"run=" + waiting.RunID + "&node=list", "", ".excerpt"},
			{"run=" + ids[2] + "&view=timeline", "", ".bar"},
			{"run=" + ids[0] + "&view=cost", "", ".cost-table"},
			{"run=" + ids[0] + "&view=result", "", "[data-section=Resume]"},
			{"run=" + ids[0] + "&view=script&line=6", "", ".line-margin a"},
			{"run=gone", "", "[data-state=gone]"},
			{"run=gone", "?", "dialog[open]"},
		} {
			tab.goTo(view.query)
			tab.shows(".graph-stage .node, .view:not([data-view=graph]), [data-state=gone]")
			tab.Type(view.keys)
			tab.shows(view.ready)
			tab.isAccessible(fmt.Sprint(look, view.query))
		}
		tab.Close()
	}
}

func TestPageLetsTheKeyboardPastTheRunList(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "fan-out", "retry-loop")
	const onRun = `document.activeElement.matches('main')`
	tab := scene.open(ids[0], "")
	tab.shows(".run-row", "implement")
	tab.Type(kb.Tab)
	tab.shows(":focus", "Skip to the run")
	tab.Type(kb.Enter)
	tab.WaitFor(onRun)

	tab.run(`document.querySelector('.run-row:not([aria-current])').focus()`)
	tab.Type(kb.Enter)
	tab.shows("h1", "implement")
	tab.WaitFor(onRun)

	tab.Do(chromedp.EmulateViewport(720, 800))
	tab.shows(".sidebar[hidden]")
	tab.Type("b")
	tab.WaitFor(`document.activeElement.matches('.sidebar')`)
	tab.Type(kb.Escape)
	tab.shows(".sidebar[hidden]")
	tab.WaitFor(onRun)
}

func TestPageRespectsReducedMotion(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	scene.post("live", "step_start", "running", map[string]any{"step_key": "build"})
	tab := scene.open("session:live", "", prefer("prefers-reduced-motion", "no-preference"))
	tab.shows(".card[data-status=running]")
	tab.WaitFor(`document.getAnimations().length > 0`)
	tab.Do(prefer("prefers-reduced-motion", "reduce"))
	tab.WaitFor(`document.getAnimations().length === 0`)
}

func TestPageLoadsNothingFromOutside(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, ids := newPageScene(t, "fan-out")
	tab := scene.openAddress(scene.server.PageURL(ids[0]) + "&step=0")
	tab.shows(".tool-call")
	requests := harness.Eval[[]string](tab.Page, `performance.getEntriesByType('resource').map(({name}) => name)
		.filter(name => !name.startsWith(location.origin) || name.includes(`+jsLiteral(scene.server.Token)+`))`)
	is.Equal(requests, []string{}) // nor does a request carry the token in its address
	is.Equal(tab.Errors(), nil)

	tab.run(`document.head.append(Object.assign(document.createElement('script'), {textContent: 'window.ran = true'}))`)
	is.True(!harness.Eval[bool](tab.Page, `Boolean(window.ran)`)) // the policy stops an inline script
}
