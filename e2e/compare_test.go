package e2e

import (
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

const auditedScript = `export const meta = { name: 'audit', description: 'Review some files' }
await agent('List what changed this week.', { label: 'scan' })
const schema = { type: 'object', properties: { verdict: { type: 'string' } } }
const found = await parallel(args.map(file => () => agent('Look for faults in ' + file, { label: 'review:' + file, schema })))
await agent('Post a message for the team.', { label: 'notify' })
return { found }
`

// runAuditTwice runs it again with a node renamed, one replaced and one more file, and with a review that now fails.
func runAuditTwice(w *harness.World) (before, after string) {
	audit := func(script, failing string, files ...string) string {
		return w.RunClaude(model.Script{Main: model.Turns(model.Launch(script, files)), Agent: func(request model.Request) model.Reply {
			if file, reviews := strings.CutPrefix(request.Prompt, "Look for faults in "); reviews {
				return model.Output(model.Object{"verdict": map[bool]string{true: "FAIL", false: "PASS"}[file == failing]})
			}
			return model.Say("Done.")
		}}).RunID()
	}
	edited := strings.NewReplacer("'scan'", "'survey'", "Post a message for the team.", "Archive every report.", "'notify'", "'archive'").Replace(auditedScript)
	return audit(auditedScript, "", "a.go", "b.go"), audit(edited, "b.go", "a.go", "b.go", "c.go")
}

func TestTwoRunsAreComparedInTheTerminalAndThePage(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	before, after := runAuditTwice(scene.World)
	printed := func() string { return scene.MustRun("cwviz-serve", "compare", before, "last") }
	awaitText(t, printed, `(?s)Agents +4 +5 +\+1.*scan → survey.*notify +only before.*archive +only after.*review:b.go: pass, PASS → fail, FAIL.*Script: \+2 -2.*\+  "c.go"`)
	is.New(t).Equal(strings.Count(scene.MustRun("cwviz-serve", "runs", "--totals", "--json"), `"cost_usd":0.`), 2)

	tab := scene.open(after, "")
	tab.Click(`[aria-label="Compare runs"]`)
	tab.shows("[data-total=Agents]", "4", "5", "+1")
	tab.shows(`.history [data-before]`, "$")
	tab.shows("[data-node=survey]", "was scan")
	tab.shows("[data-node=notify]", "only before", "Not in this run")
	tab.shows("[data-text=Arguments]", "c.go")
	tab.clickText(".compared-nodes .opener", "review")
	tab.Click("[data-differs] .opener")
	tab.shows(".step-texts", "The same in both", "FAIL")
	tab.isAccessible("a comparison")

	tab.clickText("button", "Swap")
	tab.isAt("before", after)
	tab.shows("[data-total=Agents]", "−1")
	tab.Click(`input[name=after][value="` + after + `"]`)
	tab.shows(".compare-page", "the same run twice")
}
