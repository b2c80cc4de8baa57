package vizgraph

import "slices"

// A section is a stretch of the flow that is in one phase, or in several that run side by side.
// A phase that the script comes back to has several sections, so that each can have rows of its own.
type section struct {
	// groups are the innermost groups of the section's calls. The empty id stands for calls in no group.
	groups []string
	// nodes are in an order in which they can run.
	nodes []int
}

// A row is the nodes that stand side by side.
type row struct {
	nodes  []int
	groups []string
}

// sections cuts the nodes, less the terminals, into stretches such that every edge that does not go back stays in its
// section or leads to a later one. It stays in a phase for as long as it can, and otherwise follows the order of the nodes.
func (f *flow) sections() []section {
	waiting := make([]int, len(f.graph.Nodes))
	for node := range f.graph.Nodes {
		for _, i := range f.onward(node) {
			waiting[f.target(i)]++
		}
	}
	var ready []int
	for node, n := range f.graph.Nodes {
		if waiting[node] == 0 && !n.Terminal {
			ready = append(ready, node)
		}
	}
	var cut sectionCutter
	for len(ready) > 0 {
		at := max(0, slices.IndexFunc(ready, func(node int) bool { return cut.continues(&f.graph.Nodes[node]) }))
		node := ready[at]
		ready = slices.Delete(ready, at, at+1)
		cut.add(node, &f.graph.Nodes[node], f.groupsSideBySide(node))
		for _, i := range f.onward(node) {
			to := f.target(i)
			if waiting[to]--; waiting[to] == 0 && !f.ends(i) {
				place, _ := slices.BinarySearch(ready, to)
				ready = slices.Insert(ready, place, to)
			}
		}
	}
	return append(cut.done, section{groups: []string{""}, nodes: cut.held})
}

// groupsSideBySide returns the phases that a fork starts at once, if there are several.
func (f *flow) groupsSideBySide(node int) (groups []string) {
	if f.graph.Nodes[node].Kind != KindFork {
		return nil
	}
	for _, i := range f.onward(node) {
		if n := &f.graph.Nodes[f.target(i)]; n.HasSteps() && !slices.Contains(groups, n.Group) {
			groups = append(groups, n.Group)
		}
	}
	if len(groups) < 2 {
		return nil
	}
	return groups
}

// A sectionCutter takes nodes in the order that they run, and starts a section where the phase changes.
type sectionCutter struct {
	done []section
	// groups are those that still continue the last section.
	groups []string
	// held are conditions and forks that go with whichever call comes next.
	held []int
}

func (c *sectionCutter) continues(n *Node) bool {
	return len(c.groups) > 0 && (n.Kind == KindJoin || slices.Contains(c.groups, n.Group))
}

func (c *sectionCutter) add(node int, n *Node, sideBySide []string) {
	c.held = append(c.held, node)
	switch {
	case sideBySide != nil:
		c.start(sideBySide)
	case c.continues(n) && (n.HasSteps() || n.Kind == KindJoin):
	case n.HasSteps():
		c.start([]string{n.Group})
	default:
		return
	}
	last := &c.done[len(c.done)-1]
	last.nodes, c.held = append(last.nodes, c.held...), nil
	if n.Kind == KindJoin && len(c.groups) > 1 {
		c.groups = nil
	}
}

func (c *sectionCutter) start(groups []string) {
	c.done, c.groups = append(c.done, section{groups: groups}), groups
}

// rows puts each node as high in its section as the nodes before it allow.
func (f *flow) rows(sections []section) (rows []row) {
	level := make([]int, len(f.graph.Nodes))
	for _, s := range sections {
		first := len(rows)
		for _, node := range s.nodes {
			level[node] = max(level[node], first)
			if level[node] == len(rows) {
				rows = append(rows, row{groups: s.groups})
			}
			rows[level[node]].nodes = append(rows[level[node]].nodes, node)
			for _, i := range f.onward(node) {
				level[f.target(i)] = max(level[f.target(i)], level[node]+1)
			}
		}
	}
	return rows
}

// rowOfEnds returns the terminals that are not just tags.
func (f *flow) rowOfEnds(forms []Form) (ends []int) {
	for node, n := range f.graph.Nodes {
		if n.Terminal && (len(f.in[node]) == 0 || slices.ContainsFunc(f.in[node], func(i int) bool { return forms[i] == Line })) {
			ends = append(ends, node)
		}
	}
	return ends
}
