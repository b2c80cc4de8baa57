package claudecode

import (
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/parallel"
	"github.com/cwviz/cwviz/vizserver/internal/source"
)

const (
	// flushLinger is how long a transcript is followed after its agent ended, as its last rows come late.
	flushLinger = 1500 * time.Millisecond
	// transcriptPause spares the disk when journal rows come faster than transcripts are flushed.
	transcriptPause = 40 * time.Millisecond
)

// readBusyAgents follows the transcripts that statuses depend on, and those that were followed and have just ended.
func (r *Reader) readBusyAgents() {
	a := &r.agents
	if time.Since(a.polledAt) < transcriptPause && len(r.permissions.hooks) == 0 && r.owner != nil {
		return
	}
	a.polledAt = time.Now()
	ended := r.recordIsCurrent()
	var busy []*agent
	for i, candidate := range slices.Concat(a.open, a.lingering) {
		// Only the transcript tells whether an agent with no answer was cut short.
		if candidate.activity != nil || candidate.noAnswer || i < len(a.open) && !ended {
			busy = append(busy, candidate)
		}
	}
	r.readAgents(busy...)
	if ended && !r.state.polled && r.isQuiet() {
		// These ended long before they were first seen.
		a.lingering = nil
	}
	a.lingering = slices.DeleteFunc(a.lingering, func(closed *agent) bool { return a.polledAt.Sub(closed.closedAt) > flushLinger })
}

// Count reads up to limit of the transcripts that are still uncounted.
func (r *Reader) Count(limit int) source.Update {
	a := &r.agents
	batch := a.all[a.counted:min(len(a.all), a.counted+limit)]
	a.counted += len(batch)
	r.readAgents(batch...)
	r.updateWaits()
	return r.takeUpdate()
}

// Uncounted returns how many transcripts Count has still to look at.
func (r *Reader) Uncounted() int { return len(r.agents.all) - r.agents.counted }

// Recount has Count look at every transcript again. It reads only what has changed.
func (r *Reader) Recount() { r.agents.counted = 0 }

// readAgents reads what is new in some agents' transcripts, and emits the activity of those that have changed.
func (r *Reader) readAgents(batch ...*agent) {
	changed := make([]bool, len(batch))
	parallel.Each(len(batch), func(i int) { changed[i] = batch[i].facts.Follow(r.transcriptPaths(batch[i].id)) })
	if slices.ContainsFunc(batch, func(a *agent) bool { return a.facts.MayHaveSubagents }) {
		r.subagents.scan(r.sessions)
		parallel.Each(len(batch), func(i int) { changed[i] = r.followSubagents(batch[i]) || changed[i] })
	}
	for i, read := range batch {
		missing := read.facts.IsEmpty() && r.transcriptIsDue(read)
		if !changed[i] && read.activity != nil && missing == read.transcriptMissing {
			continue
		}
		read.transcriptMissing = missing
		read.activity = r.activityOf(read)
		r.agents.latestStart = max(r.agents.latestStart, read.activity.ContinuedAt())
		r.emit(run.Event{Kind: run.StepActivity, AgentID: read.id, Activity: read.activity})
	}
}

// transcriptIsDue is false for an agent so new that its first rows may not have been flushed.
func (r *Reader) transcriptIsDue(a *agent) bool {
	return !a.closedAt.IsZero() || r.state.ended() || r.isQuiet() || time.Since(a.addedAt) > flushLinger
}

func (r *Reader) activityOf(a *agent) *run.Activity {
	activity := a.facts.Activity()
	activity.UseMissing = activity.UseMissing || a.transcriptMissing
	r.markUnreported(activity)
	for _, sub := range a.subagents {
		sub.addTo(activity)
	}
	return activity
}

// markUnreported allows for an old client, whose journal has no row for an agent that a failed request ended.
func (r *Reader) markUnreported(activity *run.Activity) {
	if activity.Ending.Kind == run.EndedByAPI && !r.journal.hasLabels {
		activity.Ending.Unreported = true
	}
}

func (r *Reader) transcriptPaths(agentID string) (paths []string) {
	if !isID(agentID) {
		return nil
	}
	for _, session := range r.writers {
		paths = append(paths, session.agent(r.id, agentID, ".jsonl"))
	}
	return paths
}
