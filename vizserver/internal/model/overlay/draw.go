package overlay

import (
	"cmp"
	"encoding/json"
	"hash/fnv"
	"strconv"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// draw returns the graph as it stands before a run.
func draw(p *topology) api.Graph {
	arranged := p.graph.Arrange()
	g := api.Graph{
		Rows:   arranged.Rows,
		Spine:  arranged.Spine,
		Entry:  p.graph.Entry,
		Groups: make([]api.Group, len(p.graph.Groups)),
		Nodes:  make([]api.Node, len(p.nodes)),
		Edges:  make([]api.Edge, len(p.edges)),
	}
	for i, group := range p.graph.Groups {
		g.Groups[i] = api.Group{ID: group.ID, Label: group.Label, Detail: group.Detail, Parent: group.Parent, Workflow: group.Workflow}
	}
	for i := range p.nodes {
		g.Nodes[i] = drawNode(p, &p.nodes[i])
	}
	for i, e := range p.edges {
		g.Edges[i] = api.Edge{ID: "e" + strconv.Itoa(i), From: e.From, To: e.To, Label: e.Caption(), Back: e.Back, Form: string(arranged.Forms[i])}
	}
	for _, fold := range arranged.Folds {
		g.Folds = append(g.Folds, api.Fold(fold))
	}
	hash := fnv.New64a()
	_ = json.NewEncoder(hash).Encode(g) // neither the types nor the writer can fail
	g.Shape = strconv.FormatUint(hash.Sum64(), 36)
	return g
}

func drawNode(p *topology, n *node) api.Node {
	drawn := api.Node{
		ID: n.ID, Label: n.Label, Kind: cmp.Or(string(n.Kind), "agent"), Group: n.Group, Line: n.Line, CallLine: n.CallLine,
		Terminal: n.Terminal, Gate: n.Gate, Status: run.Pending,
	}
	if n.Terminal {
		drawn.Kind = "terminal"
	}
	if !n.HasSteps() {
		return drawn
	}
	switch {
	case n.FanOut != nil:
		drawn.FanOut, drawn.Over = true, n.FanOut.Over
		// A list around the fan-out adds each pass's agents to the node.
		if n.list == none {
			drawn.Expected = n.FanOut.Count
		}
	case n.list != none:
		drawn.FanOut, drawn.Over = true, p.loops[n.list].Over
	}
	if n.retry != none {
		drawn.Looped, drawn.MaxRounds = true, p.loops[n.retry].MaxRounds
	}
	return drawn
}
