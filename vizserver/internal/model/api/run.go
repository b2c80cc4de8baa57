// Package api holds the JSON that the server, the commands and the exports give out. docs/api.md lists the routes.
package api

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

// Preview is the status of a script or graph file that is shown with no run.
const Preview run.Status = "preview"

// List is one page of runs: the running ones, then the newest.
type List struct {
	Runs []Summary `json:"runs"`
	// Next is the cursor of the following page, or null on the last.
	Next *string `json:"next"`
}

// Summary is a run's row in a list.
type Summary struct {
	ID     string     `json:"id"`
	Name   string     `json:"name"`
	Status run.Status `json:"status"`
	// Outcome is the step status whose colour and icon the run takes: a completed run with errors is not green.
	Outcome run.Status `json:"outcome"`
	// Cause is one line on what went wrong or what the run waits for.
	Cause string `json:"cause,omitempty"`
	// Verdict is the word in the run's own result, such as BLOCKED.
	Verdict string `json:"verdict,omitempty"`
	// Source is "claude" or "posted".
	Source string `json:"source"`
	// Project is the repository root of the session's folder.
	Project   string     `json:"project"`
	SessionID string     `json:"session_id"`
	StartedAt run.Millis `json:"started_at"`
	EndedAt   run.Millis `json:"ended_at"`
	// Counts leaves out the steps that a resume has replaced.
	Counts Counts `json:"counts"`
	// Tokens is null until it is counted, and for posted runs.
	Tokens *run.Tokens `json:"tokens"`
	// Phase is the phase of the step that started last. It is number PhaseNumber, from 1, of PhaseCount.
	Phase       string `json:"phase,omitempty"`
	PhaseNumber int    `json:"phase_number,omitempty"`
	PhaseCount  int    `json:"phase_count,omitempty"`
	// Revision rises with every change while one server lives, so that a client can keep the newer of two rows.
	Revision int64 `json:"revision,omitempty"`
}

// Counts maps step statuses to numbers. A status with no steps is left out.
type Counts map[run.Status]int

// Head is the part of a run whose size does not grow with its steps.
type Head struct {
	Summary
	Description string `json:"description,omitempty"`
	// Waiting is what the run waits for when the files cannot tell which step does.
	Waiting string `json:"waiting,omitempty"`
	// Controls tells that the run takes actions now.
	Controls bool `json:"controls,omitempty"`
	// Problems say what could not be read.
	Problems []string    `json:"problems,omitempty"`
	Phases   []Phase     `json:"phases"`
	Models   []run.Usage `json:"models"`
	// TokensPerMinute is the rate of all four kinds over the last minute of a running run, or all of a younger one.
	TokensPerMinute int64 `json:"tokens_per_minute"`
	// GraphSource is "config", "script" or "linear".
	GraphSource string `json:"graph_source"`
	// GraphNote says why a better graph could not be used, or why this one is in doubt.
	GraphNote string `json:"graph_note,omitempty"`
	// GraphFile is the .viz.yaml or the previewed file.
	GraphFile string    `json:"graph_file,omitempty"`
	Findings  []Finding `json:"findings,omitempty"`
}

// Finding is something that could not be known of a script, or a fault in a graph file.
type Finding struct {
	Code    string `json:"code"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// Phase is one phase, planned or seen, in order. Steps with no phase are under the empty title.
type Phase struct {
	Title  string      `json:"title"`
	Counts Counts      `json:"counts"`
	Tokens *run.Tokens `json:"tokens"`
}

// Run is one run in full, less the large texts that are fetched on demand.
type Run struct {
	Head
	Graph Graph  `json:"graph"`
	Steps []Step `json:"steps"`
	// Actions are what the user did to the run with controls.
	Actions []Action `json:"actions,omitempty"`
}

// Attention is why a step should be looked at.
type Attention string

// The reasons for attention, the most urgent first. A step has the first that holds.
const (
	AttentionWaiting   Attention = "waiting"
	AttentionError     Attention = "error"
	AttentionFail      Attention = "fail"
	AttentionQuiet     Attention = "quiet"
	AttentionRestarted Attention = "restarted"
)

// Step is one agent() call.
type Step struct {
	StepState
	// Tokens covers all attempts, and is null until it is counted.
	Tokens *run.Tokens `json:"tokens"`
	// Tool is the call that an open or interrupted step is in.
	Tool *run.ToolCall `json:"tool,omitempty"`
	// Earlier are the attempts before the latest, and the earlier rounds of a reopened posted step.
	Earlier []Attempt `json:"earlier,omitempty"`
}

// StepState is the part of a step that == can compare.
type StepState struct {
	// Index is the step's place in Run.Steps, and its name in routes.
	Index int `json:"index"`
	// AgentID is the latest attempt's. Posted steps may have none.
	AgentID string `json:"agent_id"`
	Label   string `json:"label"`
	Phase   string `json:"phase"`
	// Node is empty for a step that matches no node.
	Node    string     `json:"node"`
	Status  run.Status `json:"status"`
	Verdict string     `json:"verdict"`
	// Cause says why the step died or what it waits for; for a posted step, its summary.
	Cause     string    `json:"cause,omitempty"`
	Attention Attention `json:"attention,omitempty"`
	Attempts  int       `json:"attempts"`
	Round     int       `json:"round"`
	Slice     string    `json:"slice,omitempty"`
	// Superseded marks a step whose work a later round or launch did again.
	Superseded bool `json:"superseded,omitempty"`
	// Replaced marks a superseded step that was of an earlier launch. It colours no node and is in no count.
	Replaced bool `json:"replaced,omitempty"`
	// Held marks a step that waits at a gate.
	Held bool `json:"held,omitempty"`
	// Cached marks a step that a resume did not run again.
	Cached   bool       `json:"cached,omitempty"`
	Model    string     `json:"model,omitempty"`
	QueuedAt run.Millis `json:"queued_at,omitempty"`
	// StartedAt and EndedAt are the latest attempt's.
	StartedAt run.Millis `json:"started_at"`
	EndedAt   run.Millis `json:"ended_at"`
	// ActiveAt is when an open step last wrote to its transcript.
	ActiveAt run.Millis `json:"active_at,omitempty"`
}

// Attempt is one agent that worked on a step.
type Attempt struct {
	AgentID   string     `json:"agent_id"`
	Status    run.Status `json:"status"`
	Cause     string     `json:"cause,omitempty"`
	StartedAt run.Millis `json:"started_at"`
	EndedAt   run.Millis `json:"ended_at"`
}

// Patch turns the last Run that a stream sent into the current one. A change of shape comes as a whole Run.
type Patch struct {
	Head Head `json:"head"`
	// Steps replace or extend Run.Steps at their indexes.
	Steps []Step `json:"steps,omitempty"`
	// Actions replace or extend Run.Actions at their indexes.
	Actions []Action `json:"actions,omitempty"`
	// Nodes and Edges replace those with the same ids.
	Nodes []Node `json:"nodes,omitempty"`
	Edges []Edge `json:"edges,omitempty"`
	// Slices are added to Graph.Slices.
	Slices []string `json:"slices,omitempty"`
}
