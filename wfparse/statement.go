package wfparse

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// A target is a statement that break or continue can leave.
type target struct {
	labels []string
	// labelOnly marks a labelled block, which a bare break passes by.
	labelOnly, loops  bool
	breaks, continues []exit
	// jumps counts the breaks and continues; finals is the number of finally blocks around the statement.
	jumps, finals int
}

func (t *tracer) block(list []ast.Statement) {
	outer := t.scope
	t.scope = &scope{outer: outer}
	t.statements(list)
	t.scope = outer
}

func (t *tracer) statements(list []ast.Statement) {
	t.hoist(list)
	for _, s := range list {
		if t.dead() {
			return
		}
		t.statement(s, nil)
	}
}

func (t *tracer) hoist(list []ast.Statement) {
	t.spend(len(list))
	for _, s := range list {
		if d, ok := s.(*ast.FunctionDeclaration); ok {
			t.scope.put(d.Function.Name.Name.String(), t.closure(d.Function), t.region.turn)
		}
	}
}

func (t *tracer) statement(statement ast.Statement, labels []string) {
	t.descend()
	switch s := statement.(type) {
	case *ast.ExpressionStatement:
		t.eval(s.Expression)
	case *ast.LexicalDeclaration:
		t.bindings(s.List, t.scope)
	case *ast.VariableStatement:
		t.bindings(s.List, t.frame().scope)
	case *ast.ClassDeclaration:
		t.declare(t.scope, s.Class.Name.Name.String(), t.eval(s.Class))
	case *ast.BlockStatement:
		t.block(s.List)
	case *ast.IfStatement:
		t.ifStatement(s)
	case *ast.SwitchStatement:
		t.switchStatement(s)
	case *ast.ForStatement:
		t.forStatement(s, labels)
	case *ast.WhileStatement:
		t.repeat(loopSyntax{at: s.While, test: s.Test, body: s.Body, labels: labels})
	case *ast.DoWhileStatement:
		t.repeat(loopSyntax{at: s.Do, test: s.Test, body: s.Body, labels: labels, testsLast: true})
	case *ast.ForOfStatement:
		t.forEach(s.Into, t.eval(s.Source), s.Await, loopSyntax{at: s.For, body: s.Body, labels: labels})
	case *ast.ForInStatement:
		t.forEach(s.Into, t.entries(t.eval(s.Source), "keys"), false, loopSyntax{at: s.For, body: s.Body, labels: labels})
	case *ast.LabelledStatement:
		labels = append(slices.Clip(labels), s.Label.Name.String())
		t.breakable(&target{labels: labels, labelOnly: true}, func() { t.statement(s.Statement, labels) })
	case *ast.BranchStatement:
		t.jump(s)
	case *ast.ReturnStatement:
		t.returns(s.Argument, s.Return)
	case *ast.ThrowStatement:
		t.throw(t.eval(s.Argument), s)
	case *ast.TryStatement:
		t.tryStatement(s)
	case *ast.WithStatement:
		t.fail(CodeUnsupportedControlFlow, s.With, "a with statement hides what names mean")
	}
	t.depth--
}

func (t *tracer) descend() {
	t.spend(1)
	if t.depth++; t.depth > maxDepth {
		panic(overrun{"the script nests too deeply to be followed"})
	}
}

func (t *tracer) bindings(list []*ast.Binding, into *scope) {
	for _, b := range list {
		var v value = undefined{}
		switch init := b.Initializer.(type) {
		case nil:
			if into.find(syntax.LastName(b.Target)) != nil {
				continue
			}
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
			v = t.closure(init)
		default:
			v = t.eval(init)
		}
		t.bind(b.Target, v, into)
		if name := syntax.LastName(b.Target); len(name) <= maxTerseName && !t.script.assigned[name] && isTelling(b.Initializer) {
			if c := into.find(name); c != nil {
				c.meaning = b.Initializer
			}
		}
	}
}

