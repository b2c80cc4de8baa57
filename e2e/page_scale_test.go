package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

const thousandAgentScript = `export const meta = { name: 'thousand', description: 'Check every file' }
const schema = { type: 'object', required: ['verdict'], properties: { verdict: { type: 'string' } } }
phase('Check')
await parallel(Array.from({ length: 999 }, (_, i) => () => agent('Check ' + i, { label: 'check:' + i, schema })))
phase('Report')
return await agent('Report', { label: 'report' })
`

// mostRowsDrawn bounds the rows that a list may have in the document, however long it is.
const mostRowsDrawn = 60

// scrollToEnd keeps scrolling a list down until it shows a text.
func (p pageTab) scrollToEnd(label, text string) {
	p.t.Helper()
	p.WaitFor(fmt.Sprintf(`(list => (list.scrollTop = list.scrollHeight, list.textContent.includes(%s)))(
		document.querySelector('.virtual[aria-label=%q]'))`, jsLiteral(text), label))
	is.New(p.t).True(p.count(fmt.Sprintf(".virtual[aria-label=%q] a", label)) < mostRowsDrawn)
}

// It is not parallel: a thousand agents would starve the other tests of a small machine.
func TestPageWithAThousandRealAgents(t *testing.T) {
	is := is.New(t)
	harness.Claude(t)
	scene, _ := newPageScene(t)
	scene.Setenv("CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS", "16")
	release := make(chan struct{})
	client := scene.StartClaude(model.Script{
		Main: model.Turns(model.Launch(thousandAgentScript, nil)),
		Agent: func(req model.Request) model.Reply {
			switch {
			case req.Prompt == "Report":
				return model.Say("All checked.")
			case req.Prompt == "Check 990":
				return model.Die("scripted failure")
			case strings.HasSuffix(req.Prompt, "77"):
				return model.Output(model.Object{"verdict": "FAIL"})
			case req.Prompt == "Check 0":
				req.Hold(release)
			}
			return model.Output(model.Object{"verdict": "PASS"})
		},
	})
	tab := scene.open(client.RunID(), "")
	tab.shows("[data-fan-out][data-status=running]", "check:")
	tab.run(`window.card = document.querySelector('[data-fan-out]')`)
	tab.shows(".run-row .run-phase", "Check")
	close(release)
	is.Equal(client.WaitFor(10*time.Minute).Code, 0)

	tab.shows(".run-header", "Completed with errors", "1,000", "1.1M")
	tab.shows("[data-fan-out][data-status=error]", "999 agents", "988")
	is.True(harness.Eval[bool](tab.Page, `card.isConnected`)) // it was patched in place throughout
	is.Equal(harness.Eval[string](tab.Page, `[...card.querySelectorAll('i')].slice(0, 12).map(i => i.dataset.look[0]).join('')`), "e"+strings.Repeat("f", 10)+"p")
	is.True(tab.count(".squares i") < 200)
	tab.WaitFor(`(counts => counts.textContent.includes('988') && counts.scrollHeight === counts.clientHeight)(document.querySelector('.run-row .counts'))`)
	tab.shows("[data-attention=fail]", "10 failed verdicts")

	tab.Click("[data-fan-out] i")
	tab.shows(".drawer", "check:990", "scripted failure", "Check 990")
	tab.clickText(".drawer .facts a", "check:")
	tab.scrollToEnd("Steps of this node", "check:998")
	tab.Click("[data-tab=timeline]")
	tab.shows(".concurrency-peak", "16 at most")
	tab.scrollToEnd("Timeline", "report")
	tab.Click("[data-tab=cost]")
	tab.shows("[data-section='By phase'] tr", "Check", "99,800")
	tab.Click("[data-tab=result]")
	tab.shows("[data-view=result]", "All checked.")
	tab.clickText("[data-attention=fail] a", "See all")
	tab.shows(".view-bar", "10 of 1,000")
}

func TestPageListsTwoThousandRuns(t *testing.T) {
	t.Parallel()
	scene := &pageScene{browser: harness.NewBrowser(t), World: harness.NewWorld(t), t: t}
	for i := range 2000 {
		id := fmt.Sprintf("wf_%08d-000", i)
		session := fmt.Sprintf(".claude/projects/-shop/session-%d/", i/10)
		scene.WriteFile(session+"subagents/workflows/"+id+"/journal.jsonl", `{"type":"launched"}`+"\n")
		scene.WriteFile(session+"workflows/"+id+".json", jsLiteral(map[string]any{
			"runId": id, "status": "completed", "workflowName": fmt.Sprintf("nightly-%04d", i), "durationMs": 1000,
			"startTime": time.Now().Add(time.Duration(i-2000) * time.Minute).UnixMilli(),
		}))
	}
	scene.server = scene.Serve()
	tab := scene.open("", "")
	tab.shows(".run-row")
	tab.WaitFor(`(list => (list.scrollTop = list.scrollHeight, document.querySelector('.virtual-rows').offsetHeight > 2000 * 54))(
		document.querySelector('.virtual'))`)
	tab.scrollToEnd("Run list", "nightly-0000")
	tab.shortcut("/", "run-search")
	tab.Type("nightly-1234")
	tab.lists(".run-row b", "nightly-1234")
}
