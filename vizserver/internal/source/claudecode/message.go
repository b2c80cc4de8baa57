package claudecode

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

const (
	taskFrame    = "[Workflow harness — computed task]"
	requestFrame = "[Workflow harness — user request]"
	interruption = "[Request interrupted by user"
)

// message is a user or assistant row of a transcript. It borrows the row's text.
type message struct {
	assistant bool
	apiError  bool
	// bySystem marks an interruption that no user asked for.
	bySystem  bool
	at        run.Millis
	id, model string
	content   gjson.Result
	usage     gjson.Result
}

// isBulk spots the rows that make up most of a transcript from their first bytes, so that they are never parsed.
func isBulk(text string) bool {
	if strings.HasPrefix(text, `{"type":"api-request`) {
		return true
	}
	head := text[min(1, len(text)):min(512, len(text))]
	firstInner := strings.IndexByte(head, '{')
	return firstInner > 0 && strings.HasSuffix(head[:firstInner], `,"attachment":`)
}

func parseMessage(text string) (m message, ok bool) {
	if isBulk(text) || !strings.HasSuffix(text, "}") {
		return m, false
	}
	var body gjson.Result
	var user bool
	gjson.Parse(text).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			user, m.assistant = value.Str == "user", value.Str == "assistant"
		case "message":
			body = value
		case "timestamp":
			m.at = parseTime(value.Str)
		case "isApiErrorMessage":
			m.apiError = value.Bool()
		}
		// A tool's result comes a second time at the end of a user row.
		return !user || m.at == 0 || !body.Exists()
	})
	if !user && !m.assistant {
		return m, false
	}
	// Only a short row can be an interruption, and the mark comes after the fields that were read.
	m.bySystem = user && len(text) < 4<<10 && gjson.Get(text, "interruptedBySystem").Bool()
	body.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			m.id = value.Str
		case "model":
			m.model = value.Str
		case "content":
			m.content = value
		case "usage":
			m.usage = value
		}
		return true
	})
	return m, true
}

func (m *message) tokens() (tokens run.Tokens) {
	m.usage.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "input_tokens":
			tokens.Input = value.Int()
		case "output_tokens":
			tokens.Output = value.Int()
		case "cache_read_input_tokens":
			tokens.CacheRead = value.Int()
		case "cache_creation_input_tokens":
			tokens.CacheWrite = value.Int()
		}
		return true
	})
	return tokens
}

// eachBlock visits the parts of the message. Plain text is one part of the type "text".
func (m *message) eachBlock(visit func(kind string, block gjson.Result)) {
	if !m.content.IsArray() {
		visit("text", m.content)
		return
	}
	m.content.ForEach(func(_, block gjson.Result) bool {
		visit(block.Get("type").Str, block)
		return true
	})
}

// textOf gives the text of a string, of a block, or of a list of blocks.
func textOf(content gjson.Result) string {
	switch {
	case content.IsArray():
		var parts []string
		for _, block := range content.Array() {
			parts = append(parts, textOf(block))
		}
		return strings.Join(parts, "\n")
	case !content.IsObject():
		return content.String()
	}
	if text := content.Get("text"); text.Exists() {
		return text.Str
	}
	return "[" + content.Get("type").Str + "]"
}

// unframe takes off the line that the client puts before a task or a request, and the indent that goes with it.
func unframe(text string) string {
	if !strings.HasPrefix(text, taskFrame) && !strings.HasPrefix(text, requestFrame) {
		return text
	}
	_, body, _ := strings.Cut(text, "\n")
	return strings.ReplaceAll(strings.TrimPrefix(body, "  "), "\n  ", "\n")
}

// promptFinder picks the prompt out of the first messages of a transcript:
// the framed task, or for clients that write no frame, the first user message.
type promptFinder struct {
	started, found bool
}

// isPrompt reports whether a message is the best candidate so far. Messages must come in order.
func (f *promptFinder) isPrompt(m *message) bool {
	if f.found = f.found || m.assistant; f.found {
		return false
	}
	text := textOf(m.content)
	f.found = strings.HasPrefix(text, taskFrame)
	if !f.found && (f.started || strings.HasPrefix(text, requestFrame)) {
		return false
	}
	f.started = true
	return true
}

// describeInput puts a tool's input in one line: the field that says most of it.
func describeInput(input gjson.Result) string {
	const longest = 160
	for _, field := range []string{"command", "file_path", "notebook_path", "pattern", "url", "query", "path", "description", "prompt"} {
		if value := input.Get(field); value.Str != "" {
			return textutil.OneLine(value.Str, longest)
		}
	}
	return textutil.OneLine(input.Raw, longest)
}
