package vizgraph

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// MermaidOptions lays a run over the flowchart. The zero value draws the plain graph.
type MermaidOptions struct {
	// Status maps node ids to statuses such as "pass" or "running". Unknown statuses are drawn plain.
	Status map[string]string
	// Notes maps node ids to a second line of text.
	Notes map[string]string
	// Taken tells which edges the run took; they are drawn thick.
	Taken func(from, to string) bool
}

// statusStyles set the text colour too, so that they read on light and dark pages.
var statusStyles = [...]struct{ status, style string }{
	{"running", "fill:#dbeafe,stroke:#2563eb,stroke-width:2px,color:#172554"},
	{"retry", "fill:#ede9fe,stroke:#7c3aed,stroke-width:2px,color:#2e1065"},
	{"waiting", "fill:#fef3c7,stroke:#d97706,stroke-width:2px,color:#451a03"},
	{"pass", "fill:#dcfce7,stroke:#16a34a,color:#052e16"},
	{"done", "fill:#e2e8f0,stroke:#475569,color:#0f172a"},
	{"fail", "fill:#fee2e2,stroke:#dc2626,color:#450a0a"},
	{"error", "fill:#fecaca,stroke:#991b1b,stroke-width:2px,color:#450a0a"},
	{"interrupted", "fill:#ffedd5,stroke:#c2410c,color:#431407"},
	{"skipped", "fill:#f8fafc,stroke:#94a3b8,stroke-dasharray:4 3,color:#64748b"},
}

// Mermaid returns the graph as the text of a Mermaid flowchart. Any label shows as typed.
// Of a graph that is larger than Mermaid takes, some [Fold]s are drawn as one node each.
func (g *Graph) Mermaid(opts MermaidOptions) string {
	f := newFlow(g)
	if text, fits := newChart(g, f.edges, opts).write(); fits {
		return text
	}
	return f.foldedMermaid(opts)
}

// A chart numbers its nodes and groups, since an id such as "end" would be read as Mermaid.
type chart struct {
	graph *Graph
	index map[string]int
	edges []Edge
	opts  MermaidOptions
	text  strings.Builder
	// members and inner list the nodes and the groups in each group.
	members, inner map[string][]int
	// ways counts the edges that leave each node.
	ways        map[string]int
	drawnGroups []string
}

func newChart(g *Graph, edges []Edge, opts MermaidOptions) *chart {
	c := &chart{graph: g, index: g.indexByID(), edges: edges, opts: opts, members: map[string][]int{}, inner: map[string][]int{}, ways: map[string]int{}}
	groups := map[string]bool{}
	for i, group := range g.Groups {
		groups[group.ID] = true
		c.inner[group.Parent] = append(c.inner[group.Parent], i)
	}
	for i, n := range g.Nodes {
		if !groups[n.Group] {
			n.Group = ""
		}
		c.members[n.Group] = append(c.members[n.Group], i)
	}
	for _, e := range edges {
		c.ways[e.From]++
	}
	return c
}

// write returns the chart's text, and whether Mermaid takes it.
func (c *chart) write() (text string, fits bool) {
	c.text.WriteString("flowchart TD\n")
	c.writeGroup("", "  ")
	c.writeEdges()
	c.writeStyles()
	return c.text.String(), len(c.edges) <= mermaidEdges && c.text.Len() <= mermaidBytes
}

// isEmpty tells whether a group has no node in it, at any depth.
func (c *chart) isEmpty(id string) bool {
	return len(c.members[id]) == 0 && !slices.ContainsFunc(c.inner[id], func(i int) bool { return !c.isEmpty(c.graph.Groups[i].ID) })
}

