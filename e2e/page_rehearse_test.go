package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
)

const rehearsedMeta = "export const meta = { name: 'audit', description: 'Audit some files' }\n"

// carelessAudit crashes on line 3 if the agent on line 2 dies, and misspells an option on line 4.
const carelessAudit = `const found = await agent('List the files.', { label: 'list', schema: { type: 'object', properties: { files: { type: 'array', items: { type: 'string' } } }, required: ['files'] } })
await parallel(found.files.map(file => () => agent('Audit ' + file, { label: 'audit:' + file })))
await agent('Sum up.', { label: 'sum', modle: 'haiku' })
log('Audited them all')
return { status: 'PASS' }
`

// preview returns the id of a file's preview.
func (s *pageScene) preview(path string) string {
	s.t.Helper()
	var made struct{ ID string }
	answer := s.server.Do(http.MethodPost, "/api/previews", jsLiteral(map[string]string{"path": path}))
	harness.Must(s.t, json.Unmarshal(answer.Body, &made))
	return made.ID
}

func TestPageShowsTheFindingsOfARehearsal(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	tab := scene.open(scene.preview(scene.WriteFile("audit.js", rehearsedMeta+carelessAudit)), "")
	tab.shows(".rehearsal", "not a real run", "2 findings", " agents")
	tab.lists(".rehearsal .finding-line > b", "Crashes if an agent dies", "Unknown option")
	tab.shows(".card[data-node=list][data-look=error]", "× 1", "Crashes if an agent dies")
	tab.shows(".card[data-fan-out] .agent-range", "× 0–")

	tab.clickText("[data-finding=crash-on-dead-agent] a", "Shows at line 3")
	tab.shows(".source-line[aria-current]", "found.files.map", "from line 2")
	tab.lists(".source-line:has(.margin-mark) .line-number", "2", "3", "4")
	tab.Click(".margin-mark[data-effect]")
	tab.shows(".source-line[aria-current]", "List the files.")
	tab.clickText("[data-finding=unknown-option] a", "sum")
	tab.shows(".card[data-node=sum][aria-current=true]")
	tab.shows(".drawer .finding-list", "modle")

	scene.WriteFile("audit.js", rehearsedMeta+strings.NewReplacer("found.files", "(found?.files ?? [])", "modle", "model").Replace(carelessAudit))
	tab.shows(".rehearsal", "No findings", "Tried")
	tab.lists(".finding-list, .finding-mark")
}

func TestPageShowsARehearsedRunAsNoRealOne(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, _ := newPageScene(t)
	id := scene.preview(scene.WriteFile("audit.js", rehearsedMeta+carelessAudit))
	tab := scene.open(id, "")
	tab.shows(".run-header", "Rehearsal")
	tab.shows(".card[data-node=sum][data-status=rehearsed]")
	tab.WaitFor(`document.title.startsWith('Rehearsal')`)
	for _, view := range []struct{ keys, selector, text string }{
		{"1", ".terminal[data-status=rehearsed]", "Pass"},
		{"2", "a.step-row", "Rehearsed"},
		{"j", ".drawer [data-section='Prompt as it would be sent']", "List the files."},
		{"", ".drawer [data-section=Options]", "schema"},
		{"", ".drawer [data-section='Stand-in answer']", "files"},
		{"3", "[data-section='Result, made from stand-in answers']", "PASS"},
		{"", "[data-section=Logs]", "Audited them all"},
	} {
		tab.Type(view.keys)
		tab.shows(view.selector, view.text)
		tab.shows(".rehearsal-banner", "not a real run")
		is.Equal(tab.count("[data-look=pass], [data-look=done], .scrubber, .run-row, .drawer textarea"), 0)
		shown := strings.Join(tab.texts(".main"), " ")
		for _, word := range []string{"Duration", "Tokens", "Started", "Completed"} {
			if strings.Contains(shown, word) {
				t.Errorf("%s says %q: %s", view.selector, word, shown)
			}
		}
	}

	file := exportFrom(scene, id, "Offline page")
	var archive struct {
		Status    string
		Rehearsal struct{ State string }
		Steps     []struct{ Status, Prompt string }
	}
	scene.server.GetJSON("/api/runs/"+id+"/export?format=json", &archive)
	is.Equal([]string{archive.Status, archive.Rehearsal.State, archive.Steps[0].Status}, []string{"preview", "finished", "rehearsed"})
	is.True(!strings.Contains(string(scene.server.Get("/api/runs/"+id+"/export?format=mermaid")), "rehearsed")) // it is the plan alone
	is.Equal(scene.server.Do(http.MethodGet, "/api/runs/"+id+"/export?format=otlp", "").Status, http.StatusBadRequest)
	tab = scene.openAddress(file + "?view=steps&step=0")
	tab.shows(".rehearsal", "not a real run", "2 findings")
	tab.shows(".drawer", "Never sent", "List the files.")
}

