// Package view turns the state of a run into what the page, the commands and the exports show. It is pure.
package view

import (
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/price"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/trace"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// The sources of runs.
const (
	FromClaude  = "claude"
	FromPosts   = "posted"
	FromPreview = "preview"
)

// Identity tells whose run it is.
type Identity struct {
	ID, Source, Project, SessionID string
}

// Input is a run with all that showing it takes.
type Input struct {
	Identity
	Run   *run.Run
	Rules *verdict.Rules
	// Prices is nil for the list prices.
	Prices *price.Table
	// Planned are the phases that the script announces.
	Planned []string
	// Placements tells where each step lies on the graph. A summary asks only if a step failed.
	Placements func() []overlay.Placement
	// Trace is what the latest retrace proves, or nil. TraceIsBehind tells that a first or a newer one is to come.
	Trace         *trace.Trace
	TraceIsBehind bool
	// Problems say what could not be read.
	Problems []string
	// UnseenSince is as in api.Summary.
	UnseenSince run.Millis

	// The rest is needed only for the run in full.
	Revision int64
	Graph    GraphOrigin
	// Controls is nil for a run that cannot be controlled.
	Controls *Controls
	// Rehearsal is nil except in the preview of a script.
	Rehearsal *api.Rehearsal
}

// GraphOrigin tells where a run's graph came from. Its fields are those of api.Head.
type GraphOrigin struct {
	Source, File, Note, Description string
	Findings                        []api.Finding
}

// Placed is a run's view with the overlay that it was made from.
type Placed struct {
	Run *api.Run
	// Overlay has the gates that the graph itself sets, before the user's changes, and how sure each step's node is.
	Overlay *overlay.Result
}

// addContext fills in what the run's events do not tell: its graph's origin, its problems and its controls.
func addContext(in *Input, full *api.Run) {
	full.Revision, full.Problems, full.Description = in.Revision, in.Problems, in.Graph.Description
	full.GraphSource, full.GraphNote, full.GraphFile, full.Findings = in.Graph.Source, in.Graph.Note, in.Graph.File, in.Graph.Findings
	addRetrace(in, full)
	if in.Source == FromPreview {
		showAsPreview(full, in.Rehearsal)
	}
	if in.Controls != nil {
		in.Controls.addTo(full, in.Rules.IsFallback())
	}
}
