package feed

import (
	"cmp"
	"time"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// Followed is a run that is read from files.
type Followed struct {
	SessionID, RunID string
	Run              *run.Run
	Rules            *verdict.Rules
	// Result fetches a step's result as JSON.
	Result func(*run.Step) string
}

// Follow announces how the run and the given steps differ from what the feed last said of them.
// It compares states and does not pass events on, so that reading a run's files again announces nothing twice.
func (f *Feed) Follow(followed *Followed, steps []*run.Step) {
	// Results are read with no lock held, as one can be large.
	results := map[*run.Step]*run.Result{}
	for _, step := range f.newlyEnded(followed, steps) {
		// A step is listed once for each event about it.
		if results[step] == nil {
			results[step] = run.NewResult(followed.Result(step))
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	state := followed.Run
	s := f.session(followed.SessionID)
	before := s.runs[followed.RunID]
	wasRunning := before != nil && !before.Stopped
	if before == nil || before.Stopped && state.End == nil {
		f.publish(s, followed.event(run.RunStart, "running", state.StartedAt))
		wasRunning = true
	}
	f.makeRoomForRun(s, followed.RunID)
	kept := s.run(followed.RunID, state)
	for _, step := range steps {
		f.followStep(s, kept, followed, step, results[step])
	}
	if wasRunning && state.End != nil {
		stop := followed.event(run.RunStop, endStatus(state, followed.Rules), state.EndedAt())
		stop.Summary = cmp.Or(state.End.Cause, string(state.End.Status))
		setResult(stop, state.End.Result)
		f.publish(s, stop)
	}
	f.enforceLimits(s)
	if state.End != nil {
		f.evictFinished()
	}
}

// newlyEnded returns the steps whose result the feed does not have yet.
func (f *Feed) newlyEnded(followed *Followed, steps []*run.Step) (ended []*run.Step) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var kept map[int]*Step
	if s := f.find(followed.SessionID); s != nil && s.runs[followed.RunID] != nil {
		kept = s.runs[followed.RunID].steps
	}
	for _, step := range steps {
		latest := step.Latest()
		if latest.Result != nil && step.Index < MaxSteps && (kept[step.Index] == nil || kept[step.Index].Result == "" || kept[step.Index].AgentID != latest.AgentID) {
			ended = append(ended, step)
		}
	}
	return ended
}

func (f *Feed) followStep(s *session, keptRun *Run, followed *Followed, step *run.Step, result *run.Result) {
	latest := step.Latest()
	judged := followed.Run.Judge(step, latest, followed.Rules)
	if step.Title() == "" && latest.AgentID != "" && followed.Run.End == nil && (judged.Status.Open() || latest.Activity == nil) {
		// An old client writes no label, and the prompt that gives the step its key is about to come.
		return
	}
	if keptRun.steps[step.Index] == nil {
		f.makeRoomForStep(s, keptRun.id)
	}
	kept := s.step(keptRun, step, cmp.Or(step.Title(), latest.AgentID, "unstarted"))
	if kept == nil {
		return
	}
	started, ended := step.Span(latest)
	announce := func(kind run.Kind, status run.Status, at run.Millis) {
		event := followed.event(kind, postedStatus(status), at)
		event.StepKey, event.AgentID, event.Phase = kept.key, latest.AgentID, step.Phase
		var round int
		event.Slice, event.Stage, round = vizgraph.ReadLabel(step.Label)
		if round != 0 {
			event.Round = &round
		}
		if kind == run.StepStop {
			event.Summary = cmp.Or(judged.Cause, judged.Verdict)
			setResult(event, result)
		}
		s.update(kept, step, status, event)
		f.publish(s, event)
	}
	if len(kept.Statuses) == 0 || kept.AgentID != latest.AgentID || kept.Finished && judged.Status.Open() {
		announce(run.StepStart, run.Running, started)
	}
	if !judged.Status.Open() && kept.Statuses[len(kept.Statuses)-1] != postedStatus(judged.Status) {
		announce(run.StepStop, judged.Status, ended)
	}
}

func (followed *Followed) event(kind run.Kind, status string, at run.Millis) *api.Event {
	at = cmp.Or(at, run.MillisOf(time.Now()))
	return &api.Event{
		SessionID: followed.SessionID, RunID: followed.RunID, Workflow: followed.Run.Name,
		Kind: kind, Status: status, Time: float64(at) / 1000,
	}
}

func setResult(event *api.Event, result *run.Result) {
	if result != nil {
		event.Result, event.ResultCut = api.JSON(result.JSON), result.Cut
	}
}

func postedStatus(status run.Status) string {
	switch {
	case status.Open():
		return "running"
	case status == run.Pass:
		return "pass"
	case status == run.Done:
		return "unknown"
	default:
		return "fail"
	}
}

func endStatus(state *run.Run, rules *verdict.Rules) string {
	if state.End.Status != run.Completed {
		return "fail"
	}
	return cmp.Or(string(state.End.Result.Verdict(rules).OfRun().Outcome), "unknown")
}
