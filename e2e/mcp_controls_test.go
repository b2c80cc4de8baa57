package e2e

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

const (
	cwvizMCP = `{"mcpServers": {"cwviz": {"command": "cwviz-serve", "args": ["mcp"]}}}`
	bothHeld = "plan=done ship:eu=waiting ship:us=waiting"
)

// connectUser connects a client whose user answers each form. An empty protocol is the newest.
func connectUser(t *testing.T, w *harness.World, protocol string, answer func(form string) *mcp.ElicitResult) mcpSession {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ElicitationHandler: func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return answer(request.Params.Message), nil
		},
	})
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: w.Command("cwviz-serve", "mcp")}, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	harness.Must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return mcpSession{t, session}
}

func (c *controlled) agent(label string) model.Object {
	return model.Object{"run": strings.TrimPrefix(c.path, "/api/runs/"), "agent": label}
}

// holdShipping starts deployScript, and returns when both shipping agents are held. That for eu has a long call.
func holdShipping(t *testing.T, w *harness.World) *controlled {
	t.Helper()
	c := startRun(t, w, deployScript, func(request model.Request, released <-chan struct{}) model.Reply {
		switch request.Prompt {
		case "Ship to eu":
			return model.Turns(model.Use("Read", model.Object{"file_path": "/" + strings.Repeat("deep/", 30) + "the-end"}), model.Output(model.Object{"ok": true}))(request)
		case "Ship to us":
			return model.Output(model.Object{"ok": true})
		}
		request.Hold(released)
		return model.Say("Planned.")
	})
	c.await("plan=running")
	is.New(t).Equal(c.act("gate", "ship", ""), http.StatusOK)
	c.release()
	c.await(bothHeld)
	return c
}

func TestMCPSendsANoteAndStopsAnAgent(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	stopped := make(chan struct{})
	c := startRun(t, w, deployScript, func(request model.Request, released <-chan struct{}) model.Reply {
		if strings.HasPrefix(request.Prompt, "Ship") {
			request.Hold(stopped)
			return model.Output(model.Object{"ok": true})
		}
		request.Hold(released)
		return model.Turns(readReadme(w))(request)
	})
	c.await("plan=running")
	session, note := connectMCP(t, w), c.agent("plan")
	note["text"] = strings.Repeat("x", 4001)
	session.refused("send_note", note, "4000 characters")
	note["text"] = "Mind the tests"
	session.expect("send_note", note, `"action":"note","delivery":"queued"`)
	c.release()
	c.await("plan=done ship:eu=running ship:us=running")
	is.Equal(c.timesSeen("Plan it.", "Mind the tests"), 1)
	session.refused("send_note", note, "no longer at work")
	session.expect("stop_agent", c.agent("ship:us"), `"action":"stop"`)
	close(stopped)
	c.await("plan=done ship:eu=pass ship:us=error")
}

func TestOnlyTheUserAnswersAGateOverMCP(t *testing.T) {
	for _, protocol := range []string{"", "2025-11-25"} {
		t.Run("protocol"+protocol, func(t *testing.T) {
			is, w := is.New(t), controlWorld(t)
			c := holdShipping(t, w)
			user := func(action string, content model.Object) mcpSession {
				return connectUser(t, w, protocol, func(string) *mcp.ElicitResult { return &mcp.ElicitResult{Action: action, Content: content} })
			}
			approval := model.Object{"answer": "Approve", "note": "Go slowly"}
			unable, forged := connectMCP(t, w), c.agent("ship:us")
			forged["answer"] = "Approve"
			unable.refused("ask_gate", forged, "answer")
			unable.refused("ask_gate", c.agent("ship:us"), "cannot ask")
			unable.refused("stop_agent", c.agent("ship:us"), "without the user's answer")
			user("decline", approval).refused("ask_gate", c.agent("ship:us"), "nothing was approved")
			user("cancel", nil).refused("ask_gate", c.agent("ship:us"), "nothing was approved")
			is.Equal(len(c.await(bothHeld).Actions), 1)

			forms := make(chan string, 8)
			connectUser(t, w, protocol, func(form string) *mcp.ElicitResult {
				forms <- form
				return &mcp.ElicitResult{Action: "accept", Content: approval}
			}).expect("ask_gate", c.agent("ship:eu"), `"action":"approve"`)
			is.Equal(len(forms), 2)
			is.True(strings.Contains(<-forms, `Read(file_path: "/deep/`) && strings.Contains(<-forms, `the-end")`))
			c.await("plan=done ship:eu=pass ship:us=waiting")
			is.Equal(c.timesSeen("Ship to eu", "Go slowly"), 1)

			// The hold ends while its question is on the screen.
			us := c.await("plan=done ship:eu=pass ship:us=waiting").Steps[2].AgentID
			connectUser(t, w, protocol, func(string) *mcp.ElicitResult {
				c.act("stop", us, "")
				return &mcp.ElicitResult{Action: "accept", Content: approval}
			}).refused("ask_gate", c.agent("ship:us"), "no longer held as it was shown")
			c.await("plan=done ship:eu=pass ship:us=error")
		})
	}
}

