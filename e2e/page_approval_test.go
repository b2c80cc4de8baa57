package e2e

import (
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

// openScripted opens a tab on a run of startScripted.
func openScripted(t *testing.T, w *harness.World, reply func(model.Request) model.Reply) steered {
	t.Helper()
	scene := &pageScene{browser: harness.NewBrowser(t), World: w, t: t, server: w.Serve()}
	c := startScripted(t, w, releaseScript, reply)
	c.await("draft=running")
	tab := scene.openAddress(scene.server.PageURL(c.client.RunID()), prefer("prefers-reduced-motion", "reduce"))
	tab.isLive()
	return steered{c, scene, tab}
}

func TestPageShowsAllThatIsApproved(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	w.WriteFile(releaseFile, releaseGraph("release", "gate: true", ""))
	long := "echo " + strings.Repeat("checking the release notes ", 20) + "&&\n  touch hidden-tail.made"
	s := openScripted(t, w, model.Turns(model.Reply{Calls: []model.Call{
		{Tool: "Bash", Input: model.Object{"command": long, "description": "Check the notes"}},
		{Tool: "Write", Input: model.Object{"file_path": w.Path("shop/notes.html"), "content": "<img src=x>\nsafe\u202egnp.exe"}},
		{Tool: "Bash", Input: model.Object{"command": "touch third.made"}},
	}}))
	tab := s.tab
	s.release()
	whole := []string{"touch hidden-tail.made", "Check the notes", "<img src=x>", "safe⟨U+202E⟩gnp.exe", "call 3 of 3", "touch third.made"}
	tab.shows("[data-attention=held] [data-answer=approve]", "Approve…")
	tab.answer("approve", "draft")
	tab.shows("dialog[open]", whole...)
	tab.lists("dialog img")
	tab.isAccessible("the calls to approve")
	is.Equal(len(s.await("draft=waiting").Actions), 0)
	tab.Type(kb.Escape)
	tab.lists("dialog")
	tab.Type("n")
	tab.shows(".drawer .pending-calls", whole...)
	tab.Click(".drawer [data-answer=approve]")
	s.client.Succeed()
	is.Equal(s.made(), "hidden-tail third")
	is.Equal(tab.Errors(), nil)
}

func TestPageApprovesWithNotesAndNeverWithARefusalsReason(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	s := openControlled(t, w, readReadme(w))
	tab := s.tab
	s.holdShip()
	for _, refuse := range []string{`li:has(a[title="ship:eu"]) [data-answer=refuse]`, "[data-answer=refuse-all]"} {
		tab.Click(".attention " + refuse)
		tab.shows("dialog[open]", "Refuse")
		tab.Type("Too risky" + kb.Escape)
		tab.lists("dialog")
	}
	tab.Click(`.attention a[title="ship:eu"]`)
	tab.fieldHolds("note", "")
	tab.Click("#note")
	tab.Type("Mind the tax")
	tab.Click("[data-attention=gate] a")
	tab.shows(".drawer .gate")
	tab.Click("#note")
	tab.Type("Go slowly")
	tab.Click(".drawer [data-answer=approve-all]")
	tab.shows("dialog[open]", "Your note to it: Mind the tax")
	tab.fieldHolds("answer", "Go slowly")
	tab.submitField()
	s.client.Succeed()
	for text, want := range map[string][]int{"Go slowly": {1, 1}, "Mind the tax": {1, 0}, "Too risky": {0, 0}} {
		is.Equal([]int{s.timesSeen("Ship to eu", text), s.timesSeen("Ship to us", text)}, want)
	}
}

func TestPageSendsANoteOnceWhenItsAnswerIsLost(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	s := openControlled(t, w, readReadme(w))
	tab := s.tab
	// Each request times out in the page, and reaches the server only when the test lets it.
	harness.Eval[bool](tab.Page, `(() => {
		const send = window.fetch.bind(window);
		window.late = [];
		window.fetch = (url, options) => {
			if (!String(url).includes('/actions')) return send(url, options);
			window.late.push(() => send(url, { ...options, signal: null }));
			return Promise.reject(new DOMException('', 'TimeoutError'));
		};
		return true;
	})()`)
	tab.Type("j")
	tab.Click("#note")
	tab.Type("Mind the tax")
	for tries := 1; tries <= 2; tries++ {
		tab.submitField()
		tab.WaitFor("window.late.length === " + strconv.Itoa(tries))
		tab.shows(".note-box [role=alert]")
	}
	harness.Eval[bool](tab.Page, `Boolean(window.late[0]())`)
	tab.fieldHolds("note", "")
	s.release()
	s.client.Succeed()
	harness.Eval[bool](tab.Page, `Boolean(window.late[1]().then(() => { window.arrived = true; }))`)
	tab.WaitFor("window.arrived === true")
	is.Equal([]int{len(s.await(allPass).Actions), s.timesSeen("Plan it.", "Mind the tax")}, []int{1, 1})
}

func TestPageTellsOfAnAgentThatPassedUnheld(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	w.WriteFile(releaseFile, releaseGraph("release", "gate: true", ""))
	s := openScripted(t, w, answerThenTouch)
	tab := s.tab
	s.release()
	tab.shows("[data-attention=passed]", "draft", "passed its gate unheld")
	tab.shows("[data-attention=held]", "publish")
	tab.shows(".run-row", "Waiting")
	tab.answer("approve", "draft")
	tab.shows("dialog[open]", "Go on after draft?")
	tab.isAccessible("the question after a pass")
	tab.Click("dialog .primary")
	s.client.Succeed()
	tab.Type("j")
	tab.shows(".action-list li", "Went on")
	tab.shows(".step-alert", "Finished without being held", "passed its gate unheld: it finished with no tool call")
	is.Equal(s.made(), "publish")
	is.Equal(tab.Errors(), nil)
}

func TestPageTellsOfAHoldThatOnlyARepairEnds(t *testing.T) {
	w, mend := halfInstalledWorld(t)
	w.WriteFile(releaseFile, releaseGraph("release", "gate: true", ""))
	s := openScripted(t, w, touch)
	tab := s.tab
	s.release()
	tab.shows("[data-attention=held]", "draft", "a repair of cwviz")
	tab.Type("n")
	tab.shows(".step-alert", "Held because of a fault", "install cwviz again")
	tab.lists("[data-answer]")
	harness.Must(t, mend())
	tab.shows(".step-alert", "Held until you approve it")
	tab.Click(".drawer [data-answer=approve]")
	s.client.Succeed()
	is.New(t).Equal(s.made(), "draft publish")
}
