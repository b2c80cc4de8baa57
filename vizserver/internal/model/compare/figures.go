package compare

import (
	"math"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// totals are the figures of a run or a node. Nil is not known.
type totals struct{ agents, duration, cost *api.Figure }

// figure returns nil for "at least 0", which says nothing.
func figure[N int | int64 | float64](value N, atLeast bool) *api.Figure {
	if value == 0 && atLeast {
		return nil
	}
	return &api.Figure{Value: float64(value), AtLeast: atLeast}
}

func costFigure(cost api.Cost, mayBeMore bool) *api.Figure {
	if cost.CostUSD == nil {
		return nil
	}
	return figure(cost.USD(), cost.CostAtLeast || mayBeMore)
}

// pairFigures gives a change only where its sign is certain. With one lower bound that is so if the bound is already
// above the other figure. With two it never is.
func pairFigures(before, after *api.Figure) api.FigurePair {
	pair := api.FigurePair{Before: before, After: after}
	if before == nil || after == nil {
		return pair
	}
	change := math.Round((after.Value-before.Value)*1e9) / 1e9
	if (!before.AtLeast || change < 0) && (!after.AtLeast || change > 0) {
		pair.Change = &api.Figure{Value: change, AtLeast: before.AtLeast || after.AtLeast}
	}
	return pair
}

func pairTotals(before, after totals) api.Figures {
	return api.Figures{
		Agents: pairFigures(before.agents, after.agents), DurationMS: pairFigures(before.duration, after.duration), CostUSD: pairFigures(before.cost, after.cost),
	}
}

func runTotals(in *Input) totals {
	shown, open := in.Run, in.Run.Status.Open()
	agents := 0
	for _, count := range shown.Counts {
		agents += count
	}
	sum := totals{agents: figure(agents, open), cost: costFigure(shown.Cost, open)}
	end := shown.EndedAt
	if open {
		end = in.Now
	}
	if shown.StartedAt != 0 && end >= shown.StartedAt {
		// An interrupted run's end is only the last thing that it wrote.
		sum.duration = figure(int64(end-shown.StartedAt), open || shown.Status == run.Interrupted)
	}
	return sum
}

// nodeTotals gives zeros for a node that the run does not have.
func nodeTotals(n *node, in *Input) totals {
	if n == nil {
		return totals{figure(0, false), figure(0, false), figure(0, false)}
	}
	mayBeMore := n.mayHaveMore(in)
	var agents int
	var took int64
	var usd float64
	timeMissing, costMissing := mayBeMore, mayBeMore
	for _, step := range n.steps {
		if !step.Replaced {
			agents++
		}
		took, usd = took+step.DurationMS, usd+step.USD()
		// What a rewind reuses takes no time. Any other step with none has lost it.
		reused := step.Cached && in.Run.RewoundFrom != ""
		timeMissing = timeMissing || step.DurationMS == 0 && !reused || step.Status == run.Interrupted
		costMissing = costMissing || step.CostUSD == nil || step.CostAtLeast
	}
	return totals{figure(agents, mayBeMore), figure(took, timeMissing), costFigure(api.NewCost(usd, costMissing), false)}
}
