package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/textdiff"
)

// Change is a call of a tool that changes a file. It shares no memory with its row, so it can be kept until its result comes.
type Change struct {
	Path, Tool string
	input      gjson.Result
}

// ChangeOf returns the change that a block asks for, if it is a call of Edit, MultiEdit, Write or NotebookEdit.
func ChangeOf(call Block) (Change, bool) {
	if call.Kind != ToolCall || !changesFiles(call.Tool()) {
		return Change{}, false
	}
	input := gjson.Parse(strings.Clone(call.Input().Raw))
	path := strings.Clone(cmp.Or(input.Get("file_path").Str, input.Get("notebook_path").Str))
	return Change{path, call.Tool(), input}, path != ""
}

// Asked returns the diff that the call asks for, which is all that is known until its result has come.
func (c Change) Asked() api.Diff {
	diff := api.Diff{Hunks: []api.Hunk{}}
	switch c.Tool {
	case "Write":
		diff.OldUnknown = true
		textdiff.AddHunk(&diff, api.Hunk{NewStart: 1, Lines: textdiff.Lines(nil, textdiff.Split(c.input.Get("content").Str))})
	case "NotebookEdit":
		mode := c.input.Get("edit_mode").Str
		diff.OldUnknown = mode != "insert"
		if mode != "delete" {
			textdiff.AddHunk(&diff, api.Hunk{Lines: textdiff.Lines(nil, textdiff.Split(c.input.Get("new_source").Str))})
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
		textdiff.AddHunk(&diff, hunk)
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
	textdiff.AddHunk(diff, api.Hunk{Lines: textdiff.Lines(textdiff.Split(before), textdiff.Split(after))})
}
