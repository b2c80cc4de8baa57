package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

type pricedRun struct {
	USD      *float64 `json:"cost_usd"`
	AtLeast  bool     `json:"cost_at_least"`
	Unpriced []string
	Steps    []struct {
		Model string
		USD   float64 `json:"cost_usd"`
	}
}

// runOnModels runs an agent on each model, whose task is the model's name. Only their requests use tokens.
// It returns the run as cwviz shows it, and the dollars that the client gives for the session and for each model.
func runOnModels(t *testing.T, w *harness.World, models []string, agent func(model.Request) model.Reply) (shown pricedRun, total float64, byModel map[string]struct{ CostUSD float64 }) {
	t.Helper()
	launch := model.Turns(model.Launch(`export const meta = { name: 'priced', description: 'An agent on each model' }
await parallel(args.map(model => () => agent(model, { model })))`, models))
	w.Env = append(w.Env, harness.AnyModelAndSize...)
	client := w.RunClaude(model.Script{Agent: agent, Main: func(req model.Request) model.Reply {
		reply := launch(req)
		reply.Usage = &model.Usage{}
		return reply
	}}, "--allowedTools", "WebSearch")
	events := strings.Split(strings.TrimSpace(client.Stdout()), "\n")
	var result struct {
		USD    float64                              `json:"total_cost_usd"`
		Models map[string]struct{ CostUSD float64 } `json:"modelUsage"`
	}
	harness.Must(t, json.Unmarshal([]byte(events[len(events)-1]), &result))
	harness.Must(t, json.Unmarshal([]byte(w.MustRun("cwviz-serve", "show", "last", "--json")), &shown))
	return shown, result.USD, result.Models
}

func TestDollarsAreTheClientsOwn(t *testing.T) {
	t.Parallel()
	w, is := harness.NewWorld(t), is.New(t)
	usual := model.Usage{Input: 1234, Output: 5678, CacheRead: 40_000, CacheWrite: 9000, Writes: model.CacheWrites{FiveMinutes: 6000, Hour: 3000}}
	changes := map[string]func(*model.Usage){
		"claude-opus-4-6":            func(u *model.Usage) { u.Speed = "fast" },
		"claude-opus-5-6":            func(u *model.Usage) { u.Speed, u.Geo = "fast", "us" },
		"claude-haiku-5-5":           func(u *model.Usage) { u.CacheRead = 100_001 - u.Input - u.CacheWrite },
		"claude-sonnet-5":            func(u *model.Usage) { u.Geo, u.Tools.Searches = "us", 3 },
		"claude-sonnet-4-5-20250929": func(u *model.Usage) { u.CacheRead = 300_000 },
	}
	models := []string{
		"claude-opus-4-1-20250805", "claude-opus-4-20250514", "claude-3-5-haiku-20241022", "us.anthropic.claude-haiku-4-5-20251001-v1:0",
		"global.anthropic.claude-opus-4-5-20251101-v1:0", "claude-sonnet-4@20250514",
	}
	for name := range changes {
		models = append(models, name)
	}
	shown, total, byModel := runOnModels(t, w, models, func(req model.Request) model.Reply {
		reply := model.Turns(model.Use("Read", model.Object{"file_path": w.Path("shop/README.md")}))(req)
		reply.Usage = new(usual)
		// Only one of an agent's two messages is special, so that the price of their sum would be wrong.
		if change := changes[strings.TrimSpace(req.Prompt)]; change != nil && req.Turn == 1 {
			change(reply.Usage)
		}
		return reply
	})
	is.Equal(len(shown.Steps), len(models))
	for _, step := range shown.Steps {
		if want := byModel[step.Model].CostUSD + byModel[step.Model+"[1m]"].CostUSD; want == 0 || math.Abs(step.USD-want) > 1e-6 {
			t.Errorf("the agent on %s cost $%v, and the client says $%v", step.Model, step.USD, want)
		}
	}
	is.True(!shown.AtLeast)
	is.Equal(fmt.Sprintf("%.6f", *shown.USD), fmt.Sprintf("%.6f", total))
}

func TestAnUnknownModelIsNamedUntilTheUserPricesIt(t *testing.T) {
	t.Parallel()
	w, is := harness.NewWorld(t), is.New(t)
	shown, _, _ := runOnModels(t, w, []string{"claude-haiku-4-5", "our-model"}, func(model.Request) model.Reply {
		return model.Reply{Text: "Done.", Usage: &model.Usage{Output: 100_000}}
	})
	is.Equal([]any{*shown.USD, shown.AtLeast, shown.Unpriced}, []any{0.5, true, []string{"our-model"}})
	shows := func(want string) {
		t.Helper()
		if text := w.MustRun("cwviz-serve", "show", "last"); !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
	shows("at least $0.50 (no price for our-model) at API list prices")

	server := w.Serve()
	awaitRow := func(want string) {
		t.Helper()
		harness.Eventually(t, func() error {
			var list struct{ Runs []pricedRun }
			server.GetJSON("/api/runs", &list)
			if row := list.Runs[0]; row.USD == nil || fmt.Sprint(*row.USD, row.AtLeast) != want {
				return fmt.Errorf("the row is %+v", row)
			}
			return nil
		})
	}
	awaitRow("0.5 true")
	w.WriteFile(".local/state/cwviz/prices.json", `{"format": 1, "models": {"our-model": {"input": 2, "output": 20}}}`)
	awaitRow("2.5 false")
	shows("$2.50 at your own prices")

	w.WriteFile(".local/state/cwviz/prices.json", `{"format": 1, "models": {"our-model": {"input": 2}}}`)
	awaitRow("0.5 true")
	shows(`prices.json is not used, so the list prices hold: model "our-model": it needs "input" and "output"`)
}

// The tool's request is in no transcript, so cwviz cannot give the client's figure and must not claim to.
func TestARunWithAWebSearchCostsAtLeastWhatIsShown(t *testing.T) {
	t.Parallel()
	search := model.Turns(model.Use("ToolSearch", model.Object{"query": "select:WebSearch"}), model.Use("WebSearch", model.Object{"query": "prices"}))
	shown, total, _ := runOnModels(t, harness.NewWorld(t), []string{"claude-haiku-4-5"}, func(req model.Request) model.Reply {
		if slices.Equal(req.Tools, []string{"web_search"}) {
			return model.Reply{Text: "Found.", Usage: &model.Usage{Input: 10_000, Tools: model.ServerTools{Searches: 2}}}
		}
		return search(req)
	})
	is.New(t).True(shown.AtLeast && *shown.USD < total)
}
