package transcript

import (
	"context"
	"sync/atomic"

	"github.com/cwviz/cwviz/vizserver/internal/source"
)

// RuleOut returns those of some JSON files that cannot hold a hit, and whether that is all of them. It decodes nothing,
// and stops at the first file that may hold one or cannot be read.
func (q *Query) RuleOut(ctx context.Context, paths []string) (without map[string]bool, all bool) {
	files := make([]source.AgentFiles, len(paths))
	for i := range paths {
		files[i].Paths = paths[i : i+1]
	}
	var stopped atomic.Bool
	ruledOut, _ := Walk(ctx, files, func(reading *Reading) bool {
		if stopped.Load() {
			return false
		}
		for row := range reading.Rows() {
			if q.mayBeIn(row.Text) {
				stopped.Store(true)
				return false
			}
		}
		return reading.Err == nil
	})
	without, all = make(map[string]bool, len(paths)), len(paths) > 0
	for i, path := range paths {
		without[path], all = ruledOut[i], all && ruledOut[i]
	}
	return without, all
}
