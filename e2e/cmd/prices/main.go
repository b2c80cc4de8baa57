// Command prices refreshes the list prices that cwviz-serve embeds. It has the pinned Claude Code price requests of
// known sizes against a scripted model, so it needs no account and no network.
package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

const (
	// probe is how many tokens of one kind a measurement uses.
	probe = 1000
	// tier is the step in which cwviz keeps the size of a prompt, and longest a prompt that is past any threshold.
	tier, longest = 100_000, 900_001
)

type rates struct {
	Input        float64 `json:"input"`
	Output       float64 `json:"output"`
	CacheRead    float64 `json:"cache_read"`
	CacheWrite5m float64 `json:"cache_write_5m"`
	CacheWrite1h float64 `json:"cache_write_1h"`
}

type entry struct {
	rates
	Fast *rates     `json:"fast,omitempty"`
	Long *longRates `json:"long_prompt,omitempty"`
}

type longRates struct {
	Above int `json:"above_tokens"`
	rates
}

// extras are the prices that are the same for all models.
type extras struct{ searchUSD, usOnlyFactor float64 }

func main() { harness.Program(refresh) }

func refresh(t harness.T) {
	path := harness.Checkout(t, "vizserver/internal/model/price/prices.json")
	var table struct{ Models map[string]entry }
	harness.Must(t, json.Unmarshal(read(t, path), &table))
	w := harness.NewEmptyWorld(t)
	var common extras
	var kept []string
	for _, name := range candidates(t, table.Models) {
		s := openSession(t, w, name)
		if isListed(s, name) {
			table.Models[name] = measure(s)
			its := measureExtras(s)
			if common != (extras{}) && its != common {
				t.Fatalf("%s has %+v and other models %+v, which the table's format cannot say", name, its, common)
			}
			common = its
		} else if _, had := table.Models[name]; had {
			kept = append(kept, name)
		}
		s.close()
	}
	harness.Must(t, os.WriteFile(path, []byte(format(t, table.Models, common, kept)), 0o600))
	t.Logf("wrote %d models to %s", len(table.Models), path)
}

func read(t harness.T, path string) []byte {
	data, err := os.ReadFile(path)
	harness.Must(t, err)
	return data
}

// candidates returns the table's models, and whatever looks like a model's name in the client.
func candidates(t harness.T, known map[string]entry) []string {
	names := slices.Collect(maps.Keys(known))
	for _, name := range regexp.MustCompile(`claude-[a-z]+-\d(?:-\d{1,2}\b|-\d[a-z]|\b)`).FindAll(read(t, harness.Claude(t)), -1) {
		// The client's strings lie end to end, so a name can run into the next one.
		names = append(names, strings.TrimSuffix(strings.TrimRight(string(name), "abcdefghijklmnopqrstuvwxyz"), "-0"))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// isListed reports whether the client has a price for this very model. For any other it guesses.
func isListed(s *session, name string) bool {
	s.usd(model.Usage{Input: probe})
	use := s.last.Models[name]
	return use.Basis == "list" && strings.TrimSuffix(use.Canonical, "-0") == name
}

func measure(s *session) entry {
	e := entry{rates: measureRates(s, model.Usage{})}
	if fast := measureRates(s, model.Usage{Speed: "fast"}); fast != e.rates {
		e.Fast = &fast
	}
	long := measureRates(s, model.Usage{CacheRead: longest})
	if long == e.rates {
		return e
	}
	isLong := func(prompt int) bool { return tidy(s.usd(model.Usage{Input: prompt})*1e6/float64(prompt)) != e.Input }
	above := tier
	for above < longest && !isLong(above+1) {
		above += tier
	}
	if isLong(above) || above >= longest {
		s.t.Fatalf("long prompts cost more from a size that is no multiple of %d", tier)
	}
	e.Long = &longRates{above, long}
	return e
}

// measureRates adds tokens of each kind to a request, and sees how much dearer that gets.
func measureRates(s *session, base model.Usage) rates {
	before := s.usd(base)
	rate := func(add func(*model.Usage)) float64 {
		more := base
		add(&more)
		return tidy((s.usd(more) - before) * 1e6 / probe)
	}
	return rates{
		Input:        rate(func(u *model.Usage) { u.Input += probe }),
		Output:       rate(func(u *model.Usage) { u.Output += probe }),
		CacheRead:    rate(func(u *model.Usage) { u.CacheRead += probe }),
		CacheWrite5m: rate(func(u *model.Usage) { u.CacheWrite, u.Writes.FiveMinutes = probe, probe }),
		CacheWrite1h: rate(func(u *model.Usage) { u.CacheWrite, u.Writes.Hour = probe, probe }),
	}
}

func measureExtras(s *session) extras {
	return extras{
		searchUSD:    tidy(s.usd(model.Usage{Tools: model.ServerTools{Searches: 1}})),
		usOnlyFactor: tidy(s.usd(model.Usage{Input: probe, Geo: "us"}) / s.usd(model.Usage{Input: probe})),
	}
}

// tidy removes the error of subtracting one total from another.
func tidy(value float64) float64 { return math.Round(value*1e5) / 1e5 }

// format writes a line for each model, so that a change of price is a change of one line.
func format(t harness.T, models map[string]entry, common extras, kept []string) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(models)) {
		text, err := json.Marshal(models[name])
		harness.Must(t, err)
		lines = append(lines, fmt.Sprintf("    %q: %s", name, strings.NewReplacer(":", ": ", ",", ", ").Replace(string(text))))
	}
	source := "the list prices by which Claude Code " + harness.ClaudeVersion + " works out its own total_cost_usd"
	if len(kept) > 0 {
		source += "; it has none for " + strings.Join(kept, " and ") + ", which keep their last list prices"
	}
	return fmt.Sprintf(`{
  "format": 1,
  "date": %q,
  "source": %q,
  "web_search_usd": %v,
  "us_only_factor": %v,
  "models": {
%s
  }
}
`, time.Now().Format(time.DateOnly), source, common.searchUSD, common.usOnlyFactor, strings.Join(lines, ",\n"))
}
