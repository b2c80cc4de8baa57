package transcript

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/textdiff"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
)

// contents holds what an agent has last seen of each file, by path.
//
// Claude Code refuses to change a file that differs from that, or says so in the result. So it is what the agent's next
// change starts from, whatever other agents did. That gives an edit its line numbers, and a write the lines that it removes.
type contents map[string]content

// content is a file's text, or while no change has needed that, the place of the read that holds it.
type content struct {
	text string
	read *readResult
}

type readResult struct {
	transcript string
	offset     int64
	callID     string
	mostLines  int
}

// The limits of the Read tool.
const (
	usualReadLines  = 2000
	longestReadLine = 2000
)

// linesAskedFor returns how many lines a read can give, or zero if it does not start at the first.
func linesAskedFor(input gjson.Result) int {
	if input.Get("offset").Int() > 1 {
		return 0
	}
	return cmp.Or(int(input.Get("limit").Int()), usualReadLines)
}

func (c contents) noteRead(path string, read readResult) { c[path] = content{read: &read} }

// take returns a file's text if it is known, and forgets it.
func (c contents) take(path string) (text string, known bool) {
	last, known := c[path]
	delete(c, path)
	if last.read != nil {
		return last.read.wholeFile()
	}
	return last.text, known
}

// apply returns the diff of a change that was made, and keeps the text that results.
func (c contents) apply(path string, change *Change, m *Message, result Block) api.Diff {
	before, known := c.take(path)
	known = known && !strings.Contains(result.Text(), "modified on disk")
	diff := change.Made(m, result)
	after, ok := change.applyTo(before, known)
	if !ok {
		return diff
	}
	c[path] = content{text: after}
	// The client's own patch has line numbers, and is better than any that is worked out.
	if hasPatch := len(diff.Hunks) > 0 && diff.Hunks[0].OldStart > 0; hasPatch || diff.Created || !known {
		return diff
	}
	return textdiff.Of(before, after)
}

// applyTo returns the file's text after the change, if that can be told.
func (c Change) applyTo(text string, known bool) (after string, ok bool) {
	field := func(of gjson.Result, name string) string { return strings.ReplaceAll(of.Get(name).Str, "\r\n", "\n") }
	edits := []gjson.Result{c.input}
	switch c.Tool {
	case "Write":
		return field(c.input, "content"), true
	case "MultiEdit":
		edits = c.input.Get("edits").Array()
	}
	for _, edit := range edits {
		old, replacement := field(edit, "old_string"), field(edit, "new_string")
		matches := strings.Count(text, old)
		if !known || old == "" || matches == 0 || matches > 1 && !edit.Get("replace_all").Bool() {
			return "", false
		}
		if replacement == "" && !strings.HasSuffix(old, "\n") && strings.Contains(text, old+"\n") {
			// Claude Code takes the line end away with the text.
			old += "\n"
		}
		text = strings.ReplaceAll(text, old, replacement)
	}
	return text, true
}

// wholeFile reads the result's row again, and returns the file's text if the result is sure to have all of it.
func (r *readResult) wholeFile() (text string, whole bool) {
	for row := range jsonl.Rows(r.transcript, r.offset) {
		m := Decode(row)
		for block := range m.Blocks() {
			if block.Kind == ToolResult && block.ToolID() == r.callID {
				return withoutNumbers(block.Text(), r.mostLines)
			}
		}
		break
	}
	return "", false
}

// withoutNumbers turns the output of a read into the file's text, unless it may have been cut at a limit.
func withoutNumbers(output string, mostLines int) (text string, whole bool) {
	var lines []string
	for output != "" {
		line, rest, _ := strings.Cut(output, "\n")
		line, numbered := strings.CutPrefix(strings.TrimLeft(line, " "), strconv.Itoa(len(lines)+1))
		line, hasTab := strings.CutPrefix(line, "\t")
		hasArrow := false
		if !hasTab {
			line, hasArrow = strings.CutPrefix(line, "→")
		}
		if !numbered || !hasTab && !hasArrow {
			break
		}
		if len(line) >= longestReadLine {
			return "", false
		}
		lines, output = append(lines, strings.TrimSuffix(line, "\r")), rest
	}
	remark := strings.ToLower(strings.TrimSpace(output))
	isHarmless := remark == "" || strings.HasPrefix(remark, "<system-reminder>") && strings.HasSuffix(remark, "</system-reminder>") &&
		!strings.Contains(remark, "truncat") && !strings.Contains(remark, "partial") && !strings.Contains(remark, "offset")
	return strings.Clone(strings.Join(lines, "\n")), isHarmless && len(lines) > 0 && len(lines) < mostLines
}
