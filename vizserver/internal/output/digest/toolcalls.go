package digest

import (
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// What an agent asks of a tool (a command, a path, a file's new text) is part of its transcript. A view of a live run
// shows it in the step that is in the call, in the cause of a step that waits, and so in the run's cause. These
// functions are for outputs that promise to hold no transcript.

// RunWithoutToolCalls returns a copy of the run that does not say what any agent asked of a tool.
func RunWithoutToolCalls(r api.Run) api.Run {
	r.Summary, r.Steps = RowWithoutToolCalls(r.Summary), slices.Clone(r.Steps)
	for i := range r.Steps {
		r.Steps[i] = StepWithoutToolCalls(r.Steps[i])
	}
	return r
}

// RowWithoutToolCalls is [RunWithoutToolCalls] for a run's row in a list.
func RowWithoutToolCalls(row api.Summary) api.Summary {
	if row.Counts[run.Waiting] > 0 && row.Has(api.WaitsForUser) {
		row.Cause = "waiting for the user"
		row.SearchText = row.Cause
	}
	return row
}

// StepWithoutToolCalls is [RunWithoutToolCalls] for one step.
func StepWithoutToolCalls(step api.Step) api.Step {
	atCap := step.Hold != nil && step.Hold.AtCap
	step.Tool, step.Hold, step.LastAction, step.LastCall = nil, nil, nil, run.ToolCall{}
	if repeat := step.Repeating; repeat != nil {
		step.Repeating = &run.Repeat{Tool: repeat.Tool, Times: repeat.Times}
	}
	switch {
	case atCap:
		// That cause holds only cwviz's own words.
	case step.Held:
		step.Cause = "approval at a gate"
	case step.Status == run.Waiting:
		// The cause has the form "permission for Bash: " and then the command.
		step.Cause, _, _ = strings.Cut(step.Cause, ": ")
	}
	return step
}
