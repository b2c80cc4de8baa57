package feed

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// A session that is at a limit makes room by dropping whole runs, never single steps, so that each run that is shown
// is shown with all its steps. Finished runs go first, the least recently updated first. After them go posted runs
// that seem abandoned: those that have had no event since the run that needs the room began its first step. Runs that
// are at work side by side therefore do not push each other out; their further steps are refused.

// Room tells where a posted event belongs and what can be kept of it.
type Room struct {
	// RunID is never empty.
	RunID string
	// Run is false for a new run that no room could be made for.
	Run bool
	// Bytes is false when the session fills the memory budget and no run could be dropped.
	Bytes bool
	// Returning tells that the event begins a run again that was dropped before its run_stop.
	Returning bool
}

// MakeRoom finds the run of a posted event, and drops other runs of its session if the event needs that.
// An agent's events stay in one run even if only some of them name it.
func (f *Feed) MakeRoom(event *api.Event) Room {
	f.mu.Lock()
	defer f.mu.Unlock()
	s := f.find(event.SessionID)
	if s == nil {
		return Room{RunID: cmp.Or(event.RunID, DefaultRun), Run: true, Bytes: true}
	}
	runID := event.RunID
	if first, ok := s.agentRuns[event.AgentID]; ok && (runID == "" || first == "") {
		runID = first
	}
	room := Room{RunID: cmp.Or(runID, DefaultRun)}
	room.Bytes = f.dropRunsUntil(s, room.RunID, s.hasBytesLeft, anyRun)
	if s.runs[room.RunID] != nil {
		room.Run = true
		return room
	}
	room.Run = room.Bytes && f.makeRoomForRun(s, room.RunID)
	// A runner that says run_start begins anew, under an id that it has used before.
	room.Returning = room.Run && s.forgetDroppedEarly(room.RunID) && event.Kind != run.RunStart
	return room
}

// MakeRoomForStep reports whether a session can keep one more step, after dropping other runs than runID if need be.
func (f *Feed) MakeRoomForStep(sessionID, runID string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	s := f.find(sessionID)
	return s == nil || f.makeRoomForStep(s, runID)
}

func (f *Feed) makeRoomForRun(s *session, runID string) bool {
	return f.dropRunsUntil(s, runID, func() bool { return s.runs[runID] != nil || len(s.runs) < MaxRuns }, anyRun)
}

func (f *Feed) makeRoomForStep(s *session, runID string) bool {
	return f.dropRunsUntil(s, runID, func() bool { return len(s.steps) < MaxSteps }, func(r *Run) bool { return len(r.steps) > 0 })
}

func anyRun(*Run) bool { return true }

// hasBytesLeft does not count the event log, whose oldest events are dropped whenever memory is short.
func (s *session) hasBytesLeft() bool { return s.bytes-s.logBytes < MaxBytes*7/8 }

// dropRunsUntil drops runs for the sake of the run with an id until hasRoom is true, and reports whether it is.
// helps tells whether dropping a run would free any of what is lacking.
func (f *Feed) dropRunsUntil(s *session, runID string, hasRoom func() bool, helps func(*Run) bool) bool {
	for !hasRoom() {
		dropped := s.nextToDrop(s.runs[runID], helps)
		if dropped == nil {
			return false
		}
		before := s.bytes
		s.drop(dropped)
		f.bytes -= before - s.bytes
		s.accounted -= before - s.bytes
		if dropped.posted {
			f.evicted = append(f.evicted, Eviction{s.id, dropped.id})
		}
	}
	return true
}

// nextToDrop returns the run that should give way to needy, or nil. needy is nil for a run that is not kept yet.
func (s *session) nextToDrop(needy *Run, helps func(*Run) bool) *Run {
	var finished, abandoned *Run
	for _, r := range s.runs {
		switch {
		case r == needy || !helps(r):
		case r.Status == statusFinished:
			finished = lessRecent(finished, r)
		case r.posted && (needy == nil || needy.firstStepAt == 0 || r.updatedAt < needy.firstStepAt):
			abandoned = lessRecent(abandoned, r)
		}
	}
	return cmp.Or(finished, abandoned)
}

// lessRecent returns the run that was updated longer ago. The first may be nil.
func lessRecent(a, b *Run) *Run {
	if a != nil && a.updatedAt < b.updatedAt {
		return a
	}
	return b
}

func (s *session) drop(r *Run) {
	delete(s.runs, r.id)
	s.bytes -= r.bytes
	for _, step := range r.steps {
		delete(s.steps, step.key)
		s.bytes -= step.bytes
	}
	for _, agentID := range r.agentIDs {
		delete(s.agentRuns, agentID)
	}
	// The counts only shorten the search for a free key. Kept for good, they would grow with every run.
	clear(s.suffixes)
	if r.posted && !r.Stopped {
		s.droppedEarly = append(s.droppedEarly[max(0, len(s.droppedEarly)+1-MaxRuns):], hashID(r.id))
	}
}

// forgetDroppedEarly takes a run out of s.droppedEarly, and reports whether it was there.
func (s *session) forgetDroppedEarly(runID string) bool {
	i := slices.Index(s.droppedEarly, hashID(runID))
	if i >= 0 {
		s.droppedEarly = slices.Delete(s.droppedEarly, i, i+1)
	}
	return i >= 0
}

var hashSeed = maphash.MakeSeed()

// hashID stands for a run's id, which can be 64 KiB long.
func hashID(id string) uint64 { return maphash.String(hashSeed, id) }
