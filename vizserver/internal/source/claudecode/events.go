package claudecode

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

// allEvents returns the events of the whole run.
func (r *Reader) allEvents() []run.Event {
	state := r.state
	events := make([]run.Event, 0, 2*len(r.journal.events)+4)
	start := run.Event{Kind: run.RunStart, At: state.startedAt, Workflow: state.name, StepsMissing: state.journalDamaged}
	if state.record != nil {
		start.Phases = state.record.phases
	}
	if state.rewound != nil {
		start.RewoundFrom = shortCopy(state.rewound.Parent)
	}
	events = append(events, start, run.Event{Kind: run.RunLaunch, At: state.launchedAt})
	events = appendReused(events, state.rewound)
	events = append(events, r.journal.events...)
	if state.record != nil {
		events = r.appendRecord(events)
	}
	for _, known := range r.agents.all {
		if known.activity != nil {
			events = append(events, run.Event{Kind: run.StepActivity, AgentID: known.id, Activity: known.activity})
		}
		if known.wait != "" {
			events = append(events, run.Event{Kind: run.StepWait, AgentID: known.id, Summary: known.wait})
		}
	}
	switch {
	case state.recordIsCurrent:
		end := state.record.end
		end.Summary = cmp.Or(state.cause, end.Summary)
		return append(events, end)
	case state.interruptedAt != 0:
		cause := cmp.Or(state.cause, "Claude Code ended before the run did")
		if state.recordUnread {
			cause = "its record could not be read"
		}
		return append(events, run.Event{Kind: run.RunStop, Status: run.Interrupted, At: state.interruptedAt, Summary: cause})
	default:
		return append(events, run.Event{Kind: run.RunWait, Summary: r.permissions.runWait})
	}
}

// appendRecord adds what only the record knows: labels from old clients, causes, times, and ends that the journal lacks.
func (r *Reader) appendRecord(events []run.Event) []run.Event {
	rec, unstarted := r.state.record, r.journal.unstarted
	for i := range rec.agents {
		recorded := &rec.agents[i]
		step := run.Event{Call: "record:" + strconv.Itoa(i), AgentID: recorded.id, Label: recorded.label, Phase: recorded.phase}
		known := r.agents.byID[recorded.id]
		inJournal, stopped, latest := known != nil, known != nil && known.stopped, true
		failedUnstarted := recorded.id == "" && recorded.state == "error"
		switch {
		case known != nil:
			step.Call, latest = known.call, r.agents.byCall[known.call] == known
		case failedUnstarted && len(unstarted) > 0:
			// The record's entry and the journal's row have no id to pair them by, but both lists are in the order of the calls.
			step.Call, unstarted, inJournal, stopped = unstarted[0], unstarted[1:], true, true
		case !r.state.recordIsCurrent || !failedUnstarted && (recorded.id == "" || recorded.report.StartedAt == 0 && recorded.state != "done"):
			continue
		}
		if known != nil && !r.state.recordIsCurrent && r.continuedAfterRecord(known) {
			continue
		}
		if !inJournal {
			step.Kind = run.StepStart
			events = append(events, step, r.unjournaledActivity(recorded.id))
		}
		if !stopped {
			events = recorded.appendStop(events, step)
		}
		step.Kind, step.Report = run.StepReport, &recorded.report
		if !r.state.recordIsCurrent {
			// A resume does again whatever had not succeeded, if the script still has it, and keeps the rest.
			succeeded := known != nil && known.succeeded
			step.Report = &run.Report{Obsolete: latest && !succeeded, Cached: latest && succeeded}
		}
		events = append(events, step)
	}
	return r.appendObsolete(events, unstarted)
}

// unjournaledActivity reads the transcript of an agent that only the record names.
func (r *Reader) unjournaledActivity(agentID string) run.Event {
	var facts transcript.Facts
	facts.Follow(r.transcriptPaths(agentID))
	activity := facts.Activity()
	activity.UseMissing = activity.UseMissing || facts.IsEmpty()
	return run.Event{Kind: run.StepActivity, AgentID: agentID, Activity: activity}
}

// appendObsolete marks the steps of earlier launches that the recorded one did not take up.
func (r *Reader) appendObsolete(events []run.Event, unstarted []string) []run.Event {
	rec := r.state.record
	if resumed := r.state.startedAt < rec.startedAt; !resumed || !r.state.recordIsCurrent {
		return events
	}
	calls := slices.Clone(unstarted)
	for _, known := range r.agents.all {
		if r.agents.byCall[known.call] == known && !rec.lists(known.id) && !slices.Contains(r.journal.unstarted, known.call) {
			calls = append(calls, known.call)
		}
	}
	for _, call := range calls {
		events = append(events, run.Event{Kind: run.StepReport, Call: call, Report: &run.Report{Obsolete: true}})
	}
	return events
}

// appendStop adds the event for the end that the record gives an agent, if it gives one.
func (a *recordedAgent) appendStop(events []run.Event, step run.Event) []run.Event {
	step.Kind = run.StepStop
	switch a.state {
	case "error":
		step.Status, step.Summary = run.Error, a.report.Cause
	case "done":
		result := a.preview
		if !jsonl.Valid(result) {
			result = quote(result)
		}
		step.Status, step.Result = run.Done, run.ReadResult(result)
		step.NoAnswer = a.preview == ""
	default:
		return events
	}
	return append(events, step)
}
