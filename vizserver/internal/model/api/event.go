package api

import (
	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// Event is what POST /ingest takes and GET /stream gives.
type Event struct {
	SessionID string `json:"session_id"`
	// Time is in seconds since the epoch.
	Time float64  `json:"ts"`
	Kind run.Kind `json:"kind"`
	// Status is "running", "pass", "fail" or "unknown".
	Status   string `json:"status"`
	StepKey  string `json:"step_key"`
	Summary  string `json:"summary"`
	AgentID  string `json:"agent_id"`
	RunID    string `json:"run_id"`
	Slice    string `json:"slice"`
	Stage    string `json:"stage"`
	Phase    string `json:"phase"`
	Workflow string `json:"workflow"`
	Round    *int   `json:"round"`
	Result   JSON   `json:"result"`
	// SummaryCut and ResultCut mark a value of which only the start was kept.
	SummaryCut bool `json:"summary_cut,omitempty"`
	ResultCut  bool `json:"result_cut,omitempty"`
}

// JSON is a value that is already encoded. Unlike json.RawMessage it can be shared without copying. Empty is null.
type JSON string

// MarshalJSON returns the value as it is.
func (j JSON) MarshalJSON() ([]byte, error) {
	if j == "" {
		return []byte("null"), nil
	}
	return []byte(j), nil
}

// Fault is the body of every refusal, under the key "error".
type Fault struct {
	// Status is the HTTP status, if that is not 400.
	Status  int    `json:"-"`
	Code    string `json:"code"`
	Field   string `json:"field"`
	Message string `json:"message"`
}

func (f *Fault) Error() string { return f.Message }

// NamedGraph is what GET /graph gives.
type NamedGraph struct {
	Graph  *vizgraph.Graph `json:"graph"`
	Source string          `json:"source"`
	Note   string          `json:"note,omitempty"`
	Rules  *verdict.Rules  `json:"status_rules"`
}
