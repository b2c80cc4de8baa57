// Package posted is the source of a run that a runner feeds with events. Such a run lives in memory only.
package posted

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/source"
)

// Source passes on the events that were posted for one run.
type Source struct {
	source.InMemory
	sessionID string
	queued    []run.Event
	// end is the first run_stop, which is final.
	end      *run.Event
	problems []string
}

// New returns the source of a run in a session.
func New(sessionID string) *Source { return &Source{sessionID: sessionID} }

// Add queues an event for the next Poll.
func (s *Source) Add(event run.Event) {
	s.queued = append(s.queued, event)
	if event.Kind == run.RunStop && s.end == nil {
		s.end = new(event)
	}
}

// Report adds a problem to those that Facts gives, unless it is there already.
func (s *Source) Report(problem string) {
	if !slices.Contains(s.problems, problem) {
		// Views that were made earlier still hold the old list.
		s.problems = append(slices.Clip(s.problems), problem)
	}
}

// Traits implements source.Source.
func (s *Source) Traits() source.Traits { return source.Traits{Kind: view.FromPosts} }

// Poll returns the events that were added since the last call.
func (s *Source) Poll(time.Time) source.Update {
	events := s.queued
	s.queued = nil
	return source.Update{Events: events}
}

// Facts implements source.Source.
func (s *Source) Facts() source.Facts {
	return source.Facts{Site: source.Site{SessionID: s.sessionID}, Problems: s.problems}
}

// Script returns nothing, as runners post none.
func (s *Source) Script() source.Script { return source.Script{} }

// Details returns what the run's last event said.
func (s *Source) Details() api.Details {
	details := api.Details{Logs: []string{}}
	if s.end == nil {
		return details
	}
	details.Result, details.ResultCut = keptPart(s.end.Result)
	if s.end.Status == run.Failed {
		details.Error = s.end.Summary
	}
	return details
}

// Step returns the step's result, which is the only large text that can be posted.
func (s *Source) Step(step *run.Step) (details api.StepDetails) {
	details.Result, details.ResultCut = keptPart(step.Latest().Result)
	return details
}

// Result returns as much of the step's result as was kept.
func (s *Source) Result(step *run.Step) string {
	kept, _ := keptPart(step.Latest().Result)
	return string(kept)
}

func keptPart(result *run.Result) (value json.RawMessage, cut bool) {
	if result == nil {
		return nil, false
	}
	return json.RawMessage(result.JSON), result.Cut
}
