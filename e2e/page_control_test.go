package e2e

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

// anyControl names everything by which the page can act on a run.
const anyControl = "textarea, [data-control], [data-answer], dialog.question"

// steered is a controlled run with a tab on it.
type steered struct {
	*controlled
	scene *pageScene
	tab   pageTab
}

// openControlled leaves the console to the test, since a refused action is an error there.
func openControlled(t *testing.T, w *harness.World, firstReply model.Reply) steered {
	t.Helper()
	scene := &pageScene{browser: harness.NewBrowser(t), World: w, t: t, server: w.Serve()}
	c := startControlled(t, w, firstReply)
	tab := scene.openAddress(scene.server.PageURL(c.client.RunID()), prefer("prefers-reduced-motion", "reduce"))
	tab.isLive()
	tab.shows("[data-node=plan][data-status=running]")
	return steered{c, scene, tab}
}

// holdShip gates the node "ship" from the page, and lets the run get there.
func (s steered) holdShip() {
	s.t.Helper()
	s.tab.Click("[data-node=ship]")
	s.tab.Click("[data-control=gate]")
	s.tab.shows("[data-node=ship] .gate-tag", "Gate")
	s.tab.Type(kb.Escape)
	s.release()
	s.tab.shows(".attention li:first-child", "2 agents held", "ship")
}

// answer clicks a button in a held agent's row.
func (p pageTab) answer(kind, label string) {
	p.t.Helper()
	p.Click(`.attention li:has(a[title="` + label + `"]) [data-answer=` + kind + `]`)
}

func (p pageTab) submitField() {
	p.t.Helper()
	p.Do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
}

func (p pageTab) fieldHolds(id, text string) {
	p.t.Helper()
	p.WaitFor(`document.getElementById(` + jsLiteral(id) + `).value === ` + jsLiteral(text))
}

func TestPageSendsNotes(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	s := openControlled(t, w, readReadme(w))
	tab := s.tab
	const note = `Mind the <img src=x> "tax"`

	tab.Type("j")
	tab.shows(".note-box")
	tab.shortcut("m", "note")
	tab.Type(note)
	is.Equal(s.act("gate", "plan", ""), http.StatusOK)
	tab.shows(".gate-tag")
	is.Equal(s.act("ungate", "plan", ""), http.StatusOK)
	tab.lists(".gate-tag")
	tab.submitField() // the field has kept its text and the focus through the updates
	tab.shows(".action-list li", "Note", "Queued", note)
	tab.fieldHolds("note", "")
	tab.Type("An afterthought")
	tab.Do(chromedp.Reload())
	tab.fieldHolds("note", "An afterthought")
	tab.isAccessible("an agent's note box")

	tab.Click("[data-node=ship][data-status=pending]")
	tab.shows(".drawer h2", "ship")
	tab.Click("#note")
	tab.Type("Use the canary")
	tab.clickText(".note-box button", "Send note")
	tab.shows(".action-list li", "Queued", "Use the canary")
	s.release()
	s.client.Succeed()
	tab.shows(".action-list li", "Delivered to 2", "Use the canary")
	is.Equal([]int{s.timesSeen("Plan it.", note), s.timesSeen("Ship to eu", "canary"), s.timesSeen("Ship to us", "canary")}, []int{1, 1, 1})

	is.Equal(s.act("note", s.await(allPass).Steps[0].AgentID, "Late"), http.StatusOK)
	tab.Type(kb.Escape + kb.Escape + "2")
	tab.lists(".action-row", "Gate set plan", "Gate removed plan", "Note plan "+note+" Delivered",
		"Note ship:‹zone› Use the canary Delivered to 2", "Note plan Late Too late")
	is.Equal(tab.count(`[data-step="0"] .action-mark`), 2)
	is.Equal(tab.count(".timeline-phase .action-mark"), 3)
	tab.Click(".action-row[data-action=note]")
	tab.shows(`[data-section="Note not sent"]`, "An afterthought")
	tab.lists(anyControl + ", .main img")
	tab.isAccessible("the timeline's actions")
	is.Equal(tab.Errors(), nil)
}

