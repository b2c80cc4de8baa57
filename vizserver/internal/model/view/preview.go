package view

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// showAsPreview takes from a view all that would pass for the statuses of a real run.
// The steps of a preview are those of its rehearsal, which stand-ins answered.
func showAsPreview(full *api.Run, rehearsal *api.Rehearsal) {
	full.Status, full.Outcome, full.Rehearsal = api.Preview, run.Pending, rehearsal
	full.Cause, full.Concerns, full.Verdict, full.Provisional, full.Retrace = "", nil, "", false, nil
	full.StatusText, full.Counts = full.WordStatus(), rehearsedCounts(full.Counts)
	if rehearsal != nil {
		full.StatusText = "rehearsal"
	}
	for i := range full.Phases {
		full.Phases[i].Counts = rehearsedCounts(full.Phases[i].Counts)
	}
	for i := range full.Steps {
		full.Steps[i].Status, full.Steps[i].Attention = api.Rehearsed, ""
	}
	full.Graph = PreviewGraph(full.Graph)
}

// PreviewGraph returns a graph in which each node that the run reached is rehearsed, and any other is pending.
// A rehearsal shows one route of many, so it skips nothing, and it has no times and so no history.
func PreviewGraph(graph api.Graph) api.Graph {
	graph.Nodes = slices.Clone(graph.Nodes)
	for i := range graph.Nodes {
		node := &graph.Nodes[i]
		node.Counts, node.History = rehearsedCounts(node.Counts), nil
		if node.Status == run.Pending || node.Status == run.Skipped {
			node.Status = run.Pending
		} else {
			node.Status = api.Rehearsed
		}
	}
	return graph
}

func rehearsedCounts(counts api.Counts) api.Counts {
	rehearsed := api.Counts{}
	for _, count := range counts {
		rehearsed[api.Rehearsed] += count
	}
	return rehearsed
}
