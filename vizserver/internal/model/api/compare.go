package api

import (
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/tally"
)

// Comparison is two runs side by side. Before and after are the order in which they were named, whichever is older.
type Comparison struct {
	Before Summary `json:"before"`
	After  Summary `json:"after"`
	// Figures are those of the whole runs, whose time is from start to end.
	Figures
	Models []ModelPair `json:"models"`
	// Nodes are those that can have agents, in the order of the second run's graph.
	Nodes  []NodePair `json:"nodes"`
	Script TextChange `json:"script"`
	Args   TextChange `json:"args"`
	Result TextChange `json:"result"`
	// Notes say what limits the comparison.
	Notes []string `json:"notes,omitempty"`
	// Prices is as in a run.
	Prices *Prices `json:"prices,omitempty"`
}

// Figures are what is compared of runs and of nodes.
type Figures struct {
	Agents     FigurePair `json:"agents"`
	DurationMS FigurePair `json:"duration_ms"`
	CostUSD    FigurePair `json:"cost_usd"`
}

// Figure is a number, or a lower bound of it. One that is not known is null.
type Figure struct {
	Value float64 `json:"value"`
	// AtLeast tells that the true number is Value, or further from zero.
	AtLeast bool `json:"at_least,omitempty"`
}

// FigurePair is one figure of two runs.
type FigurePair struct {
	Before *Figure `json:"before"`
	After  *Figure `json:"after"`
	// Change is After less Before. It is null unless its sign is certain.
	Change *Figure `json:"change"`
}

// ModelPair is what two runs spent on one model.
type ModelPair struct {
	Model   string     `json:"model"`
	CostUSD FigurePair `json:"cost_usd"`
}

// NodePair is one node in two runs. Before or After is null for a node that only the other run has.
type NodePair struct {
	Before *ComparedNode `json:"before"`
	After  *ComparedNode `json:"after"`
	// Moved marks a node that is in another phase, or in another order among the rest.
	Moved bool `json:"moved,omitempty"`
	// Figures cover all rounds. Their time is the agents' time at work, added up.
	Figures
	// Tallies count the values in each column of the node's results.
	Tallies []TallyPair `json:"tallies,omitempty"`
	Steps   []StepPair  `json:"steps,omitempty"`
}

// ComparedNode is a node in one of two runs. Its fields are as in a Node.
type ComparedNode struct {
	ID     string        `json:"id"`
	Label  string        `json:"label"`
	Phase  string        `json:"phase,omitempty"`
	Status run.Status    `json:"status"`
	Round  int           `json:"round,omitempty"`
	Counts Counts        `json:"counts,omitempty"`
	Tally  []Tally       `json:"tally,omitempty"`
	Found  []tally.Count `json:"found,omitempty"`
	Models []string      `json:"models,omitempty"`
	// Cached counts the steps whose results were reused.
	Cached int `json:"cached,omitempty"`
}

// TallyPair is how often a column has one value. A run in which that column has no tally has null.
type TallyPair struct {
	Column string     `json:"column"`
	Value  string     `json:"value"`
	Count  FigurePair `json:"count"`
}

// StepPair is the steps of two runs that have one name on one node. Before or After is null where a run has none.
type StepPair struct {
	Before *ComparedStep `json:"before"`
	After  *ComparedStep `json:"after"`
	// Differs tells that both have ended, with another status, verdict or count of findings.
	Differs bool `json:"differs,omitempty"`
	// Result tells whether they returned the same.
	Result Sameness `json:"result"`
}

// ComparedStep is a step in one of two runs. Its fields are as in a Step.
type ComparedStep struct {
	Index   int        `json:"index"`
	Name    string     `json:"name"`
	Status  run.Status `json:"status"`
	Verdict string     `json:"verdict,omitempty"`
	Found   string     `json:"found,omitempty"`
	Round   int        `json:"round"`
}

// Sameness tells whether two texts differ.
type Sameness string

// The answers to that.
const (
	Same      Sameness = "same"
	Different Sameness = "different"
	NotKnown  Sameness = "unknown"
)

// TextChange is how a text differs between two runs.
type TextChange struct {
	State Sameness `json:"state"`
	Diff  *Diff    `json:"diff,omitempty"`
	// Note says why that is not known, or is in doubt.
	Note string `json:"note,omitempty"`
}

// StepComparison is how the texts of two steps differ.
type StepComparison struct {
	Prompt TextChange `json:"prompt"`
	Result TextChange `json:"result"`
}
