package feed

import (
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// Post logs a posted event, with the run and the step that it changed. Either is nil if it was not kept.
func (f *Feed) Post(event *api.Event, runID string, state *run.Run, step *run.Step, rules *verdict.Rules) {
	f.mu.Lock()
	defer f.mu.Unlock()
	s := f.session(event.SessionID)
	s.posted = true
	if state != nil {
		kept := s.run(runID, state)
		kept.posted = true
		if step != nil {
			s.postStep(kept, event, state, step, rules)
		}
		if event.Kind == run.RunStop {
			for i, keptStep := range kept.steps {
				if i < len(state.Steps) {
					keptStep.close(state.Judge(state.Steps[i], state.Steps[i].Latest(), rules).Status)
				}
			}
		}
	}
	f.publish(s, event)
	f.enforceLimits(s)
}

func (s *session) postStep(kept *Run, event *api.Event, state *run.Run, step *run.Step, rules *verdict.Rules) {
	keptStep := s.step(kept, step, step.Label)
	if keptStep == nil {
		return
	}
	if _, known := s.agentRuns[event.AgentID]; !known && event.AgentID != "" {
		s.agentRuns[event.AgentID] = event.RunID
		kept.agentIDs = append(kept.agentIDs, event.AgentID)
	}
	s.update(keptStep, step, state.Judge(step, step.Latest(), rules).Status, event)
}

// close finishes a step that its run's end left open.
func (kept *Step) close(status run.Status) {
	if !kept.Finished {
		kept.Finished, kept.NodeStatus = true, nodeStatus(status, false)
	}
}
