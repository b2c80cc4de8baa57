package graphs_test

import (
	"strconv"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

func TestPromptsThatAddressTheirAgentsAreSortedByRole(t *testing.T) {
	r := new(run.Run)
	for i, prompt := range []string{
		"You are the planner. Split the work.",
		"You are a security reviewer for src/a.go.",
		"You are a security reviewer for src/b.go.",
		"You’re an editor working on the guide.",
		"Act as a judge: pick one.",
		"You are working in the shop. Count the tills.",
		"Your task is to sweep up.",
		"youtube:fetch",
	} {
		r.Apply(&run.Event{Kind: run.StepStart, Call: strconv.Itoa(i), Label: vizgraph.DefaultLabel(prompt)})
	}
	var labels []string
	for _, node := range graphs.Linear("jobs", nil, r).Nodes {
		labels = append(labels, node.Label)
	}
	is.New(t).Equal(labels, []string{"planner", "security reviewer", "editor", "judge", "Agents", "youtube:fetch", "Done"})
}
