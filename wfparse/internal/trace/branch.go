package trace

import (
	"maps"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// branch traces a condition, and returns the exits on which it is true and false.
func (t *tracer) branch(e ast.Expression) (yes, no []flow.Exit) {
	t.descend()
	defer func() { t.depth-- }()
	if not, ok := e.(*ast.UnaryExpression); ok && not.Operator == token.NOT {
		no, yes = t.branch(not.Operand)
		return yes, no
	}
	both, ok := e.(*ast.BinaryExpression)
	if !ok || both.Operator != token.LOGICAL_AND && both.Operator != token.LOGICAL_OR {
		return t.branchOnValue(e, t.eval(e))
	}
	m, significant, writes := t.flow.Checkpoint(), t.significantTests, t.memory.WriteCount()
	on, past := t.branch(both.Left)
	if both.Operator == token.LOGICAL_OR {
		on, past = flow.AsDefault(past), on
	}
	t.flow.Exits = on
	if !t.flow.Unreachable() {
		yes, no = t.branch(both.Right)
	}
	if len(past) > 0 {
		t.memory.KeepOldValues(writes)
	}
	if both.Operator == token.LOGICAL_OR {
		yes = slices.Concat(past, yes)
	} else {
		no = slices.Concat(past, no)
	}
	// Parts that say nothing of verdicts, flags or rounds read better as one caption.
	if len(yes) > 0 && len(no) > 0 && len(on) > 0 && len(past) > 0 && t.significantTests == significant && t.flow.IsIdleSince(m) {
		t.flow.RollBackIfIdle(m)
		return t.addBranch(&flow.Test{Script: t.memory.Script, Syntax: e})
	}
	return yes, no
}

// branchOnValue branches on the value of an expression that has been traced.
func (t *tracer) branchOnValue(e ast.Expression, v value.Value) (yes, no []flow.Exit) {
	if truth, known := value.TruthOf(v); known && truth {
		return t.flow.TakeExits(), nil
	} else if known {
		return nil, t.flow.TakeExits()
	}
	return t.addBranch(t.memory.TestOf(e, v))
}

// addBranch adds a branch on a test, and returns its two exits.
func (t *tracer) addBranch(on *flow.Test) (yes, no []flow.Exit) {
	if t.flow.Unreachable() {
		return nil, nil
	}
	if on.Verdict != "" || on.Limit != nil || on.IsPresence() || on.Reads.Cell != nil {
		t.significantTests++
	}
	from := t.flow.Append(&flow.Node{Role: flow.RoleBranch})
	t.flow.Exits = nil
	return []flow.Exit{{From: from, When: flow.Condition{Test: on, Truth: true}}}, []flow.Exit{{From: from, When: flow.Condition{Test: on}}}
}

// exitsWhen returns a further way on from the current exits, with that caption.
func (t *tracer) exitsWhen(text string) []flow.Exit {
	if t.flow.Unreachable() {
		return nil
	}
	return []flow.Exit{{From: t.flow.Append(&flow.Node{}), When: flow.Condition{Text: text}}}
}

// side traces one side of a condition from the given exits, and returns the exits that it ends with.
func (t *tracer) side(exits []flow.Exit, trace func()) []flow.Exit {
	t.flow.Exits = exits
	if t.flow.Unreachable() {
		return nil
	}
	r, jumps, caught := &value.Region{IsSide: true, When: &exits[0].When, WhenHolds: len(exits) == 1}, t.flow.Jumps, t.catcher != nil
	t.memory.Enter(r)
	trace()
	if t.flow.Unreachable() && t.flow.Jumps == jumps && !caught {
		t.memory.Undo(r.Writes)
	}
	t.memory.Leave()
	return t.flow.TakeExits()
}

// bothSides traces the two sides of a condition. Where one cannot run, the other runs for certain.
func (t *tracer) bothSides(yes, no []flow.Exit, ifYes, ifNo func()) {
	switch {
	case len(no) == 0:
		t.flow.Exits = yes
		ifYes()
	case len(yes) == 0:
		t.flow.Exits = no
		ifNo()
	default:
		writes := t.memory.WriteCount()
		yes = t.side(yes, ifYes)
		t.memory.HidingWrites(writes, func() { no = t.side(no, ifNo) })
		t.flow.Exits = slices.Concat(yes, no)
	}
}

func (t *tracer) ifStatement(s *ast.IfStatement) {
	m := t.flow.Checkpoint()
	yes, no := t.branch(s.Test)
	// The way past an if needs no caption, nor does the way to an else if, which has its own.
	if _, chained := s.Alternate.(*ast.IfStatement); chained || s.Alternate == nil {
		no = flow.AsDefault(no)
	}
	t.bothSides(yes, no, func() { t.statement(s.Consequent, nil) }, func() { t.statement(s.Alternate, nil) })
	t.flow.RollBackIfIdle(m)
}

func (t *tracer) switchStatement(s *ast.SwitchStatement) {
	m, subject := t.flow.Checkpoint(), t.eval(s.Discriminant)
	entries := make([][]flow.Exit, len(s.Body))
	for i, c := range s.Body {
		if c.Test != nil && !t.flow.Unreachable() {
			var no []flow.Exit
			if subject == true {
				entries[i], no = t.branch(c.Test)
			} else {
				equality := &ast.BinaryExpression{Operator: token.STRICT_EQUAL, Left: s.Discriminant, Right: c.Test}
				entries[i], no = t.branchOnValue(equality, t.compare(equality, subject, t.eval(c.Test)))
			}
			t.flow.Exits = flow.AsDefault(no)
		}
	}
	unmatched := t.flow.TakeExits()
	if s.Default >= 0 && len(unmatched) > 0 {
		t.flow.Exits = unmatched
		entries[s.Default], unmatched = t.exitsWhen("otherwise"), nil
	}
	outer := t.memory.Scope
	t.memory.Scope = &value.Scope{Outer: outer}
	t.breakable(&jumpTarget{}, func() {
		var fallen []flow.Exit
		for i, c := range s.Body {
			fallen = t.side(slices.Concat(entries[i], fallen), func() { t.statements(c.Consequent) })
		}
		t.flow.Exits = slices.Concat(fallen, unmatched)
	})
	t.memory.Scope = outer
	t.flow.RollBackIfIdle(m)
}

func (t *tracer) conditional(e *ast.ConditionalExpression) (result value.Value) {
	m := t.flow.Checkpoint()
	yes, no := t.branch(e.Test)
	if _, chained := e.Alternate.(*ast.ConditionalExpression); chained {
		no = flow.AsDefault(no)
	}
	var picks map[string]flow.Condition
	side := func(e ast.Expression, exits []flow.Exit) func() {
		return func() {
			v := t.withCondition(t.eval(e), len(yes) > 0 && len(no) > 0)
			if word, ok := v.(string); ok && value.IsStatus(word) {
				picks = mergeConditions(picks, map[string]flow.Condition{word: exits[len(exits)-1].When.Detached()})
			} else if inner, ok := v.(*value.Choice); ok {
				picks = mergeConditions(picks, inner.Conditions)
			}
			result = value.Union(result, v)
		}
	}
	t.bothSides(yes, no, side(e.Consequent, yes), side(e.Alternate, no))
	t.flow.RollBackIfIdle(m)
	if c, ok := result.(*value.Choice); ok && picks != nil {
		return &value.Choice{Name: c.Name, Options: c.Options, Conditions: picks}
	}
	return result
}

func mergeConditions(picks, more map[string]flow.Condition) map[string]flow.Condition {
	if picks == nil {
		return maps.Clone(more)
	}
	maps.Copy(picks, more)
	return picks
}

// withCondition lets a function that is one side of a condition remember that condition for when it is called.
func (t *tracer) withCondition(v value.Value, conditional bool) value.Value {
	if conditional && value.HoldsCode(v, 1) {
		switch v := v.(type) {
		case *value.Function:
			guarded := *v
			guarded.When = t.memory.Region.When
			return &guarded
		case *value.List:
			guarded := *v
			guarded.When = t.memory.Region.When
			return &guarded
		}
	}
	return v
}

// logical traces left && right, left || right or left ?? right.
func (t *tracer) logical(op token.Token, leftSyntax ast.Expression, right func() value.Value) value.Value {
	left := t.eval(leftSyntax)
	// kept holds the options of left that are the result; the others lead on to right.
	var kept value.Value
	goesOn := false
	for _, option := range value.OptionsOf(left) {
		stays, known := value.TruthOf(option)
		switch op {
		case token.COALESCE:
			_, isText := option.(*value.Concat)
			stays, known = !value.IsNullish(option), known || isText
		case token.LOGICAL_AND:
			stays = !stays
		}
		if stays || !known {
			kept = value.Union(kept, option)
		}
		goesOn = goesOn || !stays || !known
	}
	if !goesOn {
		return left
	} else if kept == nil {
		return right()
	}
	m := t.flow.Checkpoint()
	on, past := t.addBranch(t.memory.TestOf(leftSyntax, left))
	if op != token.LOGICAL_AND {
		on, past = past, on
	}
	var other value.Value
	t.bothSides(on, flow.AsDefault(past), func() { other = t.withCondition(right(), true) }, func() {})
	t.flow.RollBackIfIdle(m)
	if op == token.LOGICAL_AND && len(value.ResultsIn(kept, "")) > 0 {
		// In result && result.ok, only the right side says anything.
		return value.Union(other, value.Null{})
	}
	if op == token.LOGICAL_AND {
		kept = value.MapOptions(kept, func(v value.Value) value.Value {
			if value.IsConstant(v) {
				return v
			}
			return value.Anything
		})
	}
	return value.Named(value.Union(withoutTests(kept), withoutTests(other)), value.NameOf(left))
}

// withoutTests makes unknowns of the tests among the options of v. In a || b, a test in a is not the value of the
// whole expression.
func withoutTests(v value.Value) value.Value {
	return value.MapOptions(v, func(option value.Value) value.Value {
		if _, ok := option.(*flow.Test); ok {
			return value.Anything
		}
		return option
	})
}
