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
func (l *OverlayCache) Apply(c Choice, r *run.Run, opts overlay.Options) (overlay.Result, *vizgraph.Graph) {
	switch {
	case c.Graph == nil:
		l.followChain(c.Phases, r)
	case c.Graph != l.graph || l.chain != nil:
		l.graph, l.overlay, l.chain = c.Graph, overlay.New(c.Graph), nil
	}
	opts.Rules = cmp.Or(opts.Rules, c.Rules)
	return l.overlay.Apply(r, opts), l.graph
}

func (l *OverlayCache) followChain(planned []string, r *run.Run) {
	wasLinear := l.chain != nil
	if !wasLinear || l.chain.name != r.Name || !slices.Equal(l.chain.planned, planned) || !l.chain.leadsTo(r) {
		l.chain = newChain(r.Name, planned)
	} else if len(l.chain.steps) == len(r.Steps) {
		return
	}
	l.chain.extend(r)
	if graph := l.chain.draw(); !wasLinear || !reflect.DeepEqual(graph, l.graph) {
		l.graph, l.overlay = graph, overlay.NewAssigned(graph, func(step *run.Step) string { return l.chain.nodeOf(step) })
	}
}
