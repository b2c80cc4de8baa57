package source

import (
	"errors"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// ErrBadCursor tells that a cursor or an entry's id names no place in a transcript.
var ErrBadCursor = errors.New("no such place in the transcript")

// Transcripts is the part of a Source that reads what agents wrote. Transcripts are most of a run's bytes, so they
// are counted apart from Poll, a batch at a time, and a page can be drawn before its tokens are known.
type Transcripts interface {
	// Count reads up to limit of the transcripts that are still uncounted.
	Count(limit int) Update
	// Uncounted returns how many transcripts Count has still to look at.
	Uncounted() int
	// Recount has Count look at every transcript again. It reads only what has changed.
	Recount()
	// Transcript returns the transcript of one of the run's agents, or of an agent that they forked.
	Transcript(agentID string) (Transcript, bool)
}

// Transcript reads one agent's transcript by pages. It can be used while its source is in use, or closed.
type Transcript interface {
	// After returns about limit entries from a cursor on; "0" is the start.
	After(cursor string, limit int) (api.Transcript, error)
	// Before returns about limit entries that end at a cursor, or with no cursor, the newest.
	Before(cursor string, limit int) (api.Transcript, error)
	// Entry returns one entry with its long text uncut.
	Entry(id string) (api.Entry, error)
	// All returns every entry with its long text uncut.
	All() (api.Transcript, error)
	// FailedCalls returns the results that are errors.
	FailedCalls() api.FailedCalls
}

// InMemory is embedded by a source that has no transcripts, no files to watch and nothing to close.
type InMemory struct{}

// Count has nothing to read.
func (InMemory) Count(int) Update { return Update{} }

// Uncounted is always zero.
func (InMemory) Uncounted() int { return 0 }

// Recount has nothing to read.
func (InMemory) Recount() {}

// Transcript finds none.
func (InMemory) Transcript(string) (Transcript, bool) { return nil, false }

// Watched returns no paths.
func (InMemory) Watched() []string { return nil }

// Close keeps everything, as none of it could be read again.
func (InMemory) Close() {}
