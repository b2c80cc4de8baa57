package value

import "github.com/cwviz/cwviz/wfparse/internal/flow"

// A Promise gives its value once its jobs have ended.
type Promise struct {
	Value Value
	Jobs  []*Job
}

// A Job is work that has started and runs beside the code that follows, until something awaits it.
type Job struct {
	Fork *flow.Node
	// Exits are where the job ends.
	Exits []flow.Exit
	// Nodes and Phases count the flow's nodes and the phase() calls before the job. Agents is how many agents it starts.
	Nodes, Phases, Agents int
	// Awaited is the region that waited for the job, or nil.
	Awaited *Region
}
