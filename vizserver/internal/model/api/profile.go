package api

// Profile says where a run's dollars and time went, and what to change.
type Profile struct {
	Run string `json:"run"`
	Cost
	// DurationMS is the time in which any agent was at work. It leaves out the time between a stop and a resume.
	DurationMS int64 `json:"duration_ms"`
	// Kinds is left out for a run with no tokens.
	Kinds *KindCosts `json:"kinds,omitempty"`
	// Findings come with the dearest first. No dollar is in two of them.
	Findings []ProfileFinding `json:"findings"`
	CriticalPath
	// Phases and Nodes come in the order of their first steps, and Agents in that of the steps.
	Phases []ProfileGroup `json:"phases"`
	Nodes  []ProfileGroup `json:"nodes"`
	Agents []AgentProfile `json:"agents"`
}

// KindCosts are the dollars that each kind of token is known to have cost.
type KindCosts struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cache_read"`
	CacheWrite float64 `json:"cache_write"`
}

// CriticalPath is the chain of steps that decided when a run ended, or that decides it so far.
type CriticalPath struct {
	// Steps holds the steps' indexes, the earliest first.
	Steps []int `json:"critical_path"`
	// Inferred tells that some link is not from the retrace, but is only the step that ended last before the next began.
	Inferred bool `json:"critical_path_inferred,omitempty"`
}

// FindingCode is a kind of waste.
type FindingCode string

// The kinds of waste.
const (
	FindingStalled       FindingCode = "stalled"
	FindingRepeatedError FindingCode = "repeated-error"
	FindingCacheMiss     FindingCode = "cache-miss"
	FindingSharedRead    FindingCode = "shared-read"
	FindingLargeContext  FindingCode = "large-context"
	FindingStraggler     FindingCode = "straggler"
)

// ProfileFinding is one thing that cost a run dollars or time.
type ProfileFinding struct {
	Code    FindingCode `json:"code"`
	Message string      `json:"message"`
	// Cost is what was spent on it, which a change may save only in part. It is zero for a finding that is about time.
	Cost
	// DurationMS is given for a straggler: the time in which the run had nothing else at work.
	DurationMS int64 `json:"duration_ms,omitempty"`
	// Steps holds the indexes of the steps that it is about.
	Steps []int `json:"steps"`
	// Line is that of the agent( call that most of those steps came from. Zero is unknown.
	Line     int      `json:"line"`
	Evidence []string `json:"evidence"`
	// Example is one of the tool calls that it is about, in one line.
	Example string `json:"example,omitempty"`
	Advice  string `json:"advice"`
}

// ProfileGroup sums up the steps of a phase or a node.
type ProfileGroup struct {
	// ID is the phase's title or the node's id. It is empty for the steps that have none.
	ID    string `json:"id"`
	Label string `json:"label"`
	Line  int    `json:"line,omitempty"`
	// Agents counts the steps.
	Agents int `json:"agents"`
	Cost
	// DurationMS is the time in which any of the steps was at work.
	DurationMS int64 `json:"duration_ms"`
}

// AgentProfile is one step over all its attempts.
type AgentProfile struct {
	Step  int    `json:"step"`
	Label string `json:"label"`
	Phase string `json:"phase"`
	Node  string `json:"node"`
	Cost
	Models []ModelCost `json:"models"`
	// StalledUSD is the part of the cost that went into attempts that stalled.
	StalledUSD float64 `json:"stalled_usd,omitempty"`
	// DurationMS is the time at work, as a step's is.
	DurationMS int64 `json:"duration_ms"`
	// Work is null for a step with no transcript.
	Work *AgentWork `json:"work"`
	// QueuedMS is the time from the script's call to the agent's start, and null where that is not known.
	QueuedMS *int64 `json:"queued_ms"`
}

// AgentWork is what a step's transcripts show of its work.
type AgentWork struct {
	Turns int `json:"turns"`
	// PeakContext is the most tokens that the model was given in one turn.
	PeakContext int64 `json:"peak_context"`
	ToolCalls   int   `json:"tool_calls"`
	ToolErrors  int   `json:"tool_errors"`
	// ModelMS and ToolMS are the time in the model and in tools, and StalledMS the silence before each stall.
	// WaitingMS is the time at a gate, at a usage limit, or between a stop and a resume. None includes another.
	ModelMS   int64 `json:"model_ms"`
	ToolMS    int64 `json:"tool_ms"`
	StalledMS int64 `json:"stalled_ms"`
	WaitingMS int64 `json:"waiting_ms"`
}

// ModelCost is what a step spent on one model.
type ModelCost struct {
	Model string `json:"model"`
	Cost
}
