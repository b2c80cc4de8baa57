package claudecode

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/rewound"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// runState is what is known of a run as a whole. It changes a few times in a run's life, and can change back, as when
// a resume makes a record stale. The reader then gives all events again from the start, so that a run that was followed
// always equals one that is read for the first time.
type runState struct {
	// polled is false only before the first Poll.
	polled    bool
	name      string
	startedAt run.Millis
	// launchedAt is a time just before the current launch. Agents that are older belong to an earlier one.
	launchedAt run.Millis
	record     *record
	// recordIsCurrent tells that the record is of the latest launch, and so that the run has ended.
	recordIsCurrent bool
	// interruptedAt is the last journal write of a run that has neither a current record nor a client.
	interruptedAt run.Millis
	recordUnread  bool
	// cause is why a run that cwviz started was stopped or interrupted.
	cause string
	// journalDamaged tells that rows, and so perhaps steps, could not be read.
	journalDamaged bool
	// rewound is nil unless a rewind made the run.
	rewound *rewound.Run
}

func (state runState) ended() bool { return state.recordIsCurrent || state.interruptedAt != 0 }

func (r *Reader) currentState() runState {
	state := runState{polled: true, record: r.record, recordIsCurrent: r.recordIsCurrent(), startedAt: r.startedAt(), name: r.name()}
	rewind := r.readRewind(state.recordIsCurrent)
	state.rewound, state.journalDamaged = rewind.run, r.journal.mayLackSteps() || rewind.err != nil
	if state.recordIsCurrent {
		state.launchedAt = max(0, r.record.startedAt-1)
		if r.record.end.Status == run.Stopped {
			state.cause = r.storedCause(r.record.taskID)
		}
		return state
	}
	if r.record != nil && r.startedSince(r.record.end.At) {
		state.launchedAt = r.record.end.At
		for _, open := range r.agents.open {
			if open.activity != nil && open.activity.Ending.Kind.IsInterruption() && r.record.mayHaveReleased(open.startedAt()) {
				state.launchedAt = max(state.launchedAt, open.startedAt())
			}
		}
	}
	switch {
	case r.owner == nil && (r.hadFiles || r.hooked == nil || r.journal.lastWrite() != 0):
		state.interruptedAt, state.recordUnread = max(1, r.lastWrite()), r.recordErr != nil
		state.cause = r.storedCause(r.currentLaunch().taskID)
	case r.owner != nil && r.agents.latestStart >= r.owner.startedAt:
		state.launchedAt = max(state.launchedAt, r.owner.startedAt-1)
	}
	return state
}

// startedSince reports whether an agent may have started, or been continued, after a time. It is false only with proof.
func (r *Reader) startedSince(at run.Millis) bool {
	last := r.agents.lastStarted
	return r.agents.latestStart > at || last == nil || last.startedAt() == 0 || last.continued > 0
}

func (r *Reader) name() string {
	if r.record != nil && r.record.name != "" {
		return r.record.name
	}
	if name := cmp.Or(r.currentLaunch().name, r.state.name); name != "" {
		return name
	}
	_, name := savedCopy(r.sessions, r.id)
	return name
}

// startedAt returns when the run was first launched. A record has only the time of the last launch, so after a resume
// the start of the first agent's transcript is used.
func (r *Reader) startedAt() run.Millis {
	var recorded, firstAgent run.Millis
	if r.record != nil {
		recorded = r.record.startedAt
	}
	if len(r.agents.all) > 0 && (recorded == 0 || r.agents.all[0].continued > 0 || !r.record.ranFirst(r.agents.all[0].id)) {
		first := r.agents.all[0]
		if first.startedAt() == 0 {
			r.readAgents(first)
		}
		firstAgent = first.startedAt()
	}
	if recorded != 0 {
		return run.Earliest(recorded, firstAgent)
	}
	if known := run.Earliest(r.launches.latest.at, firstAgent); known != 0 {
		return known
	}
	return cmp.Or(r.state.startedAt, r.lastWrite())
}

// ranFirst reports whether the recorded launch ran the agent itself.
func (r *record) ranFirst(agentID string) bool {
	return slices.ContainsFunc(r.agents, func(a recordedAgent) bool { return a.id == agentID && !a.report.Cached })
}
