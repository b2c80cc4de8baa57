package vizgraph

import (
	"strings"
	"unicode/utf16"
)

// DefaultLabelLength is how much of its prompt labels an agent() call that has no label.
// It counts UTF-16 code units, as JavaScript does.
const DefaultLabelLength = 60

// ReasonFields are the fields of a script's result whose text can name its terminal. The first that has one does.
var ReasonFields = []string{"error", "reason", "message", "note", "summary", "report", "stage", "aborted", "skipped", "stopped", "halted"}

// DefaultLabel returns the label that Claude Code gives an agent() call that has none: the start of its
// prompt, with white space collapsed. A character that the cut would split is left out.
func DefaultLabel(prompt string) string {
	units := 0
	for at, r := range prompt {
		units += utf16.RuneLen(r)
		if units > DefaultLabelLength {
			prompt = prompt[:at]
			break
		}
	}
	return strings.Join(strings.Fields(prompt), " ")
}
