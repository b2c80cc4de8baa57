package wfparse_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse"
)

// A piece is a part of a random script, with a Go function that does what it does.
type piece struct {
	source string
	run    func(*execution) jump
}

// A jump is how a piece ends: "" to go on, "break", "continue", "throw", or the status that it returns.
type jump string

// An execution is one run of a random script, with random verdicts.
type execution struct {
	random       *rand.Rand
	labels       []string
	passed, flag bool
	result       jump
	rounds       []int
}

type generator struct {
	*rand.Rand
	agents, loops, tries int
}

func (g *generator) agent() piece {
	g.agents++
	label := fmt.Sprint("a", g.agents)
	return piece{fmt.Sprintf("r = await agent('Go.', { label: '%s' });", label), func(e *execution) jump {
		e.labels, e.passed = append(e.labels, label), e.random.IntN(2) == 0
		return ""
	}}
}

func (g *generator) condition(depth int) (string, func(*execution) bool) {
	switch kind := g.IntN(8); {
	case kind == 0 && depth > 0:
		left, isLeft := g.condition(depth - 1)
		right, isRight := g.condition(depth - 1)
		if g.IntN(2) == 0 {
			return "(" + left + " && " + right + ")", func(e *execution) bool { return isLeft(e) && isRight(e) }
		}
		return "!(" + left + " || " + right + ")", func(e *execution) bool { return !isLeft(e) && !isRight(e) }
	case kind == 1:
		return "flag", func(e *execution) bool { return e.flag }
	case kind == 2:
		return "!flag", func(e *execution) bool { return !e.flag }
	case kind == 3:
		return "r.verdict === 'PASS'", func(e *execution) bool { return e.passed }
	case kind == 4:
		return "r?.verdict !== 'PASS'", func(e *execution) bool { return !e.passed }
	case kind == 5 && g.loops > 0:
		return "i >= 2", func(e *execution) bool { return e.rounds[len(e.rounds)-1] >= 2 }
	case kind == 6:
		return "result?.status === 'BLOCKED'", func(e *execution) bool { return e.result == "BLOCKED" }
	}
	return "Math.random() < 0.5", func(e *execution) bool { return e.random.IntN(2) == 0 }
}

func (g *generator) block(depth int) piece {
	var pieces []piece
	var source strings.Builder
	for range 1 + g.IntN(3) {
		pieces = append(pieces, g.statement(depth))
		source.WriteString(pieces[len(pieces)-1].source + "\n")
	}
	return piece{"{\n" + source.String() + "}", func(e *execution) jump {
		for _, p := range pieces {
			if j := p.run(e); j != "" {
				return j
			}
		}
		return ""
	}}
}

func (g *generator) statement(depth int) piece {
	switch kind := g.IntN(13); {
	case kind < 2 && depth > 0:
		test, holds := g.condition(2)
		yes, no := g.block(depth-1), g.block(depth-1)
		return piece{"if (" + test + ") " + yes.source + " else " + no.source, func(e *execution) jump {
			if holds(e) {
				return yes.run(e)
			}
			return no.run(e)
		}}
	case kind == 2 && depth > 0:
		return g.loop(depth - 1)
	case kind == 3 && depth > 0:
		return g.helper(depth - 1)
	case kind == 4:
		value := g.IntN(2) == 0
		return piece{fmt.Sprintf("flag = %v;", value), func(e *execution) jump { e.flag = value; return "" }}
	case kind == 7:
		return piece{"flag = r.verdict === 'PASS';", func(e *execution) jump { e.flag = e.passed; return "" }}
	case kind == 8 && depth > 0:
		return g.try(depth - 1)
	case kind == 5, kind == 6:
		return g.guard()
	}
	return g.agent()
}

func (g *generator) guard() piece {
	test, holds := g.condition(2)
	to := []jump{"BLOCKED", "DONE", "break", "continue"}[g.IntN(2+2*min(g.loops, 1))]
	source := string(to)
	if g.tries > 0 && g.IntN(2) == 0 {
		to, source = "throw", "throw new Error('stop')"
	}
	if to == "BLOCKED" || to == "DONE" {
		source = "return { status: '" + source + "' }"
	}
	return piece{"if (" + test + ") " + source + ";", func(e *execution) jump {
		if holds(e) {
			return to
		}
		return ""
	}}
}

func (g *generator) loop(depth int) piece {
	g.loops++
	body := g.block(depth)
	g.loops--
	test, holds := "true", func(*execution) bool { return true }
	if g.IntN(2) == 0 {
		test, holds = "!flag", func(e *execution) bool { return !e.flag }
	}
	return piece{"for (let i = 1; i <= 3 && " + test + "; i++) " + body.source, func(e *execution) jump {
		outer := e.rounds
		defer func() { e.rounds = outer }()
		for i := 1; i <= 3 && holds(e); i++ {
			e.rounds = append(slices.Clip(outer), i)
			if j := body.run(e); j == "break" {
				break
			} else if j != "" && j != "continue" {
				return j
			}
		}
		return ""
	}}
}

func (g *generator) try(depth int) piece {
	g.tries++
	body := g.block(depth)
	g.tries--
	handler := g.block(depth)
	return piece{"try " + body.source + " catch " + handler.source, func(e *execution) jump {
		if j := body.run(e); j != "throw" {
			return j
		}
		return handler.run(e)
	}}
}

func (g *generator) helper(depth int) piece {
	loops := g.loops
	g.loops = 0
	body := g.block(depth)
	g.loops = loops
	return piece{"result = await (async () => " + body.source + ")();", func(e *execution) jump {
		result := body.run(e)
		if result == "throw" {
			return result
		}
		e.result = result
		return ""
	}}
}

// leadsTo tells whether the graph has a way from one node to another that passes no agent.
func leadsTo(graph *vizgraph.Graph, edges []vizgraph.Edge, from, to string, seen map[string]bool) bool {
	return slices.ContainsFunc(edges, func(e vizgraph.Edge) bool {
		if e.From != from || seen[e.To] {
			return false
		}
		seen[e.To] = true
		return e.To == to || !graph.Node(e.To).HasSteps() && leadsTo(graph, edges, e.To, to, seen)
	})
}

func TestEveryRunIsAWayThroughTheGraph(t *testing.T) {
	for seed := range uint64(400) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
		first, body := g.agent(), g.block(3)
		source := meta + "let r, result, flag = false;\n" + first.source + "\n" + body.source + "\nreturn { status: 'FINISHED' }"
		result := wfparse.Parse(source, wfparse.Options{})
		checkResult(t, result)
		if result.Graph == nil {
			t.Fatalf("%v in\n%s", result.Findings, source)
		}
		edges := result.Graph.Edges()
		for range 40 {
			e := &execution{random: g.Rand}
			first.run(e)
			ending := body.run(e)
			if ending == "" {
				ending = "FINISHED"
			}
			way := append(slices.Clone(e.labels), strings.ToLower(string(ending)))
			for i := 1; i < len(way); i++ {
				if !leadsTo(result.Graph, edges, way[i-1], way[i], map[string]bool{}) {
					t.Fatalf("seed %d: no way from %s to %s in\n%s", seed, way[i-1], way[i], source)
				}
			}
		}
	}
}
