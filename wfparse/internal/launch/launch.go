// Package launch finds the faults for which Claude Code refuses to launch a script.
//
// The rules are those of Claude Code 2.1.358. Where it cannot be told what the client would do,
// nothing is reported: to refuse a script that runs is worse than to pass one that does not.
package launch

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// MaxBytes is the size of the largest script that Claude Code launches.
const MaxBytes = 512 << 10

const maxFindings = 100

type checker struct {
	script   *syntax.Script
	findings []finding.Finding
}

// Check returns the faults of a script in the order of their places.
func Check(source string) []finding.Finding {
	if len(source) > MaxBytes {
		message := fmt.Sprintf("the script has %d bytes, and Claude Code launches none over %d KiB; pass large data in args, or have an agent read it from a file", len(source), MaxBytes>>10)
		return []finding.Finding{{Code: finding.TooLarge, Line: 1, Column: 1, Message: message, Fatal: true}}
	}
	script, fault := syntax.Parse(source)
	c := checker{script: script}
	c.checkCharacters()
	if strings.HasPrefix(source, "\uFEFF#!") {
		c.report(finding.SyntaxError, 0, "a #! line cannot follow a byte order mark; remove one of the two")
	}
	switch {
	case fault == nil:
		c.checkMeta()
		if syntax.Walk(c.checkNode, script.Body...) {
			c.checkStrictMode()
		}
	case !fault.TooDeep:
		c.report(finding.SyntaxError, fault.At, "%.200s", fault.Message)
	}
	finding.Sort(c.findings)
	return c.findings
}

func (c *checker) report(code finding.Code, at file.Idx, format string, args ...any) {
	if len(c.findings) < maxFindings {
		c.findings = append(c.findings, c.script.Finding(code, at, fmt.Sprintf(format, args...), true))
	}
}

// checkCharacters reports the first character that the client's approval prompt could not show.
func (c *checker) checkCharacters() {
	text, start := c.script.Source()
	for i, r := range text {
		if unicode.IsControl(r) && r != '\t' && r != '\n' && !strings.HasPrefix(text[i:], "\r\n") {
			c.report(finding.ControlCharacter, start+file.Idx(i), `the control character %U is not allowed; remove it, or write \x%02x in a string`, r, r)
			return
		}
	}
}

// checkNode reports the constructs that the client refuses wherever they stand, even in code that never runs.
func (c *checker) checkNode(node ast.Node) bool {
	const clock = "%s is not allowed, since a resumed script must make the same calls; pass the time in args"
	switch n := node.(type) {
	case *ast.DotExpression:
		switch owner, name := variableName(n.Left), n.Identifier.Name; {
		case owner == "Date" && name == "now":
			c.report(finding.NotDeterministic, n.Idx0(), clock, "Date.now()")
		case owner == "Math" && name == "random":
			c.report(finding.NotDeterministic, n.Idx0(), "Math.random() is not allowed, since a resumed script must make the same calls; use an item's index, or pass a seed in args")
		}
	case *ast.NewExpression:
		if variableName(n.Callee) == "Date" && len(n.ArgumentList) == 0 {
			c.report(finding.NotDeterministic, n.Idx0(), clock, "new Date() with no argument")
		}
	case *ast.Identifier:
		if n.Name == "await" {
			c.report(finding.SyntaxError, n.Idx, "await is used outside an async function; make the function async")
		}
	case *ast.LexicalDeclaration:
		c.checkUsing(n.Idx)
	case *ast.ForDeclaration:
		c.checkUsing(n.Idx)
	}
	return true
}

func (c *checker) checkUsing(keyword file.Idx) {
	if _, awaits := c.script.UsingAt(keyword); awaits {
		c.report(finding.SyntaxError, keyword, "await using is not allowed; write plain using, or try and finally")
	}
}

// variableName returns the name of an expression that is a variable, and otherwise "".
func variableName(e ast.Expression) string {
	if name, ok := syntax.Bare(e).(*ast.Identifier); ok {
		return name.Name.String()
	}
	return ""
}
