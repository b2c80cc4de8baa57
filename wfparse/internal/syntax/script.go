// Package syntax turns the text of a workflow script into a syntax tree, within bounds of time and depth.
package syntax

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
)

// A script is the body of an async function. The opening stays on the first line, so that lines keep their numbers.
const opening, closing = "async function workflow(){", "\n}"

// Script is a parsed workflow script.
type Script struct {
	// Body holds the top-level statements. After an error, it holds those that could be read.
	Body    []ast.Statement
	text    string
	file    *file.File
	wrapper *ast.FunctionLiteral
	// exportAt is the offset in the source of the first top-level "export", or -1.
	exportAt int
	// usings has an entry for each const that the source spells as using. It is true for await using.
	usings map[file.Idx]bool
}

// Error is the reason why a script has no usable tree.
type Error struct {
	At      file.Idx
	Message string
	// TooDeep tells that the script nests beyond the limits, and may well be valid JavaScript.
	TooDeep bool
}

// Parse reads source. It returns a script even with an error, to give the error's position.
func Parse(source string) (*Script, *Error) {
	source = strings.TrimPrefix(source, "\uFEFF")
	if rest, ok := strings.CutPrefix(source, "#!"); ok {
		source = "//" + rest
	}
	if !utf8.ValidString(source) {
		source = strings.ToValidUTF8(source, "\uFFFD")
	}
	found := scan(source)
	// Keywords that the parser does not know are overwritten by text of the same length, so that positions stay.
	text := []byte(opening + source + closing)
	if found.exportAt >= 0 {
		copy(text[len(opening)+found.exportAt:], "      ")
	}
	s := &Script{exportAt: found.exportAt, usings: replaceUsings(text, found.usings)}
	s.text = string(text)
	s.file = file.NewFile("", s.text, 1)
	if found.tooDeepAt >= 0 {
		return s, &Error{At: file.Idx(len(opening) + found.tooDeepAt + 1), Message: "brackets are nested too deeply", TooDeep: true}
	}
	return s, s.parse()
}

func (s *Script) parse() (fault *Error) {
	defer func() {
		// The parser is known to panic on some malformed text.
		if cause := recover(); cause != nil {
			fault = &Error{Message: fmt.Sprint("the script cannot be parsed: ", cause)}
		}
	}()
	// With source maps on, the parser would read the files that a comment names.
	program, err := parser.ParseFile(nil, "", s.text, parser.IgnoreRegExpErrors, parser.WithDisableSourceMaps)
	wrapper := program.Body[0].(*ast.FunctionDeclaration).Function
	s.wrapper, s.Body = wrapper, wrapper.Body.List
	if list, ok := errors.AsType[parser.ErrorList](err); ok {
		message := list[0].Message
		if rest := s.text[min(list[0].Offset, len(s.text)):]; strings.HasPrefix(rest, "import") || strings.HasPrefix(rest, "export") {
			message = "a workflow script can have no import, and no export but its meta"
		}
		return &Error{At: file.Idx(list[0].Offset + 1), Message: message, TooDeep: strings.Contains(message, "nesting depth")}
	}
	if len(program.Body) > 1 {
		return &Error{At: wrapper.Body.RightBrace, Message: "Unexpected token }"}
	}
	return nil
}

// Function returns the async function whose body the script is. It is nil if the text could not be parsed at all.
func (s *Script) Function() *ast.FunctionLiteral { return s.wrapper }

// File returns the text that the tree's positions refer to.
func (s *Script) File() *file.File { return s.file }

// Exported tells whether "export" stands before a top-level statement. Only the first export of a script is known.
func (s *Script) Exported(statement ast.Statement) bool {
	return s.exportAt >= 0 && len(opening)+s.exportAt < s.offset(statement.Idx0())
}

// Source returns the script as it was parsed, and the position of its first byte.
func (s *Script) Source() (text string, start file.Idx) {
	return s.text[len(opening) : len(s.text)-len(closing)], file.Idx(len(opening) + 1)
}

func (s *Script) offset(at file.Idx) int {
	return min(max(int(at)-1, len(opening)), len(s.text)-len(closing))
}

// Line returns the line of a place, from 1.
func (s *Script) Line(at file.Idx) int { return s.file.Position(s.offset(at)).Line }

// Column returns the column of a place in characters, from 1.
func (s *Script) Column(at file.Idx) int {
	offset := s.offset(at)
	lineStart := max(offset-s.file.Position(offset).Column+1, len(opening))
	return utf8.RuneCountInString(s.text[min(lineStart, offset):offset]) + 1
}

// Finding returns a finding at a place of the script.
func (s *Script) Finding(code finding.Code, at file.Idx, message string, fatal bool) finding.Finding {
	return finding.Finding{Code: code, Line: s.Line(at), Column: s.Column(at), Message: message, Fatal: fatal}
}

// Text returns the source of a node.
func (s *Script) Text(n ast.Node) string {
	from := s.offset(n.Idx0())
	return s.text[from:max(from, s.offset(n.Idx1()))]
}
