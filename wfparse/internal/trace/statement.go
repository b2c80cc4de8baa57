package trace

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

func (t *tracer) block(list []ast.Statement) {
	outer := t.memory.Scope
	t.memory.Scope = &value.Scope{Outer: outer}
	t.statements(list)
	t.memory.Scope = outer
}

func (t *tracer) statements(list []ast.Statement) {
	t.hoist(list)
	for _, s := range list {
		if t.flow.Unreachable() {
			return
		}
		t.statement(s, nil)
	}
}

func (t *tracer) hoist(list []ast.Statement) {
	t.flow.Spend(len(list))
	for _, s := range list {
		if d, ok := s.(*ast.FunctionDeclaration); ok {
			t.memory.Scope.Put(d.Function.Name.Name.String(), t.closure(d.Function), t.memory.Region.Iteration)
		}
	}
}

func (t *tracer) statement(statement ast.Statement, labels []string) {
	t.descend()
	switch s := statement.(type) {
	case *ast.ExpressionStatement:
		t.eval(s.Expression)
	case *ast.LexicalDeclaration:
		t.bindings(s.List, t.memory.Scope)
	case *ast.VariableStatement:
		t.bindings(s.List, t.stack.current().scope)
	case *ast.ClassDeclaration:
		t.memory.Declare(t.memory.Scope, s.Class.Name.Name.String(), t.eval(s.Class))
	case *ast.BlockStatement:
		t.block(s.List)
	case *ast.IfStatement:
		t.ifStatement(s)
	case *ast.SwitchStatement:
		t.switchStatement(s)
	case *ast.ForStatement:
		t.forStatement(s, labels)
	case *ast.WhileStatement:
		t.conditionLoop(loopSyntax{at: s.While, test: s.Test, body: s.Body, labels: labels})
	case *ast.DoWhileStatement:
		t.conditionLoop(loopSyntax{at: s.Do, test: s.Test, body: s.Body, labels: labels, testsLast: true})
	case *ast.ForOfStatement:
		t.forEach(s.Into, t.eval(s.Source), s.Await, loopSyntax{at: s.For, body: s.Body, labels: labels})
	case *ast.ForInStatement:
		t.forEach(s.Into, t.memory.Entries(t.eval(s.Source), "keys"), false, loopSyntax{at: s.For, body: s.Body, labels: labels})
	case *ast.LabelledStatement:
		labels = append(slices.Clip(labels), s.Label.Name.String())
		t.breakable(&jumpTarget{labels: labels, labelOnly: true}, func() { t.statement(s.Statement, labels) })
	case *ast.BranchStatement:
		t.jump(s)
	case *ast.ReturnStatement:
		t.returnStatement(s.Argument, s.Return)
	case *ast.ThrowStatement:
		t.throw(t.eval(s.Argument), s)
	case *ast.TryStatement:
		t.tryStatement(s)
	case *ast.WithStatement:
		t.findings.Fail(finding.UnsupportedControlFlow, s.With, "a with statement hides what names mean")
	}
	t.depth--
}

// descend counts one more level of nesting. The caller takes it off t.depth again.
func (t *tracer) descend() {
	t.flow.Spend(1)
	t.depth++
	if t.depth > maxDepth {
		panic(flow.TooComplex{Message: "the script nests too deeply to be followed"})
	}
}

func (t *tracer) bindings(list []*ast.Binding, into *value.Scope) {
	for _, b := range list {
		var v value.Value = value.Undefined{}
		switch init := b.Initializer.(type) {
		case nil:
			if into.Find(syntax.LastName(b.Target)) != nil {
				continue
			}
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
			v = t.closure(init)
		default:
			v = t.eval(init)
		}
		t.bind(b.Target, v, into)
		if name := syntax.LastName(b.Target); len(name) <= script.MaxTerseName && !t.memory.Script.Assigned[name] && script.MakesGoodCaption(b.Initializer) {
			if c := into.Find(name); c != nil {
				c.Definition = b.Initializer
			}
		}
	}
}

// breakable traces a statement that can be left by break, and goes on from all its ways out.
func (t *tracer) breakable(to *jumpTarget, trace func()) {
	f, writes := t.stack.current(), t.memory.WriteCount()
	to.finallyBlocks, f.jumpTargets = len(f.finallyBlocks), append(f.jumpTargets, to)
	trace()
	f.jumpTargets = f.jumpTargets[:len(f.jumpTargets)-1]
	t.flow.Jumps -= to.jumps
	if to.jumps > 0 {
		t.memory.KeepOldValues(writes)
	}
	t.flow.AddExits(to.breaks)
}

func (t *tracer) jump(s *ast.BranchStatement) {
	continues := s.Token == token.CONTINUE
	for _, to := range slices.Backward(t.stack.current().jumpTargets) {
		if continues && !to.loops || s.Label == nil && to.labelOnly || s.Label != nil && !slices.Contains(to.labels, s.Label.Name.String()) {
			continue
		}
		t.runFinallyBlocks(to.finallyBlocks)
		if continues {
			to.continues = append(to.continues, t.flow.TakeExits()...)
		} else {
			to.breaks = append(to.breaks, t.flow.TakeExits()...)
		}
		to.jumps++
		t.flow.Jumps++
		return
	}
}
