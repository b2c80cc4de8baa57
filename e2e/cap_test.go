package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

const spendScript = `export const meta = { name: 'spend', description: 'Two agents in a row' }
const first = await agent('Spend.', { label: 'first', model: 'claude-haiku-4-5' })
return [first, await agent('Spend more.', { label: 'second', model: 'claude-haiku-4-5' })]`

// startSpending runs spendScript. Each agent, once released, makes one tool call that costs ten cents.
func startSpending(t *testing.T, w *harness.World, script string) *controlled {
	t.Helper()
	return startRun(t, w, script, func(request model.Request, released <-chan struct{}) model.Reply {
		request.Hold(released)
		reply := model.Turns(readReadme(w))(request)
		reply.Usage = &model.Usage{Output: 1}
		if request.Turn == 0 {
			reply.Usage = &model.Usage{Input: 100_000}
		}
		return reply
	})
}

func (c *controlled) actOnRun(body string) {
	c.t.Helper()
	is.New(c.t).Equal(c.w.Server().Do("POST", c.path+"/actions", body).Status, http.StatusOK)
}

func TestACapForAllRunsHoldsThroughAServerKillUntilItIsRaised(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	w.MustRun("cwviz-install", "--max-usd", "0.15", "--notify", noteEvents)
	c := startSpending(t, w, spendScript)
	c.release()
	is.True(strings.Contains(awaitEvents(t, w, "cap"), "spend has reached its cap of $0.15"))
	c.await("first=done second=waiting")

	killed := w.Server()
	killed.Kill()
	is.True(strings.Contains(w.MustRun("cwviz-serve", "show", "last"), "$0.15 for each run, reached"))
	// The hook that holds the agent starts another server.
	c.await("first=done second=waiting")
	is.True(w.Server().PID != killed.PID)
	is.Equal(c.timesSeen("Spend more.", "# shop"), 0)

	c.actOnRun(`{"kind":"cap","usd":1}`)
	c.client.Succeed()
	is.Equal(c.timesSeen("Spend more.", "# shop"), 1)
	awaitEvents(t, w, "cap ended")
}

func TestACapHoldsUnpricedUseWithNoServer(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	c := startSpending(t, w, strings.Replace(spendScript, "claude-haiku-4-5", "my-model", 1))
	c.await("first=running")
	c.actOnRun(`{"kind":"cap","usd":1000}`)
	w.Server().Stop()
	c.release()
	awaitText(t, func() string { return w.MustRun("cwviz-serve", "show", "last") }, "cannot be kept, as there is no price for my-model")

	w.Serve()
	c.actOnRun(`{"kind":"stop_all"}`)
	c.client.Succeed()
	is.Equal(c.await("first=error second=error").Steps[1].Cause, "stopped by the user at the run's cap")
	is.Equal(c.timesSeen("Spend.", "# shop")+c.timesSeen("Spend more.", "# shop"), 0)
}

func TestPageSetsRaisesAndStopsAtACap(t *testing.T) {
	w := controlWorld(t)
	scene := &pageScene{browser: harness.NewBrowser(t), World: w, t: t, server: w.Serve()}
	c := startSpending(t, w, spendScript)
	tab := scene.openAddress(scene.server.PageURL(c.client.RunID()), prefer("prefers-reduced-motion", "reduce"))
	tab.isLive()
	tab.Click("#cap")
	tab.Click("#cap-panel input")
	tab.Type("0.05" + kb.Enter)
	tab.shows("#cap", "$0.05 cap")
	c.release()
	const row = "[data-attention=cap]"
	tab.shows(row, "Cap reached", "$0.10 of $0.05", "1 agent held")

	tab.Click(row + " input")
	tab.Type(kb.End + kb.Backspace + "0.15" + kb.Enter)
	c.await("first=done second=waiting")
	tab.shows(row, "$0.20 of $0.15")
	tab.isAccessible("a run at its cap")
	tab.Click("#stop-all")
	tab.Click("[data-control=stop-all]")
	c.client.Succeed()
	c.await("first=done second=error")
}
