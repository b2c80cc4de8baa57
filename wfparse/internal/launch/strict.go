package launch

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// compilerLimit matches the errors that say what goja cannot do, and not what is wrong with a script.
var compilerLimit = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^unsupported|not supported|^compiler bug|^maximum nesting|^too many`)
})

// remedies adds to the compiler's commoner errors what to do about them.
var remedies = []struct{ error, remedy string }{
	{"already been declared", "rename one of the two"},
	{"Duplicate parameter", "rename one of the two"},
	{"Octal literals", "drop the leading zero, or write 0o for octal"},
	{"leading zeros", "drop the leading zero"},
	{"Octal escape", `write the character as \x or \u and its hexadecimal code`},
	{"reserved word", "give it another name"},
	{"with statement", "name the object at each use"},
	{"Delete of an unqualified", "only a property can be deleted"},
}

// checkStrictMode reports what JavaScript forbids in a module although it can be parsed, such as a name that
// is declared twice. The compiler finds these, and stops at the first. It changes the tree, so it comes last.
func (c *checker) checkStrictMode() {
	found := c.checkTopLevelFunctions()
	if found {
		return
	}
	syntax.Walk(simplify, c.script.Body...)
	// A compiler that panics has found nothing that the client would.
	defer func() { _ = recover() }()
	program := &ast.Program{File: c.script.File(), Body: []ast.Statement{&ast.ExpressionStatement{Expression: c.script.Function()}}}
	_, err := goja.CompileAST(program, true)
	fault, ok := errors.AsType[*goja.CompilerSyntaxError](err)
	if !ok || compilerLimit().MatchString(fault.Message) {
		return
	}
	c.reportSyntax(file.Idx(fault.Offset+1), fault.Message)
}

func (c *checker) reportSyntax(at file.Idx, message string) {
	remedy := ""
	for _, known := range remedies {
		if strings.Contains(message, known.error) {
			remedy = "; " + known.remedy
		}
	}
	c.report(finding.SyntaxError, at, "%.200s%s", message, remedy)
}

// checkTopLevelFunctions tells whether it found a top-level function whose name is declared again. A module forbids
// that, but the compiler is given the script as the body of a function, which allows it.
func (c *checker) checkTopLevelFunctions() (found bool) {
	declared := map[string]file.Idx{}
	for _, variables := range c.script.Function().DeclarationList {
		for _, binding := range variables.List {
			declared[variableName(binding.Target)] = binding.Idx0()
		}
	}
	for _, statement := range c.script.Body {
		declaration, ok := statement.(*ast.FunctionDeclaration)
		if !ok {
			continue
		}
		name := declaration.Function.Name
		if other, twice := declared[name.Name.String()]; twice {
			c.reportSyntax(max(other, name.Idx), "Identifier '"+name.Name.String()+"' has already been declared")
			found = true
		}
		declared[name.Name.String()] = name.Idx
	}
	return found
}

// newerRegExp matches the patterns whose meaning goja and the client's engine may not agree on:
// those with Unicode properties, named groups or modifiers.
var newerRegExp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\[pPk]|\(\?<[^=!]|\(\?[ims-]`) })

// simplify takes out of the tree what the client accepts and the compiler would reject, or take long over.
func simplify(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.FunctionLiteral:
		n.Async = n.Async && !n.Generator
	case *ast.ForOfStatement:
		n.Await = false
	case *ast.NumberLiteral:
		// The compiler works out constants, and 9n ** 9n ** 9n would never end.
		n.Value = int64(1)
	case *ast.RegExpLiteral:
		if strings.Contains(n.Flags, "v") || newerRegExp().MatchString(n.Pattern) {
			n.Pattern = "."
		}
		n.Flags = strings.NewReplacer("d", "", "v", "").Replace(n.Flags)
	}
	return true
}
