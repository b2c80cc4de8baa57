package feed

import (
	"cmp"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// Room tells where a posted event belongs and what can still be kept of it.
type Room struct {
	// RunID is never empty.
	RunID string
	// Run is false of a new run past the limit, and Step of any new step past it.
	Run, Step bool
	// Bytes is false once the session alone fills the budget.
	Bytes bool
}

// RoomFor looks at the limits before an event is applied. An agent's events stay in one run even if only some name it.
func (f *Feed) RoomFor(event *api.Event) Room {
	f.mu.Lock()
	defer f.mu.Unlock()
	s := f.find(event.SessionID)
	if s == nil {
		return Room{cmp.Or(event.RunID, DefaultRun), true, true, true}
	}
	runID := event.RunID
	if first, ok := s.agentRuns[event.AgentID]; ok && (runID == "" || first == "") {
		runID = first
	}
	runID = cmp.Or(runID, DefaultRun)
	// The log gives way to steps, so it does not count here.
	bytes := s.bytes-s.logBytes < MaxBytes*7/8
	return Room{runID, s.runs[runID] != nil || bytes && len(s.runs) < MaxRuns, bytes && len(s.steps) < MaxSteps, bytes}
}

// Post logs a posted event, with the run and the step that it changed. Either is nil if it was not kept.
func (f *Feed) Post(event *api.Event, runID string, state *run.Run, step *run.Step, rules *verdict.Rules) {
	f.mu.Lock()
	defer f.mu.Unlock()
	s := f.session(event.SessionID)
	s.posted = true
	if state != nil {
		kept := s.run(runID, state)
		if step != nil {
			s.postStep(kept, event, state, step, rules)
		}
		if event.Kind == run.RunStop {
			for i, keptStep := range kept.steps {
				if i < len(state.Steps) {
					keptStep.settle(state.Judge(state.Steps[i], state.Steps[i].Latest(), rules).Status)
				}
			}
		}
	}
	f.publish(s, event)
	f.settle(s)
}

func (s *session) postStep(kept *Run, event *api.Event, state *run.Run, step *run.Step, rules *verdict.Rules) {
	keptStep := s.step(kept, step, step.Label)
	if keptStep == nil {
		return
	}
	if _, known := s.agentRuns[event.AgentID]; !known && event.AgentID != "" {
		s.agentRuns[event.AgentID] = event.RunID
	}
	s.update(keptStep, step, state.Judge(step, step.Latest(), rules).Status, event)
}

// settle closes a step that its run's end left open.
func (kept *Step) settle(status run.Status) {
	if !kept.Finished {
		kept.Finished, kept.NodeStatus = true, nodeStatus(status, false)
	}
}
