package naming

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// A Call is a call of the flow, with what has been worked out about its names.
type Call struct {
	*flow.Call
	// merged are the calls that were merged into this one.
	merged []*Call
	// name and shape, the template of the prompt, are worked out on first use.
	name  *Name
	shape value.Template
}

// Of wraps a call of the flow.
func Of(call *flow.Call) *Call { return &Call{Call: call} }

// Name returns what the call is called.
func (call *Call) Name() Name {
	if call.name == nil {
		name := nameCall(call)
		call.name = &name
	}
	return *call.name
}

func (call *Call) promptShape() value.Template {
	if call.shape.Literals == nil {
		call.shape = value.TemplateOf(call.Prompt, vizgraph.PromptBytes)
	}
	return call.shape
}

// LookAlike tells whether two calls have the same child workflow, phase, labels and prompt, as far as those are
// known.
func LookAlike(a, b *Call) bool {
	sameChild := a.Child == b.Child || a.Prompt == nil && a.Child.Name == b.Child.Name
	return sameChild && value.TemplateOf(a.Phase, textutil.MaxMessage).Pattern() == value.TemplateOf(b.Phase, textutil.MaxMessage).Pattern() &&
		slices.Equal(a.promptShape().Literals, b.promptShape().Literals) && slices.Equal(a.Name().specific, b.Name().specific)
}

// Merge makes a call stand for a duplicate of it too.
func (call *Call) Merge(duplicate *Call) {
	call.Phases = value.Union(call.Phases, duplicate.Phases)
	call.merged = append(call.merged, duplicate)
	if duplicate.FanOut != nil && (call.FanOut == nil || *call.FanOut != *duplicate.FanOut) || duplicate.FanOut == nil && call.FanOut != nil {
		either := *cmp.Or(call.FanOut, duplicate.FanOut)
		either.Count, call.FanOut = 0, &either
	}
}
