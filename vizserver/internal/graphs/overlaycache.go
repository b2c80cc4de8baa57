package graphs

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// OverlayCache lays one run over the graph that was chosen for it, or over its linear graph. It keeps the overlay for
// as long as the graph stays the same. The zero value is ready to use. It is not safe for concurrent use.
type OverlayCache struct {
	graph   *vizgraph.Graph
	overlay *overlay.Overlay
	// chain is nil unless the graph is linear.
	chain *chain
}

// Apply lays r over the chosen graph, and returns that graph too. opts.Rules defaults to the choice's.
func (o *OverlayCache) Apply(c Choice, r *run.Run, opts overlay.Options) (overlay.Result, *vizgraph.Graph) {
	switch {
	case c.Graph == nil:
		o.followChain(c.Phases, r)
	case c.Graph != o.graph || o.chain != nil:
		o.graph, o.overlay, o.chain = c.Graph, newOverlay(c), nil
	}
	opts.Rules = cmp.Or(opts.Rules, c.Rules)
	return o.overlay.Apply(r, opts), o.graph
}

// ApplyToPast lays an earlier state of the run over the graph of the latest Apply, so that a linear graph keeps its shape.
func (o *OverlayCache) ApplyToPast(r *run.Run, opts overlay.Options) overlay.Result {
	if o.overlay == nil {
		return overlay.Result{}
	}
	return o.overlay.Apply(r, opts)
}

func newOverlay(c Choice) *overlay.Overlay {
	if c.Locator != nil && c.Source != SourceConfig {
		return overlay.NewForScript(c.Graph)
	}
	return overlay.New(c.Graph)
}

func (o *OverlayCache) followChain(planned []string, r *run.Run) {
	wasLinear := o.chain != nil
	if !wasLinear || o.chain.name != r.Name || !slices.Equal(o.chain.planned, planned) || !o.chain.leadsTo(r) {
		o.chain = newChain(r.Name, planned)
	} else if len(o.chain.steps) == len(r.Steps) {
		return
	}
	o.chain.extend(r)
	if graph := o.chain.draw(); !wasLinear || !reflect.DeepEqual(graph, o.graph) {
		o.graph, o.overlay = graph, overlay.NewAssigned(graph, func(step *run.Step) string { return o.chain.nodeOf(step) })
	}
}
