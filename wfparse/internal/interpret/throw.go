package interpret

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

// catching interprets code whose throws are caught, and returns their exits.
func (ip *interpreter) catching(interpret func()) []flow.Exit {
	outer, own := ip.catcher, &catcher{call: ip.stack.current(), finallyBlocks: len(ip.stack.current().finallyBlocks)}
	ip.catcher = own
	interpret()
	ip.catcher = outer
	return own.thrown
}

func (ip *interpreter) throw(thrown value.Value, s *ast.ThrowStatement) {
	switch {
	case ip.flow.Unreachable():
	case ip.child != nil && ip.flow.Agents == ip.child.Agents:
		// A child workflow's throws on bad arguments are not drawn, just as those of the main script are not.
		ip.flow.Exits = nil
	case ip.catcher == nil:
		ip.runFinallyBlocks(0)
		ip.endInError(thrown, s)
	default:
		if ip.catcher.call == ip.stack.current() {
			ip.runFinallyBlocks(ip.catcher.finallyBlocks)
		} else {
			ip.runFinallyBlocks(0)
		}
		ip.catcher.thrown = append(ip.catcher.thrown, ip.flow.TakeExits()...)
		ip.flow.Effects++
	}
}

func (ip *interpreter) tryStatement(s *ast.TryStatement) {
	f := ip.stack.current()
	if s.Finally != nil {
		f.finallyBlocks = append(f.finallyBlocks, finallyBlock{s.Finally, ip.memory.Scope})
	}
	if s.Catch == nil {
		ip.block(s.Body.List)
	} else {
		ip.tryCatch(s)
	}
	if s.Finally != nil {
		ip.runFinallyBlocks(len(f.finallyBlocks) - 1)
		f.finallyBlocks = f.finallyBlocks[:len(f.finallyBlocks)-1]
	}
}

func (ip *interpreter) tryCatch(s *ast.TryStatement) {
	m, writes := ip.flow.Checkpoint(), ip.memory.WriteCount()
	thrown := ip.catching(func() { ip.block(s.Body.List) })
	passed := ip.flow.TakeExits()
	// Any statement of the block may throw. One link stands for them all. It starts at the end of the block,
	// or at its last agent if it never ends, or before it if it has no agent.
	switch last := ip.lastAgentSince(m); {
	case last == nil:
		ip.flow.Exits = m.Exits
	case len(passed) > 0:
		ip.flow.Exits = passed
	default:
		ip.flow.Exits = []flow.Exit{{From: last}}
	}
	failed := slices.Concat(ip.exitsWhen(flow.OnError), thrown)
	// The block may have stopped anywhere, so no flag that it sets is known in the handler.
	ip.memory.KeepOldValues(writes)
	failed = ip.side(failed, func() {
		for _, n := range ip.flow.Nodes[m.Nodes:] {
			if n.Role == flow.RoleSet {
				ip.flow.Append(&flow.Node{Role: flow.RoleSet, Flag: n.Flag, Value: value.Anything})
			}
		}
		outer := ip.memory.Scope
		ip.memory.Scope = &value.Scope{Outer: outer}
		if s.Catch.Parameter != nil {
			ip.bind(s.Catch.Parameter, value.Anything, ip.memory.Scope)
		}
		ip.statements(s.Catch.Body.List)
		ip.memory.Scope = outer
	})
	ip.flow.Exits = slices.Concat(passed, failed)
	ip.flow.RollBackIfIdle(m)
}

func (ip *interpreter) lastAgentSince(m flow.Checkpoint) *flow.Node {
	for _, n := range slices.Backward(ip.flow.Nodes[m.Nodes:]) {
		if n.HasSteps() {
			return n
		}
	}
	return nil
}

// runFinallyBlocks interprets the current function's finally blocks, the innermost first, until keep are left.
func (ip *interpreter) runFinallyBlocks(keep int) {
	f, inner := ip.stack.current(), ip.memory.Scope
	finals := f.finallyBlocks
	ip.finallyDepth++
	for i := len(finals) - 1; i >= keep && !ip.flow.Unreachable(); i-- {
		f.finallyBlocks, ip.memory.Scope = slices.Clip(finals[:i]), finals[i].scope
		ip.block(finals[i].block.List)
	}
	ip.finallyDepth--
	f.finallyBlocks, ip.memory.Scope = finals, inner
}
