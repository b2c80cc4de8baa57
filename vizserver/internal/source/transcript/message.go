// Package transcript reads the conversations that Claude Code writes, one JSON object a line.
//
// [Messages] turns rows into messages, and [Message.Blocks] splits a message into its parts. Everything else is a loop
// over those two: [Facts] sums a transcript up, [Pages] gives it out for reading, and [Prompt] finds its task.
package transcript

import (
	"iter"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
)

// Kind tells what a row of a transcript is.
type Kind int

// The kinds of row that Messages yields. Only the first three have blocks.
const (
	// User is a prompt, a tool's result or a note from Claude Code to the model.
	User Kind = iota + 1
	// Assistant is the model's message, or a part of one: its rows repeat its ID and its usage.
	Assistant
	// APIError is a request that failed. Its text is the error.
	APIError
	// Compaction marks where the conversation was replaced by a summary.
	Compaction
	// Resumption marks where an agent was continued after a pause.
	Resumption
	// Damaged is a row that is cut short, or too long to read.
	Damaged
)

// Message is one row of a transcript. Its strings point into the row's text, so whatever is kept must be cloned.
type Message struct {
	jsonl.Row
	Kind      Kind
	At        run.Millis
	ID, Model string
	// Finished tells that the row has a stop reason, and so the final figures of its message.
	Finished bool

	content, usage gjson.Result
}

// Messages yields the rows that are messages or marks, in the order given. A message is valid until the next is read.
func Messages(rows iter.Seq[jsonl.Row]) iter.Seq[*Message] {
	return func(yield func(*Message) bool) {
		var m Message
		for row := range rows {
			m = Decode(row)
			if m.Kind != 0 && !yield(&m) {
				return
			}
		}
	}
}

// Decode reads one row. The Kind is zero for a row that is of no interest.
func Decode(row jsonl.Row) Message {
	m := Message{Row: row}
	attachment, isAttachment := attachmentOf(row.Text)
	switch {
	case isAttachment && isResumption(attachment):
		m.Kind, m.At = Resumption, ParseTime(m.Field("timestamp").Str)
	case isAttachment, strings.HasPrefix(row.Text, `{"type":"api-request`):
		// These are most of a transcript's bytes, and are recognised by how they start, so that they are never parsed.
	case !strings.HasSuffix(row.Text, "}"):
		m.Kind = Damaged
	default:
		m.decode()
	}
	return m
}

// attachmentOf returns a row's text from its attachment on, if that is the first object within the row.
func attachmentOf(text string) (attachment string, ok bool) {
	head := text[:min(512, len(text))]
	inner := strings.IndexByte(strings.TrimPrefix(head, "{"), '{') + 1
	return text[inner:], strings.HasSuffix(head[:inner], `,"attachment":`)
}

func isResumption(attachment string) bool {
	return strings.HasPrefix(attachment, `{"type":"critical_system_reminder"`) && strings.Contains(attachment, "You were paused")
}

func (m *Message) decode() {
	var rowType string
	var body gjson.Result
	var failed, compacted bool
	gjson.Parse(m.Text).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			rowType = value.Str
		case "subtype":
			compacted = value.Str == "compact_boundary"
		case "message":
			body = value
		case "timestamp":
			m.At = ParseTime(value.Str)
		case "isApiErrorMessage":
			failed = value.Bool()
		}
		// A user row ends with a second copy of its tool's result, which is not worth walking over.
		return rowType != "user" || m.At == 0 || !body.Exists()
	})
	switch {
	case rowType == "user":
		m.Kind = User
	case rowType == "assistant" && failed:
		m.Kind = APIError
	case rowType == "assistant":
		m.Kind = Assistant
	case compacted:
		m.Kind = Compaction
		return
	default:
		return
	}
	body.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			m.ID = value.Str
		case "model":
			m.Model = value.Str
		case "content":
			m.content = value
		case "stop_reason":
			m.Finished = value.Str != ""
		case "usage":
			m.usage = value
		}
		return true
	})
}

// Field returns any field of the row, by a gjson path. It reads the row again, so it is for fields that few rows need.
func (m *Message) Field(path string) gjson.Result { return gjson.Get(m.Text, path) }

// ParseTime reads a time as Claude Code writes it, or gives zero.
func ParseTime(text string) run.Millis {
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return 0
	}
	return run.MillisOf(t)
}
