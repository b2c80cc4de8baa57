package hub

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/results"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Results returns the table of one node, given by its id or its label, or with no node those of all.
func (r *Run) Results(node string) (api.Results, error) {
	var shown *api.Run
	var steps []results.Step
	var missing error
	// Prompts place and name the steps that have no label, so the transcripts have to be read.
	err := r.readCounted(func(m *model) {
		shown = r.view(m)
		if node, missing = findNode(shown, node); missing != nil {
			return
		}
		steps = m.resultSteps(shown.Steps, node, func(index int) string {
			result := m.source.Result(m.run.Steps[index])
			if len(result) > transcript.MaxTextBytes {
				result, _ = run.Shorten(result, transcript.MaxTextBytes)
			}
			return result
		})
	})
	if err = cmp.Or(err, missing); err != nil {
		return api.Results{}, err
	}
	// The tables are made with no lock held, so that they delay no update.
	return results.Of(shown, steps), nil
}

// resultSteps returns the steps of a node, or of all, each with the result that read gives for its index.
func (m *model) resultSteps(shown []api.Step, node string, read func(index int) string) (steps []results.Step) {
	placements := m.overlay().Steps
	for i := range shown {
		if shown[i].Status == api.Rehearsed || node != "" && cmp.Or(shown[i].Node, api.Unmapped) != node {
			continue
		}
		step := results.Step{Step: &shown[i], Retired: placements[i].Retired}
		if result := m.run.Steps[i].Latest().Result; result != nil {
			step.Result, step.Counts = read(i), result.Counts
		}
		steps = append(steps, step)
	}
	return steps
}

// findNode returns the id of the node with that id, or of the only one with that label.
func findNode(shown *api.Run, name string) (id string, err error) {
	var ids, labelled []string
	for i := range shown.Graph.Nodes {
		node := &shown.Graph.Nodes[i]
		if node.Kind == "agent" || node.Kind == "workflow" {
			ids = append(ids, node.ID)
			if strings.EqualFold(node.Label, name) || strings.EqualFold(node.ID, name) {
				labelled = append(labelled, node.ID)
			}
		}
	}
	switch {
	case name == "", name == api.Unmapped, slices.Contains(ids, name):
		return name, nil
	case len(labelled) == 1:
		return labelled[0], nil
	default:
		const longestList = 400
		return "", fmt.Errorf("node %q: %w; this run's are %s", name, api.ErrNotFound, cmp.Or(textutil.OneLine(strings.Join(ids, ", "), longestList), "none"))
	}
}