func TestPageSpellsOutOnlyOneOfAlikeFindings(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	const script = `const north = await agent('Look north.', { label: 'north' })
const south = await agent('Look south.', { label: 'south' })
await agent('Compare ' + north + ' with ' + south, { label: 'compare' })
`
	tab := scene.open(scene.preview(scene.WriteFile("audit.js", rehearsedMeta+script)), "")
	tab.shows(".rehearsal", "2 findings")
	tab.lists(".rehearsal .finding-line > b", "Bad value reaches a prompt")
	tab.clickText("[data-alike] a", "south")
	tab.shows(".drawer .finding-list", "south", "Line 3")
}

func TestPageSaysWhatARehearsalDidNotReach(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	const script = "const plan = await agent('Plan.', { label: 'plan' })\nif (plan?.length % 9973 > 9971) await agent('Trim it.', { label: 'trim' })\n"
	tab := scene.open(scene.preview(scene.WriteFile("audit.js", rehearsedMeta+script)), "")
	tab.shows(".rehearsal", "No findings", "1 call on the graph was not reached")
	tab.shows(".card[data-node=trim]", "not reached")
}

func TestPageSaysWhyAScriptWouldBeRefused(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	tab := scene.open(scene.preview(scene.WriteFile("audit.js", rehearsedMeta+"await agent('Plan.', { label: 'plan' })\nawait agent('Seed ' + Math.random())\n")), "")
	tab.shows("[data-rehearsal=refused]", "Would be refused", "Math.random")
	tab.shows(".card[data-status=pending]", "plan")
	tab.clickText(".finding-list a", "Line 3")
	tab.shows(".source-line[aria-current]:has(.margin-mark)", "Math.random", "Not deterministic")
	tab.Type("2")
	tab.shows("[data-state=no-route]", "Would be refused")
}

func TestPageDrawsAScriptThatNeverEnds(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	tab := scene.open(scene.preview(scene.WriteFile("audit.js", rehearsedMeta+"await agent('Plan.', { label: 'plan' })\n")), "")
	tab.shows(".rehearsal", "No findings")
	// One built-in operation that cannot be interrupted holds this rehearsal until its process is ended.
	scene.WriteFile("audit.js", rehearsedMeta+"await agent('Plan.', { label: 'slow' })\nnew Array(4e9).indexOf(1)\n")
	tab.shows("[data-rehearsal=pending]", "Rehearsing…")
	tab.lists(".card[data-status=pending] .node-label", "slow")
	scene.WriteFile("audit.js", rehearsedMeta+"await agent('Plan.', { label: 'spin' })\nwhile (true) {}\n")
	tab.shows("[data-finding=never-ends]", "Line 3")
	tab.lists(".card .node-label", "spin")
}

func TestPageSaysWhyAScriptWasNotRehearsed(t *testing.T) {
	t.Parallel()
	pgrep := harness.Need(t, "pgrep")
	scene, _ := newPageScene(t)
	id := scene.preview(scene.WriteFile("audit.js", rehearsedMeta+"await agent('Plan.', { label: 'plan' })\nnew Array(4e9).indexOf(1)\n"))
	tab := scene.open(id, "")
	tab.shows("[data-rehearsal=pending]", "Rehearsing…")
	exported := scene.WriteFile("copy.html", string(scene.server.Get("/api/runs/"+id+"/export?format=html")))

	// The server's only child is the process of this rehearsal.
	harness.Eventually(t, func() error {
		pid, err := strconv.Atoi(strings.TrimSpace(scene.Run(pgrep, "-P", strconv.Itoa(scene.server.PID)).Stdout))
		if err != nil {
			return err
		}
		child, err := os.FindProcess(pid)
		if err != nil {
			return err
		}
		return child.Kill()
	})
	tab.shows("[data-rehearsal=unavailable]", "Not rehearsed", "the script's process ended")
	tab.shows(".card[data-status=pending]", "plan")
	tab.Type("2")
	tab.shows("[data-state=no-route]", "Not rehearsed")

	scene.openAddress("file://"+filepath.ToSlash(exported)).shows(".rehearsal", "Not rehearsed", "before the rehearsal ended")
}

