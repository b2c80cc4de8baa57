// Package run folds events into the state of one workflow run. It is pure: no files, no clock.
package run

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/cwviz/cwviz/vizgraph"
)

// Run is everything known of one run. The zero value is a run with no events.
type Run struct {
	Name      string
	StartedAt Millis
	// Phases are the planned phases, if an event gave them.
	Phases []string
	// Steps are in the order in which they first started.
	Steps []*Step
	// End is nil until the run has ended for good.
	End *End
	// Wait is what the run waits for, when no step can be named.
	Wait string
	// Unattended marks a run that nobody reports the end of, so that it is over when its steps are.
	Unattended bool
	// UnkeptFailures counts failed steps that a limit kept out of Steps.
	UnkeptFailures int
	// StepsMissing tells that some steps could not be read, so that totals are lower bounds.
	StepsMissing bool
	// RewoundFrom is the id of the run that a rewind made this one from.
	RewoundFrom string

	launchedAt Millis
	lastAt     Millis
	sequence   int
	open       int
	byCall     map[string]*Step
	byAgent    map[string]*Step
	byLabel    map[string][]*Step
}

// End is how a run ended.
type End struct {
	Status Status
	At     Millis
	// Cause is the first line of the script's error or of the first job's, or a posted summary.
	Cause string
	// Line is the script line that threw, or zero.
	Line int
	// ThrownCauses are what the jobs of a completed run threw, in full. parallel() and pipeline() hide that from the script.
	ThrownCauses []string
	// LogsFull tells that the runner's log was full, so that a job may have thrown unseen.
	LogsFull bool
	Result   *Result
}

// Step is one agent() call.
type Step struct {
	// Index is the step's place in Run.Steps.
	Index int
	// Call is the source's name for the agent() call. A posted step has none.
	Call string
	// Label is empty while only the prompt is known.
	Label string
	Phase string
	// Slice, Stage and Round are set only when an event gave them.
	Slice, Stage string
	Round        int
	// Attempts has at least one entry; the last is the one that counts.
	Attempts []*Attempt
	Report   Report
	// Name and NodePhase are set by package naming, from the node that the step is on. They are only for showing:
	// to place a step by them would take a guess for evidence.
	Name, NodePhase string
}

// Attempt is one agent that worked on a step.
type Attempt struct {
	AgentID string
	// Trip counts how often a posted step had been reopened before this attempt. Each trip is a round.
	Trip int
	// Began and Ended order starts and stops across the run, from 1. Ended is zero until a stop.
	Began, Ended int
	Summary      string
	Result       *Result
	// Activity is nil until the transcript has been read.
	Activity *Activity
	Wait     string
	Hold     string

	outcome            Status
	abort              string
	startedAt, endedAt Millis
	noAnswer           bool
	// continued counts the resumes that took this agent up again.
	continued int
}

var noActivity Activity

// activity returns the attempt's activity, or an empty one while the transcript is unread.
func (a *Attempt) activity() *Activity { return cmp.Or(a.Activity, &noActivity) }

// Latest returns the attempt that counts.
func (s *Step) Latest() *Attempt { return s.Attempts[len(s.Attempts)-1] }

// Title returns the label, or for a client that writes none, the start of the prompt as Claude Code would make it one.
func (s *Step) Title() string {
	if s.Label != "" {
		return s.Label
	}
	return vizgraph.DefaultLabel(s.Prompt())
}

// IsUnlabelled reports whether the step's title is only the start of its prompt.
func (s *Step) IsUnlabelled() bool {
	if s.Label == "" {
		return true
	}
	prompt := strings.TrimSpace(s.Prompt())
	// Most labels differ at once. A prompt of one short word, as in agent('test', {label: 'test'}), is as good as a label.
	const longestWord = 24
	if prompt == "" || prompt[0] != s.Label[0] || len(prompt) <= longestWord && !strings.ContainsFunc(prompt, unicode.IsSpace) {
		return false
	}
	return s.Label == vizgraph.DefaultLabel(s.Prompt())
}

// LacksPhase reports whether the step is of a client that writes neither labels nor phases while it runs.
func (s *Step) LacksPhase() bool { return s.Call != "" && s.Label == "" && s.Phase == "" }

// ShownPhase returns the step's phase, or its node's if the client wrote none.
func (s *Step) ShownPhase() string { return cmp.Or(s.Phase, s.NodePhase) }

// Prompt returns the start of the step's task, if any attempt's transcript has been read.
func (s *Step) Prompt() string {
	for _, attempt := range s.Attempts {
		if attempt.Activity != nil && attempt.Activity.Prompt != "" {
			return attempt.Activity.Prompt
		}
	}
	return ""
}

// StepOfCall returns the step with that Call, or nil.
func (r *Run) StepOfCall(call string) *Step { return r.byCall[call] }

// Find returns the step that an agent worked on and that attempt, or nils.
func (r *Run) Find(agentID string) (*Step, *Attempt) {
	step := r.byAgent[agentID]
	if step == nil {
		return nil, nil
	}
	for _, attempt := range slices.Backward(step.Attempts) {
		if attempt.AgentID == agentID {
			return step, attempt
		}
	}
	return nil, nil
}

// Status returns the run's status.
func (r *Run) Status() Status {
	switch {
	case r.End != nil:
		return r.End.Status
	case r.Unattended && len(r.Steps) > 0 && r.open == 0:
		return Completed
	default:
		return Running
	}
}

// EndedAt returns when the run ended, or zero while it runs.
func (r *Run) EndedAt() Millis {
	switch {
	case r.Status() == Running:
		return 0
	case r.End == nil:
		return r.lastAt
	case r.End.Status == Interrupted && r.lastAt > r.StartedAt:
		// Nothing marks an interruption, so the last sign of life stands for it.
		return r.lastAt
	default:
		return max(r.End.At, r.StartedAt)
	}
}
