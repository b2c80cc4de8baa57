package hub

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/source"
)

// Moment returns the run as it was at a time, with the graph of one slice or of all.
func (r *Run) Moment(at run.Millis, slice string) (moment *api.Moment, err error) {
	err = r.readPast(func(m *model, present *api.Run) { moment = m.moment(m.past(), present, at, slice) })
	return moment, err
}

// Replay returns the failures in the run's past.
func (r *Run) Replay() (replay api.Replay, err error) {
	err = r.readPast(func(m *model, _ *api.Run) { replay.Failures = m.failures(m.past()) })
	return replay, err
}

// readPast is readCounted without a second look at the transcripts that have been read, as a drag asks many times a second.
func (r *Run) readPast(use func(m *model, present *api.Run)) error {
	count := func(m *model) bool {
		r.countAll(m)
		return true
	}
	return r.readRetraced(r.patience(), count, func(m *model) { use(m, r.view(m)) })
}

func (m *model) past() *run.Past {
	if files, ok := m.source.(source.Remembering); ok && m.pastFiles.launchesOf != m.run && m.run.WasResumed() {
		m.pastFiles.launches, m.pastFiles.launchesOf = files.Launches(), m.run
	}
	return run.NewPast(m.run, m.pastFiles.launches)
}

func (m *model) moment(past *run.Past, present *api.Run, at run.Millis, slice string) *api.Moment {
	in := m.fullInput(present.Revision)
	if ended := m.run.EndedAt(); ended == 0 || at < ended {
		in.Run = past.At(at, m.witness())
		in.Trace, in.UnseenSince = in.Trace.At(in.Run, m.run), 0
	}
	laid := m.overlays.ApplyToPast(in.Run, overlay.Options{Rules: m.chosen().Rules, Slice: slice, Trace: in.Trace, TraceIsBehind: in.TraceIsBehind})
	in.Placements = func() []overlay.Placement { return laid.Steps }
	moment := &api.Moment{Run: *view.Run(in, laid.Graph, at), At: at}
	moment.Queued, moment.Graph.Slices = len(laid.Queue), present.Graph.Slices
	for i := range moment.Steps {
		// A hold of the past takes no answer. Its step still waits, and says for what.
		moment.Steps[i].Held = false
	}
	if slice != "" {
		moment.Graph = view.WithTokens(moment.Graph, moment.Steps, slice)
	}
	return moment
}

func (m *model) witness() witness {
	w := witness{source: m.source, read: &m.pastFiles}
	if m.controls != nil {
		w.pastHolds = m.controls.State(m.facts.Site, m.run.Status() == run.Running).PastHolds
	}
	return w
}

func (m *model) failures(past *run.Past) []api.Failure {
	failures, rules := []api.Failure{}, m.rules()
	for _, step := range m.run.Steps {
		for _, attempt := range step.Attempts {
			if status := m.run.Judge(step, attempt, rules).Status; status == run.Fail || status == run.Error {
				failures = append(failures, api.Failure{At: past.EndOf(step, attempt), Status: status, Step: &step.Index})
			}
		}
	}
	for _, end := range past.EarlierEnds() {
		if end.Status == run.Failed {
			failures = append(failures, api.Failure{At: end.At, Status: run.Error})
		}
	}
	slices.SortStableFunc(failures, func(a, b api.Failure) int { return cmp.Compare(a.At, b.At) })
	return failures
}
