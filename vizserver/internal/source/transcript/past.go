package transcript

import (
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
)

// Activities returns what a transcript showed at each time that it grew, in the order of Activity.LastAt.
func Activities(paths []string) (all []*run.Activity) {
	var facts Facts
	for _, path := range paths {
		for m := range Messages(jsonl.Rows(path, 0)) {
			facts.add(m)
			activity := facts.Activity()
			// What the agents that it forked had used by then is in their own transcripts.
			activity.UseMissing = activity.UseMissing || facts.MayHaveSubagents
			if last := len(all) - 1; last >= 0 && all[last].LastAt == activity.LastAt {
				all = all[:last]
			}
			all = append(all, activity)
		}
	}
	return all
}
