package run

// Work is an agent's transcript turn by turn. Only a profile needs that much, so it is read on demand.
type Work struct {
	Turns []Turn
	Calls []Call
	// ModelTime and ToolTime are how long the agent waited for the model and for its tools. Pauses are in neither.
	ModelTime, ToolTime Millis
	// Silence is for how long the model had written nothing when the agent was interrupted in a request.
	Silence Millis
}

// Turn is one request to the model, and its answer.
type Turn struct {
	// AskedAt is the time of the row before the answer, and so about that of the request.
	AskedAt Millis
	// Usage leaves out what was used on the message's behalf, as by an advisor.
	Usage Usage
	// Calls counts the tool calls in the answer.
	Calls int
	// Compacted tells that the conversation was replaced by a summary since the turn before.
	Compacted bool
}

// Context returns the number of tokens that the model was given.
func (t *Turn) Context() int64 {
	return t.Usage.Tokens.Input + t.Usage.Tokens.CacheRead + t.Usage.Tokens.CacheWrite
}

// Call is one tool call, with what came of it.
type Call struct {
	Tool string
	// Turn is the index in Work.Turns of the answer that made the call.
	Turn int
	// Interval has no end while the call has no result.
	Interval
	// Bytes is the size of the result.
	Bytes int
	// Reads are the files that the call read from their start, and Changes the one that it edited or wrote.
	// Paths within the agent's working folder are relative to it, so that they are the same in every worktree.
	Reads   []string
	Changes string
	// Error is nil unless the call failed, or printed an error and succeeded all the same.
	Error *CallError
}

// CallError is what went wrong in a tool call.
type CallError struct {
	// Patterns are the first few lines that tell of an error, with "…" for each path and number, so that the same
	// fault gives the same line. A command that failed and printed nothing has one that is empty.
	Patterns []string
	// Rest is a hash of the whole output's patterns where no line names an error, and so Patterns has only a first or last
	// line. That is often a summary, such as "FAIL", which unlike faults share.
	Rest uint64
	// Input is the call in one line.
	Input string
	// Masked tells that the call succeeded, as a shell command does when its last part does.
	Masked bool
}
