package api

import (
	"encoding/json"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// Details are the large texts of a run.
type Details struct {
	Script     string          `json:"script"`
	ScriptPath string          `json:"script_path,omitempty"`
	Args       json.RawMessage `json:"args,omitempty"`
	Result     json.RawMessage `json:"result,omitempty"`
	// ResultCut tells that Result is a string holding only the start of the result.
	ResultCut bool   `json:"result_cut,omitempty"`
	Error     string `json:"error,omitempty"`
	// ErrorLine is the script line that threw.
	ErrorLine int      `json:"error_line,omitempty"`
	Logs      []string `json:"logs"`
	// Denied counts, by tool, the agents' calls that lacked a permission. Only a run that cwviz started has it.
	Denied map[string]int `json:"denied,omitempty"`
	// Queue lists the agents that wait for their turn, the next one first.
	Queue []QueuedAgent `json:"queue,omitempty"`
	// Resume is the tool call that continues a stopped, failed or interrupted run. It works only in the run's own session.
	Resume string `json:"resume,omitempty"`
	// ResumeSteps tell a person, in order, how to get into that session and make the call.
	ResumeSteps []ResumeStep `json:"resume_steps,omitempty"`
}

// QueuedAgent is a call of agent() that Claude Code has not started.
type QueuedAgent struct {
	Label string `json:"label"`
	Phase string `json:"phase"`
	// Node is empty if it is not known.
	Node string `json:"node"`
}

// ResumeStep is one instruction for resuming a run.
type ResumeStep struct {
	Text string `json:"text"`
	// Code is what to type or paste, if anything.
	Code string `json:"code,omitempty"`
}

// StepDetails are the large texts of a step.
type StepDetails struct {
	Step   Step            `json:"step"`
	Prompt string          `json:"prompt"`
	Result json.RawMessage `json:"result,omitempty"`
	// ResultCut tells that Result is a string holding only the start of the result.
	ResultCut bool   `json:"result_cut,omitempty"`
	Worktree  string `json:"worktree,omitempty"`
	AgentType string `json:"agent_type,omitempty"`
	// Options are those that the script gave to agent(). Only a rehearsed step has them.
	Options json.RawMessage `json:"options,omitempty"`
	// WaitedFor holds the indexes of the steps whose results the script needed before it made this call, less those that
	// another of them had waited for. It is empty for a first step, and null for one that was not retraced.
	WaitedFor []int `json:"waited_for"`
	// RedoneBy is the index of the step that did this one's work again, if the retrace proved one.
	RedoneBy *int `json:"redone_by,omitempty"`
	// Reused is set for a step that a rewind answered without an agent. It has no transcript in this run.
	Reused *ReusedStep `json:"reused,omitempty"`
}

// ReusedStep names the step of an earlier run at which an agent did the work.
type ReusedStep struct {
	Run  string `json:"run"`
	Step int    `json:"step"`
	// Given tells that the user put another result in the place of that agent's.
	Given bool `json:"given,omitempty"`
}

// Hello opens a live stream.
type Hello struct {
	Version string `json:"version"`
	// Instance differs between servers; revisions compare only within one.
	Instance string `json:"instance"`
	// Now lets a page on another machine correct for its clock.
	Now      run.Millis `json:"now"`
	ReadOnly bool       `json:"read_only"`
}

// Changes are the list rows that changed since the stream last said.
type Changes struct {
	Runs    []Summary `json:"runs"`
	Removed []string  `json:"removed,omitempty"`
}

// Access is the request and the answer of the routes that issue and redeem tickets.
type Access struct {
	Ticket   string `json:"ticket,omitempty"`
	Token    string `json:"token,omitempty"`
	ReadOnly bool   `json:"read_only"`
	// Address is where people reach the server, and so where to use a ticket.
	Address string `json:"address,omitempty"`
}

// PreviewFile is the request and the answer of the route that makes a preview.
type PreviewFile struct {
	Path string `json:"path,omitempty"`
	// Args are what a script is rehearsed with. Without them they are inferred from the script.
	Args json.RawMessage `json:"args,omitempty"`
	ID   string          `json:"id,omitempty"`
}
