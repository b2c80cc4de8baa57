package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

const tidyScript = `export const meta = { name: 'tidy', description: 'One step, then two at once' }
await agent('List ' + args.what, { label: 'list' })
await parallel(['cart', 'prices'].map(part => () => agent('Tidy the ' + part, { label: part })))`

type tidyRun struct {
	Status string
	Steps  []struct {
		Label, Status, Cause string
		AgentID              string `json:"agent_id"`
		Cached, Replaced     bool
		DurationMS           int64 `json:"duration_ms"`
		StartedAt            int64 `json:"started_at"`
		EndedAt              int64 `json:"ended_at"`
		Tool                 *struct{}
		Tokens               *struct{ Output int }
	}
}

// awaitTidy waits until a run reads as in "running: list=done,cached cart=error prices=running", and check holds.
func awaitTidy(t *testing.T, server *harness.Server, id, want string, check func(tidyRun) bool) (shown tidyRun) {
	t.Helper()
	harness.Eventually(t, func() error {
		shown = tidyRun{}
		if err := json.Unmarshal(server.Do(http.MethodGet, "/api/runs/"+id, "").Body, &shown); err != nil {
			return err
		}
		states := map[string]string{}
		for _, step := range shown.Steps {
			states[step.Label] = step.Status
			if step.Cached {
				states[step.Label] += ",cached"
			}
			if step.Replaced {
				states[step.Label] += ",replaced"
			}
		}
		got := fmt.Sprintf("%s: list=%s cart=%s prices=%s", shown.Status, states["list"], states["cart"], states["prices"])
		if got != want || check != nil && !check(shown) {
			return fmt.Errorf("got %s, want %s: %+v", got, want, shown)
		}
		return nil
	})
	return shown
}

// tidyAgents has the agents read a file and then wait. After a resume, cart dies once dying is closed, and prices
// finishes once finishing is.
func tidyAgents(w *harness.World, resumed *atomic.Bool, dying, finishing <-chan struct{}) func(model.Request) model.Reply {
	return func(req model.Request) model.Reply {
		switch {
		case strings.HasPrefix(req.Prompt, "List"):
			return model.Say("Listed.")
		case req.Turn == 0:
			return model.Use("Read", model.Object{"file_path": w.Path("shop/README.md")})
		case !resumed.Load():
			req.Hold(nil)
		case strings.Contains(req.Prompt, "cart"):
			req.Hold(dying)
			return model.Die("too large")
		default:
			req.Hold(finishing)
		}
		return model.Say("Tidied.")
	}
}

func allHaveReadTheFile(shown tidyRun) bool {
	for _, step := range shown.Steps {
		if step.Tokens == nil || step.Tokens.Output == 0 || step.Tool != nil {
			return false
		}
	}
	return true
}

func TestAResumeContinuesTheSameAgents(t *testing.T) {
	t.Parallel()
	is, w := is.New(t), harness.NewWorld(t)
	server, args := w.Serve(), model.Object{"what": "files"}
	stopping, resuming, dying, finishing := make(chan struct{}), make(chan struct{}), make(chan struct{}), make(chan struct{})
	var resumed atomic.Bool
	client := w.StartClaude(model.Script{Agent: tidyAgents(w, &resumed, dying, finishing), Main: func(req model.Request) model.Reply {
		field := func(name string) string { return regexp.MustCompile(name + `: (\S+)`).FindStringSubmatch(req.Seen)[1] }
		switch req.Turn {
		case 0:
			return model.Launch(tidyScript, args)
		case 1:
			req.Hold(stopping)
			return model.Use("TaskStop", model.Object{"task_id": field("Task ID")})
		case 2:
			req.Hold(resuming)
			resumed.Store(true)
			return model.Use("Workflow", model.Object{"scriptPath": field("Script file"), "resumeFromRunId": field("Run ID"), "args": args})
		}
		return model.Say("Done.")
	}}, "--allowedTools", "TaskStop")
	id := client.RunID()

	before := awaitTidy(t, server, id, "running: list=done cart=running prices=running", allHaveReadTheFile)
	close(stopping)
	awaitTidy(t, server, id, "stopped: list=done cart=interrupted prices=interrupted", nil)
	const pause = time.Second
	time.Sleep(pause)
	close(resuming)
	after := awaitTidy(t, server, id, "running: list=done,cached cart=running prices=running", nil)
	is.Equal(after.Steps[1].AgentID+after.Steps[2].AgentID, before.Steps[1].AgentID+before.Steps[2].AgentID)
	close(dying)
	awaitTidy(t, server, id, "running: list=done,cached cart=error prices=running", nil)
	close(finishing)
	client.Succeed()
	for _, step := range awaitTidy(t, server, id, "completed: list=done,cached cart=error prices=done", nil).Steps {
		if step.Label == "prices" {
			is.True(step.DurationMS > 0 && step.DurationMS < step.EndedAt-step.StartedAt-pause.Milliseconds()/2) // the pause is not counted
		}
	}
}

