package trace

import (
	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/memory"
	"github.com/cwviz/cwviz/wfparse/internal/script"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

const (
	// maxDepth bounds the nesting of expressions and statements, across calls.
	maxDepth = 12_000
	// maxCalls bounds the nesting of calls.
	maxCalls = 100
)

// Ref is the first argument of a workflow() call. One of its fields is set.
type Ref struct {
	Name, ScriptPath string
}

// A Resolver returns the script of a child workflow, or nil, and how many bytes it read for that.
type Resolver func(ref Ref) (child *script.Script, bytesRead int)

// A tracer evaluates the syntax tree. Its methods each trace one construct of JavaScript or of the
// workflow API, and keep their state in the parts below.
type tracer struct {
	flow     *flow.Flow
	memory   *memory.Memory
	stack    *callStack
	jobs     *jobList
	phases   *phaseLog
	escapes  *escapeLog
	findings *Reporter
	*carriedOver

	// root is the script being drawn; child is the child workflow that the current code is in, or nil.
	root  *script.Script
	child *flow.Child
	// catcher gathers what is thrown; with none, a throw ends the run.
	catcher *catcher
	// finallyNodes holds the nodes made in finally blocks, which are traced once for each way out but drawn once.
	finallyNodes map[string]*flow.Node
	finallyDepth int
	// newlyRecursive holds the functions that this tracing found to call themselves.
	newlyRecursive []ast.Node
	// finalCall is the call whose result ends the run.
	finalCall ast.Expression
	// significantTests counts the tests of verdicts, flags and rounds, which must each keep their own branch.
	significantTests int
	endings, depth   int
}

// carriedOver is what one tracing of a script hands on to the next.
type carriedOver struct {
	resolve  Resolver
	children map[Ref]*script.Script
	// recursive holds the functions that are known to call themselves.
	recursive map[ast.Node]bool
}

// Trace returns the flow of a script, and what was found on the way. The flow is incomplete if a finding is fatal.
func Trace(s *script.Script, resolve Resolver) (*flow.Flow, *Reporter) {
	known := &carriedOver{resolve: resolve, children: map[Ref]*script.Script{}, recursive: map[ast.Node]bool{}}
	work := 0
	for tracings := 1; ; tracings++ {
		t := newTracer(s, known)
		t.flow.Work = work
		t.findings.Guard(t.trace)
		if len(t.newlyRecursive) == 0 || tracings == maxTracings {
			return t.flow, t.findings
		}
		for _, f := range t.newlyRecursive {
			known.recursive[f] = true
		}
		work = t.flow.Work
	}
}

func newTracer(s *script.Script, known *carriedOver) *tracer {
	t := &tracer{
		root: s, carriedOver: known, flow: flow.New(), stack: &callStack{}, finallyNodes: map[string]*flow.Node{},
		findings: &Reporter{script: s, reported: map[reportKey]bool{}},
	}
	t.memory = memory.New(s, t.flow, t.stack)
	t.stack.calls = []*activeCall{{scope: t.memory.Scope, endsRun: true}}
	t.phases = &phaseLog{flow: t.flow, memory: t.memory, current: &value.Cell{Value: value.Undefined{}}}
	t.jobs = &jobList{flow: t.flow, memory: t.memory, phases: t.phases}
	t.escapes = &escapeLog{flow: t.flow, called: map[ast.Node]bool{}}
	return t
}

// trace follows the whole script.
func (t *tracer) trace() {
	t.statements(t.root.Body)
	t.stack.calls[0].returnAt = 0
	t.end(value.Undefined{}, 0)
	t.jobs.endUnawaited()
	t.checkEscaped()
}
