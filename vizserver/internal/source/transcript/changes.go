package transcript

import (
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/changes"
	"github.com/cwviz/cwviz/vizserver/internal/model/phrase"
	"github.com/cwviz/cwviz/vizserver/internal/source/shell"
)

// Changes is what one transcript shows of changes to files.
type Changes struct {
	Made []changes.Change
	// Missing tells that there is no transcript, and Damaged that some of it could not be read.
	Missing, Damaged bool
}

// ChangesQuery says which changes to give, and how fully.
type ChangesQuery struct {
	// Path, if set, is the one file that is wanted.
	Path string
	// Diffs keeps each change's diff or command.
	Diffs bool
}

var inputField = phrase.NewPiece(`"input"`)

// Read returns the changes that an agent made. A call that failed, was refused or has no result made none.
func (q ChangesQuery) Read(reading *Reading) Changes {
	c := changeReader{ChangesQuery: q, reading: reading, open: map[string]fileCall{}, known: contents{}}
	for row := range reading.Rows() {
		// A whole row matters only if it has a call, or may have the result of one that is open.
		if len(c.open) == 0 && inputField.Index(row.Text) < 0 && strings.HasSuffix(row.Text, "}") {
			continue
		}
		m := new(Decode(row))
		c.found.Damaged = c.found.Damaged || m.Kind == Damaged
		number := 0
		for block := range m.Blocks() {
			switch block.Kind {
			case ToolCall:
				c.addCall(m, block, number)
			case ToolResult:
				c.addResult(m, block)
			default:
			}
			number++
		}
	}
	c.found.Missing, c.found.Damaged = !reading.Found, c.found.Damaged || reading.Err != nil
	return c.found
}

type changeReader struct {
	ChangesQuery
	reading *Reading
	// open are the calls that matter and have no result yet, by id.
	open  map[string]fileCall
	known contents
	found Changes
}

// fileCall is one of an edit, a command that seems to change files, and a read.
type fileCall struct {
	entry, path string
	edit        *Change
	command     string
	effects     []shell.Effect
	// mostLines is set for a read from a file's start, and is the most that it gives.
	mostLines int
}

func (c *changeReader) addCall(m *Message, block Block, number int) {
	var call fileCall
	switch block.Tool() {
	case "Read":
		input := block.Input()
		call.path, call.mostLines = m.resolve(input.Get("file_path").Str), linesAskedFor(input)
	case "Bash":
		command := block.Input().Get("command").Str
		if !shell.MayChangeFiles(command) {
			return
		}
		call.command = strings.Clone(command)
		call.effects = shell.Effects(call.command, m.resolve("."))
	default:
		edit, isEdit := ChangeOf(block)
		if !isEdit {
			return
		}
		call.path, call.edit = m.resolve(edit.Path), &edit
	}
	if call.edit != nil || call.effects != nil {
		call.entry = entryID(c.reading.Part, m, number)
	}
	c.open[strings.Clone(block.ToolID())] = call
}

func (c *changeReader) addResult(m *Message, result Block) {
	if len(c.open) == 0 {
		return
	}
	id := result.ToolID()
	call, isOpen := c.open[id]
	delete(c.open, id)
	switch {
	case !isOpen:
	case call.command != "":
		c.addEffects(m, &call, result)
	case c.Path != "" && c.Path != call.path:
	case call.edit == nil:
		c.known.noteRead(call.path, readResult{c.reading.Paths[c.reading.Part], m.Start, strings.Clone(id), call.mostLines})
	case !result.IsError():
		c.addEdit(m, &call, result)
	}
}

func (c *changeReader) addEdit(m *Message, call *fileCall, result Block) {
	diff := c.known.apply(call.path, call.edit, m, result)
	made := api.FileChange{Action: api.FileEdited, LineCounts: api.LineCounts{Added: new(diff.Added), AtLeast: diff.Everywhere}}
	if !diff.OldUnknown {
		made.Removed = new(diff.Removed)
	}
	if diff.Created {
		made.Action = api.FileCreated
	} else if call.edit.Tool == "Write" {
		made.Action = api.FileWritten
	}
	if c.Diffs {
		made.Diff = &diff
	}
	c.add(m, call, changes.Change{FileChange: made, Path: call.path})
}

// addEffects takes a command that exited with an error to have run up to its last statement, and one that was refused not to have run.
func (c *changeReader) addEffects(m *Message, call *fileCall, result Block) {
	failed := result.IsError()
	ran := !failed || strings.HasPrefix(result.Text(), "Exit code")
	for _, effect := range call.effects {
		delete(c.known, effect.Path)
		if !ran || failed && effect.NeedsSuccess || c.Path != "" && c.Path != effect.Path {
			continue
		}
		made := api.FileChange{Action: effect.Action}
		if c.Diffs {
			made.Command = call.command
		}
		c.add(m, call, changes.Change{FileChange: made, Path: effect.Path, Inferred: true})
	}
}

func (c *changeReader) add(m *Message, call *fileCall, change changes.Change) {
	change.AgentID, change.WorksFor, change.Entry, change.At = c.reading.AgentID, c.reading.WorksFor, call.entry, m.At
	c.found.Made = append(c.found.Made, change)
}
