package interpret

import (
	"maps"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// branch interprets a condition, and returns the exits on which it is true and false.
func (ip *interpreter) branch(e ast.Expression) (yes, no []flow.Exit) {
	ip.descend()
	defer func() { ip.depth-- }()
	if not, ok := e.(*ast.UnaryExpression); ok && not.Operator == token.NOT {
		no, yes = ip.branch(not.Operand)
		return yes, no
	}
	both, ok := e.(*ast.BinaryExpression)
	if !ok || both.Operator != token.LOGICAL_AND && both.Operator != token.LOGICAL_OR {
		return ip.branchOnValue(e, ip.eval(e))
	}
	m, significant, writes := ip.flow.Checkpoint(), ip.significantTests, ip.memory.WriteCount()
	on, past := ip.branch(both.Left)
	if both.Operator == token.LOGICAL_OR {
		on, past = flow.AsDefault(past), on
	}
	ip.flow.Exits = on
	if !ip.flow.Unreachable() {
		yes, no = ip.branch(both.Right)
	}
	if len(past) > 0 {
		ip.memory.KeepOldValues(writes)
	}
	if both.Operator == token.LOGICAL_OR {
		yes = slices.Concat(past, yes)
	} else {
		no = slices.Concat(past, no)
	}
	// Parts that say nothing of verdicts, flags or rounds read better as one caption.
	if len(yes) > 0 && len(no) > 0 && len(on) > 0 && len(past) > 0 && ip.significantTests == significant && ip.flow.IsIdleSince(m) {
		ip.flow.RollBackIfIdle(m)
		return ip.addBranch(&flow.Test{Script: ip.memory.Script, Syntax: e})
	}
	return yes, no
}

// branchOnValue branches on the value of an expression that has been interpreted.
func (ip *interpreter) branchOnValue(e ast.Expression, v value.Value) (yes, no []flow.Exit) {
	if truth, known := value.TruthOf(v); known && truth {
		return ip.flow.TakeExits(), nil
	} else if known {
		return nil, ip.flow.TakeExits()
	}
	return ip.addBranch(ip.memory.TestOf(e, v))
}

// addBranch adds a branch on a test, and returns its two exits.
func (ip *interpreter) addBranch(on *flow.Test) (yes, no []flow.Exit) {
	if ip.flow.Unreachable() {
		return nil, nil
	}
	if on.Verdict != "" || on.Limit != nil || on.IsPresence() || on.Reads.Cell != nil {
		ip.significantTests++
	}
	from := ip.flow.Append(&flow.Node{Role: flow.RoleBranch})
	ip.flow.Exits = nil
	return []flow.Exit{{From: from, When: flow.Condition{Test: on, Truth: true}}}, []flow.Exit{{From: from, When: flow.Condition{Test: on}}}
}

// exitsWhen returns a further way on from the current exits, with that caption.
func (ip *interpreter) exitsWhen(text string) []flow.Exit {
	if ip.flow.Unreachable() {
		return nil
	}
	return []flow.Exit{{From: ip.flow.Append(&flow.Node{}), When: flow.Condition{Text: text}}}
}

// side interprets one side of a condition from the given exits, and returns the exits that it ends with.
func (ip *interpreter) side(exits []flow.Exit, interpret func()) []flow.Exit {
	ip.flow.Exits = exits
	if ip.flow.Unreachable() {
		return nil
	}
	r, jumps, caught := &value.Region{IsSide: true, When: &exits[0].When, WhenHolds: len(exits) == 1}, ip.flow.Jumps, ip.catcher != nil
	ip.memory.Enter(r)
	interpret()
	if ip.flow.Unreachable() && ip.flow.Jumps == jumps && !caught {
		ip.memory.Undo(r.Writes)
	}
	ip.memory.Leave()
	return ip.flow.TakeExits()
}

// bothSides interprets the two sides of a condition. Where one cannot run, the other runs for certain.
func (ip *interpreter) bothSides(yes, no []flow.Exit, ifYes, ifNo func()) {
	switch {
	case len(no) == 0:
		ip.flow.Exits = yes
		ifYes()
	case len(yes) == 0:
		ip.flow.Exits = no
		ifNo()
	default:
		writes := ip.memory.WriteCount()
		yes = ip.side(yes, ifYes)
		ip.memory.HidingWrites(writes, func() { no = ip.side(no, ifNo) })
		ip.flow.Exits = slices.Concat(yes, no)
	}
}

func (ip *interpreter) ifStatement(s *ast.IfStatement) {
	m := ip.flow.Checkpoint()
	yes, no := ip.branch(s.Test)
	// The way past an if needs no caption, nor does the way to an else if, which has its own.
	if _, chained := s.Alternate.(*ast.IfStatement); chained || s.Alternate == nil {
		no = flow.AsDefault(no)
	}
	ip.bothSides(yes, no, func() { ip.statement(s.Consequent, nil) }, func() { ip.statement(s.Alternate, nil) })
	ip.flow.RollBackIfIdle(m)
}

func (ip *interpreter) switchStatement(s *ast.SwitchStatement) {
	m, subject := ip.flow.Checkpoint(), ip.eval(s.Discriminant)
	entries := make([][]flow.Exit, len(s.Body))
	for i, c := range s.Body {
		if c.Test != nil && !ip.flow.Unreachable() {
			var no []flow.Exit
			if subject == true {
				entries[i], no = ip.branch(c.Test)
			} else {
				equality := &ast.BinaryExpression{Operator: token.STRICT_EQUAL, Left: s.Discriminant, Right: c.Test}
				entries[i], no = ip.branchOnValue(equality, ip.compare(equality, subject, ip.eval(c.Test)))
			}
			ip.flow.Exits = flow.AsDefault(no)
		}
	}
	unmatched := ip.flow.TakeExits()
	if s.Default >= 0 && len(unmatched) > 0 {
		ip.flow.Exits = unmatched
		entries[s.Default], unmatched = ip.exitsWhen("otherwise"), nil
	}
	outer := ip.memory.Scope
	ip.memory.Scope = &value.Scope{Outer: outer}
	ip.breakable(&jumpTarget{}, func() {
		var fallen []flow.Exit
		for i, c := range s.Body {
			fallen = ip.side(slices.Concat(entries[i], fallen), func() { ip.statements(c.Consequent) })
		}
		ip.flow.Exits = slices.Concat(fallen, unmatched)
	})
	ip.memory.Scope = outer
	ip.flow.RollBackIfIdle(m)
}

func (ip *interpreter) conditional(e *ast.ConditionalExpression) (result value.Value) {
	m := ip.flow.Checkpoint()
	yes, no := ip.branch(e.Test)
	if _, chained := e.Alternate.(*ast.ConditionalExpression); chained {
		no = flow.AsDefault(no)
	}
	var picks map[string]flow.Condition
	side := func(e ast.Expression, exits []flow.Exit) func() {
		return func() {
			v := ip.withCondition(ip.eval(e), len(yes) > 0 && len(no) > 0)
			if word, ok := v.(string); ok && value.IsStatus(word) {
				picks = mergeConditions(picks, map[string]flow.Condition{word: exits[len(exits)-1].When.Detached()})
			} else if inner, ok := v.(*value.Choice); ok {
				picks = mergeConditions(picks, inner.Conditions)
			}
			result = value.Union(result, v)
		}
	}
	ip.bothSides(yes, no, side(e.Consequent, yes), side(e.Alternate, no))
	ip.flow.RollBackIfIdle(m)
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
func (ip *interpreter) withCondition(v value.Value, conditional bool) value.Value {
	if conditional && value.HoldsCode(v, 1) {
		switch v := v.(type) {
		case *value.Function:
			guarded := *v
			guarded.When = ip.memory.Region.When
			return &guarded
		case *value.List:
			guarded := *v
			guarded.When = ip.memory.Region.When
			return &guarded
		}
	}
	return v
}

// logical interprets left && right, left || right or left ?? right.
func (ip *interpreter) logical(op token.Token, leftSyntax ast.Expression, right func() value.Value) value.Value {
	left := ip.eval(leftSyntax)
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
	m := ip.flow.Checkpoint()
	on, past := ip.addBranch(ip.memory.TestOf(leftSyntax, left))
	if op != token.LOGICAL_AND {
		on, past = past, on
	}
	var other value.Value
	ip.bothSides(on, flow.AsDefault(past), func() { other = ip.withCondition(right(), true) }, func() {})
	ip.flow.RollBackIfIdle(m)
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
