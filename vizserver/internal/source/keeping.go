package source

import (
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
)

// Keeping is how a run stands with its kept copy. It changes only with a Reset.
type Keeping struct {
	// HasCopy tells that there is a copy, and IsBehind that the run has been written to since it was made.
	HasCopy, IsBehind bool
	// Imported tells that the run is read from a copy that came from outside.
	Imported bool
	// Graph and ControlLog are what was kept with the run. Graph is nil unless the run is being read from its copy.
	Graph      *graphs.Kept
	ControlLog []byte
}
