package wfparse

import (
	"github.com/cwviz/cwviz/wfparse/internal/script"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// BodyLine returns the line on which a script goes on after its meta, or 0 if that cannot be told.
// Claude Code runs only that part, so the lines in its stack traces count from there.
func BodyLine(source string) int {
	if len(source) > MaxScriptBytes {
		return 0
	}
	tree, fault := syntax.Parse(source)
	if fault != nil || len(tree.Body) == 0 || script.ReadMeta(tree.Body[:1]).Name == "" {
		return 0
	}
	return tree.LineAfter(tree.Body[0])
}
