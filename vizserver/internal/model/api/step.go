package api

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

// Attention is why a step should be looked at.
type Attention string

// The reasons for attention, the most urgent first. A step has the first that holds.
const (
	AttentionWaiting   Attention = "waiting"
	AttentionError     Attention = "error"
	AttentionFail      Attention = "fail"
	AttentionRepeating Attention = "repeating"
	AttentionQuiet     Attention = "quiet"
	AttentionRestarted Attention = "restarted"
)

// Step is one agent() call.
type Step struct {
	StepState
	// Tokens covers all attempts, and is null until it is counted.
	Tokens *run.Tokens `json:"tokens"`
	Cost
	// Hold is what a step that is held at a gate asks to do.
	Hold *Hold `json:"hold,omitempty"`
	// Tool is the call that an open or interrupted step is in.
	Tool *run.ToolCall `json:"tool,omitempty"`
	// LastAction is the newest call or words of a running step.
	LastAction *run.LastAction `json:"last_action,omitempty"`
	// Repeating is a call that a running step has made again and again, with no call succeeding in between.
	Repeating *run.Repeat `json:"repeating,omitempty"`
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
	// Name stands in for a Label that is only the start of the prompt: the node's name, and what sets this prompt apart.
	Name  string `json:"name,omitempty"`
	Phase string `json:"phase"`
	// PhaseOfNode tells that the client wrote no phase, and that Phase is the one which the step's node is in.
	PhaseOfNode bool `json:"phase_of_node,omitempty"`
	// Node is empty for a step that matches no node.
	Node string `json:"node"`
	// Line is that of the step's agent( call, or of the workflow( call that it is within. Only a retrace proves it.
	Line int `json:"line,omitempty"`
	// Placing marks a step whose node is empty only until the retrace has come to it, or its prompt has been read.
	Placing bool       `json:"placing,omitempty"`
	Status  run.Status `json:"status"`
	Verdict string     `json:"verdict"`
	// Found says what the result lists, such as "1 critical, 2 minor". Grave tells that a high severity is among it.
	Found string `json:"found,omitempty"`
	Grave bool   `json:"grave,omitempty"`
	// Cause says why the step died or what it waits for; for a posted step, its summary.
	Cause string `json:"cause,omitempty"`
	// Reason is one line of the result that says why its verdict failed.
	Reason string `json:"reason,omitempty"`
	// LastCall is the newest tool call of an agent that died, was stopped or was interrupted.
	LastCall run.ToolCall `json:"last_call,omitzero"`
	// ByUser marks an error that is no death: the user stopped or skipped the step.
	ByUser    bool      `json:"by_user,omitempty"`
	Attention Attention `json:"attention,omitempty"`
	Attempts  int       `json:"attempts"`
	Round     int       `json:"round"`
	Slice     string    `json:"slice,omitempty"`
	// Stalls counts the attempts that Claude Code ended because they made no progress.
	Stalls int `json:"stalls,omitempty"`
	// Superseded marks a step whose work a later round or launch did again.
	Superseded bool `json:"superseded,omitempty"`
	// Accepted marks a failed verdict that the script read before it returned a success of its own.
	Accepted bool `json:"accepted,omitempty"`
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
	// DurationMS is the time at work over all attempts and launches, without the pauses between them. Zero is unknown.
	// For an open step it runs up to ActiveAt.
	DurationMS int64 `json:"duration_ms,omitempty"`
	// Turns counts the model's messages over all attempts, ToolCalls the calls in them, and ToolErrors those that failed.
	// They are known only once Tokens is.
	Turns      int `json:"turns"`
	ToolCalls  int `json:"tool_calls"`
	ToolErrors int `json:"tool_errors"`
	// TokensAtLeast tells that some of the step's use is missing from the files.
	TokensAtLeast bool `json:"tokens_at_least,omitempty"`
	// WaitsUntil is when the usage limit that the step waits for resets.
	WaitsUntil run.Millis `json:"waits_until,omitempty"`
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
	// Stalled marks an attempt that Claude Code ended because it made no progress.
	Stalled bool `json:"stalled,omitempty"`
}
