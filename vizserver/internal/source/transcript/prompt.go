package transcript

import (
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// MaxTextBytes is the most of one prompt, result or transcript entry that is given out.
const MaxTextBytes = 16 << 20

// Claude Code opens each text that it hands a workflow's agent with a header line, and indents the rest by two spaces.
// Besides the task there are the user's request, and a notice that the run was triggered automatically.
const (
	anyHeader  = "[Workflow harness — "
	taskHeader = anyHeader + "computed task]"
)

// Prompt returns the task of the agent whose transcript is in the given files.
func Prompt(paths []string) string {
	var prompt promptReader
	for _, path := range paths {
		for m := range Messages(jsonl.Rows(path, 0)) {
			prompt.add(m, MaxTextBytes)
			if prompt.complete {
				return prompt.text
			}
		}
	}
	return prompt.text
}

// promptReader puts an agent's task together from the messages before the model's first.
// The task is all texts with the task header, as sharedHeadLength splits it in two. Old clients write no headers, and
// there the task is the first message.
type promptReader struct {
	text string
	// started tells that text is set, and hasHeader that it came from under a task header.
	started, hasHeader bool
	complete           bool
}

// add takes the next message, and keeps at most limit bytes of the task.
func (p *promptReader) add(m *Message, limit int) {
	if m.Kind == Assistant || m.Kind == APIError {
		p.complete = true
	}
	if p.complete || m.Kind != User {
		return
	}
	for block := range m.Blocks() {
		part, isTask := withoutHeader(block.Text())
		if !isTask {
			continue
		}
		if !p.hasHeader {
			p.text = ""
		}
		p.text += strings.Clone(textutil.FirstBytes(part, limit-len(p.text)))
		p.started, p.hasHeader = true, true
	}
	if p.started {
		return
	}
	if text := textOf(m.content); !strings.HasPrefix(text, anyHeader) {
		p.text, p.started = strings.Clone(textutil.FirstBytes(text, limit)), true
	}
}

// withoutHeader takes the header line and the indent off a text that has them, and tells whether the text is the task.
func withoutHeader(text string) (body string, isTask bool) {
	if !strings.HasPrefix(text, anyHeader) {
		return text, false
	}
	// The trigger's notice can stand before the task in the same text. Only Claude Code's own lines are not indented.
	if task := strings.Index(text, "\n"+taskHeader); task >= 0 && !strings.HasPrefix(text, taskHeader) {
		text = text[task+1:]
	}
	isTask = strings.HasPrefix(text, taskHeader)
	_, body, hasBody := strings.Cut(text, "\n")
	if !hasBody && !isTask {
		return text, false
	}
	return strings.ReplaceAll(strings.TrimPrefix(body, "  "), "\n  ", "\n"), isTask
}
