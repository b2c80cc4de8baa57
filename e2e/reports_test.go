package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/matryer/is"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
	"github.com/cwviz/cwviz/vizserver/replay"
)

// These tests take one unusual run through the terminal, MCP and the exports, which must agree on it.

// expectOutput runs cwviz-serve, and matches what it prints against each pattern.
func expectOutput(t *testing.T, w *harness.World, command string, patterns ...string) string {
	t.Helper()
	text := w.Run("cwviz-serve", strings.Fields(command)...).Stdout
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).MatchString(text) {
			t.Errorf("%s: no match for %#q in:\n%.5000s", command, pattern, text)
		}
	}
	return text
}

// spansOfLast returns the spans of the newest run, as the collector reads them.
func spansOfLast(t *testing.T, w *harness.World) ptrace.SpanSlice {
	t.Helper()
	traces, err := (&ptrace.JSONUnmarshaler{DisallowUnknownFields: true}).UnmarshalTraces([]byte(w.MustRun("cwviz-serve", "export", "last", "--format", "otlp")))
	harness.Must(t, err)
	return traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans()
}

func TestEveryReportTellsOfActions(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	c := startControlled(t, w, readReadme(w))
	is.Equal(c.act("note", c.await("plan=running").Steps[0].AgentID, "Mind the tax"), http.StatusOK)
	is.Equal(c.act("note", "ship", "Use the canary"), http.StatusOK)
	watch := w.Start("cwviz-serve", "show", "last", "--watch")
	awaitText(t, watch.Stdout, `  note +plan  queued: Mind the tax$`)
	live := expectOutput(t, w, "export last --format json", `"actions":\[\{"kind":"note","agent_id":"\w+","text":"Mind the tax"`)
	is.True(!strings.Contains(live, `"controls":true`)) // a file takes no actions
	c.release()
	c.client.Succeed()

	is.True(strings.Contains(watch.Succeed(), "delivered: Mind the tax"))
	expectOutput(t, w, "show last", `^ACTION .*\nnote +plan .*delivered: Mind the tax\nnote +ship.*delivered to 2 agents: Use the canary$`)
	expectOutput(t, w, "export last --format mermaid", `2 actions by the user`)
	is.Equal(spansOfLast(t, w).At(0).Events().Len(), 2)
	is.True(!strings.Contains(expectOutput(t, w, "export last --format otlp", `"cwviz.action.kind"`), "Mind the tax"))
	connectMCP(t, w).expect("inspect_run", nil, `"user_actions":\["note for plan, delivered: Mind the tax"`)
}

func TestNoReportBlamesWhatAResumeReplaced(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	w := harness.NewWorld(t)
	const meta = "export const meta = { name: 'mend', description: 'Mend it' }\n"
	launched, resumed := regexp.MustCompile(`Run ID: (wf_[\w-]+)`), false
	w.RunClaude(model.Script{
		Main: func(req model.Request) model.Reply {
			switch {
			case req.Turn == 0:
				return model.Launch(meta+"await agent('Guess.', { label: 'guess' })\nawait agent('Try.', { label: 'fix' })\nthrow new Error('no fix')", nil)
			case !resumed && strings.Contains(req.Last, "<task-notification>"):
				resumed = true
				script := meta + "return await agent('Think, then try.', { label: 'fix' })"
				return model.Use("Workflow", model.Object{"script": script, "resumeFromRunId": launched.FindStringSubmatch(req.Seen)[1]})
			default:
				return model.Say("Waiting.")
			}
		},
		Agent: func(req model.Request) model.Reply {
			if strings.HasPrefix(req.Prompt, "Think") {
				return model.Say("It is fixed.")
			}
			return model.Die("overloaded")
		},
	})

	expectOutput(t, w, "show last", `^mend  completed  `, `^Agents +1 done$`, `^error +guess .*done again later$`)
	is.Equal(w.Run("cwviz-serve", "show", "last", "--watch").Code, 0)
	is.True(!strings.Contains(expectOutput(t, w, "export last --format mermaid", `Run completed`), "1 error"))
	for _, span := range spansOfLast(t, w).All() {
		is.True(span.Status().Code() != ptrace.StatusCodeError)
	}
	connectMCP(t, w).expect("read_result", model.Object{"agent": "fix"}, `"result":"It is fixed."`)
}

func TestEveryReportTellsOfAnAgentThatNeverStarted(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	w.Play("2.1.358/left-queued")
	const cause = `agent type 'no-such-type' not found`
	expectOutput(t, w, "show last", `^STATUS.*\nerror +ask .*`+cause)
	expectOutput(t, w, "export last --format otlp --output -", `"invoke_agent ask"`, `"error.type"`)
	expectOutput(t, w, "export last --format json --transcripts", `"agent_id":"","label":"ask"`)
	connectMCP(t, w).expect("read_result", model.Object{"agent": "ask"}, cause, `"result":null`)
}

func TestReportsFromFilesShowWhichAgentIsInATool(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	playback := w.Player("2.1.358/permission", replay.Options{})
	playback.To(5061)
	s := connectMCP(t, w)
	expectOutput(t, w, "show last", `permission prompt`, `^running +move:b\.go .* in Bash `)
	s.expect("inspect_run", nil, `"outcome":"waiting"`, `"label":"move:b.go"[^}]*"in_tool":"Bash"\}`)
	playback.End()
	s.expect("inspect_run", nil, `"status":"completed"`) // a session's server keeps up with the files
}
