// Package view turns the state of a run into what the page, the commands and the exports show. It is pure.
package view

import (
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// The sources of runs.
const (
	FromClaude = "claude"
	FromPosts  = "posted"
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
	// Planned are the phases that the script announces.
	Planned []string
	// Placements tells where each step lies on the graph. A summary asks only if a verdict failed.
	Placements func() []overlay.Placement
}
