package wfparse

import (
	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/draw"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/interpret"
	"github.com/cwviz/cwviz/wfparse/internal/script"
)

// MaxScriptBytes is the size of the largest script that Parse reads.
const MaxScriptBytes = script.MaxBytes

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

// Meta is the script's `export const meta`: its Name, Description and Phases.
type Meta = script.Meta

// Phase is one of the phases that meta announces, with its Title and Detail.
type Phase = script.Phase

// Parse draws the flowchart of a workflow script without running it. Any text is safe to give it.
func Parse(source string, opts Options) Result {
	s, fatal := script.Read(source)
	if fatal != nil {
		return Result{Meta: s.Meta, Findings: []Finding{*fatal}}
	}
	return interpretAndDraw(s, opts)
}

// ReadMeta returns what Parse would give as Result.Meta, and does not draw the script.
func ReadMeta(source string) Meta {
	s, _ := script.Read(source)
	return s.Meta
}

func interpretAndDraw(s *script.Script, opts Options) Result {
	f, findings := interpret.Script(s, opts.readChild)
	if f.Agents == 0 && !findings.Failed() {
		findings.Fail(CodeNoAgentCalls, 0, "the script never calls agent() or workflow()")
	}
	if s.Meta.Name == "" {
		findings.Fail(CodeMissingMeta, 0, "the script must begin with export const meta = {name: '…', description: '…'}")
	}
	result := Result{Meta: s.Meta}
	if !findings.Failed() {
		findings.Guard(func() {
			if d := drawAndReport(f, s.Meta, findings); d != nil {
				result.Graph, result.Locator = d.Graph, newLocator(f, d)
			}
		})
	}
	result.Findings = findings.Sorted()
	return result
}

// drawAndReport draws a flow, and reports what is only seen in doing so. It returns nil after a fatal finding.
func drawAndReport(f *flow.Flow, meta Meta, findings *interpret.Reporter) *draw.Drawing {
	d, ok := draw.Draw(f, meta)
	if !ok {
		findings.Fail(CodeUnsupportedControlFlow, findings.LatestCall, "it is not known what follows one of the script's agents")
		return nil
	}
	if d.Endless {
		findings.Note(CodeUnsupportedTerminal, findings.LatestCall, "the script has no way to end, and runs until it is stopped")
	}
	for _, l := range f.Loops {
		if drawn := d.Loop(l); drawn != nil && drawn.Over == "" && drawn.MaxRounds == 0 && !l.InChild {
			findings.Note(CodeMissingMaxRounds, l.At, "the number of rounds of this loop is not known before the run")
		}
	}
	return d
}

// readChild returns the script of a child workflow, or nil. A child that cannot be drawn by itself
// counts as not found, so that it does not cost its parent the graph.
func (o Options) readChild(ref interpret.Ref) (child *script.Script, bytesRead int) {
	if o.Resolve == nil {
		return nil, 0
	}
	source, found := o.Resolve(Ref(ref))
	if !found {
		return nil, 0
	}
	child, fatal := script.Read(source)
	if fatal != nil || interpretAndDraw(child, Options{}).Graph == nil {
		return nil, len(source)
	}
	return child, len(source)
}
