package mcp

import (
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

type object = claudetest.Row

// session is a client that is connected in memory to the tools, and the files of one run.
type session struct {
	t      *testing.T
	client *sdk.ClientSession
	*claudetest.Run
	stateDir string
}

func newSession(t *testing.T) session {
	t.Helper()
	is, config := is.New(t), filepath.Join(t.TempDir(), ".claude")
	files := claudetest.NewRun(t, config, "wf_1")
	chooser, err := graphs.NewChooser(graphs.Options{})
	is.NoErr(err)
	runs := hub.New(hub.Options{Config: config, Graphs: chooser, Log: slog.New(slog.DiscardHandler)})
	tools := &Tools{Hub: runs, Cwd: files.Cwd, Project: files.Cwd, StateDir: t.TempDir()}
	serverEnd, clientEnd := sdk.NewInMemoryTransports()
	_, err = tools.server().Connect(t.Context(), serverEnd, nil)
	is.NoErr(err)
	client, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), clientEnd, nil)
	is.NoErr(err)
	t.Cleanup(func() { _ = client.Close() })
	return session{t, client, files, tools.StateDir}
}

// call checks that a reply is bounded, has the wanted texts, and holds nothing that is marked as secret.
func (s session) call(tool string, args object, wanted ...string) string {
	s.t.Helper()
	result, err := s.client.CallTool(s.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: args})
	is.New(s.t).NoErr(err)
	text := result.Content[0].(*sdk.TextContent).Text
	lacks := slices.ContainsFunc(wanted, func(want string) bool { return !strings.Contains(text, want) })
	if lacks || len(text) > 32<<10 || strings.Contains(strings.ToLower(text), "secret") {
		s.t.Errorf("%s %v gave %d bytes; want %q:\n%.3000s", tool, args, len(text), wanted, text)
	}
	return text
}

func TestAFailedRunComesWithStepsThatResumeIt(t *testing.T) {
	s := newSession(t)
	s.Do("PASS", object{"verdict": "FAIL"})
	s.End("failed", object{"error": "Error: no way", "scriptPath": "/shop/jobs.js"})
	s.call("list_runs", object{"status": "FAILED"}, `"id":"wf_1"`)
	s.call("list_runs", object{"status": "red"}, "one of")
	s.call("inspect_run", nil, `"steps":[{"step":1,`, `"output":20`, `"resume_steps":["`, "claude --resume session-wf_1", `"resume":"Workflow(`)
	s.call("read_result", object{"agent": "job:1"}, `"result":{"verdict":"FAIL"}`)
}

func TestTheLargestReplyIsBounded(t *testing.T) {
	s, long := newSession(t), strings.Repeat(`"`, 5000)
	for i := range 60 {
		agent, label := "a"+strings.Repeat("x", i), strings.Repeat("k", i)+long
		s.Start(agent, label)
		s.Finish(agent, label, object{"verdict": long})
	}
	s.End("failed", object{"workflowName": long, "error": long, "scriptPath": long, "args": long, "logs": slices.Repeat([]string{long}, 50)})
	s.call("inspect_run", nil, "more steps", "more log lines", "the resume call, whose arguments are too long")
}

func TestAScriptIsGivenWithoutItsPromptsAndMessages(t *testing.T) {
	s := newSession(t)
	s.Write(filepath.Join(s.Cwd, "a.js"), `export const meta = {name: 'a', description: 'b'}
const key = 'secret-key'
const found = await agent('Use ' + key)
if (found.count > 3) throw new Error('secret-message')
await agent('secret-prompt', {label: 'fix'})
return 'secret-result'`)
	s.call("inspect_script", object{"script": "a.js"}, `"label":"agent at line 3"`, `"label":"fix"`, "count > 3", `"label":"throw at line 4"`)
}

func TestAWaitingStepDoesNotSayWhatItAskedOfATool(t *testing.T) {
	tool := &run.ToolCall{Name: "Bash", Input: "secret"}
	rows := []any{newRunRow(api.Summary{Cause: "fix waits for secret", Counts: api.Counts{run.Waiting: 1}, Concerns: []api.Concern{api.WaitsForUser}})}
	for _, state := range []api.StepState{{Cause: "permission for Bash: secret"}, {Cause: "secret", Held: true}} {
		state.Status = run.Waiting
		rows = append(rows, newStepRow(&api.Step{StepState: state, Tool: tool}))
	}
	text := string(encode(rows))
	if strings.Contains(text, "secret") || !strings.Contains(text, `"note":"permission for Bash"`) || !strings.Contains(text, `"in_tool":"Bash"`) {
		t.Error(text)
	}
}

func TestAScriptThatWouldNotLaunchIsDrawnAndMarked(t *testing.T) {
	s := newSession(t)
	const start = "export const meta = {name: 'a', description: 'b'}\nawait agent('Go.', {label: 'go'})\n"
	for code, rest := range map[string]string{"not-deterministic": "log(Math.random())", "syntax-error": "}"} {
		s.Write(filepath.Join(s.Cwd, "a.js"), start+rest)
		text := s.call("inspect_script", object{"script": "a.js"}, `"refused":true`, `"findings":[{"code":"`+code+`","line":3`)
		is.New(t).Equal(strings.Count(text, `"code":"`+code), 1)
		is.New(t).Equal(strings.Contains(text, `"drawn":true`), code != "syntax-error")
	}
}

func TestAStepTookItsTimeAtWorkOverAllAttempts(t *testing.T) {
	step := &api.Step{StepState: api.StepState{Status: run.Done, StartedAt: 9000, EndedAt: 9324, DurationMS: 8400}}
	is.New(t).Equal(newStepRow(step).Took, "8.4s")
}
