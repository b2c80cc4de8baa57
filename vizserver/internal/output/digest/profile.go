package digest

import (
	"cmp"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Millis is Duration for milliseconds. It is empty for zero.
func Millis(ms int64) string {
	if ms == 0 {
		return ""
	}
	return textutil.Duration(time.Duration(ms) * time.Millisecond)
}

// FindingCost gives what a finding cost: its time if it is about time, else its dollars.
func FindingCost(found *api.ProfileFinding) string {
	return cmp.Or(Millis(found.DurationMS), Dollars(found.Cost), "unknown")
}

// KindCosts gives "$0.25 in, $12.00 out, $23.10 cache read, $9.80 cache written", or nothing if no dollars are known.
func KindCosts(p *api.Profile) string {
	k := p.Kinds
	if k == nil {
		return ""
	}
	var parts []string
	for i, usd := range []float64{k.Input, k.Output, k.CacheRead, k.CacheWrite} {
		if figure := Dollars(api.NewCost(usd, p.CostAtLeast)); figure != "" {
			parts = append(parts, figure+" "+kindNames[i])
		}
	}
	return Join(", ", parts...)
}

// Dearest returns the agents with the dearest first, and of those that cost the same, the slowest.
func Dearest(agents []api.AgentProfile) []api.AgentProfile {
	return slices.SortedStableFunc(slices.Values(agents), func(a, b api.AgentProfile) int {
		return cmp.Or(cmp.Compare(b.USD(), a.USD()), cmp.Compare(b.DurationMS, a.DurationMS))
	})
}

// CriticalPathNote says how a critical path is known.
func CriticalPathNote(path api.CriticalPath) string {
	if path.Inferred {
		return "The critical path is inferred from the order of starts and ends, as no retrace proves what each agent waited for."
	}
	return "The critical path is the chain of agents that decided when the run ended: each waited for the one before."
}
