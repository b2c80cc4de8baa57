package claudecode

import (
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
)

// sameMoment is how far apart the rows of one /clear can be.
const sameMoment run.Millis = 3000

// leaving is how the client left the run's last session, which it marks with the same row for /clear and for quitting.
type leaving struct {
	at      run.Millis
	cleared bool
}

// survivedLeaving is false when the run's client provably quit, so that another's /clear in the same folder
// cannot bring the run back to life.
func (r *Reader) survivedLeaving(changedAt run.Millis) bool {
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
		if err == nil && path != s.transcript() && run.MillisOf(info.ModTime()) >= at-sameMoment && isNear(parseTime(firstText(path, "timestamp")), at) {
			return true
		}
	}
	return false
}
