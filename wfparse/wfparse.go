package wfparse

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
)

// MaxScriptBytes is the size of the largest script that Parse reads.
const MaxScriptBytes = 2 << 20

// Options adjusts Parse. The zero value is ready to use.
type Options struct {
	// Resolve finds the script of a child workflow. Without it, a child is drawn as one node.
	Resolve func(ref Ref) (source string, ok bool)
}

// Ref is the first argument of a workflow() call. One of its fields is set.
type Ref struct {
	Name, ScriptPath string
}

// Result is all that Parse learned of a script.
type Result struct {
	// Graph is nil when the structure is not certain; a fatal finding then says why.
	Graph *vizgraph.Graph
	// Locator ties a running script to Graph. It is nil when Graph is.
	Locator *Locator
	// Meta is filled whenever it can be read, even with no graph.
	Meta Meta
	// Findings are in the order of their places in the script.
	Findings []Finding
}

// Meta is the script's `export const meta`.
type Meta struct {
	Name, Description string
	Phases            []Phase
}

// Phase is one of the phases that meta announces.
type Phase struct {
	Title, Detail string
}

// Parse draws the flowchart of a workflow script without running it. Any text is safe to give it.
func Parse(source string, opts Options) Result {
	s, fatal := readScript(source)
	if fatal != nil {
		return Result{Meta: s.meta, Findings: []Finding{*fatal}}
	}
	return draw(s, opts)
}

// ReadMeta returns what Parse would give as Result.Meta, and does not draw the script.
func ReadMeta(source string) Meta {
	s, _ := readScript(source)
	return s.meta
}

func draw(s *script, opts Options) Result {
	t := newTracer(s, opts)
	t.guard(t.trace)
	for tracings := 1; len(t.newlyRecursive) > 0 && tracings < maxTracings; tracings++ {
		earlier := t
		t = newTracer(s, opts)
		t.recursive, t.children, t.work = earlier.recursive, earlier.children, earlier.work
		for _, f := range earlier.newlyRecursive {
			t.recursive[f] = true
		}
		t.guard(t.trace)
	}
	if t.agents == 0 && !t.failed() {
		t.fail(CodeNoAgentCalls, 0, "the script never calls agent() or workflow()")
	}
	if s.meta.Name == "" {
		t.fail(CodeMissingMeta, 0, "the script must begin with export const meta = {name: '…', description: '…'}")
	}
	result := Result{Meta: s.meta}
	if !t.failed() {
		t.guard(func() { result.Graph = t.picture() })
	}
	if result.Graph != nil {
		result.Locator = t.locator
	}
	result.Findings = t.findings
	slices.SortStableFunc(result.Findings, func(a, b Finding) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return result
}

func (t *tracer) failed() bool {
	return slices.ContainsFunc(t.findings, func(f Finding) bool { return f.Fatal })
}

// picture draws the traced flow, and reports what only the picture shows.
func (t *tracer) picture() *vizgraph.Graph {
	p := newPlan(newSketch(&t.flow))
	if p.strands() {
		t.fail(CodeUnsupportedControlFlow, t.at, "it is not known what follows one of the script's agents")
		return nil
	}
	d := newDrawing(p, t.root.meta)
	if len(p.terminals) == 0 {
		t.note(CodeUnsupportedTerminal, t.at, "the script has no way to end, and runs until it is stopped")
		d.graph.Nodes = append(d.graph.Nodes, vizgraph.Node{ID: d.nodeIDs.Take("stopped"), Label: "Stopped", Terminal: true})
	}
	for _, l := range t.loops {
		if drawn := d.loops[l]; drawn != nil && drawn.Over == "" && drawn.MaxRounds == 0 && !l.inChild {
			t.note(CodeMissingMaxRounds, l.at, "the number of rounds of this loop is not known before the run")
		}
	}
	d.fillLocator(t.locator)
	return d.graph
}
