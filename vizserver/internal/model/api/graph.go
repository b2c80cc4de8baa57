package api

import (
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/tally"
)

// Graph is a flowchart with a run laid over it.
type Graph struct {
	// Shape changes exactly when the graph must be laid out again.
	Shape  string  `json:"shape"`
	Entry  string  `json:"entry"`
	Groups []Group `json:"groups"`
	Nodes  []Node  `json:"nodes"`
	Edges  []Edge  `json:"edges"`
	// Rows hold the ids of the nodes as they are drawn from the top down. A terminal that is only a tag is in none.
	Rows [][]string `json:"rows,omitempty"`
	// Spine is the main path, which is drawn as a straight line.
	Spine []string `json:"spine,omitempty"`
	// Folds nest, and each comes after the one that holds it.
	Folds []Fold `json:"folds,omitempty"`
	// Slices are the slices seen in labels, in first-seen order.
	Slices []string `json:"slices,omitempty"`
	// StepHistory holds each step's changes of status, by the step's index. It is given where Node.History is.
	StepHistory [][]Change `json:"step_history,omitempty"`
}

// Group is a phase band or a child workflow.
type Group struct {
	ID       string `json:"id"`
	Label    string `json:"label"`
	Detail   string `json:"detail,omitempty"`
	Parent   string `json:"parent,omitempty"`
	Workflow string `json:"workflow,omitempty"`
}

// Fold is a stretch of rows that can be drawn as one card: those of a Group, or else a part of a long sequence.
type Fold struct {
	ID     string `json:"id"`
	Label  string `json:"label"`
	Group  string `json:"group,omitempty"`
	Parent string `json:"parent,omitempty"`
	// From is the first row, and To the one after the last.
	From int `json:"from"`
	To   int `json:"to"`
}

// Node is one box with its state.
type Node struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// Kind is "agent", "workflow", "branch", "fork", "join" or "terminal".
	Kind  string `json:"kind"`
	Group string `json:"group,omitempty"`
	// Line is that of the agent( call, or for a node of a child workflow, of the parent's workflow( call. Zero is unknown.
	Line     int  `json:"line"`
	CallLine int  `json:"call_line,omitempty"`
	Terminal bool `json:"terminal"`
	// FanOut marks a node with one agent for each item of Over. Expected is their number, where it is known.
	FanOut   bool   `json:"fan_out,omitempty"`
	Over     string `json:"over,omitempty"`
	Expected int    `json:"expected,omitempty"`
	Gate     bool   `json:"gate,omitempty"`
	// Looped marks a node in a loop. MaxRounds is that loop's bound, where it is known.
	Looped    bool `json:"looped,omitempty"`
	MaxRounds int  `json:"max_rounds,omitempty"`

	Status run.Status `json:"status"`
	// Round is the latest round, and zero before the first. Counts and Tally leave out the steps that were done again.
	Round  int     `json:"round,omitempty"`
	Counts Counts  `json:"counts,omitempty"`
	Tally  []Tally `json:"tally,omitempty"`
	// Found is the tally that says most about those steps' results, such as 38 "yes" and 2 "deferred".
	Found []tally.Count `json:"found,omitempty"`
	// Queued counts the node's agents that wait for their turn. They are in Expected, and not in Counts.
	Queued int `json:"queued,omitempty"`
	// MayHaveRun marks a node with no steps that an unmapped step fits. It stays pending, and is never skipped.
	MayHaveRun bool `json:"may_have_run,omitempty"`
	// Tokens covers all rounds.
	Tokens *run.Tokens `json:"tokens,omitempty"`
	// TokensAtLeast tells that some of the node's use is missing from the files.
	TokensAtLeast bool `json:"tokens_at_least,omitempty"`
	Cost
	// History is given only by the graph route and exports. Before its first change a node is pending.
	History []Change `json:"history,omitempty"`
}

// Tally counts the results with one verdict or finding. A node lists only its commonest few.
type Tally struct {
	Word  string `json:"word"`
	Count int    `json:"count"`
}

// Change is a node's or a step's state from a moment on.
type Change struct {
	At     run.Millis `json:"at"`
	Status run.Status `json:"status"`
	Round  int        `json:"round,omitempty"`
}

// Edge is a route between two nodes.
type Edge struct {
	ID    string `json:"id"`
	From  string `json:"from"`
	To    string `json:"to"`
	Label string `json:"label,omitempty"`
	// Back marks an edge that starts a loop's next round.
	Back bool `json:"back,omitempty"`
	// Form is "retry" or "each" for a loop of one call, which is a badge on To, "exit" for a tag on From, and empty for a line.
	Form  string `json:"form,omitempty"`
	Taken bool   `json:"taken"`
	// TakenAt is when the edge was first taken. It is given where Node.History is.
	TakenAt run.Millis `json:"taken_at,omitempty"`
}
