package changes

import (
	"cmp"
	"math"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// Overlaps sums up which files agents that were at work at the same time edited. It is nil if there are none.
func Overlaps(r *run.Run) *api.Overlaps {
	const mostListed = 3
	var files []api.Overlap
	for path, agents := range overlapping(r) {
		files = append(files, api.Overlap{Path: path, Agents: len(agents)})
	}
	if files == nil {
		return nil
	}
	slices.SortFunc(files, func(a, b api.Overlap) int {
		return cmp.Or(cmp.Compare(b.Agents, a.Agents), cmp.Compare(a.Path, b.Path))
	})
	return &api.Overlaps{Count: len(files), Files: files[:min(len(files), mostListed)]}
}

// stint is a stretch of time for which an attempt was at work.
type stint struct {
	run.Interval
	step    int
	agentID string
}

// overlapping returns, by path, the agents that edited the file and were at work at the same time as another that did.
// An agent in a worktree of its own has paths of its own, and so overlaps with none.
func overlapping(r *run.Run) map[string]map[string]bool {
	editors := map[string][]stint{}
	for _, step := range r.Steps {
		for _, attempt := range step.Attempts {
			if attempt.Activity == nil || len(attempt.Activity.Edited) == 0 {
				continue
			}
			stints := stintsOf(r, step, attempt)
			for _, path := range attempt.Activity.Edited {
				editors[path] = append(editors[path], stints...)
			}
		}
	}
	found := map[string]map[string]bool{}
	for path, stints := range editors {
		if agents := simultaneous(stints); agents != nil {
			found[path] = agents
		}
	}
	return found
}

func stintsOf(r *run.Run, step *run.Step, attempt *run.Attempt) (stints []stint) {
	activity := attempt.Activity
	from, until := activity.StartedAt, activity.LastAt
	if from == 0 {
		return nil
	}
	if r.End == nil && attempt == step.Latest() && attempt.Ended == 0 && !activity.Ending.Kind.IsInterruption() && activity.Ending.Kind != run.EndedByAPI {
		// It is still at work, however long ago it last wrote.
		until = math.MaxInt64
	}
	for _, pause := range activity.Pauses {
		stints, from = append(stints, stint{run.Interval{From: from, To: pause.From}, step.Index, attempt.AgentID}), pause.To
	}
	return append(stints, stint{run.Interval{From: from, To: until}, step.Index, attempt.AgentID})
}

// simultaneous returns the agents whose stints meet one of another step, or nil.
func simultaneous(stints []stint) (agents map[string]bool) {
	slices.SortFunc(stints, func(a, b stint) int { return cmp.Compare(a.From, b.From) })
	// Whatever meets an earlier stint meets the one of those that lasts longest.
	var longest stint
	for _, next := range stints {
		if next.From < longest.To && next.step != longest.step {
			if agents == nil {
				agents = map[string]bool{}
			}
			agents[next.agentID], agents[longest.agentID] = true, true
		}
		if next.To > longest.To {
			longest = next
		}
	}
	return agents
}