func (c *chart) writeGroup(id, indent string) {
	for _, i := range c.members[id] {
		fmt.Fprintf(&c.text, "%sn%d%s\n", indent, i, c.shape(&c.graph.Nodes[i]))
	}
	inner := c.inner[id]
	delete(c.inner, id)
	for _, i := range inner {
		group := c.graph.Groups[i]
		if c.isEmpty(group.ID) {
			continue
		}
		c.drawnGroups = append(c.drawnGroups, "g"+strconv.Itoa(i))
		fmt.Fprintf(&c.text, "%ssubgraph g%d[\"%s\"]\n", indent, i, mermaidText(group.Label))
		c.writeGroup(group.ID, indent+"  ")
		fmt.Fprintf(&c.text, "%send\n", indent)
	}
}

func (c *chart) shape(n *Node) string {
	text, note := mermaidText(n.Label), c.opts.Notes[n.ID]
	if note == "" && n.FanOut != nil {
		note = n.FanOut.caption()
	}
	if note != "" {
		text += "<br/>" + mermaidText(note)
	}
	switch {
	case n.Terminal:
		return `(["` + text + `"])`
	case n.Kind == KindFork || n.Kind == KindJoin:
		return `((" "))`
	case n.Kind == KindBranch:
		return `{{"` + text + `"}}`
	case n.Kind == KindWorkflow || n.FanOut != nil:
		return `[["` + text + `"]]`
	}
	return `("` + text + `")`
}

func (f *FanOut) caption() string {
	switch {
	case f.Count > 0:
		return "× " + strconv.Itoa(f.Count)
	case f.Over != "":
		return "each of " + f.Over
	}
	return "each item"
}

func (c *chart) writeEdges() {
	for _, e := range c.edges {
		arrow := "-->"
		if c.opts.Taken != nil && c.opts.Taken(e.From, e.To) {
			arrow = "==>"
		} else if e.Back || e.Exhausted {
			arrow = "-.->"
		}
		if caption := c.caption(e); caption != "" {
			arrow += `|"` + mermaidText(caption) + `"|`
		}
		fmt.Fprintf(&c.text, "  n%d %s n%d\n", c.index[e.From], arrow, c.index[e.To])
	}
}

func (c *chart) caption(e Edge) string {
	switch caption := e.Caption(); {
	case caption == "" && e.Back:
		return "again"
	case caption == Pass && c.ways[e.From] == 1:
		return ""
	default:
		return caption
	}
}

func (c *chart) writeStyles() {
	class := func(name, style string, ids []string) {
		if len(ids) > 0 {
			fmt.Fprintf(&c.text, "  classDef %s %s\n  class %s %s\n", name, style, strings.Join(ids, ","), name)
		}
	}
	class("band", "fill:#94a3b81a,stroke:#94a3b866", c.drawnGroups)
	for _, s := range statusStyles {
		var ids []string
		for i := range c.graph.Nodes {
			if c.opts.Status[c.graph.Nodes[i].ID] == s.status {
				ids = append(ids, "n"+strconv.Itoa(i))
			}
		}
		class(s.status, s.style, ids)
	}
}

// mermaidText writes as an entity each character that Mermaid, Markdown or HTML could give a meaning.
func mermaidText(text string) string {
	// Mermaid looks for these even inside quotes: icons, links, style lines and direction lines.
	risky := slices.ContainsFunc([]string{"fa-", "://", "style", "classDef", "direction"}, func(word string) bool {
		return strings.Contains(text, word)
	})
	var out strings.Builder
	for i, r := range strings.Join(strings.Fields(text), " ") {
		switch {
		case unicode.IsControl(r):
			out.WriteRune(unicode.ReplacementChar)
		case r == 'ﬂ', r == '¶', r == '$' && strings.Contains(text, "$$"):
			// These start a formula or one of Mermaid's own escapes even as entities, so a word joiner follows.
			fmt.Fprintf(&out, "#%d;#8288;", r)
		case unicode.IsLetter(r), unicode.IsDigit(r), r > unicode.MaxLatin1, r == '×',
			i > 0 && !risky && strings.ContainsRune(" -,/?'=!:", r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	if out.Len() == 0 {
		return " "
	}
	return out.String()
}
