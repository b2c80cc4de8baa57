package api

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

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
	// StatusText is how the run stands, in a few lower-case words that hold no text of the run's own.
	StatusText string `json:"status_text"`
	// Cause is one line for people on what went wrong or what the run waits for. Programs read Concerns.
	Cause string `json:"cause,omitempty"`
	// Concerns has a code for each thing that keeps the run from being plainly good, or plainly at work.
	Concerns []Concern `json:"concerns,omitempty"`
	// Provisional tells that the run has not been retraced yet, which may show that a failure was redone or accepted.
	// Until then every failure counts.
	Provisional bool `json:"provisional,omitempty"`
	// Verdict is the word in the run's own result, such as BLOCKED.
	Verdict string `json:"verdict,omitempty"`
	// RewoundFrom is the id of the run that a rewind made this one from. That run may be gone.
	RewoundFrom string `json:"rewound_from,omitempty"`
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
	Cost
	// Unpriced names the models whose use has no price, in part or in whole.
	Unpriced []string `json:"unpriced,omitempty"`
	// UnseenSince is the last sign of life of a running run whose Claude Code cannot be seen from here.
	UnseenSince run.Millis `json:"unseen_since,omitempty"`
	// Kept tells that cwviz has a whole copy of the run, and KeptEarlier that the run has gone on since its copy was made.
	Kept        bool `json:"kept,omitempty"`
	KeptEarlier bool `json:"kept_earlier,omitempty"`
	// Phase is the phase of the step that started last. It is number PhaseNumber, from 1, of PhaseCount.
	Phase       string `json:"phase,omitempty"`
	PhaseNumber int    `json:"phase_number,omitempty"`
	PhaseCount  int    `json:"phase_count,omitempty"`
	// Revision rises with every change while one server lives, so that a client can keep the newer of two rows.
	Revision int64 `json:"revision,omitempty"`
	// SearchText is what a search of the list looks in besides the name, id and project: every cause and reason, uncut.
	SearchText string `json:"-"`
}

// Concern is one kind of thing that is wrong with a run, or that it waits for.
type Concern string

// The concerns. docs/outcomes.md explains each.
const (
	Unseen             Concern = "unseen"
	WaitsForUser       Concern = "waits_for_user"
	WaitsForLimit      Concern = "waits_for_limit"
	FailingResult      Concern = "failing_result"
	InconclusiveResult Concern = "inconclusive_result"
	UnknownVerdict     Concern = "unknown_verdict"
	AgentDied          Concern = "agent_died"
	JobThrew           Concern = "job_threw"
	FailingStep        Concern = "failing_step"
	AgentStopped       Concern = "agent_stopped"
	AgentUnfinished    Concern = "agent_unfinished"
	LogsFull           Concern = "logs_full"
	GraphNotLoaded     Concern = "graph_not_loaded"
)

// Has reports whether a concern holds of the run.
func (s *Summary) Has(concern Concern) bool { return slices.Contains(s.Concerns, concern) }

// WordStatus gives the text for StatusText. A run that went wrong is never just "completed".
func (s *Summary) WordStatus() string {
	switch {
	case s.Outcome == run.Waiting:
		return "waiting"
	case s.Has(Unseen):
		return "out of sight"
	case s.Status != run.Completed:
		return cmp.Or(string(s.Status), "unreadable")
	case s.Outcome == run.Error:
		return "completed with errors"
	case s.Outcome == run.Fail:
		return "completed with failures"
	case s.Has(UnknownVerdict):
		return "completed with an unknown verdict"
	case len(s.Concerns) > 0:
		return "completed with warnings"
	default:
		return "completed"
	}
}

// Counts maps step statuses to numbers. A status with no steps is left out.
type Counts map[run.Status]int
