package vizgraph

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"
)

// sketch writes an arrangement on one line: rows, spine, the edges that are no lines, and folds.
func sketch(g *Graph) string {
	arranged := g.Arrange()
	words := []string{fmt.Sprint(arranged.Rows), "spine " + strings.Join(arranged.Spine, " ")}
	for i, e := range g.Edges() {
		if form := arranged.Forms[i]; form != Line {
			words = append(words, fmt.Sprintf("%s %s>%s", form, e.From, e.To))
		}
	}
	for _, fold := range arranged.Folds {
		words = append(words, fmt.Sprintf("%s %d-%d", fold.Label, fold.From, fold.To))
	}
	return strings.Join(words, "; ")
}

func TestArrange(t *testing.T) {
	call := func(id, group string, next ...Route) Node { return Node{ID: id, Label: id, Group: group, Next: next} }
	mark := func(id string, kind Kind, next ...Route) Node { return Node{ID: id, Kind: kind, Next: next} }
	to := func(id string) Route { return Route{To: id} }
	done, threw := Node{ID: "done", Terminal: true}, Node{ID: "threw", Terminal: true, Throws: true}
	for name, c := range map[string]struct {
		nodes []Node
		want  string
	}{
		"a retry wrapper": {
			[]Node{call("a", "", to("a"), to("b"), to("threw")), call("b", "", to("b"), to("threw"), to("done")), threw, done},
			"[[a] [b] [done]]; spine a b done; retry a>a; exit a>threw; retry b>b; exit b>threw",
		},
		"a retry that a condition decides": {
			[]Node{call("a", "", to("if")), mark("if", KindBranch, to("a"), to("done")), done},
			"[[a] [if] [done]]; spine a if done; retry if>a",
		},
		"a loop of two calls": {
			[]Node{{ID: "a", OnPass: "done", OnFail: "fix"}, call("fix", "", to("a"), Route{To: "threw", Exhausted: true}), threw, done},
			"[[a] [fix] [done]]; spine a fix done; exit fix>threw",
		},
		"an early return, and a last call that can be skipped": {
			[]Node{call("a", "", to("done"), to("b")), call("b", "", to("c"), to("done")), call("c", "", to("done")), done},
			"[[a] [b] [c] [done]]; spine a b c done; exit a>done",
		},
		"a run that can only throw": {[]Node{call("a", "", to("threw")), threw}, "[[a] [threw]]; spine a threw"},
		"a phase that comes back": {
			[]Node{call("a", "p", to("b")), call("b", "q", to("c")), call("c", "p")},
			"[[a] [b] [c]]; spine a b c; P 0-1; Q 1-2; P 2-3",
		},
		"phases side by side": {
			[]Node{mark("a", KindFork, to("b"), to("c")), call("b", "p", to("join")), call("c", "q", to("join")), mark("join", KindJoin)},
			"[[a] [b c] [join]]; spine a b join; P · Q 0-3",
		},
		"a child workflow in a phase": {
			[]Node{call("a", "p", to("b")), call("b", "child", to("c")), call("c", "child")},
			"[[a] [b] [c]]; spine a b c; P 0-3; Child 1-3",
		},
	} {
		t.Run(name, func(t *testing.T) {
			groups := []Group{{ID: "p", Label: "P"}, {ID: "q", Label: "Q"}, {ID: "child", Label: "Child", Parent: "p"}}
			is.New(t).Equal(sketch(&Graph{Entry: "a", Groups: groups, Nodes: c.nodes}), c.want)
		})
	}
}

// stages returns a line of calls with no phases. Each can be tried again, and can end the run in a way of its own.
func stages(count int) *Graph {
	g := &Graph{Name: "stages", Entry: "s0"}
	for i := range count {
		id, gaveUp := fmt.Sprint("s", i), fmt.Sprint("gave-up-", i)
		g.Nodes = append(g.Nodes,
			Node{ID: id, Label: id, Next: []Route{{To: id}, {To: fmt.Sprint("s", i+1)}, {To: gaveUp}}},
			Node{ID: gaveUp, Label: gaveUp, Terminal: true, Throws: true})
	}
	g.Nodes = append(g.Nodes, Node{ID: fmt.Sprint("s", count), Label: "Done", Terminal: true})
	return g
}

