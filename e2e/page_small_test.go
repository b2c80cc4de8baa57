package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/vizserver/replay"
)

// misfits is the JavaScript for the texts and controls that run off the window, are cut off, or lie on one another.
// What can be scrolled or panned to, and a text that ends in an ellipsis after a few letters, is in order.
const misfits = `(() => {
	const top = document.querySelector('dialog[open], .drawer') ?? document.querySelector('.main');
	const found = new Set(), seen = [];
	const texts = document.createTreeWalker(top, NodeFilter.SHOW_TEXT);
	while (texts.nextNode()) {
		const text = texts.currentNode, name = text.data.trim().slice(0, 30), range = new Range();
		if (!name || text.parentElement.closest('.graph-stage, .axis, select, .hidden') || !text.parentElement.checkVisibility({opacityProperty: true})) continue;
		range.selectNode(text);
		for (let {left, right, top: y, bottom} of range.getClientRects()) {
			let isExcused = false;
			for (let around = text.parentElement; around; around = around.parentElement) {
				const style = getComputedStyle(around), box = around.getBoundingClientRect();
				if (style.overflowX === 'visible' || style.display === 'inline') continue;
				const isShortened = style.textOverflow === 'ellipsis' || style.webkitLineClamp !== 'none' || box.width <= 1;
				isExcused ||= isShortened || /auto|scroll/.test(style.overflowX) && !around.matches('.attention *, .tabs, .document, .node-panel');
				if (right > box.right + 1 && (!isExcused || style.textOverflow === 'ellipsis' && box.width < 44)) found.add('cut off: ' + name);
				[left, right, y, bottom] = [Math.max(left, box.left), Math.min(right, box.right), Math.max(y, box.top), Math.min(bottom, box.bottom)];
			}
			if (right - left < 2 || bottom - y < 2) continue;
			const under = seen.find(other => other.text !== text && Math.min(right, other.right) - Math.max(left, other.left) > 2 && Math.min(bottom, other.bottom) - Math.max(y, other.y) > 5);
			if (under) found.add('overlap: ' + name + ' and ' + under.name);
			seen.push({left, right, y, bottom, name, text});
		}
	}
	return [...found].slice(0, 6);
})()`

var phoneSizes = [][2]int64{{390, 844}, {844, 390}}

// fits checks that what the tab shows now fits the window. what names it in a failure.
func (p pageTab) fits(what string) {
	p.t.Helper()
	p.run(`await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))`)
	for _, misfit := range harness.Eval[[]string](p.Page, misfits) {
		p.t.Errorf("%s at %d px: %s", what, harness.Eval[int](p.Page, "innerWidth"), misfit)
	}
}

// goTo moves the tab to the address with a query, without loading the page again.
func (p pageTab) goTo(query string) {
	p.t.Helper()
	p.run(`history.pushState(null, '', '?` + query + `'); dispatchEvent(new Event('popstate'))`)
}

func TestPageFitsAPhone(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "script-throws", "retry-loop")
	waiting := scene.Player("2.1.358/permission", replay.Options{Hook: scene.Hook})
	waiting.To(5061)

	for _, size := range phoneSizes {
		tab := scene.open(ids[0], "", chromedp.EmulateViewport(size[0], size[1]))
		for _, view := range []struct{ query, ready string }{
			{"run=" + waiting.RunID, "[data-attention]"},
			{"run=" + ids[0], "[data-attention=ended]"},
			{"run=" + ids[0] + "&view=timeline", ".bar"},
			{"run=" + ids[0] + "&view=cost", ".cost-table"},
			{"run=" + ids[0] + "&view=result", "[data-section=Resume]"},
			{"run=" + ids[0] + "&view=steps", ".step-row[data-step]"},
			{"run=" + ids[0] + "&view=files", "[data-view=files] *"},
			{"run=" + ids[0] + "&view=script", ".line-margin a"},
			{"run=" + ids[1] + "&step=3", ".tool-call"},
		} {
			tab.goTo(view.query)
			tab.shows(view.ready)
			tab.fits(view.query)
			if tab.count("[data-view=graph]") > 0 && !harness.Eval[bool](tab.Page, `document.querySelector('.graph').clientHeight >= innerHeight / 2`) {
				t.Errorf("%s at %d px: the graph has less than half of the window's height", view.query, size[0])
			}
		}
		tab.Close()
	}
}

func TestPageAnswersHeldAgentsOnAPhone(t *testing.T) {
	w := controlWorld(t)
	s := openControlled(t, w, readReadme(w))
	s.holdShip()
	for _, size := range phoneSizes {
		s.tab.Do(chromedp.EmulateViewport(size[0], size[1]))
		s.tab.shows(".attention", "Refuse all")
		s.tab.fits("held agents")
	}
}