func TestPageKeepsTheTextOfARehearsalAsText(t *testing.T) {
	t.Parallel()
	const markup = "<img src=x onerror=alert(1)>"
	scene, _ := newPageScene(t)
	script := fmt.Sprintf("await agent(%[1]q, { label: %[1]q, %[1]q: 1 })\nlog(%[1]q)\nreturn %[1]q\n", markup)
	tab := scene.open(scene.preview(scene.WriteFile("audit.js", rehearsedMeta+script)), "&view=result&step=0")
	for _, selector := range []string{".rehearsal .finding-list", ".drawer [data-section^=Prompt]", "[data-section=Options]", "[data-section=Logs]"} {
		tab.shows(selector, markup)
	}
	is.New(t).Equal(tab.count("img"), 0)
}

func TestRehearseOpensThePageWithItsArguments(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	w.Setenv("SSH_CONNECTION", "10.0.0.1 50000 10.0.0.2 22")
	w.Unsetenv("BROWSER")
	save := func(verb string) string {
		return w.WriteFile("shop/audit.js", rehearsedMeta+"await agent('"+verb+" ' + args.file + '.', { label: 'audit' })\n")
	}
	said := w.Run("cwviz-serve", "rehearse", save("Audit"), "--args", `{"file": "cart.go"}`, "--open", "--json")
	is := is.New(t)
	is.Equal(said.Code, 0)
	is.True(json.Valid([]byte(said.Stdout)))
	is.True(strings.Contains(said.Stderr, "ssh -")) // it gives the way in from another machine
	_, rest, _ := strings.Cut(said.Stderr, "http://")
	tab := pageTab{harness.NewBrowser(t).Open("http://" + strings.Fields(rest)[0]), t}
	tab.shows(".card[data-status=rehearsed]")
	tab.Type("2j")
	tab.shows(".drawer", "Audit cart.go.")
	save("Look again at")
	tab.shows(".drawer", "Look again at cart.go.")
}

func TestPageEstimatesARehearsalFromPastRuns(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "fan-out")
	var past struct{ Script string }
	scene.server.GetJSON("/api/runs/"+ids[0]+"/details", &past)
	tab := scene.open(scene.preview(scene.WriteFile("shop/again.js", past.Script)), "")
	tab.shows("[data-estimate]", "minute", "1 past run")
	tab.lists(".run-row[aria-current]")
	is.New(t).Equal(tab.count(".run-row"), 1)
}

func TestReadOnlyPageFollowsARehearsalAndStartsNoOther(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	tab := scene.openAddress(scene.readOnlyLink(scene.preview(scene.WriteFile("audit.js", rehearsedMeta+carelessAudit))))
	tab.shows(".rehearsal", "2 findings")
	scene.WriteFile("audit.js", rehearsedMeta+"await agent('Plan.')\n")
	tab.shows(".rehearsal", "No findings")

	var ticket, session struct{ Ticket, Token string }
	harness.Must(t, json.Unmarshal(scene.server.Do(http.MethodPost, "/api/tickets", `{"read_only": true}`).Body, &ticket))
	harness.Must(t, json.Unmarshal(scene.server.Do(http.MethodPost, "/api/session", jsLiteral(map[string]string{"ticket": ticket.Ticket})).Body, &session))
	other := scene.server.Request(http.MethodPost, "/api/previews", jsLiteral(map[string]string{"path": scene.WriteFile("other.js", rehearsedMeta+carelessAudit)}))
	other.Header.Set("Authorization", "Bearer "+session.Token)
	is.New(t).Equal(scene.server.Send(other).Status, http.StatusForbidden)
}

func TestPageOfARehearsalIsAccessible(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	id := scene.preview(scene.WriteFile("audit.js", rehearsedMeta+carelessAudit))
	for _, look := range []struct {
		scheme        string
		width, height int64
	}{{"light", 1440, 900}, {"dark", 1440, 900}, {"light", 420, 800}} {
		tab := scene.open(id, "", prefer("prefers-color-scheme", look.scheme), chromedp.EmulateViewport(look.width, look.height))
		for _, view := range []struct{ keys, ready string }{{"1", ".finding-mark"}, {"4", ".line-note"}, {"2j", ".drawer .well"}} {
			tab.Type(view.keys)
			tab.shows(view.ready)
			tab.isAccessible(fmt.Sprint(look, view))
		}
		tab.Close()
	}
}
