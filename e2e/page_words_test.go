package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"
)

func TestPageNeverCallsATroubledRunJustCompleted(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	scene.post("left", "step_start", "running", nil)
	scene.post("left", "run_stop", "unknown", nil)
	tab := scene.open("session:left", "")
	tab.shows(".run-header .pill", "Completed with warnings")
	tab.shows(".run-cause[data-look=interrupted]", "1 agent did not finish")
	tab.clickText("[data-attention=interrupted] a", "See all")
	tab.lists("a.step-row .cell-label", "Agent 1") // it has no label, prompt or id

	scene.post("worded", "step_stop", "fail", map[string]any{"step_key": "build"})
	scene.post("worded", "run_stop", "unknown", map[string]any{"result": map[string]string{"status": "SHIPPED"}})
	scene.open("session:worded", "").lists(".run-header .pill", "Completed with failures")
}

func TestPageShowsAnAgentThatNeverStarted(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "left-queued")
	tab := scene.open(ids[0], "")
	tab.shows(".card[data-status=interrupted]", "3 of 5")
	tab.clickText("[data-attention=error] a", "ask")
	tab.shows(".step-alert", "This agent could not start", "no-such-type")
	tab.lists(".drawer dt", "Node", "Waited for", "Model")
}

func TestPageCountsReplacedStepsApart(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, ids := newPageScene(t, "resumed")
	journals, err := filepath.Glob(scene.Path(".claude/projects/*/*/subagents/workflows/*/journal.jsonl"))
	is.NoErr(err)
	rows, err := os.ReadFile(journals[0])
	is.NoErr(err)
	// The first launch gets one more step, which the resume did not take up.
	const dropped = `{"type":"started","key":"v2:dropped","agentId":"a0000000000000001","label":"dropped"}` + "\n"
	const result = `{"type":"result"`
	is.NoErr(os.WriteFile(journals[0], []byte(strings.Replace(string(rows), result, dropped+result, 1)), 0o600))

	tab := scene.open(ids[0], "")
	tab.lists(".run-header .facts > :first-child dd", "5 5 and 1 replaced")
	tab.shows("[data-tab=steps]", "6")
	tab.lists(".run-header .pill", "Completed")
	tab.lists(".unmapped")
	tab.clickText(".run-header a", "replaced")
	tab.lists("a.step-row .cell-label", "dropped replaced by a resume")
	tab.choose("Step status", "interrupted")
	tab.shows("[data-state=no-match]")
}

func TestPageListsTheStepsOfOneCause(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	for i := range 9 {
		verdict := []string{"REJECTED", "BLOCKED"}[i%2]
		scene.post("checks", "step_stop", "fail", map[string]any{"step_key": fmt.Sprint("check-", i), "result": map[string]string{"verdict": verdict}})
	}
	tab := scene.open("session:checks", "")
	tab.shows("[data-attention=fail]", "5 failed verdicts", "REJECTED")
	tab.clickText("[data-attention=fail] a", "See all")
	tab.shows(".view-bar", "5 of 9")
}

func TestPageAccountsForTheTokensOfUnmappedSteps(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	scene.WriteFile("shop/.claude-local/viz/migrate.viz.yaml", `name: migrate
entry: list
nodes:
  - {id: list, label: List, step_key: list, on_pass: done}
  - {id: done, label: Done, terminal: true}
`)
	tab := scene.open(scene.Play("2.1.358/agent-error"), "&view=cost")
	tab.shows("[data-section='By node'] tr", "No node", "75.0%", "3,000")
}

func TestPageListsAlikeFindingsOnce(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	path := scene.WriteFile("parent.js", "export const meta = { name: 'parent', description: 'Two children' }\n"+
		"await agent('Plan.')\nawait workflow(args.first)\nawait workflow(args.second)\n")
	tab := scene.open(scene.preview(path), "")
	tab.Click("#graph-source")
	tab.shows(".findings li", "line 3", "line 4")
}
