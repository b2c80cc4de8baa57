package claudecode

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// previewBytes is how much of an entry's text a page holds.
const previewBytes = 4 << 10

// ErrBadCursor tells that a cursor or an entry's id names no place in a transcript.
var ErrBadCursor = errors.New("no such place in the transcript")

// Pages reads one agent's transcript by stretches, at a cost that does not depend on its size.
// It holds only paths, so it can be used without the reader that made it.
type Pages struct {
	paths []string
	// Whole keeps long texts uncut.
	Whole bool
}

// Pages returns the transcript of an agent of this run.
func (r *Reader) Pages(agentID string) (Pages, bool) {
	return Pages{paths: r.transcriptPaths(agentID)}, r.agents.byID[agentID] != nil && isID(agentID)
}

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
		return c, ErrBadCursor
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
		if file, failure := jsonl.Open(p.paths[part]); failure == nil {
			at.part = part
			for r := range file.After(offset) {
				entries := p.entries(part, r)
				if page.More = len(entries) > 0 && len(page.Entries) >= limit; page.More {
					at.offset = r.Start
					break
				}
				page.Entries = append(page.Entries, entries...)
			}
			file.Close()
			err = file.Err
			if !page.More {
				at.offset = file.End
			}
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
		if file, failure := jsonl.Open(p.paths[part]); failure == nil {
			size := file.Size
			if part == end.part && end.offset >= 0 {
				size = min(size, end.offset)
			}
			for r := range file.Before(0, size) {
				entries := p.entries(part, r)
				if len(entries) > 0 && len(page.Entries) >= limit {
					page.Before = new(cursor{part, r.End}.String())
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
	}
	if page.After == "" {
		page.After = cursor{}.String()
	}
	slices.Reverse(page.Entries)
	return page, err
}

// Entry returns one entry with its long text.
func (p Pages) Entry(id string) (api.Entry, error) {
	p.Whole = true
	page, err := p.After(id, 1)
	for _, entry := range page.Entries {
		if entry.ID == id {
			return entry, nil
		}
	}
	return api.Entry{}, errors.Join(ErrBadCursor, err)
}

func (p Pages) entries(part int, r jsonl.Row) (entries []api.Entry) {
	m, ok := parseMessage(r.Text)
	if !ok {
		return nil
	}
	number := 0
	m.eachBlock(func(kind string, block gjson.Result) {
		entry := newEntry(&m, kind, block, part == 0 && r.Start == 0)
		entry.ID, entry.At = fmt.Sprintf("%s.%d", cursor{part, r.Start}, number), m.at
		number++
		limit := previewBytes
		if p.Whole {
			limit = MaxTextBytes
		}
		if len(entry.Text) > limit {
			entry.Size = len(entry.Text)
		}
		entry.Text, entry.ToolID = strings.Clone(textutil.FirstBytes(entry.Text, limit)), strings.Clone(entry.ToolID)
		if entry.Text != "" || entry.ToolID != "" {
			entries = append(entries, entry)
		}
	})
	return entries
}

func newEntry(m *message, kind string, block gjson.Result, first bool) api.Entry {
	switch kind {
	case "tool_use":
		input := block.Get("input")
		return api.Entry{Kind: api.EntryToolCall, Text: input.Raw, Tool: shortCopy(block.Get("name").Str), Input: describeInput(input), ToolID: block.Get("id").Str}
	case "tool_result":
		return api.Entry{Kind: api.EntryToolResult, Text: textOf(block.Get("content")), ToolID: block.Get("tool_use_id").Str, IsError: block.Get("is_error").Bool()}
	case "thinking":
		return api.Entry{Kind: api.EntryThinking, Text: block.Get("thinking").Str}
	}
	switch text := textOf(block); {
	case m.apiError:
		return api.Entry{Kind: api.EntryError, Text: text, IsError: true}
	case m.assistant:
		return api.Entry{Kind: api.EntryText, Text: text}
	case strings.HasPrefix(text, taskFrame), first && !strings.HasPrefix(text, requestFrame):
		return api.Entry{Kind: api.EntryPrompt, Text: unframe(text)}
	default:
		return api.Entry{Kind: api.EntryUser, Text: unframe(text)}
	}
}
