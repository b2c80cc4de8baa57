package hub

import (
	"context"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/results"
	"github.com/cwviz/cwviz/vizserver/internal/source"
)

// Snapshot is a run at one moment, so that its parts agree even while it is live.
type Snapshot struct {
	// Run has exact tokens, and its graph has history. What it points to must not be changed.
	Run api.Run
	// Plan is the graph without the run; it is nil for a preview that could not be drawn.
	Plan    *vizgraph.Graph
	Details api.Details
	Steps   []api.StepDetails
	Results api.Results
	// Transcripts has the transcript of every attempt and every forked agent, by agent id.
	Transcripts map[string]source.Transcript
	// Files is left for whoever needs it to fill in, as it takes a pass over the transcripts.
	Files api.Files
	// Slices has the graph of each slice.
	Slices map[string]api.Graph
	// Replays has the past of the whole run under "", and that of each slice if there is room.
	Replays map[string]api.Replay
	// Profile quotes calls and errors only if the transcripts were asked for too.
	Profile *api.Profile
}

// Parts names the costly parts of a Snapshot, which are left out unless asked for.
type Parts struct {
	// Texts stands for Details, Steps and Results, and Slices for Slices and Replays.
	Texts, Transcripts, Slices, Profile bool
}

// Snapshot returns the run as it is now.
func (r *Run) Snapshot(parts Parts) (*Snapshot, error) {
	s := &Snapshot{Transcripts: map[string]source.Transcript{}, Slices: map[string]api.Graph{}}
	var pending pendingProfile
	err := r.readCounted(func(m *model) {
		s.Run = *r.view(m)
		s.Run.Graph, s.Plan = m.history(s.Run.Steps, "")
		if parts.Slices {
			s.Replays = m.replays(&s.Run, parts.Transcripts)
			for _, slice := range s.Run.Graph.Slices {
				s.Slices[slice], _ = m.history(s.Run.Steps, slice)
			}
		}
		if parts.Texts {
			s.addTexts(m)
		}
		if parts.Transcripts {
			s.addTranscripts(m)
		}
		if parts.Profile {
			pending = r.startProfile(m)
			pending.input.NoQuotes = !parts.Transcripts
		}
	})
	if err == nil && parts.Profile {
		s.Profile, err = pending.finish(context.Background())
	}
	return s, err
}

func (s *Snapshot) addTexts(m *model) {
	s.Details, s.Steps = m.details(), make([]api.StepDetails, len(s.Run.Steps))
	for i, step := range s.Run.Steps {
		s.Steps[i] = m.stepDetails(step)
	}
	s.Results = results.Of(&s.Run, m.resultSteps(s.Run.Steps, "", func(index int) string { return string(s.Steps[index].Result) }))
}

func (s *Snapshot) addTranscripts(m *model) {
	for _, step := range m.run.Steps {
		for _, attempt := range step.Attempts {
			if pages, ok := m.source.Transcript(attempt.AgentID); ok {
				s.Transcripts[attempt.AgentID] = pages
			}
		}
	}
	for _, agent := range m.source.AgentFiles() {
		if agent.IsForked() {
			if pages, ok := m.source.Transcript(agent.AgentID); ok {
				s.Transcripts[agent.AgentID] = pages
			}
		}
	}
}
