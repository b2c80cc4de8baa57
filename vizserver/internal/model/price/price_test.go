package price

import (
	"fmt"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

func TestEverySpellingOfAModelHasItsPrice(t *testing.T) {
	for model, input := range map[string]float64{
		"claude-haiku-4-5": 1, "claude-haiku-4-5-20251001": 1, "us.anthropic.claude-haiku-4-5-20251001-v1:0": 1, "claude-haiku-4-5@20251001": 1,
		"claude-opus-4-6[1m]": 5, "anthropic.claude-opus-4-6-v1": 5, "claude-sonnet-4-0": 3, "claude-sonnet-4-20250514": 3,
		"claude-3-5-sonnet-v2@20241022": 3, "claude-3-5-haiku-latest": 0.8, "claude-opus-5": 5, "claude-opus-5-5": 4,
		// A model that is newer than the table does not get the price of the one whose name it begins with.
		"claude-opus-5-9": 0, "claude-opus-5-turbo": 0, "opus": 0, "": 0,
	} {
		if rates, known := Of(model); rates.Input != input || known != (input > 0) {
			t.Errorf("%q costs %v (known: %v), want %v", model, rates.Input, known, input)
		}
	}
	_, err := time.Parse(time.DateOnly, prices().Date)
	is.New(t).NoErr(err)
}

// The sums of two public runs, with the dollars that ccusage 20.0.24 gives for them.
func TestRealRunsCostWhatAnotherToolSays(t *testing.T) {
	use := func(model string, input, output, read, written int64) run.Usage {
		return run.Usage{Model: model, Tokens: run.Tokens{Input: input, Output: output, CacheRead: read, CacheWrite: written}}
	}
	for want, usages := range map[string][]run.Usage{
		"51.85": {use("claude-sonnet-5", 123_617, 1_214_875, 100_793_557, 3_780_306), use("claude-opus-5", 207, 56_462, 14_320_924, 203_159)},
		"24.22": {use("claude-sonnet-4-6", 107_945, 410_170, 28_705_428, 1_578_597), use("claude-opus-4-6", 7746, 29_527, 3_242_763, 130_586)},
	} {
		cost := new(Table).Sum(usages)
		is.New(t).Equal(fmt.Sprintf("%.2f %v", cost.USD, cost.AtLeast), want+" false")
	}
}

func TestWritesThatAreKeptForAnHourCostMore(t *testing.T) {
	cost := new(Table).Sum([]run.Usage{{Model: "claude-haiku-4-5", Tokens: run.Tokens{CacheWrite: 3e6, CacheWrite1h: 1e6}}})
	is.New(t).Equal(cost, Cost{USD: 2*1.25 + 2})
}

func TestAnUnknownModelMakesTheSumALowerBound(t *testing.T) {
	million := run.Tokens{Input: 1e6}
	cost := new(Table).Sum([]run.Usage{{Model: "claude-haiku-4-5", Tokens: million}, {Model: "other", Tokens: million}, {Model: "<synthetic>"}})
	is.New(t).Equal(cost, Cost{USD: 1, AtLeast: true, Unpriced: []string{"other"}})
}
