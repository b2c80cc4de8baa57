package hub

import (
	"context"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/forecast"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
)

// mostPastRuns bounds the runs whose transcripts are read for an estimate or a forecast.
const mostPastRuns = 5

// PastRuns returns the newest runs of a workflow that have ended: those of a project, or if it has none, those of others.
// A run that cannot be read is left out, and so is a rewind, which did only a part of the work.
func (h *Hub) PastRuns(workflow, project string) []forecast.PastRun {
	if workflow == "" {
		return nil
	}
	// More are listed than are needed, since some may be running or belong to other projects.
	list, _ := h.Catalog.List(catalog.Query{Name: workflow, Limit: 20 * mostPastRuns})
	for _, elsewhere := range []bool{false, true} {
		var past []forecast.PastRun
		for _, row := range list.Runs {
			if len(past) == mostPastRuns || row.Status.Open() || row.RewoundFrom != "" || (row.Project != project) != elsewhere {
				continue
			}
			if found, err := h.Find(row.ID); err == nil {
				if one := found.asPast(); len(one.Steps) > 0 {
					one.Elsewhere = elsewhere
					past = append(past, one)
				}
			}
		}
		if len(past) > 0 {
			return past
		}
	}
	return nil
}

// asPast returns what a run tells of others. One that cannot be read has no steps.
func (r *Run) asPast() (past forecast.PastRun) {
	_ = r.readCounted(func(m *model) { past = forecast.PastRunOf(r.view(m)) })
	return past
}

// wantForecast has the run's views hold a forecast, and has a server look up its past runs. The caller holds r.mu.
func (r *Run) wantForecast(m *model) {
	// A run that writes nothing, and that no page keeps ticking, would otherwise keep its last forecast for ever.
	if m.shown != nil && m.shown.Forecast != nil && time.Since(m.shownAt.Time()) > 2*clockTick {
		m.shown = nil
	}
	if m.forecaster != nil || !r.traits.Stored || m.run.Status() != run.Running {
		return
	}
	m.forecaster, m.shown = new(forecast.Forecaster), nil
	if r.hub.followers.started() {
		select {
		case r.hub.lackingPast <- r:
		default:
		}
	}
}

// findPastRuns serves the runs that wantForecast has queued, until ctx ends.
func (h *Hub) findPastRuns(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case r := <-h.lackingPast:
			r.findPast()
		}
	}
}

// findPast gives the run's forecast its past runs, unless it has them. The caller holds no run's lock.
func (r *Run) findPast() (found bool) {
	var open *model
	var row api.Summary
	_ = r.locked(func() {
		if m := r.model; m != nil && m.forecaster != nil && !m.hasPast {
			open, row = m, m.summary()
		}
	})
	if open == nil {
		return false
	}
	past := r.hub.PastRuns(row.Name, row.Project)
	r.withOpen(open, func() {
		if open.hasPast = true; len(past) > 0 {
			open.forecaster, open.shown = &forecast.Forecaster{Past: past}, nil
			r.hub.changed(r.entry)
		}
	})
	return len(past) > 0
}
