package e2e

import (
	"fmt"
	"testing"
)

// keepSaved has the page keep the text of the last file that it saves.
const keepSaved = `URL.createObjectURL = blob => { blob.text().then(text => { window.saved = text }); return '#' }
	const click = HTMLAnchorElement.prototype.click
	HTMLAnchorElement.prototype.click = function () { if (!this.download) click.call(this) }`

func TestPageShowsResultsAsALiveTable(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	review := func(file string, severities ...string) {
		findings := []map[string]any{}
		for i, severity := range severities {
			findings = append(findings, map[string]any{"severity": severity, "why": fmt.Sprintf("=<b>%s %d</b>", file, i)})
		}
		scene.post("audit", "step_stop", "unknown", map[string]any{"step_key": "review:" + file, "stage": "review", "result": map[string]any{"findings": findings}})
	}
	review("a.go", "low", "critical")
	review("b.go")
	scene.post("audit", "step_stop", "unknown", map[string]any{"step_key": "review:c.go", "stage": "review", "result": "critical"})

	tab := scene.open("session:audit", "", beforeLoad(keepSaved))
	tab.shows(".card", "1 critical, 1 low")
	tab.Click(".card b")
	tab.lists(".node-step .cell-status[data-grave]", "1 critical, 1 low")
	tab.clickText(".drawer .tally a", "1 critical")
	tab.lists(".result-grid td:nth-last-child(2)", "=<b>a.go 1</b>")

	review("d.go", "critical")
	tab.lists(".result-grid td:nth-last-child(2)", "=<b>a.go 1</b>", "=<b>d.go 0</b>")
	tab.clickText(".tallies button", "2 critical")
	tab.shows(".result-count", "4 agents; not counted: 1 with only text")
	tab.shows(".result-grid tr", "review:b.go", "no findings")
	tab.clickText(".result-grid thead button", "severity")
	tab.shows(".result-grid tbody tr:first-child", "critical")
	tab.Click("[data-format=csv]")
	tab.WaitFor(`window.saved?.includes("review:a.go,done,,low,'=<b>a.go 0</b>")`)
	tab.clickText(".result-grid tbody a", "review:a.go")
	tab.lists(".drawer .json-table th", "severity", "why")

	file := exportFrom(scene, "session:audit", "Offline page")
	tab = scene.openAddress(file+"?view=result", beforeLoad(keepSaved))
	tab.clickText(".result-nodes a", "1 low")
	tab.lists(".result-grid td:nth-last-child(2)", "=<b>a.go 0</b>")
	tab.Click("[data-format=md]")
	tab.WaitFor(`window.saved?.includes("2 critical, 1 low")`)
}

func TestPageShowsWhatARedoneNodeCostAndWhyItFailed(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "retry-loop")
	tab := scene.open(ids[0], "&node=gate")
	tab.shows(".node-step", "FAIL", "2 tests fail")
	tab.shows(".drawer-summary", "over all rounds")
	tab.WaitFor(`document.querySelector('[data-node=gate] .card-use')?.textContent === document.querySelector('.node-step .cell-tokens').textContent`)
}
