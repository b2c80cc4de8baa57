package api

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

// Moment is a run as it was at a time, on the graph that it has now.
type Moment struct {
	Run
	At run.Millis `json:"at"`
}

// Replay is what moving through a run's past takes besides its moments.
type Replay struct {
	// Failures are in the order of their times.
	Failures []Failure `json:"failures"`
	// First and Frames are given only in an HTML export, which has no server to ask for a moment.
	// Each frame turns the moment before it into its own.
	First  *Moment `json:"first,omitempty"`
	Frames []Frame `json:"frames,omitempty"`
}

// Failure is an agent that died or gave a failing verdict, or a launch that failed and was resumed.
type Failure struct {
	// At is the first moment that shows it.
	At     run.Millis `json:"at"`
	Status run.Status `json:"status"`
	// Step is the step's index. It is left out for a launch.
	Step *int `json:"step,omitempty"`
}

// Frame is a change of a run.
type Frame struct {
	Patch
	At run.Millis `json:"at"`
}
