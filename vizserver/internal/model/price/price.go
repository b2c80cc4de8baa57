// Package price turns use into dollars, at Anthropic's API list prices or the user's own. It is pure.
package price

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// Rates are in dollars for a million tokens.
type Rates struct {
	Input, Output, CacheRead, CacheWrite5m, CacheWrite1h float64
}

// USD returns the price of some tokens.
func (r Rates) USD(t run.Tokens) float64 {
	forAnHour := min(t.CacheWrite1h, t.CacheWrite)
	return (float64(t.Input)*r.Input + float64(t.Output)*r.Output + float64(t.CacheRead)*r.CacheRead +
		float64(t.CacheWrite-forAnHour)*r.CacheWrite5m + float64(forAnHour)*r.CacheWrite1h) / 1e6
}

// higher returns the higher rate of each kind.
func higher(a, b Rates) Rates {
	return Rates{
		max(a.Input, b.Input), max(a.Output, b.Output), max(a.CacheRead, b.CacheRead),
		max(a.CacheWrite5m, b.CacheWrite5m), max(a.CacheWrite1h, b.CacheWrite1h),
	}
}

// A model has all the rates of one model.
type model struct {
	usual Rates
	// fast and long are nil for a model that has no such rates.
	fast, long *Rates
	// longAbove is the size of a prompt, in tokens, above which the whole request is billed at the long rates.
	longAbove int64
}

// rates returns the rates on some terms. They are not complete for fast mode on a model that has no rates for it.
func (m *model) rates(terms run.Terms) (rates Rates, complete bool) {
	isLong := m.long != nil && terms.PromptOver >= m.longAbove
	switch isFast := terms.Fast && m.fast != nil; {
	case isFast && isLong:
		return higher(*m.fast, *m.long), true
	case isFast:
		return *m.fast, true
	case isLong:
		return *m.long, !terms.Fast
	default:
		return m.usual, !terms.Fast
	}
}

// A Cost is the price of some use.
type Cost struct {
	USD float64
	// AtLeast tells that some use has no price. Unpriced names its models, in order.
	AtLeast  bool
	Unpriced []string
}

// Plus returns the sum of two costs.
func (c Cost) Plus(d Cost) Cost {
	c.USD, c.AtLeast = c.USD+d.USD, c.AtLeast || d.AtLeast
	for _, name := range d.Unpriced {
		if at, found := slices.BinarySearch(c.Unpriced, name); !found {
			c.Unpriced = slices.Insert(slices.Clone(c.Unpriced), at, name)
		}
	}
	return c
}

// Sum prices the use of one message, or of many.
func (t *Table) Sum(usages []run.Usage) (cost Cost) {
	t = t.orList()
	for _, usage := range usages {
		rates, unpriced := t.rates(usage)
		usd := rates.USD(usage.Tokens)
		if usage.Terms.USOnly {
			usd *= t.usOnlyFactor
		}
		cost.USD += (usd + float64(usage.Searches)*t.searchUSD) * t.factor
		if unpriced != "" {
			cost = cost.Plus(Cost{AtLeast: true, Unpriced: []string{unpriced}})
		}
	}
	return cost
}

// rates returns the rates of some use as far as they are known, and otherwise the name of what has no price.
func (t *Table) rates(usage run.Usage) (rates Rates, unpriced string) {
	if usage.Tokens.Total() == 0 {
		return Rates{}, ""
	}
	found := t.find(usage.Model)
	switch {
	case usage.Model == "":
		return Rates{}, "a model with no name"
	case found == nil:
		return Rates{}, usage.Model
	}
	rates, complete := found.rates(usage.Terms)
	if !complete {
		return rates, usage.Model + " in fast mode"
	}
	return rates, ""
}
