package interpret

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/script"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// A jumpTarget is a statement that break or continue can leave.
type jumpTarget struct {
	labels []string
	// labelOnly marks a labelled block, which a bare break passes by.
	labelOnly, loops  bool
	breaks, continues []flow.Exit
	// jumps counts the breaks and continues; finallyBlocks is the number of finally blocks around the statement.
	jumps, finallyBlocks int
}

func (ip *interpreter) block(list []ast.Statement) {
	outer := ip.memory.Scope
	ip.memory.Scope = &value.Scope{Outer: outer}
	ip.statements(list)
	ip.memory.Scope = outer
}

func (ip *interpreter) statements(list []ast.Statement) {
	ip.hoist(list)
	for _, s := range list {
		if ip.flow.Unreachable() {
			return
		}
		ip.statement(s, nil)
	}
}

func (ip *interpreter) hoist(list []ast.Statement) {
	ip.flow.Spend(len(list))
	for _, s := range list {
		if d, ok := s.(*ast.FunctionDeclaration); ok {
			ip.memory.Scope.Put(d.Function.Name.Name.String(), ip.closure(d.Function), ip.memory.Region.Iteration)
		}
	}
}

func (ip *interpreter) statement(statement ast.Statement, labels []string) {
	ip.descend()
	switch s := statement.(type) {
	case *ast.ExpressionStatement:
		ip.eval(s.Expression)
	case *ast.LexicalDeclaration:
		ip.bindings(s.List, ip.memory.Scope)
	case *ast.VariableStatement:
		ip.bindings(s.List, ip.stack.current().scope)
	case *ast.ClassDeclaration:
		ip.memory.Declare(ip.memory.Scope, s.Class.Name.Name.String(), ip.eval(s.Class))
	case *ast.BlockStatement:
		ip.block(s.List)
	case *ast.IfStatement:
		ip.ifStatement(s)
	case *ast.SwitchStatement:
		ip.switchStatement(s)
	case *ast.ForStatement:
		ip.forStatement(s, labels)
	case *ast.WhileStatement:
		ip.conditionLoop(loopSyntax{at: s.While, test: s.Test, body: s.Body, labels: labels})
	case *ast.DoWhileStatement:
		ip.conditionLoop(loopSyntax{at: s.Do, test: s.Test, body: s.Body, labels: labels, testsLast: true})
	case *ast.ForOfStatement:
		ip.forEach(s.Into, ip.eval(s.Source), s.Await, loopSyntax{at: s.For, body: s.Body, labels: labels})
	case *ast.ForInStatement:
		ip.forEach(s.Into, ip.memory.Entries(ip.eval(s.Source), "keys"), false, loopSyntax{at: s.For, body: s.Body, labels: labels})
	case *ast.LabelledStatement:
		labels = append(slices.Clip(labels), s.Label.Name.String())
		ip.breakable(&jumpTarget{labels: labels, labelOnly: true}, func() { ip.statement(s.Statement, labels) })
	case *ast.BranchStatement:
		ip.jump(s)
	case *ast.ReturnStatement:
		ip.returnStatement(s.Argument, s.Return)
	case *ast.ThrowStatement:
		ip.throw(ip.eval(s.Argument), s)
	case *ast.TryStatement:
		ip.tryStatement(s)
	case *ast.WithStatement:
		ip.findings.Fail(finding.UnsupportedControlFlow, s.With, "a with statement hides what names mean")
	}
	ip.depth--
}

// descend counts one more level of nesting. The caller takes it off ip.depth again.
func (ip *interpreter) descend() {
	ip.flow.Spend(1)
	ip.depth++
	if ip.depth > maxDepth {
		panic(flow.TooComplex{Message: "the script nests too deeply to be followed"})
	}
}

func (ip *interpreter) bindings(list []*ast.Binding, into *value.Scope) {
	for _, b := range list {
		var v value.Value = value.Undefined{}
		switch init := b.Initializer.(type) {
		case nil:
			if into.Find(syntax.LastName(b.Target)) != nil {
				continue
			}
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
			v = ip.closure(init)
		default:
			v = ip.eval(init)
		}
		ip.bind(b.Target, v, into)
		if name := syntax.LastName(b.Target); len(name) <= script.MaxTerseName && !ip.memory.Script.Assigned[name] && script.MakesGoodCaption(b.Initializer) {
			if c := into.Find(name); c != nil {
				c.Definition = b.Initializer
			}
		}
	}
}

// breakable interprets a statement that can be left by break, and goes on from all its ways out.
func (ip *interpreter) breakable(to *jumpTarget, interpret func()) {
	f, writes := ip.stack.current(), ip.memory.WriteCount()
	to.finallyBlocks, f.jumpTargets = len(f.finallyBlocks), append(f.jumpTargets, to)
	interpret()
	f.jumpTargets = f.jumpTargets[:len(f.jumpTargets)-1]
	ip.flow.Jumps -= to.jumps
	if to.jumps > 0 {
		ip.memory.KeepOldValues(writes)
	}
	ip.flow.AddExits(to.breaks)
}

func (ip *interpreter) jump(s *ast.BranchStatement) {
	continues := s.Token == token.CONTINUE
	for _, to := range slices.Backward(ip.stack.current().jumpTargets) {
		if continues && !to.loops || s.Label == nil && to.labelOnly || s.Label != nil && !slices.Contains(to.labels, s.Label.Name.String()) {
			continue
		}
		ip.runFinallyBlocks(to.finallyBlocks)
		if continues {
			to.continues = append(to.continues, ip.flow.TakeExits()...)
		} else {
			to.breaks = append(to.breaks, ip.flow.TakeExits()...)
		}
		to.jumps++
		ip.flow.Jumps++
		return
	}
}
