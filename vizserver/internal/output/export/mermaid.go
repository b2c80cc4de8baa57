package export

import (
	"cmp"
	"fmt"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

func encodeMermaid(s *hub.Snapshot) ([]byte, error) {
	if s.Plan == nil {
		return nil, &api.Fault{Code: "no_graph", Message: "this file could not be drawn"}
	}
	type route struct{ from, to string }
	taken := map[route]bool{}
	for _, edge := range s.Run.Graph.Edges {
		if edge.Taken {
			taken[route{edge.From, edge.To}] = true
		}
	}
	options := vizgraph.MermaidOptions{
		Status: map[string]string{}, Notes: map[string]string{},
		Taken: func(from, to string) bool { return taken[route{from, to}] },
	}
	if s.Run.Status == api.Preview {
		return []byte(textutil.Printable(s.Plan.Mermaid(options))), nil
	}
	for i := range s.Run.Graph.Nodes {
		node := &s.Run.Graph.Nodes[i]
		options.Status[node.ID], options.Notes[node.ID] = string(node.Status), nodeNote(node)
	}
	return []byte(textutil.Printable(s.Plan.Mermaid(options)) + caption(&s.Run)), nil
}

// nodeNote says a node's status in words, so that it does not rest on colour.
func nodeNote(node *api.Node) string {
	if node.Kind == string(vizgraph.KindBranch) {
		return ""
	}
	var counts, round, gate string
	if digest.Total(node.Counts) > 1 {
		counts = digest.Counts(node.Counts)
	}
	if node.Round > 1 {
		round = fmt.Sprint("round ", node.Round)
	}
	if round != "" && node.MaxRounds > 0 {
		round += fmt.Sprint(" of ", node.MaxRounds)
	}
	if node.Gate {
		gate = "gated"
	}
	if node.Terminal && node.Status != run.Skipped && node.Status != run.Pending {
		return "reached"
	}
	return digest.Join(", ", cmp.Or(counts, string(node.Status)), round, gate)
}

// caption is a box with what no node tells. It holds no foreign text.
func caption(r *api.Run) string {
	unmapped := api.Counts{}
	for i := range r.Steps {
		if step := &r.Steps[i]; step.Node == "" && !step.Replaced {
			unmapped[step.Status]++
		}
	}
	text := digest.Join("<br/>", "Run "+digest.Status(&r.Summary), digest.Counts(r.Counts))
	if len(unmapped) > 0 {
		text += "<br/>on no node: " + digest.Counts(unmapped)
	}
	if len(r.Actions) > 0 {
		text += "<br/>" + textutil.Count(len(r.Actions), "action") + " by the user"
	}
	return "  caption[\"" + text + "\"]\n  style caption fill:none,stroke:none\n"
}
