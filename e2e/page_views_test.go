package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/vizserver/replay"
)

// timelineLabels names the label of each step in the timeline.
const timelineLabels = "a.timeline-row .cell-label > .clip"

func TestPageTimeline(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "agent-restarted", "resumed", "retry-loop")
	tab := scene.open(ids[0], "&view=timeline")
	tab.lists(".timeline-phase .cell-label b", "List", "Move", "Sum up")
	tab.shows("a.timeline-row", "move:b.go", "2 attempts")
	tab.WaitFor(`document.querySelectorAll('.bar').length === 6 && document.querySelector('.queue-bar')`)
	tab.shows(".concurrency-peak", "2 at most")
	tab.choose("Phase", "Move")
	tab.lists(timelineLabels, "move:a.go", "move:b.go", "move:c.go")
	tab.choose("Order", "duration")
	tab.WaitFor(`document.querySelector('a.timeline-row').textContent.includes('move:b.go')`)
	tab.choose("Least tokens", "1000000")
	tab.clickText("[data-state=no-match] a", "Clear the filters")
	tab.choose("Step status", "restarted")
	tab.lists(timelineLabels, "move:b.go")
	tab.Type("++")
	tab.WaitFor(`document.querySelector('.axis span').textContent !== '0'`)

	scene.open(ids[1], "&view=timeline").shows("a.timeline-row", "list", "cached")

	tab = scene.open(ids[2], "&view=timeline&status=fail")
	tab.WaitFor(`document.querySelectorAll('a.timeline-row').length === 2`)
	tab.Click(".scrubber input")
	tab.Type(kb.Home)
	tab.shows(".card[data-status=pending]", "planner")
	tab.WaitFor(`!document.querySelector('.edge.back[data-taken=true]')`)
	harness.Eventually(t, func() error {
		if tab.count(".card[data-status=retry]") > 0 {
			return nil
		}
		tab.Type(".")
		return fmt.Errorf("no node is retrying in %v", tab.Nodes())
	})
	tab.Type("1r")
	tab.shows(".card[data-status=skipped]", "docs")
	tab.isAt("at", "")
}

func TestPageTimelineGrowsLive(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	started := float64(time.Now().Unix())
	scene.post("live", "step_start", "running", map[string]any{"step_key": "first", "ts": started - 4})
	scene.post("live", "step_start", "running", map[string]any{"step_key": "second", "ts": started - 1})
	tab := scene.open("session:live", "&view=timeline")
	const width = `parseFloat(document.querySelector('[data-step="1"] .bar').style.width)`
	tab.WaitFor(width + " > 0")
	tab.WaitFor(fmt.Sprintf("%s > %v", width, harness.Eval[float64](tab.Page, width)))
}

// transcriptRows are n tool calls with their results, numbered from first, as Claude Code writes them.
func transcriptRows(first, n int, output string) []byte {
	var rows strings.Builder
	for i := first; i < first+n; i++ {
		id := fmt.Sprint("call-", i)
		for _, row := range []struct {
			role string
			part map[string]any
		}{
			{"assistant", map[string]any{"type": "tool_use", "id": id, "name": "Bash", "input": map[string]string{"command": fmt.Sprintf("echo %d.", i)}}},
			{"user", map[string]any{"type": "tool_result", "tool_use_id": id, "content": fmt.Sprintf("said %d.\n%s", i, output)}},
		} {
			rows.WriteString(jsLiteral(map[string]any{
				"type": row.role, "timestamp": time.Now().UTC().Format(time.RFC3339Nano),
				"message": map[string]any{"id": id, "role": row.role, "content": []any{row.part}},
			}) + "\n")
		}
	}
	return []byte(rows.String())
}

// runningAgent plays a run up to where one agent is at work, opens that agent, and returns its transcript's path.
func runningAgent(scene *pageScene) (pageTab, string) {
	scene.t.Helper()
	playback := scene.Player("2.1.358/client-killed", replay.Options{})
	playback.To(671)
	tab := scene.open(playback.RunID, "&view=steps&status=running")
	tab.clickText("a.step-row", "move:b.go")
	tab.shows(".drawer", "Move b.go to the new API.")
	paths, err := filepath.Glob(scene.Path(".claude/projects/*/*/subagents/workflows/*/agent-" + tab.texts(".drawer .facts code")[0] + ".jsonl"))
	harness.Must(scene.t, err)
	return tab, paths[0]
}

