package e2e

import (
	"strings"
	"testing"

	"github.com/matryer/is"
)

// openChanged opens a recorded run after some statements have changed its JSON, which they know as "run".
func (s *pageScene) openChanged(runID, query, statements string) pageTab {
	s.t.Helper()
	tab := s.openAddress(s.server.PageURL(runID)+query, beforeLoad(fakeStream), prefer("prefers-reduced-motion", "reduce"))
	tab.WaitFor(`window.port`)
	tab.run(`const run = ` + string(s.server.Get("/api/runs/"+runID)) + `; ` + statements + `; say('run', run)`)
	return tab
}

func TestPageShowsNoShortTotalAsExact(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, ids := newPageScene(t, "retry-loop")
	const none = `{input: 0, output: 0, cache_read: 0, cache_write: 0}`
	tab := scene.openChanged(ids[0], "", `
		for (const part of [run, ...run.steps, ...run.phases, ...run.models, ...run.graph.nodes]) part.tokens_at_least = part.cost_at_least = true;
		run.steps[0].tokens = `+none)
	tab.shows(".run-header", "≥22.1k")
	tab.shows(".card", "≥")
	for _, view := range []string{"timeline", "steps"} {
		tab.Click("[data-tab=" + view + "]")
		tab.shows("[data-view="+view+"] [data-step='0'] .cell-tokens", "unknown")
		tab.shows("[data-view="+view+"] [data-step='1'] .cell-tokens", "≥")
	}
	tab.Click("[data-tab=cost]")
	tab.shows("[data-section='By agent'] tr", "pre-flight", "unknown")
	for _, figure := range tab.texts(".tiles dd > *, .cost-table td.tokens") {
		is.True(strings.HasPrefix(figure, "≥") || figure == ">$0" || strings.HasPrefix(figure, "unknown") || figure == "–")
	}
	tab.Click("[data-tab=timeline]")
	tab.Type("j")
	tab.shows(".drawer .facts", "Unknown")
	tab.Type("j")
	tab.shows(".drawer .facts", "At least")

	tab = scene.openChanged(ids[0], "&view=cost", `Object.assign(run, {tokens_at_least: true, tokens: `+none+`})`)
	tab.shows(".run-header", "unknown")
	tab.shows("[data-state=no-tokens]", "Tokens unknown")
}

func TestPageTellsAUsageLimitFromAWaitForTheUser(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "fan-out")
	tab := scene.openChanged(ids[0], "&view=steps&step=0", `
		Object.assign(run, {status: 'running', outcome: 'waiting', status_text: 'waiting', concerns: ['waits_for_limit'], ended_at: null});
		Object.assign(run.steps[0], {status: 'waiting', attention: 'waiting', verdict: '', cause: 'the usage limit', duration_ms: 8400,
			ended_at: null, waits_until: new Date(2031, 2, 4, 15, 30).getTime()})`)
	tab.shows("[data-attention=limit]", "1 at a usage limit", "resets at 4 Mar 2031, 15:30")
	tab.lists("[data-attention=waiting]")
	tab.shows(".step-alert", "Waiting for a usage limit", "15:30")
	tab.shows(".drawer-summary", "8.4s")
}

func TestPageStopsTheClockOfARunOutOfSight(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "fan-out")
	tab := scene.openChanged(ids[0], "&view=steps", `
		const began = Date.now() - 3 * 86400e3;
		Object.assign(run, {status: 'running', outcome: 'running', status_text: 'out of sight', concerns: ['unseen'],
			started_at: began, ended_at: null, unseen_since: began + 90e3});
		Object.assign(run.steps[0], {status: 'running', verdict: '', started_at: began, ended_at: null, active_at: began + 80e3, duration_ms: 80e3})`)
	tab.shows("[data-attention=unseen]", "cannot be seen", "2d 23h ago")
	tab.shows(".run-header", "Out of sight", "1m 30s", "Last seen")
	tab.shows("[data-step='0'] .cell-duration", "1m 30s")
}

func TestPageShowsWhatARetraceAdds(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "fan-out")
	tab := scene.openChanged(ids[0], "", `
		Object.assign(run, {status: 'running', outcome: 'running', status_text: 'running', queued: 14, last_log: 'checked <b>12</b>',
			retrace: {state: 'partial', note: 'The script could be followed only so far.'}});
		const [first, last] = [run.graph.nodes.find(node => node.fan_out), run.graph.nodes.findLast(node => node.kind === 'agent')];
		Object.assign(first, {status: 'running', expected: 17, queued: 14});
		Object.assign(last, {status: 'pending', may_have_run: true});
		for (const step of run.steps.filter(step => step.node === last.id)) Object.assign(step, {node: '', placing: true})`)
	tab.shows(".run-header", "and 14 queued", "checked <b>12</b>")
	tab.shows("#graph-source", "followed only so far")
	tab.shows(".card", "3 of 17", "14 queued")
	tab.lists(".unmapped")
	tab.clickText(".card", "May have run")
	tab.shows(".drawer", "an unmapped step fits")
	tab.clickText(".card", "14 queued")
	tab.shows("[data-section=Queued]", "14 waiting")
}

func TestPageExplainsAnUnknownVerdict(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	scene.post("odd", "step_stop", "pass", map[string]any{"step_key": "build"})
	scene.post("odd", "run_stop", "unknown", map[string]any{"result": map[string]any{"verdict": "WOBBLY"}})
	tab := scene.open("session:odd", "")
	tab.shows(".run-header", "Completed with an unknown verdict")
	tab.shows("[data-attention=unknown-verdict]", "WOBBLY", ".viz.yaml")
	tab.isAccessible("an unknown verdict")
}

func TestPageGivesTheStepsOfAResume(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "stopped")
	var details struct {
		Steps []struct{ Text, Code string } `json:"resume_steps"`
	}
	scene.server.GetJSON("/api/runs/"+ids[0]+"/details", &details)
	tab := scene.open(ids[0], "")
	tab.clickText("[data-attention=ended] a", "resume")
	tab.shows(".resume-steps li:first-child", "claude --resume")
	for _, step := range details.Steps {
		tab.shows(".resume-steps li", step.Text, step.Code)
	}
}
