package interpret

import (
	"fmt"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/script"
	"github.com/cwviz/cwviz/wfparse/internal/syntax"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// A callStack holds the function calls that are being interpreted. The first is the top level of the script.
type callStack struct{ calls []*activeCall }

func (s *callStack) current() *activeCall { return s.calls[len(s.calls)-1] }

func (s *callStack) Depth() int { return len(s.calls) }

func (s *callStack) FunctionScope() *value.Scope { return s.current().scope }

func (s *callStack) InFunction() bool { return s.current().function != nil }

// An activeCall is one call of a function, or the top level of a script.
type activeCall struct {
	function *value.Function
	site     ast.Expression
	scope    *value.Scope
	// endsRun tells that the call's result is the run's, so that each return is an ending.
	endsRun bool
	// agents is the flow's count of agents when the call began.
	agents int
	// returns holds the returns so far.
	returns       []returnPoint
	jumpTargets   []*jumpTarget
	finallyBlocks []finallyBlock
	// caller is the script that holds site.
	caller *script.Script
	// calledItself is where the function was called from within itself.
	calledItself ast.Expression
	// recursion is set when an earlier pass found the function to be recursive.
	recursion *recursion
	// returnAt is the return statement that is being interpreted.
	returnAt file.Idx
	// dequeued is the number of nodes when the function took a job from a concurrency limiter's queue, or zero. A job is
	// interpreted as if it ran as soon as it was queued. So the returns by which it would wait are left out, and the limiter's
	// calls of itself are no recursion.
	dequeued int
}

// A returnPoint is one return of a call: what it gives, and from where.
type returnPoint struct {
	value value.Value
	exits []flow.Exit
}

// entriesOf counts the active calls of a function.
func (s *callStack) entriesOf(f *value.Function) (n int) {
	for _, outer := range s.calls {
		if outer.function != nil && outer.function.Syntax == f.Syntax {
			n++
		}
	}
	return n
}

// useOf returns a key that is the same whenever site is reached through the same calls.
func (s *callStack) useOf(site ast.Expression) string {
	key := fmt.Appendf(nil, "%p", site)
	for _, f := range s.calls {
		key = fmt.Appendf(key, "%p", f.site)
	}
	return string(key)
}

// isCalledByName tells whether the script calls the function as a helper, and does not just hand it to something.
func (f *activeCall) isCalledByName(call *ast.CallExpression) bool {
	at := f.function.Syntax.Idx0()
	isArgument := call.LeftParenthesis <= at && at <= call.RightParenthesis
	name := syntax.LastName(call.Callee)
	if c := f.function.Scope.LookUp(name); c != nil {
		own, ok := c.Value.(*value.Function)
		return ok && own.Syntax == f.function.Syntax
	}
	_, isMethod := syntax.Bare(call.Callee).(*ast.DotExpression)
	return isMethod && !isArgument
}
