package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
)

func TestAGateInAnyGraphFileHolds(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ workflow, file, onPublish, cause string }{
		"a .viz.yml":               {"release", "release.viz.yml", "gate: true", "approval at its gate"},
		"a slash in the name":      {"team/review", "team%2Freview.viz.yaml", "gate: true", "approval at its gate"},
		"a slash read as a folder": {"team/review", "team/review.viz.yaml", "gate: true", "approval at its gate in review.viz.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			w := controlWorld(t)
			w.WriteFile("shop/.claude-local/viz/"+test.file, releaseGraph(test.workflow, "", test.onPublish))
			c := startWriters(t, w, strings.Replace(releaseScript, "release", test.workflow, 1))
			c.release()
			c.approveHeldPublish(test.cause)
		})
	}
}

func TestAGraphFileWithATypoHoldsEveryAgent(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	w.WriteFile("shop/.claude-local/viz/team%2Freview.viz.yaml", releaseGraph("team/review", "", "gaet: true"))
	c := startWriters(t, w, strings.Replace(releaseScript, "release", "team/review", 1))
	c.release()
	draft := c.await("draft=waiting").Steps[0]
	is.Equal(c.made(), "")
	is.Equal(c.act("approve", draft.AgentID, ""), http.StatusOK)
	c.approveHeldPublish("team%2Freview.viz.yaml may set gates and could not be loaded")
}

func TestTheGatesOfAServersGraphOutlastTheServer(t *testing.T) {
	w := controlWorld(t)
	w.Serve("--graph", w.WriteFile("mine.yaml", releaseGraph("release", "gate: true", "gate: true")))
	c := startWriters(t, w, releaseScript)
	c.release()
	draft := c.await("draft=waiting").Steps[0]
	w.Server().Stop()
	w.Serve()
	is.New(t).Equal(c.act("approve", draft.AgentID, ""), http.StatusOK)
	c.approveHeldPublish("approval at its gate in mine.yaml")
}

// stateFaults each break the state folder, and return what mends it.
var stateFaults = map[string]func(*testing.T, *harness.World) (mend func() error){
	"read-only": func(t *testing.T, w *harness.World) func() error {
		t.Helper()
		w.WriteFile("state/kept", "")
		harness.Must(t, os.Chmod(w.StateDir(), 0o500))
		if os.Mkdir(filepath.Join(w.StateDir(), "probe"), 0o700) == nil {
			t.Skip("a folder's mode does not bind this user")
		}
		return func() error { return os.Chmod(w.StateDir(), 0o700) }
	},
	"nothing can be made in it": func(t *testing.T, w *harness.World) func() error {
		t.Helper()
		harness.Must(t, os.RemoveAll(w.StateDir()))
		w.WriteFile("state", "a file in the folder's place")
		return func() error { return os.Remove(w.StateDir()) }
	},
}

// brokenStateWorld has a state folder that is not named cwviz, since cwviz mends the mode of one that is, or that is empty.
func brokenStateWorld(t *testing.T, fault string) (w *harness.World, mend func() error) {
	t.Helper()
	t.Parallel()
	w = harness.NewWorld(t)
	w.Setenv("CWVIZ_STATE_DIR", w.Path("state"))
	w.MustRun("cwviz-install", "--control")
	return w, stateFaults[fault](t, w)
}

func TestAGateHoldsWhileTheStateFolderCannotBeWritten(t *testing.T) {
	t.Parallel()
	for fault := range stateFaults {
		t.Run(fault, func(t *testing.T) {
			w, mend := brokenStateWorld(t, fault)
			is := is.New(t)
			w.WriteFile(releaseFile, releaseGraph("release", "", "gate: true"))
			c := startWriters(t, w, releaseScript)
			c.release()
			harness.Eventually(t, func() error {
				if report := w.Run("cwviz-serve", "show", c.client.RunID()).Stdout; !strings.Contains(report, "publish waits for a repair of the state folder") || !strings.Contains(report, "The state folder cannot be written") {
					return errors.New(report)
				}
				return nil
			})
			time.Sleep(2 * time.Second) // the hook asks again meanwhile
			is.Equal(c.made(), "draft")
			is.NoErr(mend())
			w.Serve()
			c.approveHeldPublish("approval at its gate")
		})
	}
}

func TestARunWithNoGateIgnoresABrokenStateFolder(t *testing.T) {
	w, _ := brokenStateWorld(t, "nothing can be made in it")
	w.WriteFile("shop/.claude-local/viz/other.viz.yaml", releaseGraph("other", "gate: true", "lable: x"))
	c := startWriters(t, w, releaseScript)
	c.release()
	c.client.Succeed()
	is.New(t).Equal(c.made(), "draft publish")
}

