package interpret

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

// An interpreter evaluates the syntax tree. Its methods each interpret one construct of JavaScript or of the
// workflow API, and keep their state in the parts below.
type interpreter struct {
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
	// finallyNodes holds the nodes made in finally blocks, which are interpreted once for each way out but drawn once.
	finallyNodes map[string]*flow.Node
	finallyDepth int
	// newlyRecursive holds the functions that this pass found to call themselves.
	newlyRecursive []ast.Node
	// finalCall is the call whose result ends the run.
	finalCall ast.Expression
	// significantTests counts the tests of verdicts, flags and rounds, which must each keep their own branch.
	significantTests int
	endings, depth   int
}

// carriedOver is what one pass over a script hands on to the next.
type carriedOver struct {
	resolve  Resolver
	children map[Ref]*script.Script
	// recursive holds the functions that are known to call themselves.
	recursive map[ast.Node]bool
}

// Script returns the flow of a script, and what was found on the way. The flow is incomplete if a finding is fatal.
func Script(s *script.Script, resolve Resolver) (*flow.Flow, *Reporter) {
	known := &carriedOver{resolve: resolve, children: map[Ref]*script.Script{}, recursive: map[ast.Node]bool{}}
	work := 0
	for passes := 1; ; passes++ {
		ip := newInterpreter(s, known)
		ip.flow.Work = work
		ip.findings.Guard(ip.topLevel)
		if len(ip.newlyRecursive) == 0 || passes == maxPasses {
			return ip.flow, ip.findings
		}
		for _, f := range ip.newlyRecursive {
			known.recursive[f] = true
		}
		work = ip.flow.Work
	}
}

func newInterpreter(s *script.Script, known *carriedOver) *interpreter {
	ip := &interpreter{
		root: s, carriedOver: known, flow: flow.New(), stack: &callStack{}, finallyNodes: map[string]*flow.Node{},
		findings: &Reporter{script: s, reported: map[reportKey]bool{}},
	}
	ip.memory = memory.New(s, ip.flow, ip.stack)
	ip.stack.calls = []*activeCall{{scope: ip.memory.Scope, endsRun: true}}
	ip.phases = &phaseLog{flow: ip.flow, memory: ip.memory, current: &value.Cell{Value: value.Undefined{}}}
	ip.jobs = &jobList{flow: ip.flow, memory: ip.memory, phases: ip.phases}
	ip.escapes = &escapeLog{flow: ip.flow, called: map[ast.Node]bool{}}
	return ip
}

// topLevel interprets the whole script.
func (ip *interpreter) topLevel() {
	ip.statements(ip.root.Body)
	ip.stack.calls[0].returnAt = 0
	ip.end(value.Undefined{}, 0)
	ip.jobs.endUnawaited()
	ip.checkEscaped()
}
