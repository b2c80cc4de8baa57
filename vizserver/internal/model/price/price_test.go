package price

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

var (
	listPrices *Table
	million    = run.Tokens{Input: 1e6}
)

func usd(table *Table, usage run.Usage) float64 {
	return math.Round(table.Sum([]run.Usage{usage}).USD*1e6) / 1e6
}

func TestEverySpellingOfAModelHasItsPrice(t *testing.T) {
	for input, ids := range map[float64][]string{
		1: {
			"claude-haiku-4-5", "claude-haiku-4-5-20251001", "us.anthropic.claude-haiku-4-5-20251001-v1:0", "claude-haiku-4-5@20251001",
			"global.anthropic.claude-haiku-4-5-20251001-v1:0", "publishers/anthropic/models/claude-haiku-4-5@20251001", "anthropic/claude-haiku-4.5",
			"arn:aws:bedrock:eu-west-1:123456789012:inference-profile/eu.anthropic.claude-haiku-4-5-20251001-v1:0", "Claude-Haiku-4-5",
		},
		5:    {"claude-opus-4-6[1m]", "anthropic.claude-opus-4-6-v1", "us.anthropic.claude-opus-4-6-v1[1m]", "claude-opus-5"},
		3:    {"claude-sonnet-4-0", "claude-sonnet-4-20250514", "claude-3-5-sonnet-v2@20241022", "anthropic.claude-3-5-sonnet-20241022-v2:0:200k"},
		15:   {"claude-opus-4-20250514", "claude-opus-4-0", "claude-opus-4@20250514", "us.anthropic.claude-opus-4-1-20250805-v1:0", "claude-3-opus-20240229"},
		0.8:  {"claude-3-5-haiku-latest"},
		0.25: {"claude-3-haiku@20240307"},
		4:    {"claude-opus-5-5"},
		// A model that is newer than the table does not get the price of the one whose name it begins with.
		0: {"claude-opus-5-9", "claude-opus-5-turbo", "opus", "", "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1b2"},
	} {
		for _, id := range ids {
			if cost := listPrices.Sum([]run.Usage{{Model: id, Tokens: million}}); cost.USD != input || cost.AtLeast != (input == 0) {
				t.Errorf("%q costs %+v, want %v", id, cost, input)
			}
		}
	}
	date, _, _ := listPrices.Origin()
	_, err := time.Parse(time.DateOnly, date)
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
		cost := listPrices.Sum(usages)
		is.New(t).Equal(fmt.Sprintf("%.2f %v", cost.USD, cost.AtLeast), want+" false")
	}
}

func TestTermsChangeThePrice(t *testing.T) {
	for want, usage := range map[float64]run.Usage{
		4.5:  {Model: "claude-haiku-4-5", Tokens: run.Tokens{CacheWrite: 3e6, CacheWrite1h: 1e6}},
		30:   {Model: "claude-opus-4-6", Tokens: million, Terms: run.Terms{Fast: true}},
		5:    {Model: "claude-opus-4-6", Tokens: million, Terms: run.Terms{PromptOver: 900_000}},
		0.1:  {Model: "claude-haiku-5-5", Tokens: million},
		0.5:  {Model: "claude-haiku-5-5", Tokens: million, Terms: run.Terms{PromptOver: 100_000}},
		1.13: {Model: "claude-haiku-4-5", Tokens: million, Terms: run.Terms{USOnly: true}, Searches: 3},
		0.02: {Searches: 2},
	} {
		if got := usd(listPrices, usage); got != want {
			t.Errorf("%+v costs %v, want %v", usage, got, want)
		}
	}
}

func TestUseWithNoPriceMakesTheSumALowerBound(t *testing.T) {
	cost := listPrices.Sum([]run.Usage{
		{Model: "other", Tokens: million}, {Model: "claude-haiku-4-5", Tokens: million, Terms: run.Terms{Fast: true}},
		{Model: "other", Tokens: million, Terms: run.Terms{USOnly: true}}, {Model: "<synthetic>"},
	})
	is.New(t).Equal(cost, Cost{USD: 1, AtLeast: true, Unpriced: []string{"claude-haiku-4-5 in fast mode", "other"}})
}