func TestTheStepsToResumeARunWork(t *testing.T) {
	t.Parallel()
	is, w := is.New(t), harness.NewWorld(t)
	server, released := w.Serve(), make(chan struct{})
	close(released)
	var resumed atomic.Bool
	agents := tidyAgents(w, &resumed, released, released)
	client := w.StartClaude(model.Script{Agent: agents, Main: model.Turns(model.Launch(tidyScript, model.Object{"what": "files"}))})
	id := client.RunID()
	awaitTidy(t, server, id, "running: list=done cart=running prices=running", allHaveReadTheFile)
	client.Kill()
	awaitTidy(t, server, id, "interrupted: list=done cart=interrupted prices=interrupted", nil)

	var details struct {
		Steps []struct{ Code string } `json:"resume_steps"`
	}
	server.GetJSON("/api/runs/"+id+"/details", &details)
	command := regexp.MustCompile(`^cd '(.*)'(?: &&|;) claude (--resume \S+)$`).FindStringSubmatch(details.Steps[0].Code)
	is.True(command != nil)
	call := strings.NewReplacer("Workflow(", "", "})", "}", "scriptPath:", `"scriptPath":`, "resumeFromRunId:", `"resumeFromRunId":`, "args:", `"args":`)
	input := json.RawMessage(call.Replace(details.Steps[1].Code))

	resumed.Store(true)
	var called atomic.Bool
	w.Dir = command[1]
	w.RunClaude(model.Script{Agent: agents, Main: func(model.Request) model.Reply {
		if called.Swap(true) {
			return model.Say("Done.")
		}
		return model.Use("Workflow", input)
	}}, strings.Fields(command[2])...)
	awaitTidy(t, server, id, "completed: list=done,cached cart=error prices=done", nil)
}

func TestAnAgentThatA429EndsIsNotRunning(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	server, finishing := w.Serve(), make(chan struct{})
	client := w.StartClaude(model.Script{Main: model.Turns(model.Launch(tidyScript, model.Object{"what": "files"})), Agent: func(req model.Request) model.Reply {
		switch {
		case strings.Contains(req.Prompt, "cart"):
			return model.Reply{Status: http.StatusTooManyRequests, Text: "Slow down."}
		case strings.Contains(req.Prompt, "prices"):
			req.Hold(finishing)
		}
		return model.Say("Finished.")
	}})
	namesTheLimit := func(shown tidyRun) bool { return strings.Contains(shown.Steps[1].Cause+shown.Steps[2].Cause, "429") }
	awaitTidy(t, server, client.RunID(), "running: list=done cart=error prices=running", namesTheLimit)
	close(finishing)
	client.Succeed()
	awaitTidy(t, server, client.RunID(), "completed: list=done cart=error prices=done", namesTheLimit)
}
