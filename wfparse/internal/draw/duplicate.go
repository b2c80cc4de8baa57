package draw

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/naming"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// maxComparisons bounds the earlier nodes that each node is compared with to find its duplicates.
const maxComparisons = 4

// drawnAs returns the node that is drawn for n, which is n itself unless it was merged into another. Endings that
// have the same terminal are merged, and so are duplicates: uses of one agent() call that look alike and of which a
// run takes only one, as when both sides of a condition call the same helper.
func (p *pathGraph) drawnAs(n *flow.Node) *flow.Node { return cmp.Or(p.mergedInto[n], n) }

// mergeDuplicates fills mergedInto, and moves the paths of each merged node to the node that is drawn for it.
func (p *pathGraph) mergeDuplicates(reached []*flow.Node, paths map[*flow.Node][]path) {
	p.mergedInto = map[*flow.Node]*flow.Node{}
	p.mergeEndings(reached)
	sources := map[*flow.Node][]*flow.Node{}
	for _, from := range reached {
		for _, path := range paths[from] {
			if path.loop == nil && !slices.Contains(sources[path.to], from) {
				sources[path.to] = append(sources[path.to], from)
			}
		}
	}
	type lookKey struct {
		site  ast.Expression
		label string
	}
	lookAlikes := map[lookKey][]*flow.Node{}
	for _, n := range reached {
		if !n.HasSteps() {
			continue
		}
		looks := lookKey{n.Call.Expr, value.TemplateOf(n.Call.Label, textutil.MaxMessage).Pattern()}
		others := lookAlikes[looks]
		others = others[max(0, len(others)-maxComparisons):]
		i := slices.IndexFunc(others, func(other *flow.Node) bool {
			return naming.LookAlike(p.named(n), p.named(other)) && p.exclusive(n, other, sources, paths)
		})
		if i < 0 {
			lookAlikes[looks] = append(lookAlikes[looks], n)
			continue
		}
		original := others[i]
		p.mergedInto[n] = original
		paths[original] = append(paths[original], paths[n]...)
		sources[original] = append(sources[original], sources[n]...)
		p.named(original).Merge(p.named(n))
	}
	// The loops around duplicates are one loop too.
	type round struct {
		at   file.Idx
		head *flow.Node
	}
	loops := map[round]*flow.Loop{}
	for _, from := range reached {
		for i := range paths[from] {
			path := &paths[from][i]
			path.to = p.drawnAs(path.to)
			if path.loop != nil {
				key := round{path.loop.At, path.to}
				loops[key] = cmp.Or(loops[key], path.loop)
				path.loop = loops[key]
			}
		}
	}
}

func (p *pathGraph) mergeEndings(reached []*flow.Node) {
	ends := slices.DeleteFunc(slices.Clone(reached), func(n *flow.Node) bool { return n.Role != flow.RoleEnd })
	endings := make([]*flow.Ending, len(ends))
	for i, n := range ends {
		endings[i] = n.Ending
	}
	p.terminals = terminals(endings)
	first := map[*vizgraph.Node]*flow.Node{}
	for _, n := range ends {
		terminal := p.terminals[n.Ending]
		first[terminal] = cmp.Or(first[terminal], n)
		p.mergedInto[n] = first[terminal]
	}
}

// exclusive tells whether neither node leads to the other, and no fork starts them side by side.
func (p *pathGraph) exclusive(a, b *flow.Node, sources map[*flow.Node][]*flow.Node, paths map[*flow.Node][]path) bool {
	before := func(n *flow.Node) map[*flow.Node]bool {
		seen := map[*flow.Node]bool{n: true}
		for queue := []*flow.Node{n}; len(queue) > 0; queue = queue[1:] {
			for _, source := range sources[queue[0]] {
				p.spend(8)
				source = p.drawnAs(source)
				if !seen[source] {
					seen[source], queue = true, append(queue, source)
				}
			}
		}
		return seen
	}
	beforeA, beforeB := before(a), before(b)
	if beforeA[b] || beforeB[a] {
		return false
	}
	for fork := range beforeA {
		if fork.Role != flow.RoleFork || !beforeB[fork] {
			continue
		}
		for _, toA := range paths[fork] {
			if beforeA[p.drawnAs(toA.to)] && slices.ContainsFunc(paths[fork], func(toB path) bool {
				return toB.job != toA.job && beforeB[p.drawnAs(toB.to)] && (!beforeA[p.drawnAs(toB.to)] || !beforeB[p.drawnAs(toA.to)])
			}) {
				return false
			}
		}
	}
	return true
}
