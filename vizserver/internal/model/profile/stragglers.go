package profile

import (
	"fmt"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/price"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// A straggler was the only agent at work for a quarter of the run, and took three times as long as the median of the
// others. leastAlone keeps the jitter of very short runs out. Agents with other tasks say little about how long one should
// take: a summary is often slower than the look-ups before it. So without siblings it takes leastAloneOfItsKind.
const (
	stragglerShare                 = 4
	stragglerFactor                = 3
	leastAlone          run.Millis = 10_000
	leastAloneOfItsKind run.Millis = 5 * 60_000
	leastOverlap        run.Millis = 100
)

// stragglers finds the agents that a run spent much of its time waiting for. Time that an agent itself spent waiting
// for the user, and its earlier attempts, are not held against it.
func (p *profiler) stragglers() (findings []api.ProfileFinding) {
	if !p.workedSideBySide() {
		return nil
	}
	for index, attempts := range p.ofStep {
		a := attempts[len(attempts)-1]
		took := lengthOf(a.intervals())
		if took < leastAlone || stragglerShare*took < p.duration || a.Stalled {
			continue
		}
		spent := a.timeSpent()
		waited := spent.waiting - lengthOf(a.activity.Pauses)
		others := slices.DeleteFunc(slices.Clone(p.attempts), func(other *attempt) bool { return other == a })
		alone := p.duration - timeAtWork(others) - waited
		if alone < leastAlone || stragglerShare*alone < p.duration {
			continue
		}
		usual, hasSiblings := p.usualTime(index)
		if usual == 0 || took-waited < stragglerFactor*usual || !hasSiblings && alone < leastAloneOfItsKind {
			continue
		}
		found := p.finding(api.FindingStraggler, price.Cost{}, []*attempt{a})
		found.DurationMS = int64(alone)
		found.Message = fmt.Sprintf("%s worked alone for %s of the run's time", p.subject(found.Steps), percent(float64(alone), float64(p.duration)))
		among := "the run's other agents"
		found.Advice = "Nothing else ran meanwhile. If parts of its task do not depend on each other, give them to agents that run side by side."
		if hasSiblings {
			among = "the other agents of its node"
			found.Advice = "See what sets its item apart from the others, and split that item."
			if p.startedLate(a, usual) {
				found.Advice += " It started after some of them, so putting it first may help too."
			}
		}
		found.Evidence = []string{fmt.Sprintf("It took %s, where the median of %s is %s.", duration(took), among, duration(usual))}
		if spent.model+spent.tools > 0 {
			found.Evidence = append(found.Evidence, fmt.Sprintf("It spent %s in the model and %s in tools.", duration(spent.model), duration(spent.tools)))
		}
		findings = append(findings, found)
	}
	return findings
}

// workedSideBySide is false for a chain, in which every agent works alone by design.
// A start can be noted a moment before the end that it followed.
func (p *profiler) workedSideBySide() bool {
	var sum run.Millis
	for _, a := range p.attempts {
		sum += lengthOf(a.intervals())
	}
	return sum-p.duration > leastOverlap
}

// startedLate reports whether another agent of an attempt's node started well before it.
func (p *profiler) startedLate(a *attempt, usual run.Millis) bool {
	return slices.ContainsFunc(p.attempts, func(other *attempt) bool {
		return other.step != a.step && other.step.Node == a.step.Node && other.StartedAt != 0 && a.StartedAt-other.StartedAt > usual/2+leastOverlap
	})
}

// usualTime returns the median time of the finished steps that one can be compared with: those on its node if there
// are enough, else all. It is zero if there are too few of those too.
func (p *profiler) usualTime(index int) (usual run.Millis, ofSiblings bool) {
	var siblings, all []run.Millis
	for i := range p.Run.Steps {
		other := &p.Run.Steps[i]
		if i == index || other.DurationMS == 0 || other.Status.Open() || other.Status == run.Error || other.Status == run.Interrupted {
			continue
		}
		all = append(all, run.Millis(other.DurationMS))
		if other.Node != "" && other.Node == p.Run.Steps[index].Node {
			siblings = append(siblings, run.Millis(other.DurationMS))
		}
	}
	switch {
	case len(siblings) >= leastAgents-1:
		return median(siblings), true
	case len(all) >= leastAgents:
		return median(all), false
	default:
		return 0, false
	}
}
