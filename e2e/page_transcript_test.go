package e2e

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
	"github.com/cwviz/cwviz/vizserver/replay"
)

const readableScript = `export const meta = {name: 'readable', description: 'Every kind of entry'}
await agent('Mend the **cart**', {label: 'mend'})
await agent('Die', {label: 'die'})
await agent('Judge', {label: 'judge', schema: {type: 'object', properties: {verdict: {type: 'string'}, reason: {type: 'string'}}}})`

const markdownAnswer = "## Done\n\n1. See [the guide](https://example.test/guide) or [this](javascript:alert(1))\n\n" +
	"![chart](https://example.test/chart.png) <img src=x onerror=alert(1)>\n\n| File | Lines |\n|---|--:|\n| `cart.js` | 2 |"

// onePixel is a GIF.
const onePixel = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"

func TestPageDrawsWhatARealAgentDid(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, _ := newPageScene(t)
	cart, picture := scene.WriteFile("cart.js", "let total = 1;\n"), scene.WriteFile("dot.gif", onePixel)
	scene.WriteFile(".claude/skills/audit/SKILL.md", "---\nname: audit\ndescription: Audits\ncontext: fork\n---\nAudit the shop.\n")
	mend := model.Turns(
		model.Use("Read", model.Object{"file_path": cart}),
		model.Use("Edit", model.Object{"file_path": cart, "old_string": "let total = 1;", "new_string": "let total = 2;\n" + strings.Repeat("step();\n", 900) + "last();"}),
		model.Use("Read", model.Object{"file_path": picture}),
		model.Use("Bash", model.Object{"command": "seq 100000 106000"}),
		model.Use("Skill", model.Object{"skill": "audit"}),
		model.Say(markdownAnswer),
	)
	id := scene.RunClaude(model.Script{
		Main: model.Turns(model.Launch(readableScript, nil)),
		Agent: func(r model.Request) model.Reply {
			switch {
			case strings.Contains(r.Seen, "Audit the shop."):
				return model.Turns(model.Use("Bash", model.Object{"command": "seq 7 7"}), model.Say("All is well."))(r)
			case r.Prompt == "Die":
				return model.Turns(model.Use("Bash", model.Object{"command": "seq 8 8"}), model.Die("no credit"))(r)
			case r.Prompt == "Judge":
				return model.Output(model.Object{"verdict": "FAIL", "reason": "The total is off by one"})
			default:
				return mend(r)
			}
		},
	}, "--allowedTools", "Workflow", "Edit", "Skill", "Bash(seq *)").RunID()

	shown := scene.Run("cwviz-serve", "show", id).Stdout
	is.True(strings.Contains(shown, "FAIL: The total is off by one"))
	is.True(strings.Contains(shown, "last call Bash: seq 8 8"))
	is.True(!strings.Contains(string(scene.server.Get("/api/runs/"+id+"/export")), "seq 8 8")) // a call is part of a transcript

	exported := exportFrom(scene, id, "with transcripts")
	for _, tab := range []pageTab{scene.open(id, "&step=0"), scene.openAddress(exported + "?step=0")} {
		tab.lists("[data-section=Prompt] strong", "cart")
		tab.shows(".tool-call .code-line", "1", "let total = 1;")
		tab.lists(".code-line .changed", "1", "2")
		tab.shows(".diff-stat", "+902", "−1")
		tab.clickText(".tool-change button", "Show more")
		tab.shows(".code-line[data-sign='+']", "last();")

		tab.run(`document.querySelector('.picture').scrollIntoView()`)
		tab.WaitFor(`document.querySelector('.picture img')?.naturalWidth === 1`)
		tab.clickText(".tool-part:has(.tool-note) button", "Show more")
		tab.shows(".tool-part", "103999", "Saved aside")
		tab.clickText(".tool-call .fork-head", "Forked agent")
		tab.shows(".fork .tool-call", "seq 7 7")

		tab.lists("[data-entry=text] .markdown a", "the guide", "Image: chart")
		tab.shows("[data-entry=text] .markdown", "[this](javascript:alert(1))", "<img src=x onerror=alert(1)>")
		tab.lists("[data-entry=text] td code", "cart.js")
		is.Equal(tab.count(".markdown img"), 0)

		tab.shows("[data-attention=error]", "no credit", "last call Bash: seq 8 8")
		tab.shows("[data-attention=fail]", "FAIL", "The total is off by one")
		tab.Type("j")
		tab.shows(".step-alert", "no credit", "Last call", "seq 8 8")
		is.Equal(tab.Errors(), nil)
	}
	tab := scene.open(id, "&node=judge")
	tab.shows(".node-panel", "The total is off by one")
	// The graph has not waited for the Markdown parser.
	is.True(!harness.Eval[bool](tab.Page, `performance.getEntriesByType('resource').some(({name}) => name.endsWith('/last.js'))`))
	tab = scene.open(id, "&step=0")
	tab.shows(".markdown table")
	is.True(harness.Eval[bool](tab.Page, `document.querySelector('script[src$="/last.js"]').integrity.startsWith('sha256-')`))
	tab.isAccessible("a transcript")
	tab.Type("w")
	tab.WaitFor(`document.querySelector('.drawer').offsetWidth > 640`)
}

