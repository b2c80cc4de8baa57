package hub

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
)

// Working out a moment takes time in proportion to the run's steps, so a large run is exported with fewer of them.
const (
	stepsInAllFrames = 100_000
	fewestFrames     = 20
	mostFrames       = 500
)

// A framer works out the frames that stand in for a server.
type framer struct {
	model    *model
	past     *run.Past
	present  *api.Run
	failures []api.Failure
	// quotes lets the frames say what the agents were doing, which is a part of their transcripts.
	quotes bool
}

// replays returns the replay of the whole run under "", and those of the slices if together they fit the same bounds.
func (m *model) replays(present *api.Run, quotes bool) map[string]api.Replay {
	f := framer{model: m, past: m.past(), present: present, quotes: quotes}
	f.failures = m.failures(f.past)
	count := min(stepsInAllFrames/max(len(present.Steps), 1), mostFrames)
	replays := map[string]api.Replay{"": f.replay(max(count, fewestFrames), "")}
	if all := present.Graph.Slices; len(all) > 1 && count/len(all) >= fewestFrames {
		for _, slice := range all {
			replays[slice] = f.replay(count/len(all), slice)
		}
	}
	return replays
}

func (f *framer) replay(count int, slice string) api.Replay {
	// A failure that has no frame could not be gone to, so it is not marked.
	replay := api.Replay{Failures: spread(f.failures, count/2)}
	moments := f.past.Changes()
	if len(moments) > count {
		moments = spread(moments, count-len(replay.Failures))
	}
	for _, failure := range replay.Failures {
		moments = append(moments, failure.At)
	}
	slices.Sort(moments)
	moments = slices.Compact(moments)
	replay.First = f.moment(moments[0], slice)
	last := replay.First
	for _, at := range moments[1:] {
		next := f.moment(at, slice)
		if patch, _ := view.Diff(&last.Run, &next.Run); patch != nil {
			replay.Frames, last = append(replay.Frames, api.Frame{Patch: *patch, At: at}), next
		}
	}
	return replay
}

func (f *framer) moment(at run.Millis, slice string) *api.Moment {
	moment := f.model.moment(f.past, f.present, at, slice)
	for i := range moment.Steps {
		if step := &moment.Steps[i]; !f.quotes {
			step.Tool, step.LastAction, step.Repeating, step.LastCall = nil, nil, nil, run.ToolCall{}
		}
	}
	return moment
}

// spread picks at most count of the items, evenly, beginning with the first.
func spread[T any](items []T, count int) []T {
	if len(items) <= count {
		return items
	}
	picked := make([]T, count)
	for i := range picked {
		picked[i] = items[i*len(items)/count]
	}
	return picked
}
