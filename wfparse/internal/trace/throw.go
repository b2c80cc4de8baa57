package trace

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// A catcher gathers the exits of the throws within a try block, a job or a promise with a catch.
type catcher struct {
	thrown []flow.Exit
	// call and finallyBlocks tell which finally blocks lie outside the catcher.
	call          *activeCall
	finallyBlocks int
}

// A finallyBlock is a finally block that is yet to run.
type finallyBlock struct {
	block *ast.BlockStatement
	scope *value.Scope
}

// catching traces code whose throws are caught, and returns their exits.
func (t *tracer) catching(trace func()) []flow.Exit {
	outer, own := t.catcher, &catcher{call: t.stack.current(), finallyBlocks: len(t.stack.current().finallyBlocks)}
	t.catcher = own
	trace()
	t.catcher = outer
	return own.thrown
}

func (t *tracer) throw(thrown value.Value, s *ast.ThrowStatement) {
	switch {
	case t.flow.Unreachable():
	case t.child != nil && t.flow.Agents == t.child.Agents:
		// A child's checks of its arguments are left out, as the script's own are.
		t.flow.Exits = nil
	case t.catcher == nil:
		t.runFinallyBlocks(0)
		t.endInError(thrown, s)
	default:
		if t.catcher.call == t.stack.current() {
			t.runFinallyBlocks(t.catcher.finallyBlocks)
		} else {
			t.runFinallyBlocks(0)
		}
		t.catcher.thrown = append(t.catcher.thrown, t.flow.TakeExits()...)
		t.flow.Effects++
	}
}

func (t *tracer) tryStatement(s *ast.TryStatement) {
	f := t.stack.current()
	if s.Finally != nil {
		f.finallyBlocks = append(f.finallyBlocks, finallyBlock{s.Finally, t.memory.Scope})
	}
	if s.Catch == nil {
		t.block(s.Body.List)
	} else {
		t.tryCatch(s)
	}
	if s.Finally != nil {
		t.runFinallyBlocks(len(f.finallyBlocks) - 1)
		f.finallyBlocks = f.finallyBlocks[:len(f.finallyBlocks)-1]
	}
}

func (t *tracer) tryCatch(s *ast.TryStatement) {
	m, writes := t.flow.Checkpoint(), t.memory.WriteCount()
	thrown := t.catching(func() { t.block(s.Body.List) })
	passed := t.flow.TakeExits()
	// Any statement of the block may throw. One link stands for them all. It starts at the end of the block,
	// or at its last agent if it never ends, or before it if it has no agent.
	switch last := t.lastAgentSince(m); {
	case last == nil:
		t.flow.Exits = m.Exits
	case len(passed) > 0:
		t.flow.Exits = passed
	default:
		t.flow.Exits = []flow.Exit{{From: last}}
	}
	failed := slices.Concat(t.exitsWhen(flow.OnError), thrown)
	// The block may have stopped anywhere, so no flag that it sets is known in the handler.
	t.memory.KeepOldValues(writes)
	failed = t.side(failed, func() {
		for _, n := range t.flow.Nodes[m.Nodes:] {
			if n.Role == flow.RoleSet {
				t.flow.Append(&flow.Node{Role: flow.RoleSet, Flag: n.Flag, Value: value.Anything})
			}
		}
		outer := t.memory.Scope
		t.memory.Scope = &value.Scope{Outer: outer}
		if s.Catch.Parameter != nil {
			t.bind(s.Catch.Parameter, value.Anything, t.memory.Scope)
		}
		t.statements(s.Catch.Body.List)
		t.memory.Scope = outer
	})
	t.flow.Exits = slices.Concat(passed, failed)
	t.flow.RollBackIfIdle(m)
}

func (t *tracer) lastAgentSince(m flow.Checkpoint) *flow.Node {
	for _, n := range slices.Backward(t.flow.Nodes[m.Nodes:]) {
		if n.HasSteps() {
			return n
		}
	}
	return nil
}

// runFinallyBlocks traces the current function's finally blocks, the innermost first, until keep are left.
func (t *tracer) runFinallyBlocks(keep int) {
	f, inner := t.stack.current(), t.memory.Scope
	finals := f.finallyBlocks
	t.finallyDepth++
	for i := len(finals) - 1; i >= keep && !t.flow.Unreachable(); i-- {
		f.finallyBlocks, t.memory.Scope = slices.Clip(finals[:i]), finals[i].scope
		t.block(finals[i].block.List)
	}
	t.finallyDepth--
	f.finallyBlocks, t.memory.Scope = finals, inner
}
