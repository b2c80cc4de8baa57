package claudecode

import (
	"cmp"
	"os"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
)

// endSpread is how far from the record's time the last writes of its launch can be.
const endSpread run.Millis = 2000

// readRecord keeps the last good record while a new one is half written.
func (r *Reader) readRecord() {
	var path string
	var newest stamp
	r.recordErr = nil
	for _, session := range r.sessions {
		info, err := jsonl.Stat(session.record(r.id))
		if err == nil && (path == "" || stampOf(info).modified > newest.modified) {
			path, newest = session.record(r.id), stampOf(info)
		} else if err != nil && !os.IsNotExist(err) {
			r.recordErr = err
		}
	}
	switch {
	case path == "":
		r.record = nil
	case r.record == nil || r.record.path != path || r.record.seen != newest:
		var fresh *record
		fresh, r.recordErr = readRecord(path, newest)
		r.record = cmp.Or(fresh, r.record)
	}
}

// recordIsCurrent is false of a record that a resume has overtaken: the agent that the journal started last is not in
// it, or was continued after it.
func (r *Reader) recordIsCurrent() bool {
	last := r.agents.lastStarted
	switch {
	case r.record == nil || last == nil || !r.record.hasProgress:
		return r.record != nil
	case last.continued > 0:
		return !r.continuedAfterRecord(last)
	case r.record.lists(last.id), r.record.lists(r.agents.all[len(r.agents.all)-1].id):
		// The newest agent is not the last one started if its result came without a start row.
		return true
	}
	// An agent that started just as the run was stopped can miss the record without any resume.
	r.readAgents(last)
	began := last.startedAt()
	if began <= r.record.end.At && r.record.end.At-began < endSpread {
		return true
	}
	if !r.record.mayHaveReleased(cmp.Or(began, r.journal.lastWrite())) {
		return false
	}
	r.searchLaunches()
	return r.currentLaunch().at <= r.record.end.At
}

// continuedAfterRecord reports whether a launch later than the recorded one took an agent up again. The journal's rows
// have no times, so the agent's transcript is asked, and until that has been flushed, the session's.
func (r *Reader) continuedAfterRecord(a *agent) bool {
	if a.continued == 0 {
		return false
	}
	r.readAgents(a)
	if len(a.activity.Pauses) >= a.continued {
		return a.activity.ContinuedAt() > r.record.end.At
	}
	if !a.stopped && r.record.startedAt <= a.startedAt() && a.activity.Ending.ResetsAt == 0 {
		// The recorded launch is the one that first started the agent, so another has continued it.
		return true
	}
	r.searchLaunches()
	return r.currentLaunch().at > r.record.end.At
}

// mayHaveReleased reports whether an agent that began then can be of this launch. The client keeps a fan-out's agents
// queued until the first has warmed the prompt cache. When the run is stopped, those get start rows just after the record
// and end at once, which must not be taken for a resume.
func (r *record) mayHaveReleased(began run.Millis) bool {
	return r.leftQueued && began <= r.end.At+endSpread
}
