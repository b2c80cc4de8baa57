package api

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

// HitResult is the kind of a hit in a result that no transcript holds.
const HitResult EntryKind = "result"

// Hit is one transcript entry, or one result, that holds the text that was searched for.
type Hit struct {
	Run string `json:"run"`
	// Workflow is the run's name.
	Workflow string `json:"workflow"`
	// AgentID is whose transcript holds the entry, which may be an earlier attempt or a forked agent.
	// It is empty for the run's own result.
	AgentID string `json:"agent_id"`
	// Step is the index of the step that the agent worked for, and Label its label, if that is known without reading on.
	Step  *int   `json:"step,omitempty"`
	Label string `json:"label,omitempty"`
	// Entry is the id of the transcript entry. It is empty for a hit of the kind HitResult.
	Entry string     `json:"entry"`
	Kind  EntryKind  `json:"kind"`
	At    run.Millis `json:"at"`
	// Text is the entry's first match with what stands around it, in one short line.
	Text string `json:"text"`
	// Tool is set for a call, and IsError for the output of one that failed.
	Tool    string `json:"tool,omitempty"`
	IsError bool   `json:"is_error,omitempty"`
}

// Found is what a search has found. On a stream each has only the new hits, and the other fields as they stand.
type Found struct {
	Hits []Hit `json:"hits"`
	// More tells that the limit left hits out.
	More bool `json:"more"`
	// Runs is how many runs have been searched, and Unreadable how many of their transcripts could not be read.
	Runs       int `json:"runs"`
	Unreadable int `json:"unreadable,omitempty"`
}

// Searchables is what an exported page searches in place of a server.
type Searchables struct {
	InSteps []Searchable `json:"in_steps"`
	// RunResult counts only if nothing else has a hit.
	RunResult Searchable `json:"run_result"`
}

// Searchable is an entry, a prompt or a result.
type Searchable struct {
	// Hit is what a match gives, less its run and label. Its Text is for a match of a tool's name.
	Hit Hit `json:"hit"`
	// Texts is left out where it would only repeat the entry's text or the step's prompt.
	Texts []string `json:"texts,omitzero"`
}
