package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
	"github.com/cwviz/cwviz/vizserver/replay"
)

type runProfile struct {
	CriticalPath []int `json:"critical_path"`
	Inferred     bool  `json:"critical_path_inferred"`
	Findings     []struct {
		Code  string
		Line  int
		Steps []int
	}
	Agents []struct {
		Work struct {
			WaitingMS int64 `json:"waiting_ms"`
		}
	}
}

func profileOf(t *testing.T, w *harness.World, id string) (made runProfile) {
	t.Helper()
	harness.Must(t, json.Unmarshal([]byte(w.MustRun("cwviz-serve", "profile", id, "--json")), &made))
	return made
}

func TestProfileFindsWasteInARunOfTheRealClient(t *testing.T) {
	t.Parallel()
	const script = `export const meta = { name: 'waste', description: 'Wastes' }
await parallel(['a', 'b', 'c'].map(name => () => agent('Open ' + name, { label: 'open:' + name })))
await agent('Write', { label: 'write', stallMs: 4000 })`
	is, w := is.New(t), harness.NewWorld(t)
	// With fewer places, an agent's time in the queue would lengthen the critical path.
	w.Setenv("CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS", "3")
	var stalled atomic.Bool
	id := w.RunClaude(model.Script{Main: model.Turns(model.Launch(script, nil)), Agent: func(request model.Request) model.Reply {
		switch name, opens := strings.CutPrefix(request.Prompt, "Open "); {
		case request.Turn == 0 && opens:
			return model.Use("Read", model.Object{"file_path": w.Path("shop/missing-" + name + ".md")})
		case request.Turn == 0:
			return readReadme(w)
		case !opens && !stalled.Swap(true):
			<-request.Gone
		}
		return model.Say("Done.")
	}}).RunID()

	made := profileOf(t, w, id)
	is.Equal(fmt.Sprint(made.Findings), "[{stalled 3 [3]} {repeated-error 2 [0 1 2]}]")
	is.True(len(made.CriticalPath) == 2 && made.CriticalPath[1] == 3 && !made.Inferred)
	is.True(strings.Contains(w.MustRun("cwviz-serve", "profile", id), "Line 3: Give this agent() call a stallMs"))
	is.True(strings.Contains(w.MustRun("cwviz-serve", "show", id), "stalled"))
}

func TestTimeAtAGateIsWaiting(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	c := startControlled(t, w, readReadme(w))
	planner := c.await("plan=running").Steps[0].AgentID
	is.Equal(c.act("gate", "plan", ""), http.StatusOK)
	c.release()
	c.await("plan=waiting")
	is.Equal(c.act("approve", planner, ""), http.StatusOK)
	c.client.Succeed()
	agents := profileOf(t, w, c.client.RunID()).Agents
	is.True(agents[0].Work.WaitingMS > 0 && agents[1].Work.WaitingMS == 0)
}

func TestACleanRunHasNoFindings(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	for _, name := range []string{"fan-out", "retry-loop"} {
		is.New(t).Equal(len(profileOf(t, w, w.Play("2.1.358/"+name)).Findings), 0)
	}
}

func TestPagePointsOutARepeatedFailingCall(t *testing.T) {
	t.Parallel()
	const script = "export const meta = { name: 'stuck', description: 'Repeats' }\nawait agent('Open it', { label: 'open' })"
	scene, _ := newPageScene(t)
	once, often := make(chan struct{}), make(chan struct{})
	client := scene.StartClaude(model.Script{Main: model.Turns(model.Launch(script, nil)), Agent: func(request model.Request) model.Reply {
		switch request.Turn {
		case 1:
			request.Hold(once)
		case 6:
			request.Hold(often)
			return model.Say("It is not there.")
		}
		return model.Use("Read", model.Object{"file_path": scene.Path("shop/missing.md")})
	}})
	id := client.RunID()
	tab := scene.open(id, "&view=steps")
	tab.shows(".step-note", "Read: ", "missing.md")
	is.New(t).Equal(tab.count("[data-attention=repeating]"), 0)
	tab.Click("[data-tab=cost]")
	tab.shows("[data-state=no-findings]", "No findings so far.")

	close(once)
	tab.shows("[data-attention=repeating]", "1 repeating a failing call", "missing.md", "File does not exist", "6 times")
	tab.shows("[data-code=repeated-error]", "hit the same Read error 6 times")
	is.New(t).True(strings.Contains(scene.MustRun("cwviz-serve", "show", id), "the same Read call has failed 6 times"))

	close(often)
	client.Succeed()
	tab.WaitFor(`!document.querySelector('[data-attention=repeating]')`)
	offline := scene.openAddress(exportFrom(scene, id, "Offline page") + "?view=cost")
	offline.shows("[data-code=repeated-error]", "6 times", "Line 2")
	is.New(t).True(!strings.Contains(offline.texts(".cost")[0], "missing.md")) // an export without transcripts quotes none
}

func TestPageCost(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "agent-error")
	tab := scene.open(ids[0], "&view=tokens")
	tab.shows("[data-tab=cost][aria-current]")
	tab.shows(".tiles", "4.6k tokens", "Cache written", "$")
	tab.shows("[data-section='By phase'] tr", "Move", "50.0%", "200 100 0 2,000")
	tab.shows("[data-section='By node'] tr", "summary", "25.0%", "100 50 0 1,000")
	tab.shows("[data-section='By model'] tr", "claude-", "100.0%")

	tab.run(`document.querySelector('.flame-frames').focus()`)
	tab.Type(kb.ArrowDown + kb.ArrowRight)
	tab.shows(".flame-pointed", "Move", "50.0% of the run")
	tab.Type(kb.Enter)
	tab.lists(".frame[data-level='1'] .clip", "Move")
	tab.Type(kb.ArrowDown + kb.ArrowDown + kb.Enter)
	tab.shows(".drawer", "move:")
	tab.clickText(".switch button", "Time")
	tab.shows(".flame-pointed, .flame-levels", "Spent in")
	tab.clickText("[data-section='By agent'] a", "move:a.go")
	tab.shows(".drawer .facts", "100 input", "1,000 cache written")
	tab.Click("[data-tab=timeline]")
	tab.shows("[data-step][data-critical]", "summary", "$")

	playback := scene.Player("2.1.358/client-killed", replay.Options{})
	playback.To(671)
	tab = scene.open(playback.RunID, "&view=cost")
	tab.shows(".tiles > div", "Rate a minute")
	tab.shows(".run-header", "a minute")
}
