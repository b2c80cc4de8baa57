package api

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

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
	// TokensAtLeast tells that some use is missing from the files, so that Tokens is only a lower bound.
	TokensAtLeast bool `json:"tokens_at_least,omitempty"`
	// UnseenSince is the last sign of life of a running run whose Claude Code cannot be seen from here.
	UnseenSince run.Millis `json:"unseen_since,omitempty"`
	// Phase is the phase of the step that started last. It is number PhaseNumber, from 1, of PhaseCount.
	Phase       string `json:"phase,omitempty"`
	PhaseNumber int    `json:"phase_number,omitempty"`
	PhaseCount  int    `json:"phase_count,omitempty"`
	// Revision rises with every change while one server lives, so that a client can keep the newer of two rows.
	Revision int64 `json:"revision,omitempty"`
	// SearchText is what a search of the list looks in besides the name, id and project: every cause and reason, uncut.
	SearchText string `json:"-"`
}

// Counts maps step statuses to numbers. A status with no steps is left out.
type Counts map[run.Status]int
