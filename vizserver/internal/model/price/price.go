// Package price turns tokens into dollars, at Anthropic's API list prices. A subscription does not bill those.
package price

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// Rates are the prices of one model, in dollars for a million tokens.
type Rates struct {
	Input        float64 `json:"input"`
	Output       float64 `json:"output"`
	CacheRead    float64 `json:"cache_read"`
	CacheWrite5m float64 `json:"cache_write_5m"`
	CacheWrite1h float64 `json:"cache_write_1h"`
	// LongPromptsCostMore marks a model with higher rates for long requests, which a sum of tokens cannot tell apart.
	LongPromptsCostMore bool `json:"long_prompts_cost_more"`
}

type table struct {
	Date   string           `json:"date"`
	Models map[string]Rates `json:"usd_per_million_tokens"`
}

//go:embed prices.json
var tableJSON []byte

var prices = sync.OnceValue(func() (t table) {
	if err := json.Unmarshal(tableJSON, &t); err != nil {
		panic(err)
	}
	return t
})

// modelID takes a model's name out of what may stand around it: the prefix of a cloud's region, a date, a version, and
// the size of the context, as in us.anthropic.claude-haiku-4-5-20251001-v1:0 or claude-opus-4-6[1m].
var modelID = regexp.MustCompile(`(?:^|[./])(claude(?:-[a-z]+|-\d{1,2})+?)(?:-0)?(?:-v\d)?(?:[-@]\d{8}|-latest)?(?:-v\d+(?::\d+)?)?(?:\[\w+\])?$`)

// Of returns the rates of a model.
func Of(model string) (rates Rates, known bool) {
	if match := modelID.FindStringSubmatch(strings.ToLower(model)); match != nil {
		rates, known = prices().Models[match[1]]
	}
	return rates, known
}

// USD returns the price of some tokens.
func (r Rates) USD(t run.Tokens) float64 {
	forAnHour := min(t.CacheWrite1h, t.CacheWrite)
	return (float64(t.Input)*r.Input + float64(t.Output)*r.Output + float64(t.CacheRead)*r.CacheRead +
		float64(t.CacheWrite-forAnHour)*r.CacheWrite5m + float64(forAnHour)*r.CacheWrite1h) / 1e6
}

// A Cost is the price of some use.
type Cost struct {
	USD float64
	// AtLeast tells that the true price may be higher. Unpriced names the models that have no price, which is one reason.
	AtLeast  bool
	Unpriced []string
}

// Plus returns the sum of two costs.
func (c Cost) Plus(d Cost) Cost {
	c.USD, c.AtLeast = c.USD+d.USD, c.AtLeast || d.AtLeast
	for _, model := range d.Unpriced {
		if at, found := slices.BinarySearch(c.Unpriced, model); !found {
			c.Unpriced = slices.Insert(slices.Clone(c.Unpriced), at, model)
		}
	}
	return c
}

// A Table has the prices of models. A nil one has the list prices.
type Table struct{}

// Sum prices use by several models.
func (*Table) Sum(usages []run.Usage) (cost Cost) {
	for _, usage := range usages {
		if usage.Tokens.Total() == 0 {
			continue
		}
		rates, known := Of(usage.Model)
		cost = cost.Plus(Cost{USD: rates.USD(usage.Tokens), AtLeast: !known || rates.LongPromptsCostMore})
		if !known {
			cost = cost.Plus(Cost{Unpriced: []string{usage.Model}})
		}
	}
	return cost
}
