package api

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

// Rehearsed is the status of each step of a preview, and of each node that such a step reached. A stand-in answered it,
// so it is neither a success nor a failure.
const Rehearsed run.Status = "rehearsed"

// RehearsalState tells how far the rehearsal of a previewed script has come.
type RehearsalState string

// The states of a rehearsal. Only a finished one has agents and steps.
const (
	RehearsalPending  RehearsalState = "pending"
	RehearsalFinished RehearsalState = "finished"
	// RehearsalRefused is a script that Claude Code would not launch. The findings say why.
	RehearsalRefused RehearsalState = "refused"
	// RehearsalUnavailable is a rehearsal that could not be made. The notes say why.
	RehearsalUnavailable RehearsalState = "unavailable"
)

// Rehearsal is what running a previewed script on stand-in agents has shown.
type Rehearsal struct {
	State RehearsalState `json:"state"`
	// Findings has the fatal ones first.
	Findings []RehearsalFinding `json:"findings,omitempty"`
	// Notes are sentences on what the rehearsal assumed or could not reach.
	Notes []string `json:"notes,omitempty"`
	// Agents is the number in a whole run. It is absent if no route came to an end.
	Agents *AgentRange `json:"agents,omitempty"`
	// Nodes has the same for each node, by its id.
	Nodes map[string]AgentRange `json:"nodes,omitempty"`
	// Estimate comes a moment after the rest, and only if past runs of the workflow tell what this one would take.
	Estimate *Estimate `json:"estimate,omitempty"`
	// ArgsInferred tells that the rehearsal made up Details.Args.
	ArgsInferred bool `json:"args_inferred,omitempty"`
	// Routes counts the runs in which every agent answered, and Deaths those in which one died.
	Routes int `json:"routes,omitempty"`
	Deaths int `json:"deaths,omitempty"`
}

// AgentRange is the least and the most agents that a rehearsal saw.
type AgentRange struct {
	Min int `json:"min"`
	Max int `json:"max"`
	// Unbounded tells that a loop goes on for as long as its agents ask for more, so that Max is no limit.
	Unbounded bool `json:"unbounded,omitempty"`
}

// RehearsalFinding is a fault of a script.
type RehearsalFinding struct {
	Code string `json:"code"`
	ScriptLine
	// Message says what happened and then how to mend it. Code in it stands between backticks.
	Message string `json:"message"`
	// Mend is the end of Message that says how to mend it, where that can be set apart.
	Mend string `json:"mend,omitempty"`
	// Fatal marks a crash, a run that does not end, and a script that Claude Code would refuse.
	Fatal bool   `json:"fatal,omitempty"`
	Node  string `json:"node,omitempty"`
	// Effect is where the fault shows, if that is on another line.
	Effect *ScriptLine `json:"effect,omitempty"`
}

// ScriptLine is a line of a script, or of one of its child workflows.
type ScriptLine struct {
	// Script is empty for the script itself. For a child it is the name or path that workflow() was given.
	Script string `json:"script,omitempty"`
	Line   int    `json:"line"`
}
