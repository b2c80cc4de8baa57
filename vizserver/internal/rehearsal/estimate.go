package rehearsal

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/forecast"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
	"github.com/cwviz/cwviz/wfparse/rehearse"
)

// A history is what the agents of one node took in past runs. Each list has an entry for each run that had the node.
type history struct {
	agents []float64
	// usd and minutes are the mean for an agent, and slowest is the minutes of the slowest one.
	usd, minutes, slowest []float64
}

// Estimate works out the dollars and minutes of a run from what each node took in past runs. It returns nil when those
// tell nothing of this script.
func Estimate(report *rehearse.Report, past []forecast.PastRun) *api.Estimate {
	e := estimator{report: report, histories: map[string]*history{}}
	for _, node := range report.Nodes {
		if node.ID != "" {
			e.histories[node.ID] = &history{}
		}
	}
	runs := 0
	for _, one := range past {
		if e.learn(one) {
			runs++
		}
	}
	if runs == 0 || report.Run == nil {
		return nil
	}
	estimate := &api.Estimate{Runs: runs, USD: e.dollars(), Minutes: e.minutes()}
	if estimate.USD == nil && estimate.Minutes == nil {
		return nil
	}
	estimate.Text = e.describe(estimate)
	return estimate
}

type estimator struct {
	report    *rehearse.Report
	histories map[string]*history
	// unpriced names the models with no price, and undercounted tells that use is missing for another reason.
	unpriced     []string
	undercounted bool
}

// learn adds a run to the histories, and tells whether it had anything for them.
func (e *estimator) learn(past forecast.PastRun) (learned bool) {
	if !past.Fits(func(id string) bool { return e.histories[id] != nil }) {
		return false
	}
	for _, node := range e.report.Nodes {
		var usd, minutes []float64
		agents := 0
		for _, step := range past.Steps {
			if step.Node != node.ID || node.ID == "" {
				continue
			}
			agents++
			e.undercounted = e.undercounted || step.UseMissing
			if step.USD > 0 {
				usd = append(usd, step.USD)
			}
			if step.Took > 0 {
				minutes = append(minutes, step.Took.Minutes())
			}
		}
		if agents == 0 {
			continue
		}
		h := e.histories[node.ID]
		learned, h.agents, e.unpriced = true, append(h.agents, float64(agents)), append(e.unpriced, past.Unpriced...)
		if len(usd) > 0 {
			h.usd = append(h.usd, mean(usd))
		}
		if len(minutes) > 0 {
			h.minutes, h.slowest = append(h.minutes, mean(minutes)), append(h.slowest, slices.Max(minutes))
		}
	}
	return learned
}

func mean(values []float64) (result float64) {
	for _, value := range values {
		result += value / float64(len(values))
	}
	return result
}

// agentsOf returns the fewest and the most agents of a node. Where that rests on made-up lists, past runs know better.
func (e *estimator) agentsOf(node rehearse.Node) (fewest, most float64) {
	fewest, most = float64(node.Agents.Min), float64(node.Agents.Max)
	if h := e.histories[node.ID]; h != nil && len(h.agents) > 0 && (fewest != most || e.report.ArgsInferred) {
		return slices.Min(h.agents), max(most, slices.Max(h.agents))
	}
	return fewest, most
}

func (e *estimator) dollars() *api.Span {
	span := api.Span{AtLeast: e.undercounted || len(e.unpriced) > 0 || e.report.Agents.Unbounded}
	for _, node := range e.report.Nodes {
		fewest, most := e.agentsOf(node)
		if h := e.histories[node.ID]; h != nil && len(h.usd) > 0 {
			span.Min, span.Max = span.Min+fewest*slices.Min(h.usd), span.Max+most*slices.Max(h.usd)
		} else {
			span.AtLeast = true
		}
	}
	return rounded(span, 10_000)
}

// minutes lays the times of the nodes over the rehearsed run, and takes its longest chain of waits.
func (e *estimator) minutes() *api.Span {
	span, calls := api.Span{AtLeast: e.report.Agents.Unbounded}, e.report.Run.Calls
	shortest, longest := map[string]float64{}, map[string]float64{}
	for _, node := range e.report.Nodes {
		h := e.histories[node.ID]
		if h == nil || len(h.minutes) == 0 {
			span.AtLeast = true
			continue
		}
		fewest, most := e.agentsOf(node)
		shown := float64(len(slices.DeleteFunc(slices.Clone(calls), func(call rehearse.Call) bool { return call.Node != node.ID })))
		inARow := longestChain(calls, map[string]float64{node.ID: 1})
		switch shown {
		case 0:
			span.Max += math.Ceil(most/forecast.AgentsAtOnce) * slices.Max(h.slowest)
		case inARow:
			shortest[node.ID], longest[node.ID] = fewest/shown*slices.Min(h.minutes), most/shown*slices.Max(h.minutes)
		default:
			// Agents that work side by side take as long as the slowest, or longer when they have to queue.
			shortest[node.ID] = min(fewest, 1) * max(fewest/inARow/forecast.AgentsAtOnce, 1) * slices.Min(h.minutes)
			longest[node.ID] = slices.Max(h.slowest) + (math.Ceil(most/inARow/forecast.AgentsAtOnce)-1)*slices.Max(h.minutes)
		}
	}
	span.Min, span.Max = longestChain(calls, shortest), span.Max+longestChain(calls, longest)
	return rounded(span, 1000)
}

// longestChain returns the greatest sum of the weights of calls that wait for each other. Weights go by node.
func longestChain(calls []rehearse.Call, weights map[string]float64) (longest float64) {
	ends := make([]float64, len(calls))
	for i, call := range calls {
		for _, earlier := range call.WaitedFor {
			ends[i] = max(ends[i], ends[earlier])
		}
		ends[i] += weights[call.Node]
		longest = max(longest, ends[i])
	}
	return longest
}

// rounded widens a span to whole parts of its unit. It returns nil for one that knows of nothing.
func rounded(span api.Span, parts float64) *api.Span {
	if span.Max == 0 {
		return nil
	}
	const slack = 1e-6 // keeps the error of a sum from counting as a part
	span.Min, span.Max = math.Floor(span.Min*parts+slack)/parts, math.Ceil(span.Max*parts-slack)/parts
	return &span
}

func (e *estimator) describe(estimate *api.Estimate) string {
	var figures, gaps []string
	if usd := estimate.USD; usd != nil {
		figures = append(figures, forecast.Dollars(usd)+" at API list prices")
	}
	if minutes := estimate.Minutes; minutes != nil {
		figures = append(figures, forecast.Minutes(minutes))
	}
	slices.Sort(e.unpriced)
	if len(e.unpriced) > 0 {
		gaps = append(gaps, "No price is known for "+strings.Join(slices.Compact(e.unpriced), " or ")+".")
	}
	unseen := slices.DeleteFunc(slices.Clone(e.report.Nodes), func(node rehearse.Node) bool {
		return e.histories[node.ID] != nil && len(e.histories[node.ID].agents) > 0
	})
	if len(unseen) > 0 {
		gaps = append(gaps, "It leaves out "+textutil.Count(len(unseen), "node")+" that no past run reached.")
	}
	if e.undercounted {
		gaps = append(gaps, "Some past use could not be counted.")
	}
	text := fmt.Sprintf("%s, going by %s.", strings.Join(figures, " and "), textutil.Count(estimate.Runs, "past run"))
	return strings.Join(append([]string{strings.ToUpper(text[:1]) + text[1:]}, gaps...), " ")
}
