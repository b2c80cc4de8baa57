package e2e

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
	"github.com/cwviz/cwviz/vizserver/replay"
)

func keptFile(w *harness.World, runID string) string {
	return filepath.Join(w.StateDir(), "kept", runID+".cwviz")
}

func isKept(w *harness.World, runID string) bool {
	_, err := os.Stat(keptFile(w, runID))
	return err == nil
}

func awaitKept(t *testing.T, w *harness.World, runID string) {
	harness.Eventually(t, func() error {
		_, err := os.Stat(keptFile(w, runID))
		return err
	})
}

// playNow plays a recording whose times all lie after now, and returns its run.
func playNow(t *testing.T, w *harness.World, name string) (runID string) {
	w.Player(name, replay.Options{Start: time.Now()}).End()
	moments := harness.Case(t, name).Moments
	return moments[len(moments)-1].Runs[0].ID
}

func TestEveryRunIsKeptAsItEnds(t *testing.T) {
	t.Parallel()
	is, w := is.New(t), harness.NewWorld(t)
	before := w.Play("2.1.358/agent-error")
	w.MustRun("cwviz-install", "--keep")

	unserved := playNow(t, w, "2.1.358/script-throws")
	server := w.Serve()
	awaitKept(t, w, unserved)
	server.Stop()
	w.MustRun("cwviz-serve", "forget", unserved)

	// This one has no record, and nothing but its client's death tells of its end.
	const name = "2.1.358/client-killed"
	moments := harness.Case(t, name).Moments
	killed, playback := moments[0].Runs[0].ID, w.Player(name, replay.Options{Start: time.Now()})
	playback.Reach(moments[0])
	server = w.Serve()
	is.Equal(server.Do("POST", "/api/runs/"+killed+"/keep", "").Status, http.StatusConflict)
	playback.End()
	awaitKept(t, w, killed)
	server.Stop()
	is.True(!isKept(w, before) && !isKept(w, unserved))
}

func TestPageKeepsARunThatIsAboutToExpire(t *testing.T) {
	t.Parallel()
	is, w := is.New(t), harness.NewWorld(t)
	expiring, fresh := w.Play("2.1.358/retry-loop"), w.Play("2.1.358/nested")
	projects := filepath.Join(w.Getenv("HOME"), ".claude", "projects")
	folders, err := filepath.Glob(filepath.Join(projects, "*", "*", "subagents", "workflows", expiring))
	is.NoErr(err)
	is.NoErr(os.Chtimes(filepath.Join(folders[0], "..", "..", "..")+".jsonl", time.Time{}, time.Now().AddDate(0, 0, -27)))
	server, browser := w.Serve(), harness.NewBrowser(t)

	page := browser.Open(server.PageURL(fresh))
	page.Click("#export-menu")
	page.Click(".keep-choice")
	page.WaitFor(`document.querySelector('.keep-choice b').textContent === 'Kept'`)
	is.True(isKept(w, fresh))

	page = browser.Open(server.PageURL(expiring))
	page.WaitFor(`document.querySelector('[data-attention=expiring]')?.textContent.includes('on, Claude Code may delete this run')`)
	page.Click("[data-attention=expiring] button")
	page.WaitFor(`!document.querySelector('[data-attention=expiring]') && document.querySelectorAll('.run-row .badge').length === 2`)

	// The server reads on from the copy, and lets go of the run when that is forgotten.
	path := "/api/runs/" + expiring + "/steps/0"
	step := string(server.Get(path))
	is.NoErr(os.RemoveAll(projects))
	is.Equal(string(server.Get(path)), step)
	is.Equal(server.Do("POST", "/api/runs/"+expiring+"/actions", `{"kind":"cap","usd":1}`).Status, http.StatusForbidden)
	w.MustRun("cwviz-serve", "forget", expiring)
	harness.Eventually(t, func() error {
		if strings.Contains(string(server.Get("/api/runs")), expiring) {
			return errors.New("the run is still listed")
		}
		return nil
	})
	is.Equal(page.Errors(), []string(nil))
}

func TestARealRunIsKeptWithNoPageOpen(t *testing.T) {
	t.Parallel()
	is, w := is.New(t), harness.NewWorld(t)
	harness.Claude(t)
	w.MustRun("cwviz-install", "--keep")
	runID := w.RunClaude(mainJobModel(func(model.Request) {})).RunID()
	awaitKept(t, w, runID)
	shown, plan := w.MustRun("cwviz-serve", "show", runID, "--json"), w.MustRun("cwviz-serve", "rewind", runID, "--failed", "--dry-run")
	is.True(strings.Contains(shown, `"kept":true`))

	is.NoErr(os.RemoveAll(filepath.Join(w.Getenv("HOME"), ".claude", "projects")))
	revision := regexp.MustCompile(`,"revision":\d+`)
	is.Equal(revision.ReplaceAllString(w.MustRun("cwviz-serve", "show", runID, "--json"), ""), revision.ReplaceAllString(shown, ""))
	is.Equal(w.MustRun("cwviz-serve", "rewind", runID, "--failed", "--dry-run"), plan)
}

func TestAKeptRewindNeedsNothingElseAndIsForgottenWhole(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newRewindWorld(t, harness.NewWorld(t))
	// The reused results are too large for the script, and go into the state folder.
	const secret = "what only an agent saw "
	reused := []string{"read 0", "read 1", "read 2"}
	for _, label := range reused {
		r.on(label+"#1", model.Turns(model.Say(strings.Repeat(secret, 8000))))
	}
	first := r.start(rewindMeta + "await parallel([0, 1, 2].map(n => () => agent('read ' + n)))\nreturn await agent('sum ' + args.goal)")
	second := r.rewind(first, reused, "--from", "sum it").ID
	aboutTheCopy := regexp.MustCompile(`,"kept":true|,"revision":\d+|"exported_at":\d+`)
	views := func() string {
		said := []string{r.MustRun("cwviz-serve", "compare", first, second, "--json"), r.MustRun("cwviz-serve", "rewind", second, "--from", "sum it", "--dry-run")}
		for _, id := range []string{first, second} {
			said = append(said, r.MustRun("cwviz-serve", "export", id, "--format", "json", "--transcripts", "--output", "-"))
		}
		return aboutTheCopy.ReplaceAllString(strings.Join(said, ""), "")
	}
	r.MustRun("cwviz-serve", "keep", first)
	r.MustRun("cwviz-serve", "keep", second)
	want, aside := views(), t.TempDir()
	is.True(regexp.MustCompile(`done → done, 3 cached .* → 0s`).MatchString(r.MustRun("cwviz-serve", "compare", first, second)))
	is.NoErr(os.RemoveAll(filepath.Join(r.Getenv("HOME"), ".claude", "projects")))
	move := func(from, to string) {
		for _, name := range []string{"launches", "rewinds"} {
			is.NoErr(os.Rename(filepath.Join(from, name), filepath.Join(to, name)))
		}
	}
	move(r.StateDir(), aside)
	is.True(views() == want)

	move(aside, r.StateDir())
	r.MustRun("cwviz-serve", "forget", first)
	r.MustRun("cwviz-serve", "forget", second)
	for _, name := range []string{"kept", "launches", "rewinds"} {
		left, err := filepath.Glob(filepath.Join(r.StateDir(), name, "*"))
		is.NoErr(err)
		is.Equal(len(left), 0)
	}
}
