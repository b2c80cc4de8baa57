package interpret

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/script"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// startCounters finds the variables that start at a known number and grow or shrink by one in every round.
func (ip *interpreter) startCounters(l *flow.Loop, s loopSyntax) (counters []*value.Cell) {
	writes := map[string]int{}
	var firstContinue file.Idx
	syntax.Walk[ast.Node](func(n ast.Node) bool {
		ip.flow.Spend(1)
		if name, ok := script.WriteTarget(n).(*ast.Identifier); ok {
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
		name, down := script.SteppedVariable(node)
		if c := ip.memory.Scope.LookUp(name); c != nil && writes[name] == 1 {
			if start, ok := c.Value.(float64); ok {
				if down {
					start = -start
				}
				ip.memory.Write(c, value.Counter{Name: name, Loop: l, Offset: int(start) - 1, Down: down})
				counters = append(counters, c)
			}
		}
		return false
	}, s.test, s.update, s.body)
	return counters
}

// listWalkedBy names the list in a test such as i < list.length, or in queue.length for a queue that is used up.
func (ip *interpreter) listWalkedBy(s loopSyntax, counts bool) string {
	test := s.test
	for {
		both, ok := test.(*ast.BinaryExpression)
		if !ok || both.Operator != token.LOGICAL_AND {
			break
		}
		test = both.Left
	}
	if comparison, ok := test.(*ast.BinaryExpression); ok && comparison.Operator == token.LESS {
		return ip.listName(script.LengthOf(comparison.Right))
	}
	if queue, some, ok := script.EmptinessTest(test); ok && some && !counts && ip.memory.Script.Mutated[syntax.LastName(queue)] {
		return ip.listName(queue)
	}
	return ""
}

// listName names a list as the code that made it does, which says more than a helper's parameter.
func (ip *interpreter) listName(e ast.Expression) string {
	if name, ok := e.(*ast.Identifier); ok {
		return cmp.Or(value.NameOf(ip.memory.Variable(syntax.LastName(name))), syntax.LastName(name))
	}
	return syntax.LastName(e)
}

// sharedList recognises a worker of a pool: one of N jobs whose loop moves a cursor, or empties a queue, that all N share.
func (ip *interpreter) sharedList(s loopSyntax) (name string, pooled bool) {
	pool := ip.memory.Region
	for pool != nil && pool.FanOut == nil && pool.Loop == nil {
		pool = pool.Outer
	}
	if pool == nil || pool.FanOut == nil || !pool.FanOut.Numbered {
		return "", false
	}
	isShared := func(name string) bool {
		c := ip.memory.Scope.LookUp(name)
		return c != nil && slices.ContainsFunc(ip.stack.calls[:pool.Calls], func(f *activeCall) bool { return f.scope == c.Owner })
	}
	syntax.Walk[ast.Node](func(node ast.Node) bool {
		ip.flow.Spend(1)
		if dot, ok := node.(*ast.DotExpression); ok && isShared(syntax.LastName(dot.Left)) {
			switch syntax.LastName(dot) {
			case "shift", "pop":
				pooled = true
				fallthrough
			case "length":
				name = cmp.Or(name, ip.listName(dot.Left))
			}
		}
		cursor, down := script.SteppedVariable(node)
		pooled = pooled || !down && isShared(cursor)
		return true
	}, s.test, s.update, s.body)
	return name, pooled && name != ""
}

// dropIdleExits removes the ways by which a worker of a pool stops before it starts an agent, since a list is drawn
// as if it had items.
func (ip *interpreter) dropIdleExits(top *flow.Node, to *jumpTarget) {
	first := top.Index + slices.IndexFunc(ip.flow.Nodes[top.Index:], (*flow.Node).HasSteps)
	idle := func(e flow.Exit) bool { return top.Index <= e.From.Index && e.From.Index < first }
	to.breaks = slices.DeleteFunc(to.breaks, idle)
	for i, r := range ip.stack.current().returns {
		ip.stack.current().returns[i].exits = slices.DeleteFunc(r.exits, idle)
	}
}

// keepOldValuesExcept allows for a continue having skipped the round's writes. It cannot skip those of the loop's
// counters.
func (ip *interpreter) keepOldValuesExcept(counters []*value.Cell) {
	values := make([]value.Value, len(counters))
	for i, c := range counters {
		values[i] = c.Value
	}
	ip.memory.KeepOldValues(ip.memory.Region.Writes)
	for i, c := range counters {
		c.Value = values[i]
	}
}
