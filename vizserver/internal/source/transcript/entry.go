package transcript

import (
	"fmt"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/textdiff"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// previewBytes is how much of an entry's text a page holds.
const previewBytes = 4 << 10

// entries returns an entry for each block of a message that has something to show.
func (p Pages) entries(part int, m *Message) (entries []api.Entry) {
	limit, number := previewBytes, 0
	if p.uncut {
		limit = MaxTextBytes
	}
	for block := range m.Blocks() {
		entry := newEntry(m, block, part == 0 && m.Start == 0)
		entry.ID, entry.At = entryID(part, m, number), m.At
		number++
		p.describe(&entry, m, block, limit)
		text := excerpt(entry.Text, limit)
		entry.Text, entry.Size, entry.ToolID = text.Text, text.Size, strings.Clone(entry.ToolID)
		if entry.Text != "" || entry.ToolID != "" || entry.Redacted {
			entries = append(entries, entry)
		}
	}
	return entries
}

func entryID(part int, m *Message, block int) string {
	return fmt.Sprintf("%s.%d", cursor{part, m.Start}, block)
}

// excerpt returns a copy of as much of a text as fits in limit bytes.
func excerpt(text string, limit int) api.Excerpt {
	start := api.Excerpt{Text: strings.Clone(textutil.FirstBytes(text, limit))}
	if len(text) > limit {
		start.Size = len(text)
	}
	return start
}

// newEntry says what a block is, and gives its whole text, which still points into the row.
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

// describe adds to an entry, whose text is still whole, what lets it be drawn as more than that text.
func (p Pages) describe(entry *api.Entry, m *Message, block Block, limit int) {
	entry.Server, entry.Redacted = block.isOfServerTool(), entry.Text == "" && block.isRedacted()
	if strings.Contains(entry.Text, imageText) && block.Kind != ToolCall {
		entry.Images = block.images(p.uncut)
	}
	if change, ok := ChangeOf(block); ok {
		entry.Diff = new(textdiff.Cut(change.Asked(), limit))
	}
	if entry.Tool == "Bash" || entry.Tool == "PowerShell" {
		entry.Command = new(excerpt(block.Input().Get("command").Str, limit))
	}
	if block.Kind != ToolResult {
		return
	}
	entry.Saved = savedOutput(entry.Text, p.Sessions, limit)
	entry.Text = textutil.WithoutColours(entry.Text)
	if entry.Saved != nil {
		entry.Saved.Text = textutil.WithoutColours(entry.Saved.Text)
	}
	outcome := m.Field("toolUseResult")
	entry.Created = saysCreated(outcome, entry.Text)
	entry.AgentID = strings.Clone(outcome.Get("agentId").Str)
	if patch := outcome.Get("structuredPatch").Array(); len(patch) > 0 {
		entry.Diff = new(textdiff.Cut(fromPatch(patch), limit))
	}
}
