package compare

import (
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/results"
)

// tallies are the columns of a node's results.
type tallies struct {
	columns   []api.ResultColumn
	mayBeMore bool
}

func talliesOf(n *node, in *Input) tallies {
	if n == nil {
		return tallies{}
	}
	return tallies{results.Table(n.ID, n.Label, n.steps).Columns, n.mayHaveMore(in)}
}

// count returns nil where the column has no tally, as it may hold the value all the same.
func (t tallies) count(column, value string) *api.Figure {
	i := slices.IndexFunc(t.columns, func(c api.ResultColumn) bool { return c.Name == column })
	if i < 0 || t.columns[i].Tally == nil {
		return nil
	}
	for _, count := range t.columns[i].Tally.Values {
		if strings.EqualFold(count.Value, value) {
			return figure(count.Count, t.mayBeMore)
		}
	}
	return figure(0, t.mayBeMore)
}

func pairTallies(before, after tallies) (pairs []api.TallyPair) {
	var columns []string
	values := map[string][]string{}
	for _, column := range slices.Concat(after.columns, before.columns) {
		if column.Tally == nil {
			continue
		}
		if values[column.Name] == nil {
			columns = append(columns, column.Name)
		}
		for _, count := range column.Tally.Values {
			// A tally has a word under its first spelling, which can be another in each run.
			if !slices.ContainsFunc(values[column.Name], func(value string) bool { return strings.EqualFold(value, count.Value) }) {
				values[column.Name] = append(values[column.Name], count.Value)
			}
		}
	}
	for _, column := range columns {
		for _, value := range values[column] {
			pairs = append(pairs, api.TallyPair{Column: column, Value: value, Count: pairFigures(before.count(column, value), after.count(column, value))})
		}
	}
	return pairs
}

// itemOf returns a step's name without the part that its node's label gives it, so that "review:a.go" is still
// itself when the node has become "audit:‹file›".
func (n *node) itemOf(step *results.Step) string {
	fixed, _, _ := strings.Cut(n.Label, "‹")
	return strings.TrimPrefix(step.Title(), fixed)
}

// pairSteps pairs the steps of one node by their items. Several of one item are paired in their order.
func pairSteps(pair nodePair) (pairs []api.StepPair) {
	before, after := pair.before.currentSteps(), pair.after.currentSteps()
	if len(before) == 1 && len(after) == 1 && pair.before.runsOnce() && pair.after.runsOnce() {
		return []api.StepPair{stepPair(&before[0], &after[0])}
	}
	unpaired := map[string][]int{}
	for i := range before {
		item := pair.before.itemOf(&before[i])
		unpaired[item] = append(unpaired[item], i)
	}
	paired := make([]bool, len(before))
	for i := range after {
		var partner *results.Step
		if item := pair.after.itemOf(&after[i]); len(unpaired[item]) > 0 {
			first := unpaired[item][0]
			partner, paired[first], unpaired[item] = &before[first], true, unpaired[item][1:]
		}
		pairs = append(pairs, stepPair(partner, &after[i]))
	}
	for i := range before {
		if !paired[i] {
			pairs = append(pairs, stepPair(&before[i], nil))
		}
	}
	return pairs
}

func stepPair(before, after *results.Step) api.StepPair {
	pair := api.StepPair{Before: comparedStep(before), After: comparedStep(after), Result: api.NotKnown}
	if before == nil || after == nil || before.Status.Open() || after.Status.Open() {
		return pair
	}
	pair.Differs = before.Status != after.Status || !strings.EqualFold(before.Verdict, after.Verdict) || !strings.EqualFold(before.Found, after.Found)
	if before.Result != "" && after.Result != "" {
		pair.Result = api.Different
		if before.Result == after.Result || sameJSON(before.Result, after.Result) {
			pair.Result = api.Same
		}
	}
	return pair
}

func comparedStep(step *results.Step) *api.ComparedStep {
	if step == nil {
		return nil
	}
	return &api.ComparedStep{Index: step.Index, Name: step.Title(), Status: step.Status, Verdict: step.Verdict, Found: step.Found, Round: step.Round}
}
