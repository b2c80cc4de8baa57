package e2e

import (
	"encoding/json"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

// The death in the job is swallowed into a null, which strikes on the last line.
const carelessScript = `export const meta = { name: 'careless', description: 'Trusts its agents' }
await agent('Plan it.', { label: 'plan' })
const sizes = await parallel(['a', 'b'].map(file => async () => {
  const text = await agent('Read ' + file, { label: 'read' })
  return { size: text.length }
}))
return sizes.map(one => one.size)
`

func TestAPredictedCrashHappensInTheRealClient(t *testing.T) {
	t.Parallel()
	is, w := is.New(t), harness.NewWorld(t)
	path := w.WriteFile("shop/careless.js", carelessScript)
	var report struct {
		Findings []struct {
			Code   string
			Line   int
			Effect struct{ Line int }
		}
		Estimate *struct {
			Runs int
			USD  struct{ Min float64 }
		}
	}
	rehearse := func() {
		is.NoErr(json.Unmarshal([]byte(w.Run("cwviz-serve", "rehearse", path, "--json").Stdout), &report))
	}
	rehearse()
	is.Equal(len(report.Findings), 1)
	is.Equal([]any{report.Findings[0].Code, report.Findings[0].Line}, []any{"crash-on-dead-agent", 4})
	is.True(report.Estimate == nil) // the workflow has never run

	client := w.RunClaude(model.Script{
		Main: model.Turns(model.Launch(carelessScript, nil)),
		Agent: func(request model.Request) model.Reply {
			if request.Prompt == "Read a" {
				return model.Die("overloaded")
			}
			return model.Say("Here it is.")
		},
	})
	var details struct {
		ErrorLine int `json:"error_line"`
	}
	w.Serve().GetJSON("/api/runs/"+client.RunID()+"/details", &details)
	is.Equal(details.ErrorLine, report.Findings[0].Effect.Line)
	is.Equal(details.ErrorLine, 7)

	rehearse()
	is.True(report.Estimate != nil && report.Estimate.Runs == 1 && report.Estimate.USD.Min > 0)
}
