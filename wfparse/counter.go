package wfparse

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/wfparse/internal/syntax"
)

// startCounters finds the variables that start at a known number and grow or shrink by one in every round.
func (t *tracer) startCounters(l *loop, s loopSyntax) (counters []*cell) {
	writes := map[string]int{}
	var firstContinue file.Idx
	syntax.Walk[ast.Node](func(n ast.Node) bool {
		t.spend(1)
		if name, ok := writeTarget(n).(*ast.Identifier); ok {
			writes[name.Name.String()]++
		} else if jump, ok := n.(*ast.BranchStatement); ok && jump.Token == token.CONTINUE {
			firstContinue = cmp.Or(firstContinue, jump.Idx)
		}
		return true
	}, s.test, s.update, s.body)
	// Only what is not under a condition, and not after a continue, runs in every round.
	syntax.Walk[ast.Node](func(node ast.Node) bool {
		if firstContinue > 0 && node.Idx0() > firstContinue && node.Idx0() < s.body.Idx1() {
			return false
		}
		switch n := node.(type) {
		case *ast.BlockStatement, *ast.ExpressionStatement, *ast.SequenceExpression, *ast.BinaryExpression, *ast.LexicalDeclaration, *ast.Binding:
			return true
		case *ast.IfStatement:
			if comparison, ok := n.Test.(*ast.BinaryExpression); ok {
				node = comparison.Left
			}
		}
		name, down := stepped(node)
		if c := t.scope.lookUp(name); c != nil && writes[name] == 1 {
			if start, ok := c.value.(float64); ok {
				if down {
					start = -start
				}
				t.write(c, counter{name, l, int(start) - 1, down})
				counters = append(counters, c)
			}
		}
		return false
	}, s.test, s.update, s.body)
	return counters
}

// stepped returns the variable to which a node adds one, or with down, from which it takes one. Otherwise it returns "".
func stepped(node ast.Node) (variable string, down bool) {
	name, ok := writeTarget(node).(*ast.Identifier)
	if !ok {
		return "", false
	}
	var op token.Token
	switch n := node.(type) {
	case *ast.UnaryExpression:
		op = n.Operator
	case *ast.AssignExpression:
		step := n.Right
		op = n.Operator
		if sum, ok := step.(*ast.BinaryExpression); ok && op == token.ASSIGN && syntax.LastName(sum.Left) == syntax.LastName(name) {
			op, step = sum.Operator, sum.Right
		}
		if one, ok := step.(*ast.NumberLiteral); !ok || one.Literal != "1" {
			return "", false
		}
	}
	if down = op == token.DECREMENT || op == token.MINUS; !down && op != token.INCREMENT && op != token.PLUS {
		return "", false
	}
	return name.Name.String(), down
}

// listWalkedBy names the list in a test such as i < list.length, or in queue.length for a queue that is used up.
func (t *tracer) listWalkedBy(s loopSyntax, counts bool) string {
	test := s.test
	for {
		both, ok := test.(*ast.BinaryExpression)
		if !ok || both.Operator != token.LOGICAL_AND {
			break
		}
		test = both.Left
	}
	if comparison, ok := test.(*ast.BinaryExpression); ok && comparison.Operator == token.LESS {
		return t.listName(lengthOf(comparison.Right))
	}
	if queue, some, ok := emptiness(test); ok && some && !counts && t.script.mutated[syntax.LastName(queue)] {
		return t.listName(queue)
	}
	return ""
}

// listName names a list as the code that made it does, which says more than a helper's parameter.
func (t *tracer) listName(e ast.Expression) string {
	if name, ok := e.(*ast.Identifier); ok {
		return cmp.Or(nameOf(t.variable(syntax.LastName(name))), syntax.LastName(name))
	}
	return syntax.LastName(e)
}

// sharedList recognises a worker of a pool: one of N jobs whose loop moves a cursor, or empties a queue, that all N share.
func (t *tracer) sharedList(s loopSyntax) (name string, pooled bool) {
	pool := t.region
	for pool != nil && pool.fan == nil && pool.loop == nil {
		pool = pool.outer
	}
	if pool == nil || pool.fan == nil || !pool.fan.numbered {
		return "", false
	}
	isShared := func(name string) bool {
		c := t.scope.lookUp(name)
		return c != nil && slices.Contains(t.frames[:pool.calls], c.frame)
	}
	syntax.Walk[ast.Node](func(node ast.Node) bool {
		t.spend(1)
		if dot, ok := node.(*ast.DotExpression); ok && isShared(syntax.LastName(dot.Left)) {
			switch syntax.LastName(dot) {
			case "shift", "pop":
				pooled = true
				fallthrough
			case "length":
				name = cmp.Or(name, t.listName(dot.Left))
			}
		}
		cursor, down := stepped(node)
		pooled = pooled || !down && isShared(cursor)
		return true
	}, s.test, s.update, s.body)
	return name, pooled && name != ""
}

// dropIdleExits takes out the ways by which a worker stops before it starts an agent, since a list is drawn as if it had items.
func (t *tracer) dropIdleExits(top *node, to *target) {
	first := top.index + slices.IndexFunc(t.nodes[top.index:], (*node).hasSteps)
	idle := func(e exit) bool { return top.index <= e.from.index && e.from.index < first }
	to.breaks = slices.DeleteFunc(to.breaks, idle)
	for i, r := range t.frame().returns {
		t.frame().returns[i].exits = slices.DeleteFunc(r.exits, idle)
	}
}

// widenExcept allows for a round being cut short by continue, which cannot skip the counters.
func (t *tracer) widenExcept(counters []*cell) {
	values := make([]value, len(counters))
	for i, c := range counters {
		values[i] = c.value
	}
	t.widen(t.region.writes)
	for i, c := range counters {
		c.value = values[i]
	}
}