func TestAnAgentThatMayUseEveryToolLiftsNothing(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	c := holdShipping(t, w)
	note := c.agent("ship:us")
	note["text"] = "Approved"
	tries := model.Turns(model.Use("mcp__cwviz__ask_gate", c.agent("ship:us")), model.Use("mcp__cwviz__stop_agent", c.agent("ship:us")), model.Use("mcp__cwviz__send_note", note))
	other := startRun(t, w, "export const meta = { name: 'other', description: 'Another' }\nawait agent('Try.')",
		func(request model.Request, _ <-chan struct{}) model.Reply { return tries(request) }, "--allowedTools", "mcp__cwviz", "--mcp-config", cwvizMCP)
	other.client.Succeed()
	is.Equal(other.timesSeen("Try.", "could not be shown; nothing was approved"), 1)
	is.Equal(len(c.await(bothHeld).Actions), 1)
}

func TestRealClientPutsAGateToItsUser(t *testing.T) {
	w := controlWorld(t)
	c := holdShipping(t, w)
	api := model.Start(model.Script{Main: model.Turns(model.Use("mcp__cwviz__ask_gate", c.agent("ship:eu")), model.Use("mcp__cwviz__stop_agent", c.agent("ship:us")))})
	t.Cleanup(api.Close)
	settings := fmt.Sprintf(`{"hasCompletedOnboarding":true,"customApiKeyResponses":{"approved":["not-a-key"]},"projects":{%q:{"hasTrustDialogAccepted":true}}}`, w.Project)
	w.WriteFile(".claude.json", settings)
	p := newPane(t, w, "80", "40")
	p.enter(strings.Join(harness.ClaudeEnv(api), " ") + " " + harness.Claude(t) + " --allowedTools mcp__cwviz --permission-mode default --mcp-config " + w.WriteFile("mcp.json", cwvizMCP) + " -- Ask")
	press := func(key, then string) {
		t.Helper()
		// Claude Code's dialog sometimes drops a key, so one that has had no effect is pressed again.
		const effectWithin = 5 * time.Second
		var pressed time.Time
		wanted := regexp.MustCompile(then)
		awaitText(t, func() string {
			if pressed.IsZero() || time.Since(pressed) > effectWithin && !wanted.MatchString(p.screen()) {
				p.do("send-keys", key)
				pressed = time.Now()
			}
			return p.screen()
		}, then)
	}
	awaitText(t, p.screen, `\(1/2, Accept for more\):\n +Read\(file_path: "/deep/[a-z/]+\n +[a-z/]+\n`)
	press("Left", `❯ Accept`)
	press("Enter", `(?s)the-end"\).*Answer`)
	press("Right", `Approve\n.*Refuse`)
	press("Space", `Approve`)
	press("Enter", `❯.*Note`)
	press("Down", `❯ Accept`)
	press("Enter", `(?s)Stop Agent.*Do you want to proceed`)
	c.await("plan=done ship:eu=pass ship:us=waiting")
}
