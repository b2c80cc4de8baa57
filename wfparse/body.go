package wfparse

import (
	"strings"

	"github.com/cwviz/cwviz/wfparse/internal/script"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// BodyLine returns the line on which a script goes on after its meta, or 0 if that cannot be told.
// Claude Code runs only that part, so the lines in its stack traces count from there.
func BodyLine(source string) int {
	tree := parseWithMeta(source)
	if tree == nil {
		return 0
	}
	return tree.LineAfter(tree.Body[0])
}

// SplitMeta cuts a script just after the closing brace of its meta. The parts add up to the script, less a byte order
// mark, and with U+FFFD for bytes that are not UTF-8. It fails for a script that cannot be parsed or has no meta.
func SplitMeta(source string) (meta, body string, ok bool) {
	source = strings.ToValidUTF8(strings.TrimPrefix(source, "\uFEFF"), "\uFFFD")
	tree := parseWithMeta(source)
	if tree == nil {
		return "", "", false
	}
	end := tree.End(tree.Body[0])
	return source[:end], source[end:], true
}

// parseWithMeta returns the tree of a script that begins with its meta, or nil.
func parseWithMeta(source string) *syntax.Script {
	if len(source) > MaxScriptBytes {
		return nil
	}
	tree, fault := syntax.Parse(source)
	if fault != nil || len(tree.Body) == 0 || script.ReadMeta(tree.Body[:1]).Name == "" {
		return nil
	}
	return tree
}
