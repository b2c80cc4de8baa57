package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

func TestAGateHoldsPastAStallAndAServerKill(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	c := startControlled(t, w, readReadme(w))
	c.await("plan=running")
	is.Equal(c.act("gate", "ship", ""), http.StatusOK)
	c.release()
	const held = "plan=done ship:eu=waiting ship:us=waiting"
	c.await(held)
	w.Server().Kill()
	time.Sleep(pastStall)
	steps := c.await(held).Steps // the holding hook has brought the server back
	eu, us := steps[1].AgentID, steps[2].AgentID
	is.Equal(steps[1].Attempts+steps[2].Attempts, 2)

	answers := []int{c.act("approve", eu, "Go slowly"), c.act("approve", eu, "Go slowly"), c.act("refuse", eu, ""), c.act("approve", steps[0].AgentID, "")}
	is.Equal(answers, []int{http.StatusOK, http.StatusOK, http.StatusConflict, http.StatusConflict})
	c.await("plan=done ship:eu=pass ship:us=waiting")
	is.Equal(c.timesSeen("Ship to eu", "Go slowly"), 1)
	is.Equal(c.act("refuse", us, "Not today"), http.StatusOK)
	c.client.Succeed()
	is.Equal(c.await("plan=done ship:eu=pass ship:us=error").Steps[2].Cause, "refused by the user at its gate: Not today")

	w.Server().Stop()
	is.NoErr(os.RemoveAll(w.Path(".claude/projects/" + mustOnly(t, w.Path(".claude/projects")))))
	w.Serve()
	harness.Eventually(t, func() error {
		if logs, _ := os.ReadDir(filepath.Join(w.StateDir(), "control", "runs")); len(logs) > 0 {
			return fmt.Errorf("%s outlives its run", logs[0].Name())
		}
		return nil
	})
}

func mustOnly(t *testing.T, folder string) string {
	t.Helper()
	entries, err := os.ReadDir(folder)
	if err != nil || len(entries) != 1 {
		t.Fatalf("%s holds %v: %v", folder, entries, err)
	}
	return entries[0].Name()
}

func TestAGateInAFileGrantsNoPermission(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	w.WriteFile("shop/.claude-local/viz/deploy.viz.yaml", gatedGraph)
	c := startControlled(t, w, model.Use("Bash", model.Object{"command": "touch made"}))
	c.release()
	is.Equal(c.act("approve", c.await("plan=waiting").Steps[0].AgentID, "Fine"), http.StatusOK)
	c.client.Succeed()
	c.await(allPass)
	_, err := os.Stat(w.Path("shop/made"))
	is.True(os.IsNotExist(err)) // Claude Code still refused the command
}

// Without this, holding an agent past deployScript's stallMs would prove nothing.
func TestTheShortenedStallTimeoutIsInForce(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	var stalled atomic.Bool
	w.RunClaude(model.Script{
		Main: model.Turns(model.Launch(deployScript, nil)),
		Agent: func(request model.Request) model.Reply {
			if request.Prompt == "Plan it." {
				return model.Say("Planned.")
			}
			if stalled.CompareAndSwap(false, true) {
				return model.Output(model.Object{"ok": true}).After(pastStall)
			}
			return model.Output(model.Object{"ok": true})
		},
	})
	is.New(t).True(strings.Contains(w.MustRun("cwviz-serve", "show", "last", "--json"), `"attempts":2`))
}

func TestAnAgentWithNoToolCallPassesAndHoldsWhatFollows(t *testing.T) {
	t.Parallel()
	for answer, want := range map[string]struct{ steps, made string }{
		"approve": {"draft=done publish=done", "publish"},
		"refuse":  {"draft=done publish=error", ""},
	} {
		t.Run(answer, func(t *testing.T) {
			is, w := is.New(t), controlWorld(t)
			w.WriteFile(releaseFile, releaseGraph("release", "gate: true", ""))
			c := startScripted(t, w, releaseScript, answerThenTouch)
			c.release()
			steps := c.await("draft=done publish=waiting").Steps
			is.True(steps[0].Hold.Passed && steps[0].Hold.Unanswered)
			is.Equal(steps[1].Cause, `approval, as "draft" passed its gate unheld`)
			is.Equal(c.act(answer, steps[0].AgentID, ""), http.StatusOK)
			c.client.Succeed()
			is.Equal(c.await(want.steps).Steps[0].Cause, "passed its gate unheld: it finished with no tool call")
			is.Equal(c.made(), want.made)
			report := w.MustRun("cwviz-serve", "show", "last")
			is.True(strings.Contains(report, "passed its gate unheld") && !strings.Contains(report, "approve"))
		})
	}
}

func TestAGateInAChildWorkflowsFile(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	w.WriteFile("shop/.claude/workflows/release.js", releaseScript)
	w.WriteFile(releaseFile, releaseGraph("release", "", "gate: true"))
	c := startWriters(t, w, "export const meta = { name: 'parent', description: 'Call a child' }\nawait workflow('release')\n")
	c.release()
	c.approveHeldPublish("approval at its gate in release.viz.yaml")
	is.Equal(c.made(), "draft publish")
}

func TestAGateHoldsInASessionWithNoTranscripts(t *testing.T) {
	w := controlWorld(t)
	w.WriteFile(releaseFile, releaseGraph("release", "", "gate: true"))
	c := startScripted(t, w, releaseScript, touch, "--no-session-persistence")
	c.release()
	harness.Eventually(t, func() error {
		if calls := fmt.Sprint(c.await("draft=done publish=waiting").Steps[1].Hold.Calls); calls != "[{Bash [{command touch publish.made}]}]" {
			return fmt.Errorf("the pending calls are %s", calls)
		}
		return nil
	})
	c.approveHeldPublish("approval at its gate")
}