// callRows are one tool call and its result, as Claude Code writes them.
func callRows(id, tool string, input model.Object, output string, failed bool) string {
	row := func(role string, part model.Object) string {
		message := model.Object{"id": id, "role": role, "content": []any{part}}
		return jsLiteral(model.Object{"type": role, "timestamp": time.Now().UTC().Format(time.RFC3339Nano), "message": message}) + "\n"
	}
	return row("assistant", model.Object{"type": "tool_use", "id": id, "name": tool, "input": input}) +
		row("user", model.Object{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed})
}

// isInSight waits until the first element that matches lies within the drawer's window and has a text.
func (p pageTab) isInSight(selector, text string) {
	p.t.Helper()
	p.WaitFor(fmt.Sprintf(`(e => e?.textContent.includes(%s) && (({top}, view) => top > view.top && top < view.bottom)(
		e.getBoundingClientRect(), e.closest('.document').getBoundingClientRect()))(document.querySelector(%s))`, jsLiteral(text), jsLiteral(selector)))
}

func TestPageFindsAPlaceInALongTranscript(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, _ := newPageScene(t)
	tab, path := runningAgent(scene)
	filler := strings.Repeat("filler\n", 9000)
	rows := callRows("output", "Bash", model.Object{"command": "make"}, filler+"a Needle in the output\n"+filler, true) +
		callRows("diff", "Edit", model.Object{"file_path": "a.go", "old_string": "x", "new_string": filler + "a needle in the diff"}, "Done", false) +
		callRows("field", "Plan", model.Object{"steps": []string{filler, "a needle in a field"}}, "Done", false) +
		callRows("answer", "Skill", model.Object{"skill": "audit"}, "# Report\n\n"+strings.Repeat("- item\n", 900)+"- a **needle** in bold", false) +
		string(transcriptRows(0, 150, "")) + callRows("second", "Bash", model.Object{"command": "make test"}, "red", true) + string(transcriptRows(150, 150, ""))
	is.NoErr(replay.WriteFile(path, []byte(rows), true))
	runID, agent := harness.Eval[string](tab.Page, `new URLSearchParams(location.search).get('run')`), tab.texts(".drawer .facts code")[0]

	var start struct {
		Entries []struct {
			ID, Kind string
			ToolID   string `json:"tool_id"`
		}
	}
	scene.server.GetJSON("/api/runs/"+runID+"/agents/"+agent+"/transcript?after=0", &start)
	ids := map[string]string{}
	for _, entry := range start.Entries {
		ids[entry.ToolID+" "+entry.Kind] = entry.ID
	}
	for _, address := range []string{scene.server.PageURL(runID) + "&", exportFrom(scene, runID, "with transcripts") + "?"} {
		query := func(entry string) string {
			return url.Values{"agent": {agent}, "entry": {entry}, "mark": {"NEEDLE"}}.Encode()
		}
		tab := scene.openAddress(address + query(ids["output tool_result"]))
		tab.isInSight("[data-target] .code mark", "Needle")
		goTo := func(entry string) {
			tab.run(`history.pushState(null, '', ` + jsLiteral("?run="+runID+"&"+query(entry)) + `); dispatchEvent(new PopStateEvent('popstate'))`)
		}
		for entry, within := range map[string]string{"diff tool_call": ".diff", "field tool_call": ".json-row", "answer tool_result": ".markdown strong"} {
			goTo(ids[entry])
			tab.isInSight("[data-target] "+within+" mark", "needle")
		}
		goTo("0.7.0")
		tab.shows(".drawer [role=status]", "not in this transcript")
		tab.shows(".tool-call", "echo 299.")

		tab.shows(".failed-calls", "2 failed calls")
		tab.run(`document.querySelector('.drawer .document').scrollTop = 0`)
		tab.Type("c")
		tab.isInSight("[data-target]", "filler")
		tab.Click(".failed-calls")
		tab.isInSight("[data-target]", "make test")
		tab.shows(".failed-calls", "2 of 2")

		const top = `document.querySelector('[data-target]').getBoundingClientRect().top`
		before, calls := harness.Eval[float64](tab.Page, top), tab.count(".tool-call")
		// The browser's own anchoring is turned off, as not every browser has it.
		tab.run(`document.querySelector('.drawer .document').style.overflowAnchor = 'none'; document.querySelector('.pager').click()`)
		tab.WaitFor(fmt.Sprintf(`document.querySelectorAll('.tool-call').length > %d && Math.abs(%s - %g) < 2`, calls, top, before))
	}
}