func TestALongSequenceIsCutIntoPartsThatStayAsItGrows(t *testing.T) {
	is := is.New(t)
	short, long := stages(12).Arrange().Folds, stages(15).Arrange().Folds
	is.Equal(short[1], Fold{ID: "fold:row-4", Label: "s4 … s7", From: 4, To: 8})
	is.Equal(short, long[:len(short)])
	is.Equal(len(stages(mostPieces).Arrange().Folds), 0)
}

func anyGraph(random *rand.Rand) *Graph {
	g := &Graph{Entry: "n0", Groups: []Group{{ID: "g0"}, {ID: "g1"}, {ID: "g2", Parent: "g1"}, {ID: "g3", Parent: "g2"}}}
	size := 1 + random.IntN(40)
	for i := range size {
		n := Node{ID: fmt.Sprint("n", i), Group: []string{"", "g0", "g1", "g2", "g3"}[(i*5/size+random.IntN(6)/5)%5]}
		n.Kind = []Kind{KindAgent, KindAgent, KindAgent, KindBranch, KindFork, KindJoin}[random.IntN(6)]
		n.Terminal = random.IntN(8) == 0
		for range random.IntN(4) {
			if !n.Terminal {
				n.Next = append(n.Next, Route{To: fmt.Sprint("n", max(0, i-2+random.IntN(8)))})
			}
		}
		g.Nodes = append(g.Nodes, n)
	}
	return g
}

func TestAnyGraphIsArrangedWhole(t *testing.T) {
	for seed := range uint64(500) {
		g := anyGraph(rand.New(rand.NewPCG(seed, 1)))
		arranged := g.Arrange()
		check := func(holds bool, what string, about any) {
			if !holds {
				t.Fatalf("seed %d: %s: %v in %s", seed, what, about, sketch(g))
			}
		}
		rowOf, tagged := map[string]int{}, map[string]bool{}
		for r, ids := range arranged.Rows {
			for _, id := range ids {
				check(rowOf[id] == 0, "a node is in two places", id)
				rowOf[id] = r + 1
			}
		}
		for i, e := range g.Edges() {
			tagged[e.To] = tagged[e.To] || arranged.Forms[i] == Exit
			check(arranged.Forms[i] != Line || rowOf[e.From] > 0 && rowOf[e.To] > 0, "a line has no end", e)
			check(arranged.Forms[i] != Line || e.Back || rowOf[e.From] < rowOf[e.To], "a line does not lead down", e)
		}
		for _, n := range g.Nodes {
			check(rowOf[n.ID] > 0 || tagged[n.ID], "a node is not drawn", n.ID)
		}
		check(slices.IsSortedFunc(arranged.Spine, func(a, b string) int { return rowOf[a] - rowOf[b] }), "the spine turns back", arranged.Spine)
		folds := map[string]Fold{"": {To: len(arranged.Rows)}}
		ends := map[string]int{}
		for _, fold := range arranged.Folds {
			parent, known := folds[fold.Parent]
			check(known && max(parent.From, ends[fold.Parent]) <= fold.From && fold.From < fold.To && fold.To <= parent.To, "folds overlap", fold)
			check(folds[fold.ID] == Fold{}, "two folds have one id", fold)
			folds[fold.ID], ends[fold.Parent] = fold, fold.To
		}
	}
}

func TestMermaidFoldsWhatItWouldRefuse(t *testing.T) {
	is := is.New(t)
	is.True(!strings.Contains(stages(mermaidEdges/3).Mermaid(MermaidOptions{}), "folded"))

	many, wordy := stages(700), stages(100)
	for i := range wordy.Nodes {
		wordy.Nodes[i].Label += strings.Repeat(" and so on", 60)
	}
	for _, g := range []*Graph{many, wordy} {
		g.Node("s97").Gate = true
		text := g.Mermaid(MermaidOptions{
			Status: map[string]string{"s90": "error", "gave-up-90": "error"},
			Taken:  func(from, to string) bool { return from == "s90" && to == "gave-up-90" },
		})
		is.True(strings.Count(text, "->")+strings.Count(text, "==>") <= mermaidEdges && len(text) <= mermaidBytes)
		is.True(strings.Contains(text, "calls folded"))
		is.True(strings.Contains(text, `("s90`) && strings.Contains(text, `(["gave-up-90`)) // the failure is unfolded first
		is.Equal(strings.Count(text, "==>"), 1)
		is.True(strings.Contains(text, "1 gated") || strings.Contains(text, `("s97`))
	}
}

func BenchmarkArrange(b *testing.B) {
	g := stages(1000)
	for b.Loop() {
		g.Arrange()
	}
}
