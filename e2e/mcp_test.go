package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/matryer/is"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

const mcpScript = `export const meta = {name: 'greet', description: 'Greets'}
const key = 'hunter2'
await parallel(args.names.map(name => () => agent('Greet with ' + key, {label: 'greet:' + name})))
`

// mcpSession talks to "cwviz-serve mcp", and checks that every reply is bounded.
type mcpSession struct {
	t       *testing.T
	session *mcp.ClientSession
}

func connectMCP(t *testing.T, w *harness.World) mcpSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: w.Command("cwviz-serve", "mcp")}, nil)
	harness.Must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return mcpSession{t, session}
}

func (s mcpSession) call(tool string, args model.Object, wantError bool, patterns []string) string {
	s.t.Helper()
	result, err := s.session.CallTool(s.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	harness.Must(s.t, err)
	text := result.Content[0].(*mcp.TextContent).Text
	mismatch := slices.IndexFunc(patterns, func(pattern string) bool { return !regexp.MustCompile(pattern).MatchString(text) })
	if result.IsError != wantError || len(text) > 32<<10 || mismatch >= 0 || strings.Contains(text, "hunter2") {
		s.t.Fatalf("%s %v gave %d bytes, error %t; want %q:\n%.3000s", tool, args, len(text), result.IsError, patterns, text)
	}
	return text
}

func (s mcpSession) expect(tool string, args model.Object, patterns ...string) string {
	s.t.Helper()
	return s.call(tool, args, false, patterns)
}

func (s mcpSession) refused(tool string, args model.Object, patterns ...string) {
	s.t.Helper()
	s.call(tool, args, true, patterns)
}

func TestMCPTellsWhyARunFailed(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	s := connectMCP(t, w)
	s.expect("list_runs", nil, `^\{"runs":\[\]\}$`)
	s.refused("inspect_run", nil, "list_runs")

	id := w.Play("2.1.358/script-throws")
	s.expect("list_runs", model.Object{"status": "failed", "this_project": true}, id, `"cause":"failed at `)
	s.refused("list_runs", model.Object{"status": "red"}, "one of")
	s.expect("inspect_run", nil, `"status":"failed"`, `"error_line":\d+`, `"resume":"Workflow\(`, `"steps":\[\{"step":2,[^}]*"status":"error"`)
	s.expect("read_result", model.Object{"run": id, "step": 0}, `"label":"list"`, `"result":[{"]`)
	s.expect("read_result", model.Object{"agent": "move:b.go"}, `"status":"error"`, `"result":null`)
	s.expect("read_result", nil, `"run_status":"failed","result":null`)
	s.refused("read_result", model.Object{"step": 99}, "step 99")
	s.refused("read_result", model.Object{"agent": "nobody"}, "0 steps")
}

func TestMCPRepliesAreBoundedAndSayWhatIsLeftOut(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	w := harness.NewWorld(t)
	token := w.Serve().Token
	writeLargeRun(w, "wf_large")
	long := strings.Repeat(`権"`, 3065)
	writeRun(w, "wf_long", slices.Repeat([]string{long}, 50), slices.Repeat([]any{long + token + long}, 50))
	s := connectMCP(t, w)
	s.expect("inspect_run", model.Object{"run": "large"}, `"steps":\[\{"step":777,`, `960 more steps; they are 960 pass; offset 40`)
	s.expect("inspect_run", model.Object{"run": "large", "offset": 990}, `"step":999,`)
	s.expect("inspect_run", model.Object{"run": "long"}, `more steps`)
	s.expect("list_runs", model.Object{"limit": 1}, `"next":`, `"left_out":`)

	var whole strings.Builder
	for more := true; more; {
		var page struct {
			Result  string
			LeftOut []string `json:"left_out"`
		}
		is.NoErr(json.Unmarshal([]byte(s.expect("read_result", model.Object{"run": "long", "step": 0, "offset": whole.Len()})), &page))
		whole.WriteString(page.Result)
		more = page.LeftOut != nil
		if more {
			is.True(strings.Contains(page.LeftOut[0], fmt.Sprint("offset ", whole.Len())))
		}
	}
	is.True(whole.String() == long+"[cwviz token]"+long)
}

func TestMCPReadsOnlyWorkflows(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	w.WriteFile("shop/.claude/workflows/greeting.js", mcpScript)
	w.WriteFile("shop/broken.js", mcpScript+"}}")
	w.WriteFile("shop/config.js", "password hunter2")
	w.WriteFile("shop/config.yaml", "hunter2: true")
	harness.Must(t, os.Symlink(w.WriteFile("notes.txt", mcpScript), w.Path("shop/link.js")))
	s := connectMCP(t, w)
	s.expect("list_workflows", nil, `"name":"greet","description":"Greets"`)
	s.expect("inspect_script", model.Object{"script": "greet"}, `"drawn":true`, `"line":3,"fan_out":true`)
	s.expect("inspect_script", model.Object{"script": "broken.js"}, `"drawn":false`, `"code":"syntax-error"`)
	for _, tool := range []string{"inspect_script", "rehearse_script", "view"} {
		for _, path := range []string{"config.js", "config.yaml", "link.js", "../notes.txt", "gone.js", "."} {
			s.refused(tool, model.Object{"script": path})
		}
	}
}

func TestMCPViewGivesALinkThatReadsOnce(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	w := harness.NewWorld(t)
	id := w.Play("2.1.358/retry-loop")
	w.WriteFile("shop/greet.js", mcpScript)
	s := connectMCP(t, w)
	s.expect("view", model.Object{"script": "greet.js"}, `^http://127\.0\.0\.1:\d+/\?ticket=\w+&run=preview-\w+$`)
	link, err := url.Parse(s.expect("view", nil, `^http://127\.0\.0\.1:\d+/\?ticket=\w+&run=`+id+`$`))
	is.NoErr(err)
	is.Equal(len(w.BrowserCalls()), 0)

	owner, ticket := w.Server(), `{"ticket": "`+link.Query().Get("ticket")+`"}`
	reader := harness.ServerAt(t, owner.URL)
	var session struct{ Token string }
	is.NoErr(json.Unmarshal(reader.Do(http.MethodPost, "/api/session", ticket).Body, &session))
	is.Equal(reader.Do(http.MethodPost, "/api/session", ticket).Status, http.StatusUnauthorized)
	is.True(session.Token != owner.Token)
	reader.Token = session.Token
	reader.Get("/api/runs/" + id)
	is.Equal(reader.Do(http.MethodPost, "/shutdown", "").Status, http.StatusForbidden)
}

// seenByTheModel runs the real client, which gives these replies, and returns all that the model was last sent.
func seenByTheModel(w *harness.World, replies []model.Reply, args ...string) string {
	var seen atomic.Pointer[string]
	w.RunClaude(model.Script{Main: func(req model.Request) model.Reply {
		seen.Store(&req.Seen)
		return model.Turns(replies...)(req)
	}}, args...)
	return *seen.Load()
}

func TestRealClientAsksTheMCPServer(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	w := harness.NewWorld(t)
	id := w.Play("2.1.358/agent-error")
	w.WriteFile("shop/.claude/workflows/greeting.js", mcpScript)
	port := pinPort(w)
	use := func(tool string, args model.Object) model.Reply { return model.Use("mcp__cwviz__"+tool, args) }
	seen := seenByTheModel(w, []model.Reply{
		use("list_runs", model.Object{}), use("inspect_run", model.Object{"run": id}), use("read_result", model.Object{"step": 0}),
		use("list_workflows", model.Object{}), use("inspect_script", model.Object{"script": "greet"}), use("view", model.Object{}),
	}, "--allowedTools", "mcp__cwviz", "--mcp-config", `{"mcpServers": {"cwviz": {"command": "cwviz-serve", "args": ["mcp"]}}}`)

	server := w.Server() // it outlives the client
	for _, want := range []string{`{"runs":[{"id":"` + id, `"steps":[{"step":2,`, `{"run":"` + id, `{"workflows":[{`, `"drawn":true`, server.URL + "/?ticket="} {
		if !strings.Contains(seen, want) {
			t.Errorf("the model was not sent %s:\n%s", want, seen[max(0, len(seen)-4000):])
		}
	}
	is.True(!strings.Contains(seen, server.Token))
	is.Equal(server.URL, "http://127.0.0.1:"+port)
}

func TestRealClientIsBriefedOnlyAfterOptingIn(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	w := harness.NewWorld(t)
	id := w.Play("2.1.358/client-killed")
	w.MustRun("cwviz-install")
	is.True(!strings.Contains(seenByTheModel(w, nil), id))
	w.MustRun("cwviz-install", "--session-start")
	is.True(strings.Contains(seenByTheModel(w, nil), id+` "migrate" was interrupted`))
}
