package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/price"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

const (
	// leastShare is the part of a run's cost below which waste is not worth a reader's time.
	leastShare = 0.005
	// mostOfAKind keeps the list short, and every kind in it.
	mostOfAKind = 3
)

// matters reports whether a cost is worth a finding. One that has no price cannot be ruled out.
func (p *profiler) matters(cost price.Cost) bool {
	return len(cost.Unpriced) > 0 || cost.USD > 0 && cost.USD >= leastShare*p.Run.USD()
}

// finding starts a finding about some attempts, which come in the order of their steps.
func (p *profiler) finding(code api.FindingCode, cost price.Cost, attempts []*attempt) api.ProfileFinding {
	found := api.ProfileFinding{Code: code, Cost: api.NewCost(cost.USD, cost.AtLeast), Steps: stepsOf(attempts), Evidence: []string{}}
	counts, most := map[string]int{}, 0
	for _, index := range found.Steps {
		id := p.Run.Steps[index].Node
		counts[id]++
		if node := p.nodes[id]; node != nil && counts[id] > most {
			found.Line, most = node.Line, counts[id]
		}
	}
	return found
}

func stepsOf(attempts []*attempt) []int {
	steps := make([]int, len(attempts))
	for i, a := range attempts {
		steps[i] = a.step.Index
	}
	slices.Sort(steps)
	return slices.Compact(steps)
}

// byNode groups the attempts that pass a test by their node, since a node is one place in the script to change.
func (p *profiler) byNode(test func(*attempt) bool) (groups [][]*attempt) {
	found := map[string][]*attempt{}
	for _, a := range p.attempts {
		if test(a) {
			found[a.step.Node] = append(found[a.step.Node], a)
		}
	}
	for _, node := range slices.Sorted(maps.Keys(found)) {
		groups = append(groups, found[node])
	}
	return groups
}

// peers counts the steps on the nodes that some steps are on.
func (p *profiler) peers(steps []int) (count int) {
	seen := map[string]bool{}
	for _, index := range steps {
		if node := p.Run.Steps[index].Node; !seen[node] {
			seen[node], count = true, count+p.onNode[node]
		}
	}
	return count
}

// rank puts the dearest first, and keeps only the first few of each kind.
func rank(findings []api.ProfileFinding) []api.ProfileFinding {
	slices.SortStableFunc(findings, func(a, b api.ProfileFinding) int {
		return cmp.Or(cmp.Compare(b.USD(), a.USD()), cmp.Compare(b.DurationMS, a.DurationMS), cmp.Compare(len(b.Steps), len(a.Steps)))
	})
	kept, counts := []api.ProfileFinding{}, map[api.FindingCode]int{}
	for _, found := range findings {
		if counts[found.Code]++; counts[found.Code] <= mostOfAKind {
			kept = append(kept, found)
		}
	}
	return kept
}

// subject names the agents of one node at the start of a sentence: `The agent "lint"` or `5 agents of "author"`.
func (p *profiler) subject(steps []int) string {
	const longest = 60
	step := &p.Run.Steps[steps[0]]
	node := p.nodes[step.Node]
	switch {
	case len(steps) == 1:
		return "The agent “" + textutil.OneLine(step.Title(), longest) + "”"
	case node != nil && p.peers(steps) == p.onNode[node.ID]:
		return fmt.Sprintf("%d agents of “%s”", len(steps), textutil.OneLine(node.Label, longest))
	default:
		return textutil.Count(len(steps), "agent")
	}
}

// howMany gives "All 33 agents" or "26 of 45 agents".
func howMany(some, all int) string {
	if some == all {
		return fmt.Sprintf("All %d agents", all)
	}
	return fmt.Sprintf("%d of %d agents", some, all)
}

func percent(part, whole float64) string { return fmt.Sprintf("%.0f%%", 100*part/whole) }

func duration(d run.Millis) string { return textutil.Duration(time.Duration(d) * time.Millisecond) }

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }
