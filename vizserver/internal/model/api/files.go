package api

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

// Files are the files that a run changed, as far as its transcripts tell.
type Files struct {
	// Files has those that were edited, then those that shell commands seem to have changed, each in the order of their paths.
	Files []ChangedFile `json:"files"`
	// Unread counts the agents whose transcript is missing or damaged, so that their changes may be missing too.
	Unread int `json:"unread,omitempty"`
}

// ChangedFile is all edits of one file, or all its changes by shell commands.
type ChangedFile struct {
	Path string `json:"path"`
	// Name is Path within the run's project, or Path itself for a file elsewhere.
	Name string `json:"name"`
	// Agents are the ids of the attempts that changed it, in the order of their first change. A forked agent counts as its caller.
	Agents []string `json:"agents"`
	// LineCounts are summed over the changes.
	LineCounts
	// Overlap tells that agents which were at work at the same time edited it.
	Overlap bool `json:"overlap"`
	// Inferred tells that the changes are read off shell commands, which may have done more or less.
	Inferred bool `json:"inferred"`
	// Created tells that its first edit made it, and Dead that some change was left by an attempt that did not finish.
	Created bool `json:"created,omitempty"`
	Dead    bool `json:"dead,omitempty"`
	// Changes are in the order in which they were made.
	Changes []FileChange `json:"changes"`
}

// LineCounts are lines added and removed. One that is not known is null.
type LineCounts struct {
	Added   *int `json:"added"`
	Removed *int `json:"removed"`
	// AtLeast tells that an edit was made at every match in a text that is not known, and counts only once.
	AtLeast bool `json:"at_least,omitempty"`
}

// FileAction is what a change did to its file.
type FileAction string

// The actions. Only a shell command does the last three.
const (
	FileCreated   FileAction = "created"
	FileEdited    FileAction = "edited"
	FileWritten   FileAction = "written"
	FileMovedHere FileAction = "moved here"
	FileMovedAway FileAction = "moved away"
	FileRemoved   FileAction = "removed"
)

// FileChange is what one tool call did to one file.
type FileChange struct {
	// AgentID is whose transcript holds the call, and Entry the call's entry there.
	AgentID string `json:"agent_id"`
	Entry   string `json:"entry"`
	// Step is the index of the step that the agent worked for, and Label its label.
	Step   int        `json:"step"`
	Label  string     `json:"label"`
	At     run.Millis `json:"at"`
	Action FileAction `json:"action"`
	LineCounts
	// Overlap tells that another agent that edited the file was at work at the same time as this one.
	Overlap bool `json:"overlap,omitempty"`
	// Dead tells that the attempt died, or was stopped or interrupted.
	Dead bool `json:"dead,omitempty"`
	// Diff, for an edit, and Command, for an inferred change, are transcript text and given only when asked for.
	Diff    *Diff  `json:"diff,omitempty"`
	Command string `json:"command,omitempty"`
}

// Overlaps are the files that agents which were at work at the same time edited.
type Overlaps struct {
	Count int `json:"count"`
	// Files are the first few, those with the most agents first.
	Files []Overlap `json:"files"`
}

// Overlap is one such file.
type Overlap struct {
	Path string `json:"path"`
	// Agents counts those of its editors that were at work at the same time as another.
	Agents int `json:"agents"`
}