func TestPageStopsAnAgent(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	s := openControlled(t, w, readReadme(w))
	tab := s.tab
	tab.Type("?")
	tab.shows("dialog[open]", "Controls", "Stop or refuse")
	tab.Type(kb.Escape)
	tab.lists("dialog")
	tab.Type("j")
	tab.Click("[data-control=stop]")
	tab.shows("dialog[open]", "Stop plan?", "The script gets an empty result", "it throws")
	tab.isAccessible("the question before a stop")
	tab.Type(kb.Enter) // the focus starts on Cancel
	tab.lists("dialog")
	is.Equal(len(s.await("plan=running").Actions), 0)

	tab.Type("x")
	tab.Click("dialog .primary")
	tab.shows("[data-state=stopping]", "Stop queued")
	tab.shows("[data-attention=stopping]", "1 stop queued", "plan")
	tab.lists(anyControl)
	s.release()
	s.client.Succeed()
	tab.shows(".step-alert[data-look=error]", "This agent was stopped", "stopped by the user")
	tab.shows(".action-list li", "Stop", "Delivered")
	tab.lists("[data-state=stopping], [data-attention=stopping]")
	is.Equal(tab.Errors(), nil)
}

func TestPageApprovesAndRefuses(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	s := openControlled(t, w, readReadme(w))
	tab := s.tab
	s.holdShip()
	tab.isAccessible("held agents")
	tab.Do(prefer("prefers-color-scheme", "dark"), chromedp.EmulateViewport(720, 800))
	tab.lists(".scrim")
	tab.isAccessible("held agents, dark and narrow")
	exported := exportFrom(s.scene, s.client.RunID(), "Offline page")

	var access struct{ Ticket string }
	is.NoErr(json.Unmarshal(w.Server().Do("POST", "/api/tickets", `{"read_only":true}`).Body, &access))
	for address, words := range map[string]string{
		w.Server().URL + "/?ticket=" + access.Ticket + "&run=" + s.client.RunID() + "&": "This link can only read. To answer, run cwviz-serve open",
		exported + "?": "It was held when this copy was made",
	} {
		reader := s.scene.openAddress(address + "view=timeline&node=ship")
		reader.shows(".how-to-answer", words)
		reader.shows(".action-row", "Gate set ship")
		reader.Type("agx")
		reader.lists(anyControl)
		reader.Close()
	}

	tab.answer("approve", "ship:eu")
	s.await("plan=done ship:eu=pass ship:us=waiting")
	tab.lists("[data-attention=gate]")
	tab.answer("refuse", "ship:us")
	tab.shows("dialog[open]", "Refuse ship:us?", "The script gets an empty result", "it throws")
	tab.isAccessible("the question before a refusal")
	tab.Type("Not today")
	tab.submitField()
	s.client.Succeed()
	tab.shows("[data-attention=stopped]", "refused by the user at its gate: Not today", "ship:us")
	is.Equal(tab.Errors(), nil)
}

func TestPageSaysWhyAnAgentWithNoGateIsHeld(t *testing.T) {
	w := controlWorld(t)
	s := openControlled(t, w, readReadme(w))
	w.WriteFile("shop/.claude-local/viz/deploy.viz.yaml", gatedGraph+"mistyped: true\n")
	s.release()
	s.tab.shows("[data-attention=held]", "could not be loaded")
	s.tab.Type("n")
	s.tab.shows(".step-alert", "Held", "could not be loaded")
}

