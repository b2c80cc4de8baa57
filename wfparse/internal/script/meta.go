package script

import (
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// Meta is the script's `export const meta`.
type Meta struct {
	Name, Description string
	Phases            []Phase
}

// Phase is one of the phases that meta announces.
type Phase struct {
	Title, Detail string
}

// ReadMeta reads the literal in `const meta = {…}`. It needs nothing else of the script to be sound.
func ReadMeta(body []ast.Statement) (meta Meta) {
	for _, statement := range body {
		declaration, ok := statement.(*ast.LexicalDeclaration)
		if !ok || len(declaration.List) == 0 || syntax.LastName(declaration.List[0].Target) != "meta" {
			continue
		}
		literal := declaration.List[0].Initializer
		meta.Name = strings.TrimSpace(syntax.LiteralText(syntax.Property(literal, "name")))
		meta.Description = strings.TrimSpace(syntax.LiteralText(syntax.Property(literal, "description")))
		if phases, ok := syntax.Property(literal, "phases").(*ast.ArrayLiteral); ok {
			for _, p := range phases.Value {
				if title := syntax.LiteralText(p) + syntax.LiteralText(syntax.Property(p, "title")); title != "" {
					meta.Phases = append(meta.Phases, Phase{title, syntax.LiteralText(syntax.Property(p, "detail"))})
				}
			}
		}
		break
	}
	return meta
}
