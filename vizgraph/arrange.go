package vizgraph

// An Arrangement says how a graph is drawn from top to bottom, in all that does not depend on sizes or on a run.
//
// For a script that plans, retries a build up to three times and throws if that fails, and then ships:
//
//	Rows:  [plan] [build] [ship] [done]
//	Spine: plan build ship done
//	Forms: build → build is a Retry, build → failed an Exit; so the terminal "failed" is in no row
type Arrangement struct {
	// Rows hold node ids from left to right. Every Line that is not a back edge leads to a later row.
	// A terminal that only Exits lead to is in no row; every other node is in one.
	Rows [][]string
	// Spine is the main path from the entry to its end, with the bodies of the loops on it. It has at most one node of a row.
	Spine []string
	// Forms has the form of each of [Graph.Edges].
	Forms []Form
	// Folds nest without overlapping, and each comes after the one that holds it.
	Folds []Fold
}

// Form is how an edge is drawn.
type Form string

// The forms of an edge.
const (
	// Line is an arrow between two nodes.
	Line Form = ""
	// Retry is a loop that makes one call again. It is a badge on that call's card.
	Retry Form = "retry"
	// EachItem is a loop that makes one call for each item of a list in turn. It is a badge too.
	EachItem Form = "each"
	// Exit ends the run away from the main path. It is a tag on the node that it leaves.
	Exit Form = "exit"
)

// A Fold is a stretch of rows that can be drawn as one card: a phase, a child workflow, or a part of a long sequence.
type Fold struct {
	// ID is no node's id.
	ID    string
	Label string
	// Group is the id of the group that the rows are in; of the first, where phases run side by side. A part has none.
	Group string
	// Parent is the id of the fold that holds this one.
	Parent string
	// From is the first row, and To the one after the last.
	From, To int
}

// Arrange works out how the graph is drawn.
func (g *Graph) Arrange() Arrangement { return newFlow(g).arrange() }

func (f *flow) arrange() Arrangement {
	sections := f.sections()
	spine := f.mainPath(sections)
	rows := f.rows(sections)
	arranged := Arrangement{Spine: f.ids(f.withLoopBodies(spine, rows)), Forms: f.forms(spine, rows), Folds: f.folds(rows)}
	for _, r := range rows {
		arranged.Rows = append(arranged.Rows, f.ids(r.nodes))
	}
	if ends := f.rowOfEnds(arranged.Forms); len(ends) > 0 {
		arranged.Rows = append(arranged.Rows, f.ids(ends))
	}
	return arranged
}

func (f *flow) ids(nodes []int) []string {
	ids := make([]string, len(nodes))
	for i, node := range nodes {
		ids[i] = f.graph.Nodes[node].ID
	}
	return ids
}

// onward returns the places in f.edges of the edges that leave a node and do not go back.
func (f *flow) onward(node int) (edges []int) {
	if f.graph.Nodes[node].Terminal {
		return nil
	}
	for _, i := range f.out[node] {
		if !f.edges[i].Back {
			edges = append(edges, i)
		}
	}
	return edges
}

func (f *flow) target(edge int) int { return f.index[f.edges[edge].To] }

func (f *flow) ends(edge int) bool { return f.graph.Nodes[f.target(edge)].Terminal }
