package profile

import (
	"fmt"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/price"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// stalls finds the attempts that Claude Code ended for making no progress. A stall is reported whatever it cost.
func (p *profiler) stalls() (findings []api.ProfileFinding) {
	for _, stalled := range p.byNode(func(a *attempt) bool { return a.Stalled }) {
		var cost price.Cost
		var silences []run.Millis
		var took run.Millis
		turns := 0
		for _, a := range stalled {
			cost = cost.Plus(p.Prices.Sum(a.activity.Usage)).Plus(price.Cost{AtLeast: a.activity.UseMissing || a.activity.LastAt == 0})
			took, turns = took+lengthOf(a.intervals()), turns+a.activity.Turns
			if a.work.Silence > 0 {
				silences = append(silences, a.work.Silence)
			}
		}
		found := p.finding(api.FindingStalled, cost, stalled)
		found.Message = p.subject(found.Steps) + " stalled " + times(len(stalled))
		if cost.USD > 0 && len(p.Run.Unpriced) == 0 {
			found.Message += ", in attempts that burned " + percent(cost.USD, p.Run.USD()) + " of the run's cost"
		}
		if took > 0 {
			found.Evidence = append(found.Evidence, fmt.Sprintf("Claude Code threw away %s, with %s and %s of work. A restart begins again from the prompt.",
				textutil.Count(len(stalled), "attempt"), textutil.Count(turns, "turn"), duration(took)))
		}
		found.Advice = "Give this agent() call a larger stallMs, or a smaller task, so that a restart loses less."
		if len(silences) > 0 {
			found.Evidence = append(found.Evidence, fmt.Sprintf("The model had written nothing for %s when %s ended. What those requests used is recorded nowhere.",
				rangeOf(silences), whichOf(len(silences), len(stalled))))
			found.Advice = fmt.Sprintf("Give this agent() call a stallMs well above %d, so that a slow answer can arrive. "+
				"If the answer is one long file, ask for it in parts.", wholeSeconds(slices.Max(silences)))
		}
		findings = append(findings, found)
	}
	return findings
}

func wholeSeconds(d run.Millis) run.Millis { return (d + 500) / 1000 * 1000 }

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return fmt.Sprint(n, " times")
}

func whichOf(some, all int) string {
	switch {
	case all == 1:
		return "it was"
	case some == all:
		return "each was"
	case some == 1:
		return "one of them was"
	default:
		return fmt.Sprint(some, " of them were")
	}
}

// rangeOf gives "3m 00s" or "5m 10s to 12m 02s".
func rangeOf(durations []run.Millis) string {
	least, most := slices.Min(durations), slices.Max(durations)
	if least >= 10_000 {
		least, most = wholeSeconds(least), wholeSeconds(most)
	}
	if duration(least) == duration(most) {
		return duration(least)
	}
	return duration(least) + " to " + duration(most)
}
