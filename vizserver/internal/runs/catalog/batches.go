package catalog

import (
	"iter"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// Batches yields the runs of a project, or with none all runs, the running and the newest first or the other way round.
// It goes by the heads of their files and opens no run, and its batches start small, so the first of thousands come at once.
func (c *Catalog) Batches(project string, oldestFirst bool) iter.Seq[[]*Entry] {
	const largestBatch = 64
	startOf := func(files *claudecode.RunFiles) run.Millis {
		if recorded := files.RecordedStart(); recorded != 0 {
			return recorded
		}
		return files.FirstAgentStart()
	}
	return func(yield func([]*Entry) bool) {
		since := time.Now()
		left, isInProject := c.candidates(listPauseFactor, since), c.projectFilter(project, since)
		if oldestFirst {
			rankByStarts(left, len(left), startOf)
			slices.Reverse(left)
		}
		for size := 1; len(left) > 0; size = min(2*size, largestBatch) {
			size = min(size, len(left))
			rankByStarts(left, size, startOf)
			var batch []*Entry
			for _, next := range left[:size] {
				if isInProject(next.entry) {
					batch = append(batch, next.entry)
				}
			}
			if left = left[size:]; len(batch) > 0 && !yield(batch) {
				return
			}
		}
	}
}