func TestPageAnswersAllAndTellsOfAConflict(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	s := openControlled(t, w, readReadme(w))
	tab := s.tab
	s.holdShip()
	tab.Click("[data-answer=approve-all]")
	tab.shows("dialog[open]", "Approve 2 agents at ship")
	tab.Type("Go slowly")
	is.Equal(s.act("refuse", s.await("plan=done ship:eu=waiting ship:us=waiting").Steps[1].AgentID, ""), http.StatusOK)
	tab.submitField()
	tab.shows("dialog [role=alert]", "1 answer went through", "already been answered differently")
	tab.shows(".question-steps", "ship:eu")
	tab.fieldHolds("answer", "Go slowly")
	s.client.Succeed()
	s.await("plan=done ship:eu=error ship:us=pass")
	is.Equal(s.timesSeen("Ship to us", "Go slowly"), 1)
}

func TestPageKeepsANoteThatWasNotTaken(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	s := openControlled(t, w, readReadme(w))
	tab := s.tab
	s.holdShip()
	tab.Type("n")
	tab.Click("#note")
	tab.Type("Go slowly")
	w.Server().Stop()
	tab.submitField()
	tab.shows(".note-box [role=alert]", "The server did not answer")
	tab.Click(".drawer [data-answer=approve]")
	tab.shows("dialog [role=alert]", "The server did not answer")
	tab.fieldHolds("answer", "Go slowly")

	port := strconv.Itoa(s.scene.server.Port) // a draft belongs to its origin
	onNetwork := w.Serve("--host", "0.0.0.0", "--port", port)
	tab.Do(chromedp.Navigate(onNetwork.PageURL(s.client.RunID())))
	tab.shows(".how-to-answer", "Controls are off while the server listens on a network", "cwviz-serve stop")
	tab.lists(anyControl)
	onNetwork.Stop()

	tab.Do(chromedp.Navigate(w.Serve("--port", port).PageURL(s.client.RunID())))
	tab.clickText("[data-answer=approve]", "Approve with note")
	tab.lists("[data-attention=gate]")
	tab.Type("a")
	tab.Click("dialog .primary")
	s.client.Succeed()
	s.await(allPass)
	is.Equal(s.timesSeen("Ship to eu", "Go slowly")+s.timesSeen("Ship to us", "Go slowly"), 1)
}

func TestPageTellsThatControlsWereRemoved(t *testing.T) {
	w := controlWorld(t)
	tab := openControlled(t, w, readReadme(w)).tab
	tab.Type("j")
	tab.Click("#note")
	tab.Type("Half a thought")
	tab.Click("[data-control=stop]")
	w.MustRun("cwviz-install", "--control=false")
	tab.shows(`[data-section="Note not sent"]`, "Half a thought")
	tab.Click("dialog .primary")
	tab.shows("dialog [role=alert]", "controls are not installed for this run")
	tab.Type(kb.Escape)
	tab.lists(anyControl)
}

func TestPageShowsNoControlsByDefault(t *testing.T) {
	t.Parallel()
	is, w := is.New(t), harness.NewWorld(t)
	w.MustRun("cwviz-install")
	graph := w.WriteFile("shop/.claude-local/viz/deploy.viz.yaml", gatedGraph)
	s := openControlled(t, w, readReadme(w))
	tab := s.tab
	for _, panel := range []string{"[data-node=plan]", ".node-step"} {
		tab.Click(panel)
		tab.shows(".drawer", "plan")
		tab.Type("agmx")
		tab.lists(anyControl + ", .gate-tag")
	}
	tab.Type("?")
	tab.shows("dialog[open]", "Replay")
	is.True(!strings.Contains(tab.texts("dialog")[0], "Controls"))
	is.Equal(tab.Errors(), nil)

	var preview struct{ ID string }
	is.NoErr(json.Unmarshal(w.Server().Do("POST", "/api/previews", jsLiteral(map[string]string{"path": graph})).Body, &preview))
	tab = s.scene.open(preview.ID, "&node=plan")
	tab.shows("[data-node=plan] .gate-tag", "Gate")
	tab.lists(anyControl)
}
