package run

// MaxCause is how many characters of a cause are kept, so that a search can find any part of it. The views show fewer.
const MaxCause = 8 << 10

// Activity is what an agent's transcript shows so far. It does not change once it is in an event.
type Activity struct {
	// Prompt is the start of the agent's task.
	Prompt    string
	StartedAt Millis
	LastAt    Millis
	// Pauses are the times between a stop of the agent and its being continued, in order.
	Pauses []Interval
	// Model is the model of the agent's newest message.
	Model string
	// Usage includes what was used on the agent's behalf, by an advisor or a forked skill.
	Usage []Usage
	// UseMissing tells that some use is not in the files, so that Usage is a lower bound.
	UseMissing bool
	// UsePending tells that the newest message has no final figures. They may yet come, as long as the agent runs.
	UsePending bool
	// Recent are the messages of the transcript's last minute, for the current rate.
	Recent []Sample
	// Tool is the oldest call that has no result yet.
	Tool *ToolCall
	// Turns counts the model's messages, ToolCalls the calls in them, and ToolErrors those that failed.
	Turns, ToolCalls, ToolErrors int
	// Last is the agent's newest call or words. It is zero before the first.
	Last LastAction
	// LastCall is its newest call, answered or not.
	LastCall ToolCall
	// Repeating is the call that has failed most often since a new one last succeeded.
	Repeating Repeat
	// Edited are the paths of the files that the agent, or one that it forked, has changed with its edit tools.
	Edited []string
	// Ending is how the transcript ends for now.
	Ending Ending
}

// ContinuedAt returns when the agent last began to work: at its start, or after its last pause.
func (a *Activity) ContinuedAt() Millis {
	if len(a.Pauses) > 0 {
		return a.Pauses[len(a.Pauses)-1].To
	}
	return a.StartedAt
}

// Interval is a stretch of time.
type Interval struct{ From, To Millis }

// Ending is what the last rows of a transcript say of why an agent stopped, should it turn out to have stopped.
type Ending struct {
	Kind EndingKind
	// Text is the error, for the kinds that have one.
	Text string
	// Unreported tells that the runner may never say that this ended the agent, so that the ending alone has to prove it.
	Unreported bool
	// ResetsAt is when the usage limit that refused the request resets.
	ResetsAt Millis
}

// EndingKind is a way for a transcript to end. It is empty for one that ends with an answer, or waits for its first.
type EndingKind string

// The kinds of ending.
const (
	// EndedByAPI is a request that failed.
	EndedByAPI EndingKind = "api"
	// EndedByClient is an interruption by Claude Code itself, for a stall or because the run was stopped.
	EndedByClient EndingKind = "client"
	// EndedByUser is an interruption by the user, who skipped or restarted the agent or paused the run.
	EndedByUser EndingKind = "user"
	// EndedByUserOrClient is an interruption in a version that does not write who caused it.
	EndedByUserOrClient EndingKind = "user or client"
	// EndedInToolUse is a tool call, or its result, that no message of the model follows.
	EndedInToolUse EndingKind = "tool use"
	// EndedWithoutOutput is an answer in words from an agent that was reminded to give structured output.
	EndedWithoutOutput EndingKind = "no output"
	// EndedWithBadOutput is structured output that was refused.
	EndedWithBadOutput EndingKind = "bad output"
)

// IsInterruption reports whether the agent was cut off from outside.
func (k EndingKind) IsInterruption() bool {
	return k == EndedByClient || k == EndedByUser || k == EndedByUserOrClient
}

// RateWindow is the stretch of time that the current rate of tokens is measured over.
const RateWindow Millis = 60_000

// Sample is the tokens of one message.
type Sample struct {
	At     Millis
	Tokens int64
}

// ToolCall is a tool that an agent is in.
type ToolCall struct {
	Name string `json:"name"`
	// Input is one line on what the tool was asked: a command, a path, a query.
	Input string `json:"input"`
	Since Millis `json:"since"`
}

// LastAction is the newest thing that an agent did: a tool call, or with no Tool, words.
type LastAction struct {
	Tool string `json:"tool,omitempty"`
	// Text is one line: the call's input, or the start of the words.
	Text string `json:"text"`
	At   Millis `json:"at"`
}

// Repeat is one call that has failed again and again with the same input.
type Repeat struct {
	Tool  string `json:"tool"`
	Input string `json:"input"`
	// Error is the start of the newest failure.
	Error string `json:"error"`
	Times int    `json:"times"`
}
