package hub

import (
	"cmp"
	"context"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/compare"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/parallel"
)

// Compare sets two runs side by side. It never holds the locks of both.
func Compare(before, after *Run) (*api.Comparison, error) {
	runs := [2]*Run{before, after}
	var inputs [2]*compare.Input
	var errs [2]error
	parallel.Each(len(runs), func(i int) {
		errs[i] = runs[i].readCounted(func(m *model) { inputs[i] = runs[i].compareInput(m) })
	})
	if err := cmp.Or(errs[0], errs[1]); err != nil {
		return nil, err
	}
	if inputs[0].Run.Source == view.FromPreview || inputs[1].Run.Source == view.FromPreview {
		return nil, &api.Fault{Code: "not_a_run", Message: "a preview has not run, and cannot be compared"}
	}
	return compare.Runs(inputs[0], inputs[1]), nil
}

func (r *Run) compareInput(m *model) *compare.Input {
	in := &compare.Input{
		Run: r.view(m), Details: m.source.Details(), ScriptDoubt: m.source.Script().Doubt,
		Prompts: make([]string, len(m.run.Steps)), Now: cmp.Or(m.facts.UnseenSince, run.MillisOf(time.Now())),
	}
	if journal := m.source.Traits().Journal; journal != nil {
		_, in.ArgsKnown = journal.Args()
	}
	in.Steps = m.resultSteps(in.Run.Steps, "", func(index int) string { return m.source.Result(m.run.Steps[index]) })
	for i, step := range m.run.Steps {
		if activity := step.Attempts[0].Activity; activity != nil {
			in.Prompts[i] = activity.Prompt
		}
	}
	return in
}

// AddTotals counts the tokens and dollars of the listed runs that lack them, and puts their new rows in the list.
func (h *Hub) AddTotals(ctx context.Context, rows []api.Summary) error {
	parallel.Each(len(rows), func(i int) {
		if rows[i].Tokens != nil || rows[i].Source != view.FromClaude {
			return
		}
		// A run that has gone since it was listed keeps its row, with no totals.
		if found, err := h.Find(rows[i].ID); err == nil {
			defer found.keepOpen()()
			found.countInBatches(ctx)
			if row := found.knownRow(); row != nil {
				rows[i] = *row
			}
		}
	})
	return ctx.Err()
}
