package syntax

import (
	"strings"
	"unicode"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// LineAfter returns the line of the first text, be it a comment, that follows a statement and its semicolon.
func (s *Script) LineAfter(statement ast.Statement) int {
	rest := strings.TrimLeftFunc(s.text[s.offset(statement.Idx1()):], func(r rune) bool { return r == ';' || unicode.IsSpace(r) })
	return s.Line(file.Idx(len(s.text) - len(rest) + 1))
}

// End returns the offset in the source of the first byte after a statement, which may be its semicolon.
func (s *Script) End(statement ast.Statement) int { return s.offset(statement.Idx1()) - len(opening) }
