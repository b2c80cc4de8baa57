package wfparse

import (
	"fmt"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// The bounds on tracing.
const (
	maxWork  = 1_000_000
	maxDepth = 12_000
	maxCalls = 100
	// maxNodes bounds the agent calls and endings; a run has at most that many agents.
	maxNodes = 1000
	// maxFlowNodes bounds all nodes of the flow, drawn or not.
	maxFlowNodes = 20 * maxNodes
)

// A tracer walks a script as if to run it, with values that may be unknown, taking both sides of each
// condition and one round of each loop. What it leaves behind is the flow.
type tracer struct {
	flow
	options Options
	// root is the script being drawn; script is the one that holds the current code, which may be a child's.
	root, script *script
	scope        *scope
	region       *region
	frames       []*frame
	writes       []write
	// mutations counts changes to objects and lists.
	mutations int
	// tellingTests counts the tests of verdicts, flags and rounds.
	tellingTests int
	endings      int
	// catcher gathers what is thrown; with none, a throw ends the run.
	catcher *catcher
	// cleanups holds the nodes made in finally blocks, which are traced once for each way out.
	cleanups map[string]*node
	cleaning int

	phase      *cell
	phaseCalls []value
	child      *child
	children   map[Ref]*script
	jobs       []*job

	// closures, called, methods and blindCall find the functions that may run without having been traced.
	closures  []*function
	called    map[ast.Node]bool
	methods   map[string]value
	blindCall *blindCall

	// recursive holds the functions that earlier tracings found to call themselves; newlyRecursive, those that this one found.
	recursive      map[ast.Node]bool
	newlyRecursive []ast.Node
	locator        *Locator

	// tail is the call whose result ends the run.
	tail        ast.Expression
	work, depth int
	at          file.Idx
	findings    []Finding
	reported    map[reportKey]bool
}

type reportKey struct {
	code Code
	at   file.Idx
}

// maxFindings bounds the findings, though the first fatal one is always kept.
const maxFindings = 100

// overrun is the panic that stops tracing at a limit.
type overrun struct{ message string }

func newTracer(s *script, options Options) *tracer {
	t := &tracer{
		options: options, root: s, script: s, region: &region{}, phase: &cell{value: undefined{}}, scope: &scope{},
		cleanups: map[string]*node{}, children: map[Ref]*script{}, called: map[ast.Node]bool{}, methods: map[string]value{},
		reported: map[reportKey]bool{}, recursive: map[ast.Node]bool{}, locator: &Locator{top: &callSite{}, queued: &callSite{}},
	}
	t.region.turn = t.region
	t.scope.put("args", &unknown{name: "args"}, t.region)
	t.scope = &scope{outer: t.scope}
	t.frames = []*frame{{scope: t.scope, ends: true}}
	t.exits = []exit{{from: t.advance(&node{})}}
	return t
}

// trace follows the whole script.
func (t *tracer) trace() {
	t.statements(t.root.Body)
	t.frames[0].returnAt = 0
	t.end(undefined{}, 0)
	t.endJobs()
	t.checkUntraced()
}

// guard runs work, and turns a panic into a finding.
func (t *tracer) guard(work func()) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case overrun:
			t.fail(CodeTooComplex, t.at, cause.message)
		default:
			// A viewer must outlive any script, so a fault here costs only the graph.
			t.fail(CodeUnsupportedControlFlow, t.at, fmt.Sprint(faultPrefix, cause))
		}
	}()
	work()
}

const faultPrefix = "cwviz could not follow the script: "

func (t *tracer) frame() *frame { return t.frames[len(t.frames)-1] }

func (t *tracer) spend(work int) {
	if t.work += work; t.work > maxWork || len(t.nodes) > maxFlowNodes || len(t.links) > 4*maxFlowNodes {
		panic(overrun{"the script's helpers expand too far to be followed"})
	}
}

// report adds a finding, once. One in a child workflow is placed at the call of that child.
func (t *tracer) report(code Code, at file.Idx, message string, fatal bool) {
	if t.child != nil {
		at, message = t.child.at, fmt.Sprintf("in workflow %q: %s", t.child.name, message)
	}
	if key := (reportKey{code, at}); !t.reported[key] && (len(t.findings) < maxFindings || fatal && !t.failed()) {
		t.reported[key], t.findings = true, append(t.findings, *t.root.finding(code, at, message, fatal))
	}
}

// note reports something unknown that leaves the structure certain.
func (t *tracer) note(code Code, at file.Idx, message string) { t.report(code, at, message, false) }

// fail reports something that leaves the structure uncertain.
func (t *tracer) fail(code Code, at file.Idx, message string) { t.report(code, at, message, true) }
