package profile

import (
	"github.com/cwviz/cwviz/vizserver/internal/model/price"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// A bill is the dollars that a finding would take out of turns. They are taken only if it is reported.
type bill struct {
	price.Cost
	items map[turnOf]float64
}

type turnOf struct {
	attempt *attempt
	turn    int
}

func (p *profiler) price(usage run.Usage) price.Cost { return p.Prices.Sum([]run.Usage{usage}) }

// priceAs prices some tokens by the model and the terms of a use.
func (p *profiler) priceAs(use *run.Usage, tokens run.Tokens) price.Cost {
	return p.price(run.Usage{Model: use.Model, Terms: use.Terms, Tokens: tokens})
}

// charge adds to a bill a part of a turn's cost, as far as no finding has that part yet.
// An attempt that stalled is in its finding whole.
func (p *profiler) charge(b *bill, a *attempt, turn int, part price.Cost) {
	if a.Stalled {
		return
	}
	key := turnOf{a, turn}
	left := p.price(a.work.Turns[turn].Usage).USD - b.items[key]
	if a.claimed != nil {
		left -= a.claimed[turn]
	}
	part.USD = max(0, min(part.USD, left))
	if b.items == nil {
		b.items = map[turnOf]float64{}
	}
	b.items[key] += part.USD
	b.Cost = b.Plus(part)
}

// chargeCall adds a call's share of its turn: of the answer, and of reading the context once more. What the turn wrote to
// the cache is left out, since the next turn would have had to write it.
func (p *profiler) chargeCall(b *bill, a *attempt, call *run.Call, share float64) {
	turn := &a.work.Turns[call.Turn]
	cost := p.priceAs(&turn.Usage, run.Tokens{Output: turn.Usage.Tokens.Output, CacheRead: turn.Usage.Tokens.CacheRead})
	cost.USD *= share / float64(turn.Calls)
	p.charge(b, a, call.Turn, cost)
}

// settle takes a bill's dollars out of their turns.
func (b *bill) settle() {
	for key, usd := range b.items {
		if key.attempt.claimed == nil {
			key.attempt.claimed = make([]float64, len(key.attempt.work.Turns))
		}
		key.attempt.claimed[key.turn] += usd
	}
}

// asWritten gives the tokens of adding to a turn's prompt: written to the cache as the turn did, or sent as input.
func asWritten(turn *run.Turn, count int64) run.Tokens {
	used := turn.Usage.Tokens
	written := min(count, used.CacheWrite)
	return run.Tokens{CacheWrite: written, CacheWrite1h: min(written, used.CacheWrite1h), Input: min(count-written, used.Input)}
}
