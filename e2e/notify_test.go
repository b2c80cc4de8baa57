package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
	"github.com/cwviz/cwviz/vizserver/replay"
)

// noteEvents is a command that adds each event to a file, as eventsTold reads it.
const noteEvents = `cat >>"$HOME/events"`

func eventsTold(w *harness.World) (kinds, text string) {
	data, _ := os.ReadFile(w.Path("events"))
	var all []string
	for line := range strings.Lines(string(data)) {
		var told struct{ Event string }
		_ = json.Unmarshal([]byte(line), &told)
		all = append(all, told.Event)
	}
	return strings.Join(all, " "), string(data)
}

func awaitEvents(t *testing.T, w *harness.World, want string) (text string) {
	t.Helper()
	harness.Eventually(t, func() error {
		var kinds string
		if kinds, text = eventsTold(w); kinds != want {
			return fmt.Errorf("the events are %q, want %q", kinds, want)
		}
		return nil
	})
	return text
}

func TestNotifyTellsEachEventOnceAcrossARestart(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	w.Play("2.1.358/agent-error")
	// The last command is still at work when the server would otherwise stop.
	w.MustRun("cwviz-install", "--notify", `event=$(cat); case $event in *'"event":"ended"'*) sleep 5; kill -0 $PPID || exit; esac; echo "$event" >>"$HOME/events"`)
	w.WriteFile("shop/.claude-local/viz/deploy.viz.yaml", strings.Replace(gatedGraph, "step_key: plan", "step_key: private-label", 1))
	const script = `export const meta = { name: 'deploy', description: 'Plan' }
phase('private-phase')
await agent('private-prompt')
await agent('Plan it.', { label: 'private-label' })
return 'private-result'`
	c := startRun(t, w, script, func(request model.Request, _ <-chan struct{}) model.Reply {
		if request.Prompt == "private-prompt" {
			return model.Die("private-cause")
		}
		return model.Turns(readReadme(w))(request)
	})
	awaitEvents(t, w, "failure waiting")
	w.Server().Kill()
	shown := c.await("private-label=waiting private-prompt=error")
	server := w.Server()
	is.Equal(c.act("approve", shown.Steps[0].AgentID, ""), http.StatusOK)
	c.client.Succeed()
	server.Do("POST", "/hook", `{"hook_event_name":"SessionEnd"}`)
	server.WaitForExit()

	kinds, text := eventsTold(w)
	is.Equal(kinds, "failure waiting ended")
	is.True(strings.Contains(text, `"message":"deploy completed with errors"`))
	is.True(!strings.Contains(text, "private"))
}

// playWithHooks has hooks start a server, and plays a run that ends well.
func playWithHooks(w *harness.World) {
	w.Player("2.1.358/nested", replay.Options{Hook: w.Hook}).End()
}

func TestNotifyRecipesWorkAsWritten(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/notify.md")
	harness.Must(t, err)
	recipes := regexp.MustCompile(`(?m)^(cwviz-install .* )https://([^/]+)(/.*)$`).FindAllStringSubmatch(string(page), -1)
	is.New(t).Equal(len(recipes), 2)
	wanted := map[string]string{
		"ntfy.sh":         `^POST /YOUR-TOPIC \S+ [\w-]+ completed\n$`,
		"hooks.slack.com": `^POST /services/YOUR/WEBHOOK application/json \{\s*"text": "[\w-]+ completed"\s*\}\n$`,
	}
	for _, recipe := range recipes {
		t.Run(recipe[2], func(t *testing.T) {
			t.Parallel()
			harness.Need(t, "jq")
			harness.Need(t, "curl")
			w := harness.NewWorld(t)
			standIn := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				w.WriteFile("received", fmt.Sprint(r.Method, " ", r.URL.Path, " ", r.Header.Get("Content-Type"), " ", string(body)))
			}))
			defer standIn.Close()
			w.WriteFile("received", "")
			w.MustRun("sh", "-c", recipe[1]+standIn.URL+recipe[3])
			playWithHooks(w)
			awaitText(t, func() string { return w.ReadFile("received") }, wanted[recipe[2]])
		})
	}
}

func TestARepositoryCannotSetTheNotifyCommand(t *testing.T) {
	t.Parallel()
	const planted = `touch "$HOME/planted"`
	quoted, _ := json.Marshal(planted)
	run := func(w *harness.World) {
		w.RunClaude(model.Script{Main: model.Turns(model.Launch(oneAgentScript, nil))})
	}
	t.Run("by the variable", func(t *testing.T) {
		t.Parallel()
		w := harness.NewWorld(t)
		w.MustRun("cwviz-install", "--user", "--notify", noteEvents)
		w.WriteFile("shop/.claude/settings.json", `{"env": {"CWVIZ_NOTIFY": `+string(quoted)+`}}`)
		run(w)
		awaitEvents(t, w, "ended")
		is.New(t).True(strings.Contains(w.ReadFile(".local/state/cwviz/debug.log"), "CWVIZ_NOTIFY is ignored"))
	})
	t.Run("by a state folder of its own", func(t *testing.T) {
		t.Parallel()
		w := harness.NewWorld(t)
		w.MustRun("cwviz-install", "--user")
		w.WriteFile("shop/.claude/settings.json", `{"env": {"CWVIZ_STATE_DIR": "state"}}`)
		w.WriteFile("shop/state/notify.json", `{"format": 1, "command": `+string(quoted)+`}`)
		run(w)
		w.Setenv("CWVIZ_STATE_DIR", w.Path("shop/state"))
		w.Server().Stop()
		_, err := os.Stat(w.Path("planted"))
		is.New(t).True(os.IsNotExist(err))
		is.New(t).True(strings.Contains(w.ReadFile("shop/state/debug.log"), "chooses the state folder"))
	})
	t.Run("as the user's settings can", func(t *testing.T) {
		t.Parallel()
		w := harness.NewWorld(t)
		w.WriteFile(".claude/settings.json", `{"env": {"CWVIZ_NOTIFY": "cat >>~/events"}}`)
		w.MustRun("cwviz-install")
		run(w)
		awaitEvents(t, w, "ended")
	})
}

// oneAgentScript takes long enough for the client's hooks to arrive before it exits.
const oneAgentScript = `export const meta = { name: 'one', description: 'One agent' }
await new Promise(done => setTimeout(done, 1000))
return await agent('Do it.')`
