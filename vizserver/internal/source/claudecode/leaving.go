package claudecode

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

// sameMoment is how far apart the times can be that one /clear leaves in the old session, the new one and the session file.
const sameMoment run.Millis = 3000

// leaving remembers when the client left the run's last session, and whether by /clear or by quitting.
// Both end the transcript with a cost-state row; only /clear begins another session at the same moment.
type leaving struct {
	at      run.Millis
	cleared bool
}

// mayHaveSurvivedClear reports whether the run can have gone on in a client that changed its session at the given time.
// It is false when the run's own client provably quit, so that another client's /clear does not bring the run back to life.
func (r *Reader) mayHaveSurvivedClear(changedAt run.Millis) bool {
	last := r.sessions[len(r.sessions)-1]
	leftAt := last.leftAt()
	if leftAt == 0 || isNear(leftAt, changedAt) || r.lastWrite() > leftAt+sameMoment {
		return true
	}
	if r.left.at != leftAt {
		r.left = leaving{leftAt, last.hasSuccessor(leftAt)}
	}
	return r.left.cleared
}

// wasLeft reports whether a client left the run's last session, and the run has not been written to since.
func (r *Reader) wasLeft() bool {
	leftAt := r.sessions[len(r.sessions)-1].leftAt()
	return leftAt != 0 && r.lastActivity() <= leftAt+sameMoment
}

// endNotice remembers the search of the main transcript for the notice that a launch has ended.
type endNotice struct {
	taskID   string
	searched map[Session]int64
	at       run.Millis
}

// endNoticedAt returns when a client wrote in the main transcript that the run's current launch had ended, or zero.
// A client that continues the session of a dead one writes such a notice, and no change of the clock can fake it.
func (r *Reader) endNoticedAt() run.Millis {
	taskID := r.currentLaunch().taskID
	if taskID == "" {
		return 0
	}
	if r.ending.taskID != taskID {
		r.ending = endNotice{taskID: taskID, searched: map[Session]int64{}}
	}
	for _, session := range r.sessions {
		r.ending.search(session)
	}
	return r.ending.at
}

// search reads backwards through the rows that are new since the last search, as far as the launch.
func (n *endNotice) search(session Session) {
	file, err := jsonl.Open(session.transcript())
	if err != nil {
		return
	}
	defer file.Close()
	for row := range file.Before(min(n.searched[session], file.Size), file.Size) {
		if !strings.Contains(row.Text, n.taskID) {
			continue
		}
		fields := gjson.Parse(row.Text)
		if fields.Get("toolUseResult.taskId").Str == n.taskID {
			break
		}
		// The notice of a run that is only paused has no status.
		content := fields.Get("content").Str
		if fields.Get("type").Str == "queue-operation" && strings.Contains(content, "<task-id>"+n.taskID+"</task-id>") && strings.Contains(content, "<status>") {
			n.at = max(n.at, transcript.ParseTime(fields.Get("timestamp").Str))
		}
	}
	n.searched[session] = file.End
}

func isNear(a, b run.Millis) bool { return max(a-b, b-a) <= sameMoment }

// leftAt returns when a client last left the session, or zero if nothing says that one has.
func (s Session) leftAt() (at run.Millis) {
	file, err := jsonl.Open(s.transcript())
	if err != nil {
		return 0
	}
	defer file.Close()
	for last := range file.Before(0, file.Size) {
		if gjson.Get(last.Text, "type").Str == "cost-state" {
			at = run.MillisOf(file.Modified)
		}
		break
	}
	return at
}

// hasSuccessor reports whether another session of the project began at the given time.
func (s Session) hasSuccessor(at run.Millis) bool {
	for _, name := range namesIn(s.Project()) {
		path := filepath.Join(s.Project(), name)
		info, err := jsonl.Stat(path)
		if err == nil && path != s.transcript() && run.MillisOf(info.ModTime()) >= at-sameMoment && isNear(transcript.ParseTime(firstText(path, "timestamp")), at) {
			return true
		}
	}
	return false
}
