// Package compare sets two runs side by side. It is pure: no files, no clock.
package compare

import (
	"fmt"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/results"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Input is one of the two runs.
type Input struct {
	Run     *api.Run
	Details api.Details
	// ArgsKnown tells that empty arguments mean none, and not that they were not found.
	ArgsKnown bool
	// ScriptDoubt says why the script may not be the one that ran.
	ScriptDoubt string
	Steps       []results.Step
	// Prompts has the start of each step's prompt, by the step's index.
	Prompts []string
	// Now is how far a run that has not ended is known to have come.
	Now run.Millis
}

// Runs compares two runs.
func Runs(before, after *Input) *api.Comparison {
	made := &api.Comparison{
		Before: before.Run.Summary, After: after.Run.Summary, Prices: after.Run.Prices,
		Figures: pairTotals(runTotals(before), runTotals(after)), Models: pairModels(before.Run, after.Run),
		Script: scriptChange(before, after), Args: argsChange(before, after), Result: resultChange(before, after),
		Nodes: []api.NodePair{}, Notes: slices.Concat(notes("first", before), notes("second", after)),
	}
	if before.Run.Name != after.Run.Name {
		made.Notes = slices.Insert(made.Notes, 0, "These are runs of different workflows.")
	}
	for _, pair := range pairNodes(nodesOf(before), nodesOf(after), made.Script.State == api.Same) {
		made.Nodes = append(made.Nodes, compareNodes(pair, before, after))
	}
	return made
}

func notes(which string, in *Input) (notes []string) {
	if in.Run.Status.Open() {
		notes = append(notes, fmt.Sprintf("The %s run has not ended, so its figures can still rise.", which))
	}
	unmapped := 0
	for _, step := range in.Steps {
		if step.Node == "" && !step.Replaced {
			unmapped++
		}
	}
	if unmapped > 0 {
		notes = append(notes, fmt.Sprintf("The %s run has %s on no node, which the figures of its nodes leave out.", which, textutil.Count(unmapped, "step")))
	}
	for _, problem := range in.Run.Problems {
		notes = append(notes, fmt.Sprintf("The %s run: %s", which, problem))
	}
	return notes
}

func pairModels(before, after *api.Run) []api.ModelPair {
	var names []string
	for _, use := range slices.Concat(before.Models, after.Models) {
		names = append(names, use.Model)
	}
	slices.Sort(names)
	pairs := []api.ModelPair{}
	for _, name := range slices.Compact(names) {
		pairs = append(pairs, api.ModelPair{Model: name, CostUSD: pairFigures(modelCost(before, name), modelCost(after, name))})
	}
	return pairs
}

// modelCost is a lower bound in a run with any use missing, as that use may be of any model.
func modelCost(shown *api.Run, model string) *api.Figure {
	if shown.Tokens == nil {
		return nil
	}
	mayBeMore := shown.TokensAtLeast || shown.Status.Open()
	for _, use := range shown.Models {
		if use.Model == model {
			return costFigure(use.Cost, mayBeMore)
		}
	}
	return figure(0, mayBeMore)
}
