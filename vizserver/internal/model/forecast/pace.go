package forecast

import (
	"math"
	"math/rand/v2"
)

const (
	// usualSpread is the deviation of the logarithm of an agent's time. It counts for as much as usualWeight agents,
	// so that a few that happen to be alike do not pass for certainty.
	usualSpread, usualWeight = 0.5, 2
	// pastWeight is how many of this run's agents all those of past runs count for, as their work was not the same.
	pastWeight = 4
	// ownDrift and pastDrift are how far the usual time may differ from that of this round's agents, and of other ones.
	ownDrift, pastDrift = 0.1, 0.3
	// farthest keeps the tail of the normal distribution within what a float64 can tell apart.
	farthest = 5
)

// A pace is how long the agents of one node take, as a log-normal distribution of seconds, and what they spend.
type pace struct {
	mean, spread float64
	// doubt is the deviation of the mean itself.
	doubt        float64
	longest      float64
	usdPerSecond float64
}

// newPace fits the steps that have finished and those still at work. The quick ones finish first, so
// the finished alone would promise too much. It returns nil if there is too little to go by.
func newPace(own, past []PastStep, running []agent, isThisRound bool) *pace {
	var p pace
	var weight, sum, squares, usd, seconds float64
	add := func(steps []PastStep, each float64) {
		for _, step := range steps {
			if took := step.Took.Seconds(); took > 0 {
				x := math.Log(took)
				weight, sum, squares = weight+each, sum+each*x, squares+each*x*x
				usd, seconds, p.longest = usd+each*step.USD, seconds+each*took, max(p.longest, took)
			}
		}
	}
	add(own, 1)
	add(past, min(1, pastWeight/float64(max(len(past), 1))))
	// The first few of many to finish are no sample of the rest.
	if weight == 0 || len(past) == 0 && weight < float64(min(max(3, len(running)/3), len(running))) {
		return nil
	}
	// An agent that is stuck in a tool makes the others look slower, and has to make them look cheaper by the second too.
	for _, a := range running {
		if a.seconds > p.longest {
			usd, seconds = usd+a.usd, seconds+a.seconds
		}
	}
	p.mean, p.spread, p.usdPerSecond = sum/weight, usualSpread, usd/seconds
	// Each pass fills in what the running agents will have taken if the last pass was right.
	for range 20 {
		count, total, totalSquares := weight+float64(len(running)), sum, squares
		for _, a := range running {
			z := p.score(a.seconds, p.mean)
			beyond := math.Exp(-z*z/2) / math.Sqrt(2*math.Pi) / survival(z)
			expected := max(p.mean+p.spread*beyond, math.Log(max(a.seconds, 1e-3)))
			total, totalSquares = total+expected, totalSquares+expected*expected+p.spread*p.spread*(1+z*beyond-beyond*beyond)
		}
		p.mean = total / count
		p.spread = math.Sqrt((max(0, totalSquares-total*p.mean) + usualWeight*usualSpread*usualSpread) / (count + usualWeight - 1))
	}
	drift := pastDrift
	if isThisRound {
		drift = ownDrift
	}
	p.doubt = math.Hypot(p.spread/math.Sqrt(weight), drift)
	return &p
}

func (p *pace) score(seconds, mean float64) float64 {
	return min(max((math.Log(seconds)-mean)/p.spread, -farthest), farthest)
}

// survival is the share of a normal distribution that lies above z.
func survival(z float64) float64 { return math.Erfc(z/math.Sqrt2) / 2 }

// drawMean picks one of the means that the evidence allows.
func (p *pace) drawMean(random *rand.Rand) float64 { return p.mean + p.doubt*random.NormFloat64() }

// draw picks the seconds of an agent that has not begun.
func (p *pace) draw(random *rand.Rand, mean float64) float64 {
	return math.Exp(mean + p.spread*random.NormFloat64())
}

// drawRest picks the further seconds of an agent that is at work.
func (p *pace) drawRest(random *rand.Rand, mean, soFar float64) float64 {
	const least = 1e-3 // keeps the inverse finite
	z := math.Sqrt2 * math.Erfcinv(2*survival(p.score(soFar, mean))*(least+(1-least)*random.Float64()))
	return max(0, math.Exp(mean+p.spread*z)-soFar)
}
