package export

import (
	"cmp"
	"fmt"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

func encodeMermaid(r *outline) ([]byte, error) {
	type route struct{ from, to string }
	taken := map[route]bool{}
	for _, edge := range r.Graph.Edges {
		if edge.Taken {
			taken[route{edge.From, edge.To}] = true
		}
	}
	options := vizgraph.MermaidOptions{
		Status: map[string]string{}, Notes: map[string]string{},
		Taken: func(from, to string) bool { return taken[route{from, to}] },
	}
	if r.Status == api.Preview {
		return []byte(textutil.Printable(r.plan.Mermaid(options))), nil
	}
	for i := range r.Graph.Nodes {
		node := &r.Graph.Nodes[i]
		options.Status[node.ID], options.Notes[node.ID] = string(node.Status), nodeNote(node, r.plan.Node(node.ID))
	}
	return []byte(textutil.Printable(r.plan.Mermaid(options)) + caption(r)), nil
}

// nodeNote says a node's status in words, so that it does not rest on colour.
func nodeNote(node *api.Node, planned *vizgraph.Node) string {
	if planned.Kind == vizgraph.KindBranch {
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
	if planned.Terminal && node.Status != run.Skipped && node.Status != run.Pending {
		return "reached"
	}
	return digest.Join(", ", cmp.Or(counts, string(node.Status)), round, gate)
}

// caption is a box with what no node shows: the run's status, the steps that are on no node, and the user's actions.
// All its words are cwviz's own, so nothing needs escaping.
func caption(r *outline) string {
	unmapped := api.Counts{}
	for i := range r.Steps {
		if step := &r.Steps[i]; step.Node == "" && !step.Replaced {
			unmapped[step.Status]++
		}
	}
	text := digest.Join("<br/>", "Run "+r.StatusText, digest.Counts(r.Counts))
	if len(unmapped) > 0 {
		text += "<br/>on no node: " + digest.Counts(unmapped)
	}
	if len(r.Actions) > 0 {
		text += "<br/>" + textutil.Count(len(r.Actions), "action") + " by the user"
	}
	return "  caption[\"" + text + "\"]\n  style caption fill:none,stroke:none\n"
}
