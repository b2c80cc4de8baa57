// Package forecast tells how long a running run has to go and what that will cost. It is pure: no files, no clock.
//
// A plan (plan.go) lists the agents at work, the queue, and the nodes ahead on the graph. Each node has a pace (pace.go),
// fitted to its agents in this run and in past ones. The plan is played many times at those paces (simulate.go), and the
// Forecaster keeps the figures steady from one update to the next.
package forecast

import (
	"math"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

const (
	// simulateEvery bounds the work for a run that changes many times a second.
	simulateEvery run.Millis = 1000
	// betweenAgents is how long a forecast outlasts a moment with no agent at work.
	betweenAgents run.Millis = 3000
	// slack is the share of what is left by which a figure has to be off before it is moved.
	slack = 0.15
)

// A Forecaster follows one run. The zero value has no past runs.
type Forecaster struct {
	Past []PastRun

	last   *api.Forecast
	lastAt run.Millis
	// ends is in milliseconds since the epoch and total is for the whole run, so that both count down while they stand.
	ends, total band
	agentsAhead int
	simulatedAt run.Millis
	wording     wording
}

// Update returns the forecast for the run as it is now, or nil if there is nothing to go by.
func (f *Forecaster) Update(r *api.Run, now run.Millis) *api.Forecast {
	// Nobody can tell when the user will answer, or what a run does out of sight.
	if r.Status != run.Running || r.Outcome == run.Waiting || r.Counts[run.Waiting] > 0 || r.UnseenSince != 0 {
		f.last = nil
		return nil
	}
	isPlaced := func(step api.Step) bool { return step.Status.Open() && !step.Placing }
	if r.Tokens == nil || !slices.ContainsFunc(r.Steps, isPlaced) {
		if now-f.lastAt > betweenAgents {
			f.last = nil
		}
		return f.last
	}
	p := newPlan(r, f.Past, now)
	// That a run takes at least as long as the one agent at work is no news.
	if p == nil || len(p.gaps) > 0 && p.agentsUnderWay() < 2 && len(p.ahead) == 0 {
		f.last = nil
		return nil
	}
	note := gapNote(p.gaps)
	if isNew := f.last == nil || f.last.Note != note; isNew || now-f.simulatedAt >= simulateEvery {
		left := p.simulate()
		f.ends = steady(f.ends, left.seconds.times(1000), float64(now), isNew)
		f.total = steady(f.total, left.usd, r.USD(), isNew)
		f.agentsAhead, f.simulatedAt = left.agents, now
		if isNew {
			f.wording = wording{}
		}
	}
	f.last, f.lastAt = f.describe(p, r.USD(), now, note), now
	return f.last
}

func (b band) times(factor float64) band {
	return band{b.low * factor, b.middle * factor, b.high * factor}
}

// steady returns where some figures end, given where they stand and what is left. It keeps those shown that are near enough.
func steady(shown, left band, stand float64, isNew bool) band {
	keep := func(shown, left float64) float64 {
		if !isNew && math.Abs(stand+left-shown) <= slack*left {
			return shown
		}
		return stand + left
	}
	middle := keep(shown.middle, left.middle)
	return band{min(keep(shown.low, left.low), middle), middle, max(keep(shown.high, left.high), middle)}
}

func (f *Forecaster) describe(p *plan, spent float64, now run.Millis, note string) *api.Forecast {
	atLeast := len(p.gaps) > 0
	at := func(end float64) float64 { return math.Round(max(end, float64(now))) }
	made := &api.Forecast{AgentsLeft: p.agentsUnderWay() + f.agentsAhead, AtLeast: atLeast, Note: note}
	made.Range.EndsAt = api.Span{Min: at(f.ends.low), Max: at(f.ends.high), AtLeast: atLeast}
	if !atLeast {
		made.EndsAt = run.Millis(at(f.ends.middle))
	}
	if left := func(total float64) float64 { return math.Round(max(0, total-spent)*1e4) / 1e4 }; !p.unpriced && left(f.total.high) > 0 {
		made.Range.CostUSD = &api.Span{Min: left(f.total.low), Max: left(f.total.high), AtLeast: atLeast}
		if !atLeast {
			made.CostUSD = new(left(f.total.middle))
		}
	}
	made.Text = f.wording.of(made, now)
	return made
}