// arm traces one side of a condition from the given exits, and returns the exits that it ends with.
func (t *tracer) arm(exits []exit, trace func()) []exit {
	if t.exits = exits; t.dead() {
		return nil
	}
	r, jumps, caught := &region{arm: true, when: &exits[0].when, sure: len(exits) == 1}, t.jumps, t.catcher != nil
	t.enter(r)
	trace()
	if t.dead() && t.jumps == jumps && !caught {
		t.undo(r.writes)
	}
	t.leave()
	return t.take()
}

// either traces the two sides of a condition. Where one cannot run, the other runs for certain.
func (t *tracer) either(yes, no []exit, ifYes, ifNo func()) {
	switch {
	case len(no) == 0:
		t.exits = yes
		ifYes()
	case len(yes) == 0:
		t.exits = no
		ifNo()
	default:
		writes := len(t.writes)
		yes = t.arm(yes, ifYes)
		t.without(writes, func() { no = t.arm(no, ifNo) })
		t.exits = slices.Concat(yes, no)
	}
}

func (t *tracer) ifStatement(s *ast.IfStatement) {
	m := t.mark()
	yes, no := t.branch(s.Test)
	// The way past an if needs no caption, nor does the way to an else if, which has its own.
	if _, chained := s.Alternate.(*ast.IfStatement); chained || s.Alternate == nil {
		no = hush(no)
	}
	t.either(yes, no, func() { t.statement(s.Consequent, nil) }, func() { t.statement(s.Alternate, nil) })
	t.forgetIfIdle(m)
}

func (t *tracer) switchStatement(s *ast.SwitchStatement) {
	m, subject := t.mark(), t.eval(s.Discriminant)
	entries := make([][]exit, len(s.Body))
	for i, c := range s.Body {
		if c.Test != nil && !t.dead() {
			var no []exit
			if subject == true {
				entries[i], no = t.branch(c.Test)
			} else {
				equality := &ast.BinaryExpression{Operator: token.STRICT_EQUAL, Left: s.Discriminant, Right: c.Test}
				entries[i], no = t.split(equality, t.compare(equality, subject, t.eval(c.Test)))
			}
			t.exits = hush(no)
		}
	}
	unmatched := t.take()
	if s.Default >= 0 && len(unmatched) > 0 {
		t.exits = unmatched
		entries[s.Default], unmatched = t.exitsWhen("otherwise"), nil
	}
	outer := t.scope
	t.scope = &scope{outer: outer}
	t.breakable(&target{}, func() {
		var fallen []exit
		for i, c := range s.Body {
			fallen = t.arm(slices.Concat(entries[i], fallen), func() { t.statements(c.Consequent) })
		}
		t.exits = slices.Concat(fallen, unmatched)
	})
	t.scope = outer
	t.forgetIfIdle(m)
}

// breakable traces a statement that can be left by break, and goes on from all its ways out.
func (t *tracer) breakable(to *target, trace func()) {
	f, writes := t.frame(), len(t.writes)
	to.finals, f.targets = len(f.finals), append(f.targets, to)
	trace()
	f.targets = f.targets[:len(f.targets)-1]
	if t.jumps -= to.jumps; to.jumps > 0 {
		t.widen(writes)
	}
	t.admit(to.breaks)
}

func (t *tracer) jump(s *ast.BranchStatement) {
	continues := s.Token == token.CONTINUE
	for _, to := range slices.Backward(t.frame().targets) {
		if continues && !to.loops || s.Label == nil && to.labelOnly || s.Label != nil && !slices.Contains(to.labels, s.Label.Name.String()) {
			continue
		}
		t.runFinals(to.finals)
		if continues {
			to.continues = append(to.continues, t.take()...)
		} else {
			to.breaks = append(to.breaks, t.take()...)
		}
		to.jumps++
		t.jumps++
		return
	}
}
