package export

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/phrase"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

// searchables lists what an exported page searches, so that the page has only to match texts.
func searchables(s *hub.Snapshot, transcripts map[string]api.Transcript) api.Searchables {
	all := api.Searchables{InSteps: []api.Searchable{}}
	for i := range s.Steps {
		all.InSteps = append(all.InSteps, searchablesOfStep(&s.Steps[i], transcripts, s.Run.Source == view.FromPosts)...)
	}
	all.RunResult = api.Searchable{
		Hit: api.Hit{Kind: api.HitResult, At: s.Run.EndedAt}, Texts: slices.AppendSeq([]string{}, phrase.Values(string(s.Details.Result))),
	}
	return all
}

func searchablesOfStep(details *api.StepDetails, transcripts map[string]api.Transcript, posted bool) (all []api.Searchable) {
	step := &details.Step
	add := func(hit api.Hit, texts []string) {
		hit.Step = &step.Index
		all = append(all, api.Searchable{Hit: hit, Texts: texts})
	}
	for _, agentID := range agentsOf(step, transcripts) {
		for _, entry := range transcripts[agentID].Entries {
			texts := slices.AppendSeq([]string{}, transcript.SearchedTexts(&entry))
			if slices.Equal(texts, []string{entry.Text}) {
				texts = nil
			}
			add(transcript.NewHit(agentID, &entry, transcript.CallLine(&entry)), texts)
		}
	}
	if len(transcripts[step.AgentID].Entries) > 0 {
		return all
	}
	add(api.Hit{AgentID: step.AgentID, Kind: api.EntryPrompt, At: step.StartedAt}, nil)
	texts := slices.AppendSeq([]string{}, phrase.Values(string(details.Result)))
	if posted {
		texts = append(texts, step.Cause)
	}
	add(api.Hit{AgentID: step.AgentID, Kind: api.HitResult, At: cmp.Or(step.EndedAt, step.StartedAt)}, texts)
	return all
}

// agentsOf returns the agents of a step's attempts, and those that they forked.
func agentsOf(step *api.Step, transcripts map[string]api.Transcript) (ids []string) {
	var add func(id string)
	add = func(id string) {
		if slices.Contains(ids, id) {
			return
		}
		ids = append(ids, id)
		for _, fork := range transcripts[id].Forks {
			add(fork.AgentID)
		}
	}
	for _, attempt := range step.Earlier {
		add(attempt.AgentID)
	}
	add(step.AgentID)
	return ids
}
