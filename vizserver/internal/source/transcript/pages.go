package transcript

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// previewBytes is how much of an entry's text a page holds.
const previewBytes = 4 << 10

// Pages reads one agent's transcript by stretches, at a cost that does not depend on its size.
// It holds only paths, so it is safe for concurrent use.
type Pages struct {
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
	page := api.Transcript{Entries: []api.Entry{}}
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

// Before returns about limit entries that end at a cursor, or with none, the newest.
func (p Pages) Before(until string, limit int) (page api.Transcript, err error) {
	end := cursor{len(p.paths) - 1, -1}
	if until != "" {
		end, err = p.parse(until)
		page.After, page.More = end.String(), true
	}
	page.Entries = []api.Entry{}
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
			if len(entries) > 0 && len(page.Entries) >= limit {
				page.Before = new(cursor{part, m.End}.String())
				break
			}
			slices.Reverse(entries)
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

// Entry returns one entry with its long text.
func (p Pages) Entry(id string) (api.Entry, error) {
	p.uncut = true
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

// entries returns an entry for each block of a message that has something to show.
func (p Pages) entries(part int, m *Message) (entries []api.Entry) {
	limit, number := previewBytes, 0
	if p.uncut {
		limit = MaxTextBytes
	}
	for block := range m.Blocks() {
		entry := newEntry(m, block, part == 0 && m.Start == 0)
		entry.ID, entry.At = fmt.Sprintf("%s.%d", cursor{part, m.Start}, number), m.At
		number++
		if change, ok := ChangeOf(block); ok {
			entry.Diff = new(CutDiff(change.Asked(), limit))
		}
		if len(entry.Text) > limit {
			entry.Size = len(entry.Text)
		}
		entry.Text, entry.ToolID = strings.Clone(textutil.FirstBytes(entry.Text, limit)), strings.Clone(entry.ToolID)
		if entry.Text != "" || entry.ToolID != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

func newEntry(m *Message, block Block, isFirstRow bool) api.Entry {
	text := block.Text()
	switch {
	case block.Kind == ToolCall:
		return api.Entry{Kind: api.EntryToolCall, Text: text, Tool: block.Tool(), Input: DescribeInput(block.Input()), ToolID: block.ToolID()}
	case block.Kind == ToolResult:
		return api.Entry{Kind: api.EntryToolResult, Text: text, ToolID: block.ToolID(), IsError: block.IsError()}
	case block.Kind == Thinking:
		return api.Entry{Kind: api.EntryThinking, Text: text}
	case m.Kind == APIError:
		return api.Entry{Kind: api.EntryError, Text: text, IsError: true}
	case m.Kind == Assistant:
		return api.Entry{Kind: api.EntryText, Text: text}
	}
	body, isTask := withoutHeader(text)
	if isTask || isFirstRow && !strings.HasPrefix(text, anyHeader) {
		return api.Entry{Kind: api.EntryPrompt, Text: body}
	}
	return api.Entry{Kind: api.EntryUser, Text: body}
}