func TestSummingUseChangesNoPrice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var each, summed []run.Usage
	for range 500 {
		written := random.Int64N(50_000)
		usage := run.Usage{
			Model: []string{"claude-haiku-5-5", "claude-opus-4-6"}[random.IntN(2)], Searches: random.Int64N(3),
			Tokens: run.Tokens{Input: random.Int64N(900), Output: random.Int64N(900), CacheRead: random.Int64N(250_000), CacheWrite: written, CacheWrite1h: written / 3},
		}
		usage.Terms = run.Terms{Fast: random.IntN(2) == 0, USOnly: random.IntN(2) == 0, PromptOver: run.PromptOver(usage.Tokens)}
		each, summed = append(each, usage), run.AddUsage(summed, usage)
	}
	is := is.New(t)
	stored, err := json.Marshal(summed)
	is.NoErr(err)
	var read []run.Usage
	is.NoErr(json.Unmarshal(stored, &read))
	is.Equal(read, summed)
	is.True(len(summed) <= 2*2*2*4)
	is.True(math.Abs(listPrices.Sum(each).USD-listPrices.Sum(summed).USD) < 1e-9)
}

func TestOwnPricesLieOverTheList(t *testing.T) {
	table, err := Override([]byte(`{"format": 1, "factor": 0.5, "web_search_usd": 1, "models": {
		"claude-opus-5-5": {"input": 8, "output": 20},
		"us.anthropic.claude-haiku-4-5-20251001-v1:0": {"input": 2, "output": 10},
		"Our-Model": {"input": 10, "output": 20, "cache_write_1h": 6, "fast": {"input": 40, "output": 40},
			"long_prompt": {"above_tokens": 200000, "input": 30, "output": 60}},
		"local": {"input": 0, "output": 0}}}`))
	is := is.New(t)
	is.NoErr(err)
	for _, test := range []struct {
		usage run.Usage
		twice float64
	}{
		{run.Usage{Model: "claude-opus-5-5@20270101", Tokens: million}, 8},
		{run.Usage{Model: "claude-opus-5-5", Tokens: run.Tokens{CacheRead: 1e6}}, 0.4}, // this model's own ratio
		{run.Usage{Model: "claude-opus-5-5", Tokens: million, Terms: run.Terms{Fast: true}}, 16},
		{run.Usage{Model: "us.anthropic.claude-haiku-4-5-20251001-v1:0", Tokens: million}, 2},
		{run.Usage{Model: "claude-haiku-4-5", Tokens: million, Searches: 2}, 3},
		{run.Usage{Model: "our-model[1m]", Tokens: run.Tokens{CacheRead: 1e6, CacheWrite: 2e6, CacheWrite1h: 1e6}}, 1 + 12.5 + 6},
		{run.Usage{Model: "our-model", Tokens: million, Terms: run.Terms{PromptOver: 100_000}}, 10},
		{run.Usage{Model: "our-model", Tokens: million, Terms: run.Terms{PromptOver: 200_000}}, 30},
		{run.Usage{Model: "our-model", Tokens: run.Tokens{Input: 1e6, Output: 1e6}, Terms: run.Terms{Fast: true, PromptOver: 300_000}}, 40 + 60},
	} {
		if got := usd(table, test.usage); got != test.twice/2 {
			t.Errorf("%+v costs %v, want %v", test.usage, got, test.twice/2)
		}
	}
	is.Equal(table.Sum([]run.Usage{{Model: "local", Tokens: million}}), Cost{})
	is.Equal(usd(listPrices, run.Usage{Model: "claude-opus-5-5", Tokens: million}), 4.0) // the list is left as it was
}

func TestABadFileSaysWhatIsWrong(t *testing.T) {
	entry := func(text string) string { return `{"format": 1, "models": {"m": ` + text + `}}` }
	for text, want := range map[string]string{
		``:                                     "it is empty",
		`{"format": 1`:                         "ends before its closing brace",
		`{}`:                                   `it needs "format": 1`,
		`{"format": 2, "new": true}`:           "it has format 2",
		"{\"format\": 1,\n}":                   "line 2: it is not JSON",
		`{"format": 1} {}`:                     "more text after",
		`{"format": 1, "model": {}}`:           `unknown field "model"`,
		`{"format": 1, "models": []}`:          "found array where an object belongs",
		`{"format": 1, "factor": -1}`:          `"factor" is -1`,
		entry(`{"input": "$3", "output": 1}`):  "line 1: found string where a number belongs",
		entry(`{"input": 3}`):                  `model "m": it needs "input" and "output"`,
		entry(`null`):                          `model "m": it needs`,
		entry(`{"input": 1e300, "output": 1}`): `"input" is 1e+300`,
		entry(`{"input": 1, "output": 1, "long_prompt": {"above_tokens": 128000, "input": 2, "output": 2}}`): "100000 or a multiple",
	} {
		if _, err := Override([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}

func BenchmarkSum(b *testing.B) {
	usages := []run.Usage{{Model: "us.anthropic.claude-haiku-4-5-20251001-v1:0", Tokens: million}}
	for b.Loop() {
		listPrices.Sum(usages)
	}
}
