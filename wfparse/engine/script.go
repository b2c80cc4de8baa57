package engine

import (
	"errors"
	"fmt"
	"sort"
	"strings"
	"unicode"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// A Script is a compiled workflow script. It never changes, and is safe for concurrent use.
type Script struct {
	name    string
	program *goja.Program
	points  []point
	words   []string
	source  *syntax.Script
	// file has a name of its own, by which the stack of an error tells the scripts of a run apart.
	file *file.File
	// needsExtras tells that the text names something from extras.js.
	needsExtras bool
}

// A SyntaxError is the reason why a script cannot be compiled.
type SyntaxError struct {
	Line, Column int
	Message      string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Compile prepares a script to be run. Its error is a *SyntaxError.
func Compile(source string) (script *Script, err error) {
	parsed, fault := syntax.Parse(source)
	failAt := func(at file.Idx, message string) error {
		return &SyntaxError{Line: parsed.Line(at), Column: parsed.Column(at), Message: message}
	}
	if fault != nil {
		return nil, failAt(fault.At, fault.Message)
	}
	if !syntax.Walk(func(ast.Node) bool { return true }, parsed.Body...) {
		return nil, failAt(0, "the script is nested too deeply")
	}
	defer func() {
		// The compiler panics on some trees that the parser lets through.
		if cause := recover(); cause != nil {
			script, err = nil, failAt(0, fmt.Sprint("the script cannot be compiled: ", cause))
		}
	}()
	script = &Script{source: parsed, needsExtras: namesExtras(source)}
	script.file = file.NewFile(fmt.Sprintf("workflow-%p.js", script), parsed.File().Source(), 1)
	body := parsed.Function().Body
	script.name, body.List = cutMeta(body.List)
	tree := instrument(script)
	script.program, err = goja.CompileAST(tree, true)
	if fault, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok {
		return nil, failAt(file.Idx(fault.Offset+1), fault.Message)
	}
	return script, err
}

// Name returns the name in the script's meta.
func (s *Script) Name() string { return s.name }

// isWord tells whether a text is short, and made of letters and what stands between words.
func isWord(text string) bool {
	return text != "" && len(text) <= 40 && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("_-: ", r) })
}

// Words returns the short strings in the script's text, each once. They include whatever it compares answers with.
func (s *Script) Words() []string { return s.words }

// cutMeta takes the declaration of meta off the statements, since the body of a script cannot see it.
func cutMeta(statements []ast.Statement) (name string, body []ast.Statement) {
	if len(statements) == 0 {
		return "", statements
	}
	declaration, ok := statements[0].(*ast.LexicalDeclaration)
	if !ok || nameOf(declaration.List[0].Target) != "meta" {
		return "", statements
	}
	if meta, ok := declaration.List[0].Initializer.(*ast.ObjectLiteral); ok {
		for _, property := range meta.Value {
			if keyed, ok := property.(*ast.PropertyKeyed); ok && textOf(keyed.Key) == "name" {
				name = textOf(keyed.Value)
			}
		}
	}
	return name, statements[1:]
}

// nameOf returns the name of an identifier, or nothing.
func nameOf(n ast.Node) string {
	if identifier, ok := n.(*ast.Identifier); ok {
		return identifier.Name.String()
	}
	return ""
}

// textOf returns the value of a literal string, or nothing.
func textOf(n ast.Node) string {
	switch n := n.(type) {
	case *ast.StringLiteral:
		return n.Value.String()
	case *ast.TemplateLiteral:
		if len(n.Elements) == 1 {
			return n.Elements[0].Parsed.String()
		}
	}
	return ""
}

// placeOf turns a position in an error's stack, whose column counts bytes of the parsed text, into a line and column.
func (s *Script) placeOf(position file.Position) (line, column int) {
	lineStart := sort.Search(len(s.file.Source()), func(offset int) bool { return s.file.Position(offset).Line >= position.Line })
	at := file.Idx(lineStart + position.Column)
	return s.source.Line(at), s.source.Column(at)
}
