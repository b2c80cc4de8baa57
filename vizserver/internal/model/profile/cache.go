package profile

import (
	"fmt"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// How long the API keeps a prompt that is not used again.
const (
	shortCacheLife run.Millis = 5 * 60_000
	longCacheLife  run.Millis = 60 * 60_000
)

// miss is a turn that had to send again what the cache had held.
type miss struct {
	turn int
	lost int64
	gap  run.Millis
}

// missesOf finds the turns that got less than half of the cached context back, after a gap that outlasted the cache.
// A miss with no such gap has a cause that the transcript does not show.
func missesOf(work *run.Work) (misses []miss) {
	life := shortCacheLife
	for i := 1; i < len(work.Turns); i++ {
		last, turn := &work.Turns[i-1], &work.Turns[i]
		if last.Usage.Tokens.CacheWrite1h > 0 {
			life = longCacheLife
		}
		cached := min(last.Usage.Tokens.CacheRead+last.Usage.Tokens.CacheWrite, turn.Context())
		lost, gap := cached-turn.Usage.Tokens.CacheRead, turn.AskedAt-last.AskedAt
		if last.AskedAt != 0 && gap >= life && lost > cached/2 && !turn.Compacted && turn.Usage.Model == last.Usage.Model {
			misses = append(misses, miss{i, lost, gap})
		}
	}
	return misses
}

// gapCause is what took up most of the time between two requests.
type gapCause int

const (
	inTool gapCause = iota
	inModel
	inWait
)

var gapWords = [...]struct{ evidence, advice string }{
	inTool: {
		"waiting for a tool's result",
		"Give the slow call to an agent of its own with a short context, or have it run in the background and be looked at every few minutes. " +
			"If it waited for permission, allow it beforehand.",
	},
	inModel: {"waiting for one answer of the model", "Ask for long output in parts, so that no single answer outlasts the cache."},
	inWait: {
		"paused, or held for an answer",
		"Let the run wait between two agents, and not within one: an agent that has not started has no cache to lose.",
	},
}

func causeOf(a *attempt, m miss) gapCause {
	from, to := a.work.Turns[m.turn-1].AskedAt, a.work.Turns[m.turn].AskedAt
	isMost := func(i run.Interval) bool { return min(i.To, to)-max(i.From, from) > m.gap/2 }
	switch {
	case slices.ContainsFunc(a.activity.Pauses, isMost), slices.ContainsFunc(a.holds, isMost):
		return inWait
	case slices.ContainsFunc(a.work.Calls, func(c run.Call) bool { return isMost(c.Interval) }):
		return inTool
	default:
		return inModel
	}
}

// cacheMisses prices each miss at what sending the context again cost more than reading it would have.
func (p *profiler) cacheMisses() (findings []api.ProfileFinding) {
	for _, missed := range p.byNode(func(a *attempt) bool { return !a.Stalled && missesOf(a.work) != nil }) {
		var b bill
		var gaps []run.Millis
		var lost int64
		var causes [len(gapWords)]int
		for _, a := range missed {
			for _, m := range missesOf(a.work) {
				turn := &a.work.Turns[m.turn]
				extra := p.priceAs(&turn.Usage, asWritten(turn, m.lost))
				extra.USD -= p.priceAs(&turn.Usage, run.Tokens{CacheRead: m.lost}).USD
				p.charge(&b, a, m.turn, extra)
				gaps, lost = append(gaps, m.gap), lost+m.lost
				causes[causeOf(a, m)]++
			}
		}
		if !p.matters(b.Cost) {
			continue
		}
		b.settle()
		cause := slices.Index(causes[:], slices.Max(causes[:]))
		found := p.finding(api.FindingCacheMiss, b.Cost, missed)
		found.Message = fmt.Sprintf("%s lost the prompt cache %s, after %s between requests", p.subject(found.Steps), times(len(gaps)), rangeOf(gaps))
		found.Evidence = []string{
			fmt.Sprintf("%s tokens that had been cached were sent again. The cost is what that took more than reading them.", textutil.Compact(lost)),
			fmt.Sprintf("Of the gaps, %s spent mostly %s.", whichOf(causes[cause], len(gaps)), gapWords[cause].evidence),
		}
		if len(gaps) == 1 {
			found.Evidence[1] = "The gap was spent mostly " + gapWords[cause].evidence + "."
		}
		found.Advice = gapWords[cause].advice
		findings = append(findings, found)
	}
	return findings
}
