package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

const deployScript = `export const meta = { name: 'deploy', description: 'Plan, then ship' }
const plan = await agent('Plan it.', { label: 'plan' })
const shipped = await parallel(['eu', 'us'].map(zone => () =>
  agent('Ship to ' + zone, { label: 'ship:' + zone, stallMs: 2000, schema: { type: 'object', properties: { ok: { type: 'boolean' } } } })))
return { plan, shipped }
`

// pastStall is well past the stallMs in deployScript.
const pastStall = 6 * time.Second

// controlled is a run in the real client, with controls installed.
type controlled struct {
	t       *testing.T
	w       *harness.World
	client  *harness.Client
	path    string
	release func()

	mu sync.Mutex
	// seen is all that the model has been sent for each prompt.
	seen map[string]string
}

type controlledRun struct {
	Controls bool
	Steps    []controlledStep
	Actions  []struct {
		Delivery string
		Reached  int
	}
	Problems []string
}

type controlledStep struct {
	AgentID                    string `json:"agent_id"`
	Label, Node, Status, Cause string
	Attempts                   int
	Hold                       struct {
		Passed, Unanswered, Faulty bool
		Calls                      []struct {
			Tool  string
			Input []struct{ Name, Value string }
		}
	}
}

// startControlled runs deployScript, whose first agent waits until it is released.
func startControlled(t *testing.T, w *harness.World, firstReply model.Reply) *controlled {
	t.Helper()
	return startRun(t, w, deployScript, func(request model.Request, released <-chan struct{}) model.Reply {
		if strings.HasPrefix(request.Prompt, "Ship") {
			return model.Output(model.Object{"ok": true})
		}
		request.Hold(released)
		return model.Turns(firstReply)(request)
	})
}

func startRun(t *testing.T, w *harness.World, script string, reply func(model.Request, <-chan struct{}) model.Reply, args ...string) *controlled {
	t.Helper()
	released := make(chan struct{})
	c := &controlled{t: t, w: w, release: sync.OnceFunc(func() { close(released) }), seen: map[string]string{}}
	c.client = w.StartClaude(model.Script{
		Main: model.Turns(model.Launch(script, nil)),
		Agent: func(request model.Request) model.Reply {
			c.mu.Lock()
			c.seen[request.Prompt] = request.Seen
			c.mu.Unlock()
			return reply(request, released)
		},
	}, args...)
	c.path = "/api/runs/" + c.client.RunID()
	return c
}

func readReadme(w *harness.World) model.Reply {
	return model.Use("Read", model.Object{"file_path": filepath.Join(w.Project, "README.md")})
}

func controlWorld(t *testing.T) *harness.World {
	t.Helper()
	t.Parallel()
	w := harness.NewWorld(t)
	w.MustRun("cwviz-install", "--control")
	return w
}

// await waits for the steps to be as given, such as "plan=done ship:eu=waiting", and returns the run with them in that order.
func (c *controlled) await(want string) (shown controlledRun) {
	c.t.Helper()
	harness.Eventually(c.t, func() error {
		shown = controlledRun{}
		_ = json.Unmarshal(c.w.Server().Do("GET", c.path, "").Body, &shown)
		slices.SortFunc(shown.Steps, func(a, b controlledStep) int { return strings.Compare(a.Label, b.Label) })
		var got []string
		for _, step := range shown.Steps {
			got = append(got, step.Label+"="+step.Status)
		}
		if strings.Join(got, " ") != want {
			return fmt.Errorf("the steps are %v, want %s", got, want)
		}
		return nil
	})
	return shown
}

func (c *controlled) act(kind, target, text string) int {
	c.t.Helper()
	if target == "plan" || target == "ship" {
		return c.actOnNode(kind, target, text)
	}
	return c.post(kind, "agent_id", target, text)
}

func (c *controlled) actOnNode(kind, node, text string) int {
	c.t.Helper()
	return c.post(kind, "node", node, text)
}

func (c *controlled) post(kind, field, target, text string) int {
	c.t.Helper()
	return c.w.Server().Do("POST", c.path+"/actions", fmt.Sprintf(`{"kind":%q,%q:%q,"text":%q}`, kind, field, target, text)).Status
}

func (c *controlled) timesSeen(prompt, text string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.Count(c.seen[prompt], text)
}

const allPass = "plan=done ship:eu=pass ship:us=pass"

const gatedGraph = `name: deploy
entry: plan
nodes:
  - {id: plan, label: Plan, step_key: plan, gate: true, on_pass: done}
  - {id: done, label: Done, terminal: true}
`

func TestAHungServerDelaysNoAgent(t *testing.T) {
	w := controlWorld(t)
	w.WriteFile("shop/.claude-local/viz/other.viz.yaml", strings.Replace(gatedGraph, "deploy", "other", 1))
	w.MustRun("sh", "-c", "kill -STOP "+strconv.Itoa(w.Serve().PID))
	c := startControlled(t, w, readReadme(w))
	c.release()
	c.client.Succeed()
	is.New(t).True(strings.Contains(w.MustRun("cwviz-serve", "show", "last", "--json"), `"counts":{"done":1,"pass":2}`))
}

func TestADefaultInstallControlsNothing(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	w.MustRun("cwviz-install", "--control=false")
	is.True(!strings.Contains(w.ReadFile("shop/.claude/settings.local.json"), "--control"))
	w.WriteFile("shop/.claude-local/viz/deploy.viz.yaml", gatedGraph)
	c := startControlled(t, w, readReadme(w))
	shown := c.await("plan=running")
	is.True(!shown.Controls)
	for _, kind := range []string{"note", "stop", "approve"} {
		is.Equal(c.act(kind, shown.Steps[0].AgentID, "x"), http.StatusForbidden)
	}
	is.Equal(c.act("gate", "plan", ""), http.StatusForbidden)
	c.release()
	c.client.Succeed()
	c.await(allPass)
}

func TestControlRoutesAreGuarded(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	path := "/api/runs/" + launchRun(w).RunID + "/actions"
	server := w.Server()
	send := func(server *harness.Server, target, origin, body string) int {
		request := server.Request("POST", target, body)
		request.Header.Set("Origin", origin)
		if strings.Contains(target, "token=") {
			request.Header.Del("Authorization")
		}
		return server.Send(request).Status
	}
	const gate = `{"kind":"gate","node":"summary"}`
	is.Equal(send(server, path, "http://example.test", gate), http.StatusForbidden)
	is.Equal(send(server, path+"?token="+server.Token, server.URL, gate), http.StatusUnauthorized)
	is.Equal(send(server, path, server.URL, `{"kind":"gate","node":"nothing"}`), http.StatusNotFound)
	is.Equal(send(server, path, server.URL, `{"kind":"stop","agent_id":"../x"}`), http.StatusNotFound)
	is.Equal(send(server, path, server.URL, `{"kind":"note","node":"summary","text":"`+strings.Repeat("x", 4001)+`"}`), http.StatusBadRequest)
	is.Equal(send(server, path, server.URL, gate), http.StatusOK)
	server.Stop()
	onNetwork := w.Serve("--host", "0.0.0.0")
	is.Equal(send(onNetwork, path, onNetwork.URL, gate), http.StatusForbidden)
}
