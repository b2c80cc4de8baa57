package e2e

import (
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/vizserver/replay"
)

func TestPageListsRuns(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "retry-loop", "script-throws")
	live := scene.Player("2.1.358/client-killed", replay.Options{})
	live.To(671)
	tab := scene.open(ids[0], "")

	tab.lists(".run-group .clip", "Running", "shop")
	tab.WaitFor(`document.querySelector('.run-row').dataset.run === ` + jsLiteral(live.RunID))
	tab.shows(".run-phase", "Move")
	is.New(t).Equal(tab.count(".run-session"), 2)
	tab.shows(".run-row[aria-current]", "implement", "$0.")
	tab.shows(".run-cause", "failed at Move")

	tab.shortcut("/", "run-search")
	tab.Type("implem")
	tab.lists(".run-row b", "implement")
	tab.Type("x")
	tab.shows(".sidebar .note", "No run matches")
	tab.Type(kb.Escape)
	tab.clickText(".sidebar a", "Clear the filters")
	tab.choose("Run status", "failed")
	tab.lists(".run-row b", "migrate")
	tab.choose("Run status", "running")
	tab.shows(".run-phase")
	live.End()
	tab.shows(".sidebar .note", "No run matches") // a run that ends leaves the filter

	scene.post("posted", "step_start", "running", map[string]any{"step_key": "build"})
	tab.choose("Run status", "")
	tab.shows(".run-row", "posted")
	tab.choose("Project", scene.Project)
	tab.WaitFor(`document.querySelectorAll('.run-row').length === 3`)

	tab.Click(fmt.Sprintf(".run-row[data-run=%q]", ids[1]))
	tab.shows(".run-header", "migrate", "Failed")
}

func TestPageFollowsALaunchUnlessTheUserIsReading(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "fan-out")
	tab := scene.open(ids[0], "")
	tab.shows("h1", "audit")

	followed := scene.Player("2.1.358/retry-loop", replay.Options{Hook: scene.Hook})
	followed.End()
	tab.isAt("run", followed.RunID)
	tab.shows(".run-header", "implement", "Completed")

	tab.Type("j")
	tab.shows(".drawer h2", "pre-flight")
	offered := scene.Player("2.1.358/agent-error", replay.Options{Hook: scene.Hook})
	offered.End()
	tab.shows(".toast", "migrate")
	tab.isAt("run", followed.RunID)
	tab.Click(".toast a")
	tab.isAt("run", offered.RunID)
	is.New(t).Equal(len(scene.BrowserCalls()), 0) // no second tab
}

// beforeLoad runs a script in the tab ahead of the page's own.
func beforeLoad(source string) chromedp.Action[chromedp.Void] {
	return devTools(page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source})
}

// recordNotifications stands in for the system's notifications, which a headless browser does not have.
const recordNotifications = `window.raised = [];
	window.Notification = class {
		static permission = 'granted';
		static requestPermission = async () => 'granted';
		constructor(title) { raised.push(title); }
	};`

func TestPagePutsAttentionFirst(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, ids := newPageScene(t, "agent-error", "agent-restarted", "rounds-exhausted")
	tab := scene.open(ids[0], "", beforeLoad(recordNotifications))
	tab.shows("[data-attention=error]", "1 agent died", "scripted failure")
	tab.WaitFor(`document.title === 'Completed with errors · migrate · cwviz'`)
	tab.WaitFor(`decodeURIComponent(document.querySelector('link[rel=icon]').href).includes('class="error"')`)
	tab.Click("[data-attention=error] a")
	tab.shows(".drawer", "move:b.go", "This agent died", "scripted failure")

	tab.Click(fmt.Sprintf(".run-row[data-run=%q]", ids[1]))
	tab.shows("[data-attention=restarted]", "1 restarted", "move:b.go")
	tab.Click(fmt.Sprintf(".run-row[data-run=%q]", ids[2]))
	tab.shows("[data-attention=ended]", "BLOCKED")
	tab.shows("[data-attention=fail]", "failed verdict")
	tab.Type("n")
	tab.shows(".drawer .pill")

	scene.post("unasked", "step_start", "running", map[string]any{"step_key": "build"})
	tab.shows(".run-phase")
	scene.post("unasked", "run_stop", "fail", nil)
	tab.lists(".run-phase")
	is.Equal(harness.Eval[[]string](tab.Page, "raised"), []string{}) // notifications are opt-in

	tab.Click("[aria-label='Desktop notifications']")
	tab.shows("[aria-label='Desktop notifications'][aria-pressed=true]")
	waiting := scene.Player("2.1.358/permission", replay.Options{Hook: scene.Hook})
	waiting.To(5061)
	tab.Click(".toast a")
	tab.shows("[data-attention=waiting]", "1 waiting for you", "Bash")
	tab.WaitFor(`document.title.startsWith('Waiting') && raised.includes('migrate: Waiting for you')`)
	waiting.End()
	tab.WaitFor(`raised.at(-1) === 'migrate: Completed'`)
	tab.lists("[data-attention=waiting]")
}

