package forecast

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// sizeSpread is the deviation of the logarithm of a list's length from that of an earlier one.
	sizeSpread = 0.3
	// A simulation plays about mostDraws agents, so that its cost hardly depends on the size of the run.
	mostDraws, fewestTrials, mostTrials = 20_000, 30, 300
)

// A band is the 10th, 50th and 90th percentile of a figure.
type band struct{ low, middle, high float64 }

func bandOf(values []float64) band {
	slices.Sort(values)
	return band{values[len(values)/10], values[len(values)/2], values[len(values)*9/10]}
}

// An outlook is what a run has to go.
type outlook struct {
	seconds, usd band
	// agents is the middle count of those on the stages ahead.
	agents int
}

// simulate plays the rest of the run many times. The same plan always gives the same outlook.
func (p *plan) simulate() outlook {
	size := 1 + p.agentsUnderWay()
	for _, s := range p.ahead {
		size += slices.Max(s.visits) * slices.Max(s.sizes)
	}
	trials := min(max(mostDraws/size, fewestTrials), mostTrials)
	seconds, usd, agents := make([]float64, trials), make([]float64, trials), make([]float64, trials)
	random, weights := rand.New(rand.NewPCG(1, 1)), make([]float64, len(p.routes.nodes))
	for i := range trials {
		t := trial{random: random}
		for _, s := range p.ahead {
			weights[s.index] = t.visit(s, s.visits[i%p.routeCount])
		}
		seconds[i] = t.finish(p.current, p.width) + p.routes.longest(weights)
		usd[i], agents[i] = t.usd, float64(t.agents)
	}
	ahead := bandOf(agents).middle
	if len(p.gaps) > 0 {
		ahead = bandOf(agents).low
	}
	return outlook{bandOf(seconds), bandOf(usd), int(ahead)}
}

func (p *plan) agentsUnderWay() (count int) {
	for _, s := range p.current {
		count += len(s.running) + s.toCome
	}
	return count
}

// A trial is one way in which the rest of a run can go.
type trial struct {
	random *rand.Rand
	usd    float64
	agents int
}

// places holds the second at which each place for an agent comes free.
type places []float64

// take puts an agent in the place that is free first, and returns when it ends.
func (p places) take(seconds float64) (end float64) {
	first := slices.Index(p, slices.Min(p))
	p[first] += seconds
	return p[first]
}

// finish returns the seconds until the stages under way are done.
func (t *trial) finish(stages []*stage, width int) (end float64) {
	free, means, ends := make(places, width), make([]float64, len(stages)), make([]float64, len(stages))
	for i, s := range stages {
		if s.pace == nil {
			continue
		}
		means[i] = s.pace.drawMean(t.random)
		for _, a := range s.running {
			rest := s.pace.drawRest(t.random, means[i], a.seconds)
			ends[i], t.usd = max(ends[i], free.take(rest)), t.usd+rest*s.pace.usdPerSecond
			if a.usd == 0 {
				// A message is written, and so counted, only when it is complete.
				t.usd += a.seconds * s.pace.usdPerSecond
			}
		}
	}
	for i, s := range stages {
		if s.pace == nil {
			continue
		}
		for range s.toCome {
			ends[i] = max(ends[i], free.take(t.spend(s.pace, means[i])))
		}
		if before := slices.Index(stages, s.follows); before >= 0 {
			ends[i] = max(ends[i], ends[before]+s.pace.draw(t.random, means[i]))
		}
		end = max(end, ends[i])
	}
	return end
}

// visit returns the seconds that some visits to a stage take, one after the other.
func (t *trial) visit(s *stage, visits int) (seconds float64) {
	mean, free := s.pace.drawMean(t.random), make(places, s.width)
	for range visits {
		size := s.sizes[t.random.IntN(len(s.sizes))]
		if !s.isSizeSet {
			size = max(1, int(math.Round(float64(size)*math.Exp(sizeSpread*t.random.NormFloat64()))))
		}
		clear(free)
		for range size {
			free.take(t.spend(s.pace, mean))
		}
		seconds, t.agents = seconds+slices.Max(free), t.agents+size
	}
	return seconds
}

// spend plays one whole agent, and returns its seconds.
func (t *trial) spend(p *pace, mean float64) (seconds float64) {
	seconds = p.draw(t.random, mean)
	t.usd += seconds * p.usdPerSecond
	return seconds
}