func TestPageAgent(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, ids := newPageScene(t, "retry-loop", "agent-restarted")
	tab := scene.open(ids[0], "&step=0")
	tab.lists(".drawer [data-section=Prompt] .text", "Check that the work tree is clean.")
	tab.shows(".drawer .json-row", "verdict", "PASS")
	tab.shows(".drawer .facts", "Model claude-")
	tab.shows(".tool-call", "StructuredOutput")
	is.Equal(tab.count(".tool-call [data-entry=tool_result]"), 1)

	tab = scene.open(ids[1], "&step=2")
	tab.shows(".transcript", "Finished.")
	tab.clickText(".attempts a", "Attempt 1")
	tab.WaitFor(`(text => text.includes('Move b.go') && !text.includes('Finished.'))(document.querySelector('.transcript').textContent)`)
}

func TestPageFollowsAndPagesATranscript(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, _ := newPageScene(t)
	tab, path := runningAgent(scene)

	is.NoErr(replay.WriteFile(path, transcriptRows(0, 1, strings.Repeat("line\n", 5000)+"the very end"), true))
	tab.shows(".tool-call", "echo 0.", "said 0.", "Show more")
	is.True(!strings.Contains(tab.texts(".transcript")[0], "the very end")) // long output is folded
	tab.clickText(".tool-call button", "Show more")
	tab.shows(".tool-call", "the very end")

	tab.clickText(".drawer button", "Follow")
	tab.WaitFor(`(e => e.scrollTop > 0 && e.scrollHeight - e.scrollTop - e.clientHeight < 2)(document.querySelector('.drawer .document'))`)
	is.NoErr(replay.WriteFile(path, transcriptRows(1, 2000, strings.Repeat("x", 50_000)), true))
	info, err := os.Stat(path)
	is.NoErr(err)
	is.True(info.Size() > 100e6)
	tab.shows(".tool-call", "echo 2000.", "said 2000.")

	for page := 1; page <= 7; page++ {
		tab.clickText(".pager", "Show earlier")
		tab.shows(".tool-call", fmt.Sprintf("echo %d.", 2000-page*25))
	}
	tab.shows(".pager", "Show later")
	is.True(tab.count(".tool-call") <= 125) // the far end is dropped
	tab.clickText(".drawer .section-head button", "Start")
	tab.shows("[data-entry=prompt]", "Move b.go")
}

func TestPageShowsAQuietAgentWithItsCall(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	playback := scene.Player("2.1.358/permission", replay.Options{Start: time.Now().Add(-time.Hour)})
	playback.To(5061)
	tab := scene.open(playback.RunID, "")
	tab.shows("[data-attention=quiet]", "1 agent quiet", "Bash: ", "move:b.go")
	tab.Click("[data-attention=quiet] a")
	tab.shows(".step-alert", "Quiet for", "Bash: ")
}

func TestPageShowsHowARunEnded(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "script-throws", "fan-out")
	tab := scene.open(ids[0], "", beforeLoad(`navigator.clipboard.writeText = async text => { window.copied = text }`))
	tab.clickText("[data-attention=ended] a", "resume")
	tab.shows("[data-section=Error]", "a file could not be moved")
	tab.shows("[data-section=Arguments]", "files", "b.go")
	tab.Click("[aria-label='Copy step 2']")
	tab.WaitFor(`copied.startsWith('Workflow(') && copied.includes(` + jsLiteral(ids[0]) + `)`)
	tab.Click("[data-section=Error] a")
	tab.shows("[data-view=script] .source-line[aria-current]", "throw new Error")

	tab = scene.open(ids[1], "&view=result")
	tab.shows("[data-section=Result]", "report")
	tab.shows("[data-section=Logs]", "faults stand")
	tab.lists("[data-section=Resume]")
}

func TestPageLinksSurviveReloadAndBack(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "retry-loop", "fan-out")
	tab := scene.open(ids[0], "")
	tab.shows("h1", "implement")
	tab.Type("3")
	tab.shortcut("s", "step-search")
	tab.Type("gate" + kb.Escape + "jj")
	tab.shows(".drawer h2", "gate:r2")

	tab.Do(chromedp.Reload())
	tab.shows(".drawer h2", "gate:r2")
	tab.shows(".view-bar", "3 of 11")
	tab.run(`history.back()`)
	tab.shows(".drawer h2", "gate:r1")
	tab.Type(kb.Escape)
	tab.lists(".drawer")

	tab.shows(".run-row", "audit")
	tab.Type("[]]")
	tab.WaitFor(`document.querySelector('.run-row[aria-current]') === [...document.querySelectorAll('.run-row')].at(-1)`)
	tab.Type("?")
	tab.shows("dialog[open]", "Keyboard shortcuts")
	tab.Type(kb.Escape)
	tab.lists("dialog")

	const background = `getComputedStyle(document.body).backgroundColor`
	first := harness.Eval[string](tab.Page, background)
	tab.Type("t")
	tab.Do(chromedp.Reload())
	tab.shows("h1")
	tab.WaitFor(background + " !== " + jsLiteral(first))
}
