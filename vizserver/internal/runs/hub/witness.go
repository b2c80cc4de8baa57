package hub

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source"
)

// mostActivities bounds what is kept of the transcripts' pasts, at about half a kilobyte each.
const mostActivities = 20_000

// pastFiles is what has been read of a run's files to show its past.
type pastFiles struct {
	// launches are those of the fold launchesOf. A new launch starts a new fold.
	launches   []run.Launch
	launchesOf *run.Run
	// activities has the past of a transcript by its present, which changes when the transcript does.
	activities map[*run.Activity][]*run.Activity
	kept       int
}

// A witness looks up in a run's files what its steps keep only for the present.
type witness struct {
	source source.Source
	// pastHolds is nil for a run that cannot be controlled.
	pastHolds func(agentID string) []run.Interval
	read      *pastFiles
}

// ActivityAt implements run.Witness.
func (w witness) ActivityAt(attempt *run.Attempt, at run.Millis) *run.Activity {
	files, ok := w.source.(source.Remembering)
	if !ok {
		return nil
	}
	read := w.read
	all, known := read.activities[attempt.Activity]
	if !known {
		all = files.Activities(attempt.AgentID)
		if read.activities == nil || read.kept+len(all) > mostActivities {
			read.activities, read.kept = map[*run.Activity][]*run.Activity{}, 0
		}
		read.activities[attempt.Activity], read.kept = all, read.kept+len(all)
	}
	later, _ := slices.BinarySearchFunc(all, at+1, func(a *run.Activity, at run.Millis) int { return cmp.Compare(a.LastAt, at) })
	if later == 0 || all[later-1].LastAt == 0 {
		return nil
	}
	return all[later-1]
}

// HoldAt implements run.Witness.
func (w witness) HoldAt(agentID string, at run.Millis) string {
	if w.pastHolds != nil && slices.ContainsFunc(w.pastHolds(agentID), func(hold run.Interval) bool { return hold.From <= at && at < hold.To }) {
		return "your answer at a gate or the cap"
	}
	return ""
}
