package export

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/parallel"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/webassets"
)

// archive is the JSON export: what GET /api/runs/{id} gives, with the large texts in their places.
type archive struct {
	// Version rises when a field changes its meaning or goes.
	Version int `json:"cwviz_export"`
	api.Head
	api.Details
	Graph       api.Graph                 `json:"graph"`
	Steps       []archivedStep            `json:"steps"`
	Actions     []api.Action              `json:"actions,omitempty"`
	Transcripts map[string]api.Transcript `json:"transcripts,omitempty"`
}

type archivedStep struct {
	api.Step
	Prompt    string          `json:"prompt"`
	Result    json.RawMessage `json:"result,omitempty"`
	ResultCut bool            `json:"result_cut,omitempty"`
	Worktree  string          `json:"worktree,omitempty"`
	AgentType string          `json:"agent_type,omitempty"`
	Options   json.RawMessage `json:"options,omitempty"`
}

func encodeJSON(s *hub.Snapshot) ([]byte, error) {
	transcripts, err := readTranscripts(s)
	if err != nil {
		return nil, err
	}
	steps := make([]archivedStep, len(s.Steps))
	for i, step := range s.Steps {
		steps[i] = archivedStep{step.Step, step.Prompt, step.Result, step.ResultCut, step.Worktree, step.AgentType, step.Options}
	}
	return jsonLine(archive{1, s.Run.Head, s.Details, s.Run.Graph, steps, s.Run.Actions, transcripts})
}

func jsonLine(value any) ([]byte, error) {
	data, err := json.Marshal(value)
	return append(data, '\n'), err
}

// encodeHTML embeds in the page the answer to each request that it would send to a server.
func encodeHTML(s *hub.Snapshot) ([]byte, error) {
	transcripts, err := readTranscripts(s)
	if err != nil {
		return nil, err
	}
	answers := map[string]any{"": s.Run, "/graph": s.Run.Graph, "/details": s.Details, "/files": s.Files}
	answers["/profile"], answers["/critical-path"] = s.Profile, s.Profile.CriticalPath
	for slice, graph := range s.Slices {
		// The run already lists the slices. Repeating the list for each slice would make the file grow quadratically.
		graph.Slices = nil
		answers["/graph?slice="+slice] = graph
	}
	for slice, replay := range s.Replays {
		answers[strings.TrimSuffix("/replay?slice="+slice, "?slice=")] = replay
	}
	answers["/searchables"] = searchables(s, transcripts)
	addResults(answers, s.Results)
	for i, step := range s.Steps {
		answers["/steps/"+strconv.Itoa(i)] = step
	}
	for agentID, transcript := range transcripts {
		answers["/agents/"+agentID+"/transcript"] = transcript
	}
	responses, size := make(map[string]json.RawMessage, len(answers)), 0
	for route, answer := range answers {
		data, err := json.Marshal(answer)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", route, err)
		}
		responses["/api/runs/"+s.Run.ID+route], size = data, size+len(data)
	}
	const roomForThePage = 4 << 20
	page := bytes.NewBuffer(make([]byte, 0, size+roomForThePage))
	err = webassets.Export(page, s.Run.ID, responses)
	return page.Bytes(), err
}

func readTranscripts(s *hub.Snapshot) (map[string]api.Transcript, error) {
	agentIDs := slices.Collect(maps.Keys(s.Transcripts))
	read, faults := make([]api.Transcript, len(agentIDs)), make([]error, len(agentIDs))
	parallel.Each(len(agentIDs), func(i int) {
		read[i], faults[i] = s.Transcripts[agentIDs[i]].All()
	})
	transcripts := make(map[string]api.Transcript, len(agentIDs))
	for i, agentID := range agentIDs {
		transcripts[agentID] = read[i]
	}
	return transcripts, errors.Join(faults...)
}
