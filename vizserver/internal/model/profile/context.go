package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// A context is large from three quarters of the standard window on, and what it holds beyond half of it is charged.
const (
	standardWindow = 200_000
	largeContext   = standardWindow * 3 / 4
	usualContext   = standardWindow / 2
)

// largeContexts finds the agents whose every further turn was dear, because it read all that had come before.
func (p *profiler) largeContexts() (findings []api.ProfileFinding) {
	for _, large := range p.byNode(func(a *attempt) bool { return !a.Stalled && a.peakContext() >= largeContext }) {
		var b bill
		turnsAbove := 0
		for _, a := range large {
			for i := range a.work.Turns {
				turn := &a.work.Turns[i]
				if above := turn.Context() - usualContext; above > 0 {
					turnsAbove++
					p.charge(&b, a, i, p.priceAs(&turn.Usage, asSent(turn, above)))
				}
			}
		}
		if !p.matters(b.Cost) {
			continue
		}
		b.settle()
		largest := slices.MaxFunc(large, func(a, b *attempt) int { return cmp.Compare(a.peakContext(), b.peakContext()) })
		found := p.finding(api.FindingLargeContext, b.Cost, large)
		first, peak := largest.work.Turns[0].Context(), largest.peakContext()
		who, it, verb := p.subject(found.Steps), "It", "grew to"
		found.Advice = "Split the task among agents that each start afresh, and hand on a short result instead of the whole conversation."
		if first > peak/2 {
			verb = "had"
			found.Advice = "Most of it was there before the first turn. Put less in the prompt: only the parts of earlier results that this agent needs."
		}
		found.Message = fmt.Sprintf("%s %s %s tokens of context", who, verb, textutil.Compact(peak))
		if len(found.Steps) > 1 {
			found.Message = fmt.Sprintf("%s %s between %s and %s tokens of context", who, verb, textutil.Compact(largeContext), textutil.Compact(peak))
			it = "The largest"
		}
		found.Evidence = []string{
			fmt.Sprintf("%s began with %s and took %s.%s", it, textutil.Compact(first), textutil.Count(len(largest.work.Turns), "turn"), whatFilled(largest.work)),
			fmt.Sprintf("Each turn reads the whole context. The cost is that of the part above %s, in %s.", textutil.Compact(usualContext), textutil.Count(turnsAbove, "turn")),
		}
		findings = append(findings, found)
	}
	return findings
}

// asSent gives the tokens of a part of a turn's context at the cheapest that the turn can have had them.
func asSent(turn *run.Turn, count int64) run.Tokens {
	read := min(count, turn.Usage.Tokens.CacheRead)
	tokens := asWritten(turn, count-read)
	tokens.CacheRead = read
	return tokens
}

// whatFilled names the tool that returned the most.
func whatFilled(work *run.Work) string {
	bytes, calls := map[string]int{}, map[string]int{}
	for i := range work.Calls {
		bytes[work.Calls[i].Tool] += work.Calls[i].Bytes
		calls[work.Calls[i].Tool]++
	}
	if len(bytes) == 0 {
		return ""
	}
	tool := slices.MaxFunc(slices.Sorted(maps.Keys(bytes)), func(a, b string) int { return cmp.Compare(bytes[a], bytes[b]) })
	return fmt.Sprintf(" Of its tools, %s returned the most: %sB in %s.", textutil.OneLine(tool, longestPath), textutil.Compact(int64(bytes[tool])), textutil.Count(calls[tool], "call"))
}