func TestPageKeepsTenTabsLive(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	var names []string
	for i := range 10 {
		names = append(names, fmt.Sprint("run/", i, " &?#%"))
		scene.post(names[i], "step_start", "running", map[string]any{"step_key": "build"})
	}
	var tabs []pageTab
	for i, name := range names {
		tabs = append(tabs, scene.open("session:"+name, ""))
		tabs[i].WaitFor(`document.title === ` + jsLiteral("Running · "+name+" · cwviz"))
	}
	for i, tab := range tabs {
		name := names[i]
		scene.post(name, "step_stop", "fail", map[string]any{"step_key": "build", "result": "why " + name})
		scene.post(name, "run_stop", "fail", nil)
		tab.WaitFor(`document.title === ` + jsLiteral("Failed · "+name+" · cwviz"))
		tab.clickText("[data-attention=fail] a", "build")
		tab.shows(".drawer", "why "+name) // a connection is free for a request
	}
}

func TestPageSaysWhatToDoWithNoRun(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, _ := newPageScene(t)

	wrong := scene.openAddress(scene.server.URL + "/?token=wrong")
	wrong.shows("[data-state=unauthorized]", "cwviz-serve open")

	tab := scene.openAddress(scene.server.PageURL(""))
	tab.shows("[data-state=empty]", "cwviz-serve demo")
	wrong.shows("[data-state=empty]") // a good token in another tab mends this one
	id := scene.Play("2.1.358/fan-out")
	tab.shows(".run-header", "audit", "Completed")
	tab.isAt("run", id)

	is.NoErr(os.RemoveAll(scene.Path(".claude/projects")))
	tab.shows("[data-state=gone]", id, "Open the newest run")

	// The server must not see this run while it is live, or the page would follow its launch by itself.
	elsewhere := harness.NewEmptyWorld(t)
	id = elsewhere.Play("2.1.358/retry-loop")
	is.NoErr(os.Rename(elsewhere.Path(".claude/projects"), scene.Path(".claude/projects")))
	tab.clickText("a", "Open the newest run")
	tab.isAt("run", id)
	tab.shows(".run-header", "implement", "Completed")
	scene.server.Kill()
	tab.shows("[data-state=offline]", "Disconnected", "cwviz-serve open")
	tab.WaitFor(`document.title.startsWith('Disconnected')`)
	scene.Serve("--port", strconv.Itoa(scene.server.Port))
	tab.lists("[data-state=offline]")
	tab.WaitFor(`document.title.startsWith('Completed')`)
}

func TestPageTakesItsTokenOutOfTheAddress(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, ids := newPageScene(t, "fan-out", "retry-loop")
	ticket := func(request string) string {
		return harness.Eval[string](scene.openAddress("about:blank").Page,
			"("+string(scene.server.Do("POST", "/api/tickets", request).Body)+").ticket")
	}
	stored := func(tab pageTab) string {
		return harness.Eval[string](tab.Page, `localStorage.getItem('cwviz.token') ?? ''`)
	}

	full := scene.server.URL + "/?ticket=" + ticket(`{}`) + "&workflow=audit"
	tab := scene.openAddress(full)
	tab.shows("h1", "audit")
	tab.WaitFor(`location.search === ` + jsLiteral("?run="+ids[0]))
	tab.isLive()
	is.Equal(stored(tab), scene.server.Token)
	scene.openAddress(full).shows("h1", "audit") // a used ticket opens with the stored token

	stranger := pageTab{harness.NewBrowser(t).Open(full), t}
	stranger.shows("[data-state=unauthorized]", "works once", "cwviz-serve open")

	reader := scene.openAddress(scene.server.URL + "/?ticket=" + ticket(`{"read_only":true}`) + "&run=" + ids[1])
	reader.shows("h1", "implement")
	reader.Do(chromedp.Reload())
	reader.shows("h1", "implement")
	reader.isLive()
	is.Equal(stored(reader), scene.server.Token) // a read-only token never replaces the full one

	scene.openAddress(scene.server.URL + "/?token=wrong").shows("[data-state=unauthorized]")
	is.Equal(stored(tab), scene.server.Token) // nor does a wrong one
}
