package graphs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

const (
	// mostInPhase is how many families of one phase get a node each; with more, they share one.
	// mostWithoutPhase is the same for steps that have no phase.
	mostInPhase      = 6
	mostWithoutPhase = 16
	// mostBoxes bounds the whole graph, which must stay quick to lay out.
	mostBoxes = 100
	endID     = "done"
)

// terminalIDs are kept for terminals, so that a stage with such a name is not taken for the end of the run.
var terminalIDs = []string{endID, "blocked", "needs-context"}

// A box is a node of a linear graph in the making.
type box struct {
	title, phase, stage string
	many                bool
	families            []*family
}

// Linear returns the graph of a run that has no better one: the stages and phases seen, in first-seen order,
// with the planned phases that have not begun, ending in "done". Steps with no stage share a node
// with those of their phase whose labels start with the same word.
func Linear(name string, planned []string, r *run.Run) *vizgraph.Graph {
	c := newChain(name, planned)
	c.extend(r)
	return c.draw()
}

// draw makes the graph, and tells each family its node.
func (c *chain) draw() *vizgraph.Graph {
	boxes := c.withPlanned(c.boxes())
	g := &vizgraph.Graph{Name: cmp.Or(c.name, "workflow")}
	var ids vizgraph.IDSet
	for _, id := range terminalIDs {
		ids.Take(id)
	}
	groups := map[string]string{}
	// A stage keeps its own name as its id wherever it can, so those are given out first.
	nodeIDs := make([]string, len(boxes), len(boxes)+1)
	for i, b := range boxes {
		if b.stage != "" && !slices.Contains(terminalIDs, b.stage) {
			nodeIDs[i] = ids.Take(b.stage)
		}
	}
	for i, b := range boxes {
		if b.stage == "" {
			nodeIDs[i] = ids.Take(idFromTitle(b.title))
		} else if nodeIDs[i] == "" {
			nodeIDs[i] = ids.Take("stage-" + b.stage)
		}
	}
	nodeIDs = append(nodeIDs, endID)

	for i, b := range boxes {
		if b.phase != "" && groups[b.phase] == "" {
			groups[b.phase] = ids.Take("phase-" + idFromTitle(b.phase))
			group := vizgraph.Group{ID: groups[b.phase], Label: phaseTitle(b.phase)}
			if child, ok := strings.CutPrefix(b.phase, vizgraph.ChildPhasePrefix); ok {
				group.Workflow = child
			}
			g.Groups = append(g.Groups, group)
		}
		n := vizgraph.Node{ID: nodeIDs[i], Label: b.title, Group: groups[b.phase], Stage: b.stage, OnPass: nodeIDs[i+1], OnFail: nodeIDs[i+1]}
		if b.many {
			n.FanOut = &vizgraph.FanOut{}
		}
		for _, f := range b.families {
			f.node = n.ID
		}
		g.Nodes = append(g.Nodes, n)
	}
	g.Entry, g.Nodes = nodeIDs[0], append(g.Nodes, vizgraph.Node{ID: endID, Label: "Done", Terminal: true})
	return g
}

// boxes gives each family a box of its own, with two exceptions. The families of a phase that has too many share one
// box, though fan-outs keep theirs while they are few. The families past mostBoxes share the last box.
func (c *chain) boxes() []*box {
	type crowd struct {
		families, fanOuts int
		shared            *box
	}
	crowds := map[string]*crowd{}
	for _, f := range c.families {
		if f.stage == "" {
			crowds[f.phase] = cmp.Or(crowds[f.phase], &crowd{})
			crowds[f.phase].families++
			if f.many {
				crowds[f.phase].fanOuts++
			}
		}
	}
	var boxes []*box
	for _, f := range c.families {
		most := mostInPhase
		if f.phase == "" {
			most = mostWithoutPhase
		}
		in := crowds[f.phase]
		crowded := f.stage == "" && in.families > most && (!f.many || in.fanOuts >= most)
		var b *box
		switch {
		case crowded && in.shared != nil:
			b = in.shared
		case len(boxes) >= mostBoxes:
			b = boxes[len(boxes)-1]
			*b = box{title: "Other agents", many: true, families: b.families}
		case crowded:
			b = &box{title: phaseTitle(f.phase), phase: f.phase, many: true}
			boxes, in.shared = append(boxes, b), b
		default:
			b = &box{title: cmp.Or(strings.TrimSpace(f.title()), phaseTitle(f.phase)), phase: f.firstPhase, stage: f.stage, many: f.many}
			boxes = append(boxes, b)
		}
		b.families = append(b.families, f)
	}
	return boxes
}

// withPlanned adds a box for each planned phase that has none, ahead of the phases planned after it.
func (c *chain) withPlanned(boxes []*box) []*box {
	planned := c.planned[:min(len(c.planned), mostBoxes)]
	for i, phase := range planned {
		if phase == "" || slices.ContainsFunc(boxes, func(b *box) bool { return b.phase == phase }) {
			continue
		}
		at := slices.IndexFunc(boxes, func(b *box) bool { return slices.Index(planned, b.phase) > i })
		if at < 0 {
			at = len(boxes)
		}
		boxes = slices.Insert(boxes, at, &box{title: phaseTitle(phase), phase: phase})
	}
	return boxes
}

func phaseTitle(phase string) string {
	return cmp.Or(strings.TrimSpace(strings.TrimPrefix(phase, vizgraph.ChildPhasePrefix)), "Agents")
}

func idFromTitle(title string) string { return cmp.Or(vizgraph.Slug(title), "agents") }
