package source

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

// Remembering is a source whose files tell more of a run's past than its events do. Both methods read those files.
type Remembering interface {
	// Launches returns the run's launches, the oldest first.
	Launches() []run.Launch
	// Activities returns what an agent's transcript showed at each time that it grew, the oldest first.
	Activities(agentID string) []*run.Activity
}
