package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

// In these runs each agent makes a file, so that a test can tell whether it has acted.

const releaseScript = `export const meta = { name: 'release', description: 'Draft, then publish' }
await agent('draft', { label: 'draft' })
await agent('publish', { label: 'publish' })
`

const releaseFile = "shop/.claude-local/viz/release.viz.yaml"

// releaseGraph is the graph of releaseScript, with more fields on each of its nodes.
func releaseGraph(name, onDraft, onPublish string) string {
	return fmt.Sprintf(`name: %s
entry: draft
nodes:
  - {id: draft, label: Draft, step_key: draft, on_pass: publish, %s}
  - {id: publish, label: Publish, step_key: publish, on_pass: done, %s}
  - {id: done, label: Done, terminal: true}
`, name, onDraft, onPublish)
}

// touch has an agent make a file that is named after its prompt.
func touch(request model.Request) model.Reply {
	return model.Turns(model.Use("Bash", model.Object{"command": "touch " + request.Prompt + ".made"}))(request)
}

// answerThenTouch has the agent "draft" answer with no tool call.
func answerThenTouch(request model.Request) model.Reply {
	if request.Prompt == "draft" {
		return model.Say("Publish it all.")
	}
	return touch(request)
}

func startWriters(t *testing.T, w *harness.World, script string) *controlled {
	t.Helper()
	return startScripted(t, w, script, touch)
}

// startScripted runs a script whose agents may use Bash. Each waits until the run is released.
func startScripted(t *testing.T, w *harness.World, script string, reply func(model.Request) model.Reply, args ...string) *controlled {
	t.Helper()
	return startRun(t, w, script, func(request model.Request, released <-chan struct{}) model.Reply {
		request.Hold(released)
		return reply(request)
	}, append([]string{"Bash"}, args...)...)
}

// made lists the agents that have acted.
func (c *controlled) made() string {
	files, _ := filepath.Glob(c.w.Path("shop/*.made"))
	for i, file := range files {
		files[i] = strings.TrimSuffix(filepath.Base(file), ".made")
	}
	return strings.Join(files, " ")
}

// approveHeldPublish checks that the agent "publish" is held for a cause and has not acted, and that it acts once approved.
func (c *controlled) approveHeldPublish(cause string) {
	c.t.Helper()
	is := is.New(c.t)
	var held controlledStep
	harness.Eventually(c.t, func() error {
		var shown controlledRun
		_ = json.Unmarshal(c.w.Server().Do("GET", c.path, "").Body, &shown)
		if n := len(shown.Steps); n == 2 && strings.Contains(shown.Steps[1].Cause, cause) {
			held = shown.Steps[1]
			return nil
		}
		return fmt.Errorf("publish is not held for %q: %+v", cause, shown.Steps)
	})
	is.True(!strings.Contains(c.made(), "publish"))
	is.Equal(c.act("approve", held.AgentID, ""), http.StatusOK)
	c.client.Succeed()
	is.True(strings.Contains(c.made(), "publish"))
}
