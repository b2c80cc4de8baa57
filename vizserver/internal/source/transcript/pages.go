package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
)

// Pages reads one agent's transcript by stretches, at a cost that does not depend on its size.
// It holds only paths, so it is safe for concurrent use.
type Pages struct {
	// Sessions are the folders within which output that was saved aside is read.
	Sessions []string
	// Forks are the agents that this one has started.
	Forks []source.AgentFiles

	paths []string
	// uncut keeps long texts whole.
	uncut bool
}

// NewPages returns the pages of a transcript that is in the given files, in order.
func NewPages(paths []string) Pages { return Pages{paths: paths} }

// cursor is an offset in one of a transcript's files.
type cursor struct {
	part   int
	offset int64
}

func (c cursor) String() string { return fmt.Sprintf("%d.%d", c.part, c.offset) }

func (p Pages) parse(text string) (c cursor, err error) {
	if text == "0" {
		return c, nil
	}
	if _, err := fmt.Sscanf(text, "%d.%d", &c.part, &c.offset); err != nil || c.part < 0 || c.part >= len(p.paths) || c.offset < 0 {
		return c, source.ErrBadCursor
	}
	return c, nil
}

// After returns about limit entries from a cursor on; "0" is the start.
func (p Pages) After(from string, limit int) (api.Transcript, error) {
	at, err := p.parse(from)
	page := api.Transcript{Entries: []api.Entry{}, Forks: p.forks()}
	if at != (cursor{}) {
		page.Before = new(at.String())
	}
	for part, offset := at.part, at.offset; err == nil && part < len(p.paths) && !page.More; part, offset = part+1, 0 {
		file, missing := jsonl.Open(p.paths[part])
		if missing != nil {
			continue
		}
		for m := range Messages(file.After(offset)) {
			entries := p.entries(part, m)
			if len(entries) > 0 && len(page.Entries) >= limit {
				page.More, at = true, cursor{part, m.Start}
				break
			}
			page.Entries = append(page.Entries, entries...)
		}
		file.Close()
		err = file.Err
		if !page.More {
			at = cursor{part, file.End}
		}
	}
	page.After = at.String()
	return page, err
}

// Before returns about limit entries that end at a cursor, or with none, the newest. It goes a little further back
// sooner than part a result from its call.
func (p Pages) Before(until string, limit int) (page api.Transcript, err error) {
	end := cursor{len(p.paths) - 1, -1}
	if until != "" {
		end, err = p.parse(until)
		page.After, page.More = end.String(), true
	}
	page.Entries, page.Forks = []api.Entry{}, p.forks()
	lackingCall := map[string]bool{}
	for part := end.part; err == nil && part >= 0 && page.Before == nil; part-- {
		file, missing := jsonl.Open(p.paths[part])
		if missing != nil {
			continue
		}
		offset := file.Size
		if part == end.part && end.offset >= 0 {
			offset = min(offset, end.offset)
		}
		for m := range Messages(file.Before(0, offset)) {
			entries := p.entries(part, m)
			if len(entries) > 0 && len(page.Entries) >= limit && (len(lackingCall) == 0 || len(page.Entries) >= limit+limit/2) {
				page.Before = new(cursor{part, m.End}.String())
				break
			}
			slices.Reverse(entries)
			noteCalls(lackingCall, entries)
			page.Entries = append(page.Entries, entries...)
		}
		file.Close()
		err = file.Err
		if page.After == "" {
			page.After = cursor{part, file.End}.String()
		}
	}
	if page.After == "" {
		page.After = cursor{}.String()
	}
	slices.Reverse(page.Entries)
	return page, err
}

// noteCalls keeps the ids of the results whose calls have not come yet, in entries that are read backwards.
func noteCalls(lackingCall map[string]bool, entries []api.Entry) {
	for _, entry := range entries {
		if entry.Kind == api.EntryToolResult {
			lackingCall[entry.ToolID] = true
		} else {
			delete(lackingCall, entry.ToolID)
		}
	}
}

// Entry returns one entry with its long text.
func (p Pages) Entry(id string) (api.Entry, error) {
	p.uncut, p.Forks = true, nil
	page, err := p.After(id, 1)
	for _, entry := range page.Entries {
		if entry.ID == id {
			return entry, nil
		}
	}
	return api.Entry{}, errors.Join(source.ErrBadCursor, err)
}

// All returns every entry with its long text.
func (p Pages) All() (api.Transcript, error) {
	p.uncut = true
	return p.After("0", math.MaxInt)
}

// FailedCalls returns the results that are errors. It reads the whole transcript, but decodes only rows that may hold one.
func (p Pages) FailedCalls() api.FailedCalls {
	failed := api.FailedCalls{Entries: []string{}}
	for part, path := range p.paths {
		for row := range jsonl.Rows(path, 0) {
			if strings.Count(row.Text, `_error"`) == strings.Count(row.Text, `_error":false`) {
				continue
			}
			m, number := Decode(row), 0
			for block := range m.Blocks() {
				if block.Kind == ToolResult && block.IsError() {
					failed.Entries = append(failed.Entries, entryID(part, &m, number))
				}
				number++
			}
		}
	}
	return failed
}

// forks lists the forked agents that have written anything, the oldest first.
func (p Pages) forks() (forks []api.Fork) {
	for _, fork := range p.Forks {
		if first, _ := NewPages(fork.Paths).After("0", 1); len(first.Entries) > 0 {
			forks = append(forks, api.Fork{AgentID: fork.AgentID, StartedAt: first.Entries[0].At})
		}
	}
	slices.SortStableFunc(forks, func(a, b api.Fork) int { return cmp.Compare(a.StartedAt, b.StartedAt) })
	return forks
}
