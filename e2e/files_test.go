package e2e

import (
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

const editingScript = `export const meta = { name: 'editing', description: 'Two agents share a file' }
await agent('setup', { label: 'setup' })
await parallel(['left', 'right'].map(side => () => agent(side, { label: side })))`

// runEditing has the real client run agents that edit one file side by side. The right one dies after its edit.
func runEditing(w *harness.World) (runID string) {
	notes := w.Path("shop/notes.txt")
	edit := func(before, after string) model.Reply {
		return model.Use("Edit", model.Object{"file_path": notes, "old_string": before, "new_string": after})
	}
	read := model.Use("Read", model.Object{"file_path": notes})
	plans := map[string]func(model.Request) model.Reply{
		"setup": model.Turns(
			model.Use("Write", model.Object{"file_path": notes, "content": "one\ntwo\nthree\n"}), edit("absent", "never"),
			model.Use("Bash", model.Object{"command": `echo 'Échec: "zq<b>"' | tee build.log`}), model.Say("Done."),
		),
		"left":  model.Turns(read, edit("one", "zqleft"), model.Say("Done.")),
		"right": model.Turns(read, edit("three", "zqright"), model.Die("gone")),
	}
	// The left agent edits first, and is at work until the right one has edited too.
	leftEdited, rightEdited := make(chan struct{}), make(chan struct{})
	noteLeft, noteRight := sync.OnceFunc(func() { close(leftEdited) }), sync.OnceFunc(func() { close(rightEdited) })
	return w.RunClaude(model.Script{Main: model.Turns(model.Launch(editingScript, nil)), Agent: func(req model.Request) model.Reply {
		switch name := strings.TrimSpace(req.Prompt); {
		case name == "left" && req.Turn == 2:
			noteLeft()
			req.Hold(rightEdited)
		case name == "right" && req.Turn == 0:
			req.Hold(leftEdited)
		case name == "right" && req.Turn == 2:
			noteRight()
		}
		return plans[strings.TrimSpace(req.Prompt)](req)
	}}, "--allowedTools", "Write", "Edit", "Bash").RunID()
}

func TestFilesAndSearchFromTheCommandLineAndTheRoutes(t *testing.T) {
	t.Parallel()
	w := harness.NewWorld(t)
	id := runEditing(w)
	harness.Must(t, os.Remove(w.Path("shop/notes.txt"))) // the project is never read
	has := func(text string, wanted ...string) {
		t.Helper()
		for _, want := range wanted {
			if !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
				t.Errorf("want %s in:\n%s", want, text)
			}
		}
	}
	has(w.MustRun("cwviz-serve", "files", id), "notes.txt +5 -2 overlap, attempt died, new 3 steps: setup, left, right", "Inferred", "build.log written setup")
	has(w.MustRun("cwviz-serve", "files", id, "--diff"), "@@ -1,3 +1,3 @@ zqleft two -three +zqright", "| tee build.log")
	has(w.MustRun("cwviz-serve", "show", id), "2 agents that were at work at the same time edited notes.txt")
	has(w.MustRun("cwviz-serve", "search", `éCHEC: "ZQ<`, "--limit", "1", "--json"), `"label":"setup"`, `"kind":"tool_result"`, `"more":true`)
	is.New(t).Equal(w.MustRun("cwviz-serve", "search", "old_string"), "")

	plain := w.MustRun("cwviz-serve", "export", id)
	has(plain, "build.log")
	is.New(t).True(!strings.Contains(plain, "zqleft") && !strings.Contains(plain, "tee build")) // transcript text

	server := w.Serve()
	is.New(t).Equal(strings.TrimSpace(string(server.Get("/api/runs/"+id+"/files"))), strings.TrimSpace(w.MustRun("cwviz-serve", "files", id, "--json")))
	has(string(server.Get("/api/search?q=zqright&order=oldest")), `event: found data: {"hits":[{"run":"`+id, `event: done data: {"hits":[],"more":false,"runs":1}`)
}

func TestPageShowsFilesAndSearchesContents(t *testing.T) {
	t.Parallel()
	scene, ids := newPageScene(t, "retry-loop")
	id := runEditing(scene.World)
	tab := scene.open(ids[0], "")

	tab.shortcut("/", "run-search")
	tab.Type(`"ZQ<b>"`)
	tab.shows(".hits-summary", "2 hits in 1 agent")
	tab.shows("[data-hit=first]", "setup")
	tab.Click(".hit")
	tab.isAt("run", id)
	tab.shows(".drawer mark", `"zq<b>"`)
	tab.isAccessible("hits")

	tab.clickText("[data-attention=overlap] a", "notes.txt")
	tab.shows(`[data-file="notes.txt"]`, "Overlap", "Attempt died", "3 agents", "zqright")
	tab.shows("[data-files=inferred]", "build.log")
	tab.isAccessible("files")
	tab.clickText(".change-head a", "left")
	tab.shows(".drawer .diff", "zqleft")

	address := exportFrom(scene, id, "with transcripts")
	file := scene.openAddress(address + "?view=files")
	file.shows(".file-card .diff", "one")
	file.shortcut("/", "run-search")
	file.Type("zqRIGHT")
	file.shows(".hits-summary", "1 hit in 1 agent")
	file.Click(".hit")
	file.shows(".drawer mark", "zqright")
	file.isAt("view", "files")
	is.New(t).Equal(file.Errors(), nil)

	for sought, want := range map[string]string{"old_string": "No hit", "edit": "3 hits in 3 agents", `échec: "zq`: "2 hits in 1 agent"} {
		query := "search=" + url.QueryEscape(sought)
		scene.open(id, "&within=run&"+query).shows(".hits[data-state=done] .hits-summary", want)
		scene.openAddress(address+"?"+query).shows(".hits[data-state=done] .hits-summary", want)
	}
}
