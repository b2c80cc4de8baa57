package claudecode

import (
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/parallel"
)

const (
	// flushLinger is how long a transcript is followed after its agent ended, as its last rows come late.
	flushLinger = 1500 * time.Millisecond
	// transcriptPause spares the disk when journal rows come faster than transcripts are flushed.
	transcriptPause = 40 * time.Millisecond
)

// agent is one attempt's files.
type agent struct {
	id, call   string
	closedAt   time.Time
	stopped    bool
	result     place
	transcript transcript
	// activity is nil until the transcript has been looked at.
	activity *run.Activity
	wait     string
}

// agents is every agent that the journal or the record names.
type agents struct {
	all         []*agent
	byID        map[string]*agent
	byCall      map[string]*agent
	lastStarted *agent
	restarted   bool
	// latestStart is the latest start that any transcript shows.
	latestStart run.Millis

	open, lingering []*agent
	polledAt        time.Time
	// counted is how many of all have been read since the last Recount.
	counted int
}

func (a *agents) add(id, call string) *agent {
	if a.byID == nil {
		a.byID, a.byCall = map[string]*agent{}, map[string]*agent{}
	}
	if earlier := a.byCall[call]; earlier != nil {
		a.restarted = true
		a.close(earlier)
	}
	added := &agent{id: id, call: call}
	a.all, a.open, a.byID[id], a.byCall[call] = append(a.all, added), append(a.open, added), added, added
	return added
}

func (a *agents) close(closing *agent) {
	if i := slices.Index(a.open, closing); i >= 0 {
		closing.closedAt = time.Now()
		a.open = slices.Delete(a.open, i, i+1)
		a.lingering = append(a.lingering, closing)
	}
}

func (a *agents) note(event *run.Event, where place) {
	known := a.byID[event.AgentID]
	switch {
	case event.AgentID == "":
		known = a.byCall[event.Call]
	case known == nil:
		known = a.add(event.AgentID, event.Call)
		if event.Kind == run.StepStart {
			a.lastStarted = known
		}
	}
	if known != nil && event.Kind == run.StepStop {
		known.stopped, known.result = true, where
		a.close(known)
	}
}

// readBusyAgents follows the transcripts that statuses depend on, and those that were followed and have just ended.
func (r *Reader) readBusyAgents() {
	a := &r.agents
	if time.Since(a.polledAt) < transcriptPause && len(r.prompts.heard) == 0 && r.owner != nil {
		return
	}
	a.polledAt = time.Now()
	var busy []*agent
	current := r.recordIsCurrent()
	if current && !r.state.polled && r.isQuiet() {
		// These ended long before they were first seen.
		a.lingering = nil
	}
	for i, candidate := range slices.Concat(a.open, a.lingering) {
		if candidate.activity != nil || i < len(a.open) && !current {
			busy = append(busy, candidate)
		}
	}
	r.readAgents(busy...)
	a.lingering = slices.DeleteFunc(a.lingering, func(closed *agent) bool { return a.polledAt.Sub(closed.closedAt) > flushLinger })
}

// Count reads up to limit of the transcripts that are still uncounted.
func (r *Reader) Count(limit int) Update {
	a := &r.agents
	batch := a.all[a.counted:min(len(a.all), a.counted+limit)]
	a.counted += len(batch)
	r.readAgents(batch...)
	r.updateWaits()
	return r.take()
}

// Uncounted returns how many transcripts Count has still to look at.
func (r *Reader) Uncounted() int { return len(r.agents.all) - r.agents.counted }

// Recount has Count look at every transcript again. It reads only what has changed.
func (r *Reader) Recount() { r.agents.counted = 0 }

func (r *Reader) readAgents(batch ...*agent) {
	changed := make([]bool, len(batch))
	parallel.Each(len(batch), func(i int) { changed[i] = batch[i].transcript.follow(r.transcriptPaths(batch[i].id)) })
	for i, read := range batch {
		if changed[i] || read.activity == nil {
			read.activity = read.transcript.snapshot(r.journal.hasLabels)
			r.agents.latestStart = max(r.agents.latestStart, read.activity.StartedAt)
			r.emit(run.Event{Kind: run.StepActivity, AgentID: read.id, Activity: read.activity})
		}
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
