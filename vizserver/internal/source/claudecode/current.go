package claudecode

import (
	"cmp"
	"os"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
)

// endSpread is how far from the record's time the last stirrings of its launch can be.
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

// recordIsCurrent is false of a record that a resume has overtaken: the journal's last agent is not in it.
func (r *Reader) recordIsCurrent() bool {
	last := r.agents.lastStarted
	if r.record == nil || last == nil || !r.record.hasProgress || r.record.lists(last.id) {
		return r.record != nil
	}
	// An agent that started just as the run was stopped can miss the record without any resume.
	r.readAgents(last)
	began := last.transcript.activity.StartedAt
	if began <= r.record.end.At && r.record.end.At-began < endSpread {
		return true
	}
	if !r.record.mayHaveReleased(cmp.Or(began, r.journal.lastWrite())) {
		return false
	}
	r.searchLaunches()
	return r.currentLaunch().at <= r.record.end.At
}

// mayHaveReleased reports whether an agent that began then can be of this launch. The client holds a fan-out's agents
// back until the first has warmed the prompt cache, and a stop lets them go: they start just after the record, and end at once.
func (r *record) mayHaveReleased(began run.Millis) bool {
	return r.leftQueued && began <= r.end.At+endSpread
}
