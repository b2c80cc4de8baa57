package transcript

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/textdiff"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
)

func callRow(id, tool string, input claudetest.Row) claudetest.Row {
	return claudetest.Message("assistant", "m-"+id, []claudetest.Row{{"type": "tool_use", "id": id, "name": tool, "input": input}})
}

func resultRow(id string, content any, failed bool) claudetest.Row {
	return claudetest.Message("user", "", []claudetest.Row{{"type": "tool_result", "tool_use_id": id, "content": content, "is_error": failed}})
}

func firstBlock(row claudetest.Row) (*Message, Block) {
	m := Decode(jsonl.Row{Text: claudetest.JSON(row)})
	for block := range m.Blocks() {
		return &m, block
	}
	return &m, Block{}
}

func diffOf(tool string, input, result claudetest.Row) api.Diff {
	input["file_path"] = "/shop/cart.js"
	_, call := firstBlock(callRow("t", tool, input))
	change, _ := ChangeOf(call)
	return change.Made(firstBlock(result))
}

func TestDiffOfACall(t *testing.T) {
	type input = claudetest.Row
	updated, patched := resultRow("t", "The file has been updated.", false), resultRow("t", "", false)
	patched["toolUseResult"] = input{"structuredPatch": []input{{"oldStart": 7, "newStart": 8, "lines": []string{" a", "-b", `\ No newline at end of file`, "+c"}}}}
	hunk := func(lines ...string) []api.Hunk { return []api.Hunk{{Lines: lines}} }
	written := []api.Hunk{{NewStart: 1, Lines: []string{"+a", "+b"}}}
	for name, c := range map[string]struct {
		tool          string
		input, result input
		want          api.Diff
	}{
		"edit":        {"Edit", input{"old_string": "a\nb", "new_string": "a\nc\nd"}, updated, api.Diff{Hunks: hunk(" a", "-b", "+c", "+d"), Added: 2, Removed: 1}},
		"append":      {"Edit", input{"old_string": "a", "new_string": "a\r\nb"}, updated, api.Diff{Hunks: hunk(" a", "+b"), Added: 1}},
		"line end":    {"Edit", input{"old_string": "a", "new_string": "a\n"}, updated, api.Diff{Hunks: hunk(" a", "+"), Added: 1}},
		"every match": {"Edit", input{"old_string": "a\n", "new_string": "", "replace_all": true}, updated, api.Diff{Hunks: hunk("-a"), Removed: 1, Everywhere: true}},
		"patch":       {"Edit", input{}, patched, api.Diff{Hunks: []api.Hunk{{OldStart: 7, NewStart: 8, Lines: []string{" a", "-b", "+c"}}}, Added: 1, Removed: 1}},
		"new file":    {"Write", input{"content": "a\nb\n"}, resultRow("t", "File created successfully at: x", false), api.Diff{Hunks: written, Added: 2, Created: true}},
		"overwrite":   {"Write", input{"content": "a\nb"}, updated, api.Diff{Hunks: written, Added: 2, OldUnknown: true}},
		"new cell":    {"NotebookEdit", input{"new_source": "a", "edit_mode": "insert"}, updated, api.Diff{Hunks: hunk("+a"), Added: 1}},
		"cell gone":   {"NotebookEdit", input{"new_source": "a", "edit_mode": "delete"}, updated, api.Diff{Hunks: []api.Hunk{}, OldUnknown: true}},
		"several": {
			"MultiEdit", input{"edits": []input{{"old_string": "a", "new_string": "b"}, {"old_string": "c", "new_string": ""}}}, updated,
			api.Diff{Hunks: append(hunk("-a", "+b"), hunk("-c")...), Added: 1, Removed: 2},
		},
	} {
		t.Run(name, func(t *testing.T) { is.New(t).Equal(diffOf(c.tool, c.input, c.result), c.want) })
	}
}

func TestADiffHoldsBothTextsAndCutsByLines(t *testing.T) {
	is, random := is.New(t), rand.New(rand.NewPCG(1, 2))
	text := func() (text string) {
		for range 1 + random.IntN(300) {
			text += strings.Repeat("é", random.IntN(5)) + "\n"
		}
		return text
	}
	for range 50 {
		before, after := text(), text()
		diff := diffOf("Edit", claudetest.Row{"old_string": before, "new_string": after}, resultRow("t", "", false))
		without := func(sign byte) string {
			var text strings.Builder
			for _, line := range diff.Hunks[0].Lines {
				if line[0] != sign {
					text.WriteString(line[1:] + "\n")
				}
			}
			return text.String()
		}
		is.Equal(without('+'), before)
		is.Equal(without('-'), after)
		is.Equal(diff.Added-diff.Removed, strings.Count(after, "\n")-strings.Count(before, "\n"))
		cut := textdiff.Cut(diff, 100)
		is.Equal(len(cut.Hunks[0].Lines)+cut.Cut, len(diff.Hunks[0].Lines))
	}
}
