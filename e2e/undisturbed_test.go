package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

// TestRunIsUndisturbed has the real client do one run without cwviz, and again with cwviz in each kind of trouble.
func TestRunIsUndisturbed(t *testing.T) {
	t.Parallel()
	bare := harness.NewEmptyWorld(t)
	want := clientOutcome(t, bare, bare.RunClaude(mainJobModel(func(model.Request) {})))
	is.New(t).True(strings.Contains(want.Record, `"report":"Finished."`)) // the run went to its end

	troubles := map[string]struct {
		before, midRun func(*testing.T, *harness.World)
	}{
		"healthy server":    {},
		"server died early": {before: func(_ *testing.T, w *harness.World) { w.Serve().Kill() }},
		"server dies":       {midRun: func(_ *testing.T, w *harness.World) { w.Server().Kill() }},
		"server hangs": {before: func(_ *testing.T, w *harness.World) {
			w.MustRun("sh", "-c", "kill -STOP "+strconv.Itoa(w.Serve().PID))
		}},
		"server is absent": {before: func(t *testing.T, w *harness.World) {
			harness.Must(t, os.Remove(w.Path("bin/"+harness.Exe("cwviz-serve"))))
		}},
	}
	for name, trouble := range troubles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is := is.New(t)
			w := harness.NewEmptyWorld(t)
			harness.Must(t, os.CopyFS(w.Path("bin"), os.DirFS(harness.BinDir(t))))
			w.AddToPath(w.Path("bin"))
			w.MustRun("cwviz-install")
			if trouble.before != nil {
				trouble.before(t, w)
			}
			release := make(chan struct{})
			client := w.StartClaude(mainJobModel(func(req model.Request) { req.Hold(release) }))
			client.RunID()
			if trouble.midRun != nil {
				trouble.midRun(t, w)
			}
			close(release)

			is.Equal(clientOutcome(t, w, client), want)
			is.True(!strings.Contains(strings.ToLower(client.Stdout()), "cwviz")) // nothing of cwviz is in the client's output
		})
	}
}

// runOutcome is all of a client's work that does not vary from one time to the next.
type runOutcome struct {
	Code   int
	Stderr string
	// Record has the run's status, result and logs, and how each agent ended.
	Record string
	// Events are the kinds of event that the client printed.
	Events []string
}

func clientOutcome(t *testing.T, w *harness.World, client *harness.Client) runOutcome {
	t.Helper()
	is := is.New(t)
	result := client.Wait()
	outcome := runOutcome{Code: result.Code, Stderr: result.Stderr}
	for line := range strings.Lines(result.Stdout) {
		var event struct{ Type, Subtype string }
		is.NoErr(json.Unmarshal([]byte(line), &event)) // the client prints nothing but its events
		outcome.Events = append(outcome.Events, event.Type+"/"+event.Subtype)
	}
	outcome.Events = slices.Compact(slices.Sorted(slices.Values(outcome.Events)))

	files, _ := filepath.Glob(w.Path(".claude/projects/*/*/workflows/" + client.RunID() + ".json"))
	is.Equal(len(files), 1) // the run has a record
	data, err := os.ReadFile(files[0])
	is.NoErr(err)
	var record struct {
		Status, Error    string
		Result, Logs     any
		WorkflowProgress []struct {
			Label, State, Error, ResultPreview string
			Attempt, ToolCalls                 int
		}
	}
	is.NoErr(json.Unmarshal(data, &record))
	data, err = json.Marshal(record)
	is.NoErr(err)
	outcome.Record = string(data)
	return outcome
}
