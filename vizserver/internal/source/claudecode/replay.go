package claudecode

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// frame is the facts about a run as a whole. They change a few times in its life, and may change back,
// so the run is then told again from the start. That makes a followed run equal to one that is read cold.
type frame struct {
	known      bool
	name       string
	startedAt  run.Millis
	launchedAt run.Millis
	record     *record
	current    bool
	// interruptedAt is the last journal write of a run that has neither a current record nor a client.
	interruptedAt run.Millis
	recordUnread  bool
}

func (f frame) ended() bool { return f.current || f.interruptedAt != 0 }

func (r *Reader) frame() frame {
	f := frame{known: true, record: r.record, current: r.recordIsCurrent(), startedAt: r.startedAt(), name: r.name()}
	if f.current {
		return f
	}
	if r.record != nil && r.startedSince(r.record.end.At) {
		f.launchedAt = r.record.end.At
		for _, open := range r.agents.open {
			if seen := &open.transcript; seen.interrupted && r.record.mayHaveReleased(seen.activity.StartedAt) {
				f.launchedAt = max(f.launchedAt, seen.activity.StartedAt)
			}
		}
	}
	switch {
	case r.owner == nil && (r.hadFiles || r.hooked == nil || r.journal.lastWrite() != 0):
		f.interruptedAt, f.recordUnread = max(1, r.lastWrite()), r.recordErr != nil
	case r.owner != nil && r.agents.latestStart >= r.owner.startedAt:
		f.launchedAt = max(f.launchedAt, r.owner.startedAt-1)
	}
	return f
}

// startedSince is false only if the transcripts show that no agent started after a time.
func (r *Reader) startedSince(at run.Millis) bool {
	last := r.agents.lastStarted
	return r.agents.latestStart > at || last == nil || last.transcript.activity.StartedAt == 0
}

func (r *Reader) name() string {
	if r.record != nil && r.record.name != "" {
		return r.record.name
	}
	if name := cmp.Or(r.currentLaunch().name, r.told.name); name != "" {
		return name
	}
	_, name := savedCopy(r.sessions, r.id)
	return name
}

// startedAt is the first launch. A record tells only of the last, so after a resume the first agent is asked.
func (r *Reader) startedAt() run.Millis {
	var recorded, firstAgent run.Millis
	if r.record != nil {
		recorded = r.record.startedAt
	}
	if len(r.agents.all) > 0 && (recorded == 0 || !r.record.ranFirst(r.agents.all[0].id)) {
		first := r.agents.all[0]
		if first.activity == nil || first.activity.StartedAt == 0 {
			r.readAgents(first)
		}
		firstAgent = first.activity.StartedAt
	}
	if recorded != 0 {
		return run.Earliest(recorded, firstAgent)
	}
	if known := run.Earliest(r.launches.latest.at, firstAgent); known != 0 {
		return known
	}
	return cmp.Or(r.told.startedAt, r.lastWrite())
}

// ranFirst reports whether the recorded launch ran the agent itself.
func (r *record) ranFirst(agentID string) bool {
	return slices.ContainsFunc(r.agents, func(a recordedAgent) bool { return a.id == agentID && !a.report.Cached })
}

// replay tells the whole run.
func (r *Reader) replay() []run.Event {
	f := r.told
	events := make([]run.Event, 0, 2*len(r.journal.events)+4)
	start := run.Event{Kind: run.RunStart, At: f.startedAt, Workflow: f.name}
	if f.record != nil {
		start.Phases = f.record.phases
	}
	events = append(events, start, run.Event{Kind: run.RunLaunch, At: f.launchedAt})
	events = append(events, r.journal.events...)
	if f.record != nil {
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
	case f.current:
		return append(events, f.record.end)
	case f.interruptedAt != 0:
		cause := "Claude Code ended before the run did"
		if f.recordUnread {
			cause = "its record could not be read"
		}
		return append(events, run.Event{Kind: run.RunStop, Status: run.Interrupted, At: f.interruptedAt, Summary: cause})
	default:
		return append(events, run.Event{Kind: run.RunWait, Summary: r.prompts.runWait})
	}
}

// appendRecord adds what only the record knows: labels from old clients, causes, times, and ends that the journal lacks.
func (r *Reader) appendRecord(events []run.Event) []run.Event {
	rec, unstarted := r.told.record, r.journal.unstarted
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
			// Neither has an id to pair by, but both are in the order of the calls.
			step.Call, unstarted, inJournal, stopped = unstarted[0], unstarted[1:], true, true
		case !r.told.current || !failedUnstarted && (recorded.id == "" || recorded.report.StartedAt == 0 && recorded.state != "done"):
			continue
		}
		if !inJournal {
			step.Kind = run.StepStart
			events = append(events, step)
		}
		if stop, ok := recorded.stop(step); ok && !stopped {
			events = append(events, stop)
		}
		step.Kind, step.Report = run.StepReport, &recorded.report
		if !r.told.current {
			// A resume does again whatever had not succeeded, if the script still has it.
			step.Report = &run.Report{Obsolete: latest && recorded.state != "done"}
		}
		events = append(events, step)
	}
	return r.appendObsolete(events, unstarted)
}

// appendObsolete marks the steps of earlier launches that the recorded one did not take up.
func (r *Reader) appendObsolete(events []run.Event, unstarted []string) []run.Event {
	rec := r.told.record
	if resumed := r.told.startedAt < rec.startedAt; !resumed || !r.told.current {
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

func (a *recordedAgent) stop(step run.Event) (run.Event, bool) {
	step.Kind = run.StepStop
	switch a.state {
	case "error":
		step.Status, step.Summary = run.Error, a.report.Cause
	case "done":
		result := a.preview
		if !isJSON(result) {
			result = quote(result)
		}
		step.Status, step.Result = run.Done, &run.Result{Facts: verdict.Extract(result)}
	}
	return step, step.Status != ""
}
