package payload

import (
	"bytes"
	"iter"
	"strconv"

	"github.com/cwviz/cwviz/hookfwd/state"
)

// Event returns the name of the hook event, or "" when the payload has none.
func (p Payload) Event() string {
	return p.Text("hook_event_name")
}

// LaunchesWorkflow reports whether the event is the one before or after a call of the Workflow tool.
func (p Payload) LaunchesWorkflow() bool {
	event := p.Event()
	return (event == "PreToolUse" || event == "PostToolUse") && p.Text("tool_name") == "Workflow"
}

// Text returns the string in a top-level field, or "" when there is none.
func (p Payload) Text(name string) string {
	for field := range p.fields() {
		key, value, _ := bytes.Cut(field, []byte(":"))
		if unquote(key) == name {
			return unquote(value)
		}
	}
	return ""
}

func unquote(token []byte) string {
	// Go's escapes cover those that Claude Code writes in names and paths.
	text, _ := strconv.Unquote(string(bytes.TrimSpace(token)))
	return text
}

// trimmed returns the payload without its large fields, which the server finds in the run's files.
func (p Payload) trimmed() Payload {
	var kept [][]byte
	size := len("{}")
	for field := range p.fields() {
		if len(field) > maxKeptBytes {
			continue
		}
		size += len(field) + len(",")
		if size > state.MaxHookBytes {
			return nil
		}
		kept = append(kept, field)
	}
	if kept == nil {
		return nil
	}
	return Payload("{" + string(bytes.Join(kept, []byte(","))) + "}")
}

// fields yields the text of each top-level field, `"key": value`, so that nothing
// inside a script or a tool's input can pass for one. It does not validate: the
// server does that, and encoding/json would cost more than the rest of the hook.
func (p Payload) fields() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		start := bytes.IndexByte(p, '{') + 1
		depth, inString := 1, false
		for i := start; i < len(p) && depth > 0; i++ {
			switch c := p[i]; {
			case c == '\\':
				i++
			case c == '"':
				inString = !inString
			case inString:
			case c == '{' || c == '[':
				depth++
			case c == '}' || c == ']' || c == ',':
				if depth == 1 {
					if !yield(p[start:i]) {
						return
					}
					start = i + 1
				}
				if c != ',' {
					depth--
				}
			}
		}
	}
}
