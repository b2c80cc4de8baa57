package e2e

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

const portScript = `export const meta = { name: 'port', description: 'Port some files, then merge' }
await parallel(Array.from({ length: 8 }, (_, i) => () => agent('Port ' + i, { label: 'port:' + i })))
await agent('Merge.', { label: 'merge' })`

type forecastRun struct {
	Counts   map[string]int
	Forecast *struct {
		AgentsLeft int      `json:"agents_left"`
		EndsAt     *int64   `json:"ends_at"`
		USD        *float64 `json:"cost_usd"`
		AtLeast    bool     `json:"at_least"`
		Note       string
	}
}

func TestAForecastIsALowerBoundUntilAPastRunHasGoneAllTheWay(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	is := is.New(t)
	scene.Setenv("CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS", "2")
	// halfway holds a run with four agents done, two at work and two queued.
	halfway := func(check func(id string, shown forecastRun)) {
		var asked atomic.Int32
		release := make(chan struct{})
		client := scene.StartClaude(model.Script{Main: model.Turns(model.Launch(portScript, nil)), Agent: func(req model.Request) model.Reply {
			if asked.Add(1) > 4 {
				req.Hold(release)
			}
			return model.Reply{Text: "Done.", Delay: 100 * time.Millisecond, Usage: &model.Usage{Output: 50_000}}
		}})
		id := client.RunID()
		var shown forecastRun
		harness.Eventually(t, func() error {
			var list struct{ Runs []struct{ ID string } }
			if scene.server.GetJSON("/api/runs", &list); len(list.Runs) > 0 && list.Runs[0].ID == id {
				shown = forecastRun{}
				scene.server.GetJSON("/api/runs/"+id, &shown)
			}
			if shown.Forecast == nil || shown.Counts["done"] != 4 || shown.Counts["running"] != 2 {
				return fmt.Errorf("the run is %+v", shown)
			}
			return nil
		})
		check(id, shown)
		close(release)
		client.Succeed()
		harness.Eventually(t, func() error {
			shown = forecastRun{}
			if scene.server.GetJSON("/api/runs/"+id, &shown); shown.Forecast != nil {
				return fmt.Errorf("a run that has ended has the forecast %+v", shown.Forecast)
			}
			return nil
		})
	}

	halfway(func(id string, shown forecastRun) {
		f := shown.Forecast
		is.True(f.AtLeast && f.AgentsLeft == 4 && f.EndsAt == nil && f.USD == nil && strings.Contains(f.Note, "merge"))
		scene.open(id, "").shows(".run-header", "Cost", "$4.00", "least", "to go")
	})
	halfway(func(id string, shown forecastRun) {
		f := shown.Forecast
		is.True(!f.AtLeast && f.AgentsLeft == 5 && f.EndsAt != nil)
		is.True(*f.USD > 0) // how near it comes to $5 depends on how long the two have been held
		is.True(strings.Contains(scene.Run("cwviz-serve", "show", id).Stdout, " to go\n"))
		connectMCP(t, scene.World).expect("inspect_run", model.Object{"run": id}, `"cost_usd":4,`, `"forecast":"[^"]+ to go"`)
	})
}
