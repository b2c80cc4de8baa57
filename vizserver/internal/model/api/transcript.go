package api

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

// Transcript is a stretch of an agent's transcript, the oldest entry first.
type Transcript struct {
	Entries []Entry `json:"entries"`
	// Before is the cursor for the entries before these, or null at the start.
	Before *string `json:"before"`
	// After is the cursor for the entries after these, those still to be written included.
	After string `json:"after"`
	// More tells that entries after these are there already.
	More bool `json:"more"`
	// Forks are all agents that this one has started, in any stretch.
	Forks []Fork `json:"forks,omitempty"`
}

// Fork is an agent that another started, as a skill with "context: fork" does. It has a transcript of its own.
type Fork struct {
	AgentID   string     `json:"agent_id"`
	StartedAt run.Millis `json:"started_at"`
}

// FailedCalls has the id of each result in a transcript that is an error, the oldest first.
type FailedCalls struct {
	Entries []string `json:"entries"`
}

// EntryKind tells what a transcript entry is.
type EntryKind string

// The kinds of transcript entry.
const (
	EntryPrompt     EntryKind = "prompt"
	EntryUser       EntryKind = "user"
	EntryText       EntryKind = "text"
	EntryThinking   EntryKind = "thinking"
	EntryToolCall   EntryKind = "tool_call"
	EntryToolResult EntryKind = "tool_result"
	EntryError      EntryKind = "error"
)

// Entry is one message part.
type Entry struct {
	// ID is also a cursor: the place before the entry's message.
	ID   string     `json:"id"`
	Kind EntryKind  `json:"kind"`
	At   run.Millis `json:"at"`
	// Text is the message or the tool's output; for a tool call, its input as JSON.
	Text string `json:"text"`
	// Size is the whole text's length in bytes, given only when Text is cut.
	Size int `json:"size,omitempty"`
	// Tool and Input name a call in one line. ToolID pairs a call with its result.
	Tool    string `json:"tool,omitempty"`
	Input   string `json:"input,omitempty"`
	ToolID  string `json:"tool_id,omitempty"`
	IsError bool   `json:"is_error,omitempty"`
	// Server marks a call of a tool that ran at the API, such as the advisor, and its result.
	Server bool `json:"server,omitempty"`
	// Redacted marks thinking or advice that the API gave only encrypted.
	Redacted bool `json:"redacted,omitempty"`
	// Command is what a call runs in a shell.
	Command *Excerpt `json:"command,omitempty"`
	// Diff is what a call asks to change in a file. On a result it is the client's own patch, if that wrote one.
	Diff *Diff `json:"diff,omitempty"`
	// Created marks the result of a call that made a new file.
	Created bool `json:"created,omitempty"`
	// Images each stand in Text as "[image]".
	Images []TranscriptImage `json:"images,omitempty"`
	// Saved is set on a result whose output the client saved aside.
	Saved *SavedOutput `json:"saved,omitempty"`
	// AgentID is the forked agent whose result this is.
	AgentID string `json:"agent_id,omitempty"`
}

// Excerpt is a text or its start.
type Excerpt struct {
	Text string `json:"text"`
	// Size is the whole text's length in bytes, given only when Text is cut.
	Size int `json:"size,omitempty"`
}

// TranscriptImage is a picture in a message or a result.
type TranscriptImage struct {
	MediaType string `json:"media_type"`
	// Size is in bytes, and zero for a picture that the transcript only refers to.
	Size int `json:"size"`
	// Data is Base64. A page of entries leaves it out.
	Data string `json:"data,omitempty"`
}

// SavedOutput is a tool's output that lies in a file of the session's folder. A page of entries has only its start.
type SavedOutput struct {
	Excerpt
	Path string `json:"path"`
	// Fault says why the file is not read. Text is then the start that the agent was shown.
	Fault string `json:"fault,omitempty"`
}