func TestAGateFromThePageHoldsWhileTheStateFolderCannotBeRead(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	c := startWriters(t, w, releaseScript)
	draft := c.await("draft=running").Steps[0]
	is.Equal(c.actOnNode("gate", "publish", ""), http.StatusOK)
	folder := filepath.Join(w.StateDir(), "control")
	// A link to itself bars the way for root too, as a mode does not.
	is.NoErr(errors.Join(os.Rename(folder, w.Path("aside")), os.Symlink(folder, folder)))
	c.release()
	is.True(c.await("draft=waiting").Steps[0].Hold.Faulty)
	is.Equal([]any{c.made(), c.act("approve", draft.AgentID, "") == http.StatusOK}, []any{"", false})
	is.NoErr(errors.Join(os.Remove(folder), os.Rename(w.Path("aside"), folder)))
	c.approveHeldPublish("approval at its gate")
	is.Equal(c.made(), "draft publish")
}

func TestAHoldOutlastsTheDeletionOfTheControlState(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	c := startWriters(t, w, releaseScript)
	c.await("draft=running")
	is.Equal(c.actOnNode("gate", "publish", ""), http.StatusOK)
	c.release()
	c.await("draft=done publish=waiting")
	time.Sleep(time.Second) // the hook has seen its marker
	is.NoErr(os.RemoveAll(filepath.Join(w.StateDir(), "control")))
	c.approveHeldPublish("the record of its gate was lost")
}

// halfInstalledWorld has a server running, and a control hook that has lost the cwviz-serve beside it.
func halfInstalledWorld(t *testing.T) (w *harness.World, mend func() error) {
	t.Helper()
	w = controlWorld(t)
	hook, err := os.ReadFile(harness.Binary(t, "cwviz-hook"))
	harness.Must(t, err)
	lone := w.Path(harness.Exe("cwviz-hook"))
	harness.Must(t, os.WriteFile(lone, hook, 0o700))
	const settings = "shop/.claude/settings.local.json"
	w.WriteFile(settings, strings.ReplaceAll(w.ReadFile(settings), jsLiteral(harness.Binary(t, "cwviz-hook")), jsLiteral(lone)))
	w.Serve()
	return w, func() error { return os.Symlink(harness.Binary(t, "cwviz-serve"), w.Path(harness.Exe("cwviz-serve"))) }
}

func TestAGateHoldsWhileTheHookGetsNoDecision(t *testing.T) {
	w, mend := halfInstalledWorld(t)
	is := is.New(t)
	w.WriteFile(releaseFile, releaseGraph("release", "gate: true", "gate: true"))
	c := startWriters(t, w, releaseScript)
	c.release()
	draft := c.await("draft=waiting").Steps[0]
	is.True(draft.Hold.Faulty && strings.Contains(draft.Cause, "install cwviz again, or remove the gate"))
	is.Equal([]any{c.made(), c.act("approve", draft.AgentID, "")}, []any{"", http.StatusConflict})
	is.NoErr(mend())
	harness.Eventually(t, func() error {
		if status := c.act("approve", draft.AgentID, ""); status != http.StatusOK {
			return fmt.Errorf("approving gives %d", status)
		}
		return nil
	})
	c.approveHeldPublish("approval at its gate")
}

func TestARunWithNoGateIgnoresAHookThatGetsNoDecision(t *testing.T) {
	w, _ := halfInstalledWorld(t)
	w.WriteFile("shop/.claude-local/viz/other.viz.yaml", releaseGraph("other", "gate: true", ""))
	c := startWriters(t, w, releaseScript)
	c.release()
	c.client.Succeed()
	is.New(t).Equal(c.made(), "draft publish")
}

func TestAHookThatIsEndedLetsNoCallThrough(t *testing.T) {
	is, w := is.New(t), controlWorld(t)
	w.WriteFile(releaseFile, releaseGraph("release", "gate: true", ""))
	c := startWriters(t, w, releaseScript)
	c.release()
	c.await("draft=waiting")
	hook := w.MustRun(harness.Need(t, "pgrep"), "-P", strconv.Itoa(c.client.PID()), "-f", "cwviz-hook --control")
	w.MustRun("sh", "-c", "kill "+strings.TrimSpace(hook))
	c.approveHeldPublish(`"draft" passed its gate unheld`) // the model gave up on its refused call
	is.Equal(c.made(), "publish")
}
