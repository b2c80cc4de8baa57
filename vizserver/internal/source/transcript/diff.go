package transcript

import (
	"cmp"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// Change is a call of a tool that changes a file. It shares no memory with its row, so it can be kept until its result comes.
type Change struct {
	Path, Tool string
	input      gjson.Result
}

// ChangeOf returns the change that a block asks for, if it is a call of Edit, MultiEdit, Write or NotebookEdit.
func ChangeOf(call Block) (Change, bool) {
	if call.Kind != ToolCall {
		return Change{}, false
	}
	switch tool := call.Tool(); tool {
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		input := gjson.Parse(strings.Clone(call.Input().Raw))
		path := strings.Clone(cmp.Or(input.Get("file_path").Str, input.Get("notebook_path").Str))
		return Change{path, tool, input}, path != ""
	default:
		return Change{}, false
	}
}

// Asked returns the diff that the call asks for, which is all that is known until its result has come.
func (c Change) Asked() api.Diff {
	diff := api.Diff{Hunks: []api.Hunk{}}
	switch c.Tool {
	case "Write":
		diff.OldUnknown = true
		addHunk(&diff, api.Hunk{NewStart: 1, Lines: compare(nil, splitLines(c.input.Get("content").Str))})
	case "NotebookEdit":
		mode := c.input.Get("edit_mode").Str
		diff.OldUnknown = mode != "insert"
		if mode != "delete" {
			addHunk(&diff, api.Hunk{Lines: compare(nil, splitLines(c.input.Get("new_source").Str))})
		}
	case "MultiEdit":
		for _, edit := range c.input.Get("edits").Array() {
			addEdit(&diff, edit)
		}
	default:
		addEdit(&diff, c.input)
	}
	return diff
}

// Made returns the diff of a call, given the block that is its result and that block's message. It is the client's own
// patch if the row has one, which those of a workflow's agents seldom do. It does not look whether the call failed.
func (c Change) Made(m *Message, result Block) api.Diff {
	outcome := m.Field("toolUseResult")
	if patch := outcome.Get("structuredPatch").Array(); len(patch) > 0 {
		diff := fromPatch(patch)
		diff.Created = outcome.Get("type").Str == "create"
		return diff
	}
	diff := c.Asked()
	if c.Tool == "Write" && saysCreated(outcome, result.Text()) {
		diff.Created, diff.OldUnknown = true, false
	}
	return diff
}

// saysCreated reports whether a result, given by its toolUseResult and its text, is of a Write that made its file.
func saysCreated(outcome gjson.Result, text string) bool {
	return outcome.Get("type").Str == "create" || strings.HasPrefix(text, "File created successfully")
}

func fromPatch(patch []gjson.Result) api.Diff {
	diff := api.Diff{Hunks: []api.Hunk{}}
	for _, given := range patch {
		hunk := api.Hunk{OldStart: int(given.Get("oldStart").Int()), NewStart: int(given.Get("newStart").Int())}
		for _, line := range given.Get("lines").Array() {
			// A backslash starts the remark that the file ends with no line end.
			if text := cmp.Or(strings.TrimSuffix(line.Str, "\r"), " "); text[0] != '\\' {
				hunk.Lines = append(hunk.Lines, strings.Clone(text))
			}
		}
		addHunk(&diff, hunk)
	}
	return diff
}

// addEdit adds one replacement as one hunk. Its texts are pieces of a file, so their line numbers are not known.
func addEdit(diff *api.Diff, edit gjson.Result) {
	before, after := edit.Get("old_string").Str, edit.Get("new_string").Str
	if before != "" && after != "" && strings.HasSuffix(before, "\n") != strings.HasSuffix(after, "\n") {
		// The edit adds or removes a line end, which has to show as a line.
		before, after = before+"\n", after+"\n"
	}
	diff.Everywhere = diff.Everywhere || edit.Get("replace_all").Bool()
	addHunk(diff, api.Hunk{Lines: compare(splitLines(before), splitLines(after))})
}

func addHunk(diff *api.Diff, hunk api.Hunk) {
	for _, line := range hunk.Lines {
		switch line[0] {
		case '+':
			diff.Added++
		case '-':
			diff.Removed++
		}
	}
	if len(hunk.Lines) > 0 {
		diff.Hunks = append(diff.Hunks, hunk)
	}
}

func splitLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return lines
}

// compare returns all lines of two texts, each after its sign.
func compare(before, after []string) (lines []string) {
	add := func(sign string, texts []string) {
		for _, text := range texts {
			lines = append(lines, sign+text)
		}
	}
	if len(before) == 0 {
		add("+", after)
		return lines
	}
	done := 0
	for _, edit := range lcs.DiffLines(before, after) {
		add(" ", before[done:edit.Start])
		add("-", before[edit.Start:edit.End])
		add("+", after[edit.ReplStart:edit.ReplEnd])
		done = edit.End
	}
	add(" ", before[done:])
	return lines
}

// CutDiff returns the start of a diff: as many whole lines as fit in limit bytes. The hunks that it is given stay as they are.
func CutDiff(diff api.Diff, limit int) api.Diff {
	hunks := diff.Hunks
	diff.Hunks = []api.Hunk{}
	for _, hunk := range hunks {
		kept := 0
		for _, line := range hunk.Lines {
			if limit -= len(line); limit < 0 {
				break
			}
			kept++
		}
		diff.Cut += len(hunk.Lines) - kept
		if hunk.Lines = hunk.Lines[:kept]; kept > 0 {
			diff.Hunks = append(diff.Hunks, hunk)
		}
	}
	return diff
}
