// Package api holds the JSON that the server, the commands and the exports give out. docs/api.md lists the routes.
package api

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

// Preview is the status of a script or graph file that is shown with no run.
const Preview run.Status = "preview"

// Head is the part of a run whose size does not grow with its steps.
type Head struct {
	Summary
	Description string `json:"description,omitempty"`
	// Waiting is what the run waits for when the files cannot tell which step does.
	Waiting string `json:"waiting,omitempty"`
	// Controls tells that the run takes actions now.
	Controls bool `json:"controls,omitempty"`
	// ExpiresAt is when Claude Code may delete the run. It is given in the last week before that, unless the run is kept.
	ExpiresAt run.Millis `json:"expires_at,omitempty"`
	// Cap is absent for a run that has none.
	Cap *Cap `json:"cap,omitempty"`
	// Problems say what could not be read.
	Problems []string   `json:"problems,omitempty"`
	Phases   []Phase    `json:"phases"`
	Models   []ModelUse `json:"models"`
	// Prices tells what the dollars rest on. It is left out while there are none.
	Prices *Prices `json:"prices,omitempty"`
	// TokensPerMinute is the rate of all four kinds over the last minute of a running run, or all of a younger one.
	TokensPerMinute int64 `json:"tokens_per_minute"`
	// Forecast is given for a running run, if there is enough to go by.
	Forecast *Forecast `json:"forecast,omitempty"`
	// Overlaps is given once agents that were at work at the same time have edited the same file.
	Overlaps *Overlaps `json:"overlaps,omitempty"`
	// GraphSource is "config", "script" or "linear".
	GraphSource string `json:"graph_source"`
	// GraphNote says why a better graph could not be used, or why this one is in doubt.
	GraphNote string `json:"graph_note,omitempty"`
	// GraphFile is the .viz.yaml or the previewed file.
	GraphFile string    `json:"graph_file,omitempty"`
	Findings  []Finding `json:"findings,omitempty"`
	// Retrace is null for a run that has no script to retrace, such as a posted one.
	Retrace *Retrace `json:"retrace,omitempty"`
	// Rehearsal is given only for the preview of a script. Its steps are then those of one rehearsed route.
	Rehearsal *Rehearsal `json:"rehearsal,omitempty"`
	// Queued counts the agents that the script has called and Claude Code has not started. Details.Queue lists them.
	Queued int `json:"queued,omitempty"`
	// LogCount is how many lines the script has logged as far as it was retraced, and LastLog the start of the newest.
	// Details.Logs has them all.
	LogCount int    `json:"log_count,omitempty"`
	LastLog  string `json:"last_log,omitempty"`
}

// Retrace tells how far running the script again over its journal has borne the run out.
type Retrace struct {
	State RetraceState `json:"state"`
	// Note says where and why the retrace parted from the journal, or why there is none.
	Note string `json:"note,omitempty"`
}

// RetraceState is the short answer to whether a run was retraced.
type RetraceState string

// The states of a retrace. Steps that it does not reach are placed by their labels and prompts.
const (
	RetracePending RetraceState = "pending"
	RetraceFull    RetraceState = "full"
	RetracePartial RetraceState = "partial"
	RetraceNone    RetraceState = "none"
)

// Finding is something that could not be known of a script, or a fault in a graph file.
type Finding struct {
	// File is the run's graph file that could not be used. It is left out for a finding about the text that the run shows.
	File    string `json:"file,omitempty"`
	Code    string `json:"code"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// Phase is one phase, planned or seen, in order. Steps with no phase are under the empty title.
type Phase struct {
	Title  string      `json:"title"`
	Counts Counts      `json:"counts"`
	Tokens *run.Tokens `json:"tokens"`
	// TokensAtLeast tells that some of the phase's use is missing from the files.
	TokensAtLeast bool `json:"tokens_at_least,omitempty"`
	Cost
}

// Run is one run in full, less the large texts that are fetched on demand.
type Run struct {
	Head
	Graph Graph  `json:"graph"`
	Steps []Step `json:"steps"`
	// Actions are what the user did to the run with controls.
	Actions []Action `json:"actions,omitempty"`
}

// Patch turns the last Run that a stream sent into the current one. A change of shape comes as a whole Run.
type Patch struct {
	Head Head `json:"head"`
	// Steps replace or extend Run.Steps at their indexes.
	Steps []Step `json:"steps,omitempty"`
	// Actions replace or extend Run.Actions at their indexes.
	Actions []Action `json:"actions,omitempty"`
	// Nodes and Edges replace those with the same ids.
	Nodes []Node `json:"nodes,omitempty"`
	Edges []Edge `json:"edges,omitempty"`
	// Slices are added to Graph.Slices.
	Slices []string `json:"slices,omitempty"`
}
