package claudecode

import (
	"testing"

	"github.com/matryer/is"
	"github.com/tidwall/gjson"
)

func TestAChildsErrorHasNoLineInTheParent(t *testing.T) {
	const failure = "Error: boom\n    at <anonymous> (workflow.js:2:7)"
	r := &record{script: "export const meta = { name: 'a', description: 'b' }\nawait workflow('kid')"}
	r.describeEnd("failed", failure, []gjson.Result{{Str: "▸ kid failed: " + failure}})
	is.New(t).Equal([]any{r.end.Summary, r.end.Line}, []any{"boom", 0})
}

// The stack lines are those that Claude Code 2.1.206 and 2.1.358 give for these scripts.
func TestErrorLine(t *testing.T) {
	const meta, throw = "export const meta = {\n name: 'a',\n description: 'b',\n}", "throw new Error('x')\n"
	for _, c := range []struct {
		script, stack string
		want          int
	}{
		{"export const meta = { name: 'a', description: 'b' }\n" + throw, "at workflow.js:2:7", 2},
		{meta + ";\n\n\n" + throw, "at workflow.js:2:7", 7},
		{"// c\n// d\n\n" + meta + "\n" + throw, "at workflow.js:2:7", 8},
		{meta + "\n\n// c\n\n" + throw, "at workflow.js:4:7", 8},
		{meta + " // c\n\n" + throw, "at workflow.js:4:7", 6},
		{meta + "; " + throw, "at workflow.js:2:7", 4},
		{meta + "\n" + throw, "at cli.js:6328:4972", 0},
		{"", "at workflow.js:2:7", 0},
	} {
		if got := errorLine(c.stack, c.script); got != c.want {
			t.Errorf("%q: line %d, want %d", c.script, got, c.want)
		}
	}
}
