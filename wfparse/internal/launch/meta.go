package launch

import (
	"math/big"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

const metaForm = "export const meta = {name: '…', description: '…'}"

// checkMeta checks that the script begins with a meta that the client can read without running anything.
func (c *checker) checkMeta() {
	for i, statement := range c.script.Body {
		declaration, ok := statement.(*ast.LexicalDeclaration)
		if !ok || len(declaration.List) == 0 || variableName(declaration.List[0].Target) != "meta" {
			continue
		}
		literal, isObject := declaration.List[0].Initializer.(*ast.ObjectLiteral)
		switch at := declaration.Idx; {
		case i > 0:
			c.report(finding.InvalidMeta, at, "meta must be the script's first statement; move it above line %d, where only comments may come before it", c.script.Line(c.script.Body[0].Idx0()))
		case !c.script.Exported(declaration):
			c.report(finding.InvalidMeta, at, "meta is not exported; write %s", metaForm)
		case declaration.Token != token.CONST || len(declaration.List) > 1 || !isObject:
			c.report(finding.InvalidMeta, at, "meta must be a const of its own that holds an object literal; write %s, and end it with a semicolon", metaForm)
		}
		if isObject && syntax.Walk(func(ast.Node) bool { return true }, literal) {
			c.checkLiteral(literal)
			c.checkText(literal, "name")
			c.checkText(literal, "description")
		}
		return
	}
	c.report(finding.MissingMeta, 0, "the script must begin with %s", metaForm)
}

// checkText checks a field that must be a string. One that is no literal at all has been reported as such.
func (c *checker) checkText(meta *ast.ObjectLiteral, key string) {
	switch value := syntax.Property(meta, key); {
	case value == nil:
		c.report(finding.InvalidMeta, meta.Idx0(), "meta has no %s; add %[1]s: '…'", key)
	case isLiteral(value) && syntax.LiteralText(value) == "":
		c.report(finding.InvalidMeta, value.Idx0(), "meta.%s must be a string that is not empty", key)
	}
}

func (c *checker) checkLiteral(e ast.Expression) {
	const impure = "meta must be a pure literal, with no variables, calls, operators, spreads or ${…}; write the value out"
	if !isLiteral(e) {
		c.report(finding.InvalidMeta, e.Idx0(), impure)
	}
	switch n := e.(type) {
	case *ast.ArrayLiteral:
		for _, element := range n.Value {
			if element == nil {
				c.report(finding.InvalidMeta, n.Idx0(), "a list in meta has a gap; remove the extra comma")
				continue
			}
			c.checkLiteral(element)
		}
	case *ast.ObjectLiteral:
		for _, property := range n.Value {
			p, ok := property.(*ast.PropertyKeyed)
			if !ok || p.Computed {
				c.report(finding.InvalidMeta, property.Idx0(), impure)
				continue
			}
			if key := syntax.LiteralText(p.Key); key == "__proto__" || key == "constructor" || key == "prototype" {
				c.report(finding.InvalidMeta, p.Idx0(), "meta cannot have the key %s; rename it", key)
			}
			c.checkLiteral(p.Value)
		}
	}
}

// isLiteral tells whether the client takes e for a literal. What an array or object holds is not looked at.
func isLiteral(e ast.Expression) bool {
	switch n := e.(type) {
	case *ast.StringLiteral, *ast.NumberLiteral, *ast.BooleanLiteral, *ast.NullLiteral, *ast.RegExpLiteral, *ast.ArrayLiteral, *ast.ObjectLiteral:
		return true
	case *ast.TemplateLiteral:
		return n.Tag == nil && len(n.Expressions) == 0
	case *ast.UnaryExpression:
		number, ok := n.Operand.(*ast.NumberLiteral)
		return n.Operator == token.MINUS && ok && !isBigInt(number)
	}
	return false
}

func isBigInt(number *ast.NumberLiteral) bool {
	_, ok := number.Value.(*big.Int)
	return ok
}
