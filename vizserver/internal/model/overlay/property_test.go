package overlay_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// checkInvariants checks what holds for any run on any graph.
func checkInvariants(t *testing.T, s *story) {
	t.Helper()
	is := is.New(t)
	opts := overlay.Options{Slice: s.slice, History: true}
	result := s.overlay.Apply(s.run, opts)
	is.True(reflect.DeepEqual(result, overlayOf(s.graph).Apply(s.run, opts))) // earlier calls leave no trace
	whole := s.overlay.Apply(s.run, overlay.Options{})
	is.Equal(whole.Steps, result.Steps)             // a slice does not move steps
	is.Equal(whole.Graph.Shape, result.Graph.Shape) // nor the layout

	terminals := 0
	for _, n := range result.Graph.Nodes {
		last := api.Change{Status: run.Pending}
		for _, change := range n.History {
			is.True(change.At > last.At)                                        // time runs forwards
			is.True(change.Status != last.Status || change.Round != last.Round) // a change changes something
			last = change
		}
		is.Equal(stateText(last.Status, last.Round), stateText(n.Status, n.Round))                 // the history ends in the present
		is.True(s.run.End == nil || !n.Status.Open() && (n.Status != run.Pending || n.MayHaveRun)) // nothing is left to happen after the end
		if n.Terminal && n.Status != run.Pending && n.Status != run.Skipped {
			terminals++
		}
	}
	status := s.run.Status()
	is.True(terminals == 0 || terminals == 1 && (status == run.Completed || status == run.Failed))
	for _, e := range result.Graph.Edges {
		is.Equal(e.Taken, e.TakenAt != 0)
	}
	for i, placed := range whole.Steps {
		is.True(placed.Round >= 1)
		if placed.Node == "" || s.run.Steps[i].Report.Obsolete {
			continue
		}
		n := whole.Graph.Nodes[slices.IndexFunc(whole.Graph.Nodes, func(n api.Node) bool { return n.ID == placed.Node })]
		is.True(n.Status != run.Skipped && n.Status != run.Pending) // a node that ran says so
		if s.run.Steps[i].Latest().Ended == 0 && s.run.End == nil {
			is.True(n.Status.Open() && !placed.Superseded) // open work is never hidden
		}
		if placed.Superseded {
			is.True(slices.ContainsFunc(whole.Steps, func(other overlay.Placement) bool {
				return other.Node == placed.Node && other.Slice == placed.Slice && !other.Superseded
			})) // something took its place
		}
	}
}

// Steps in any order, which no script would give, still leave a sound result.
func TestRandomEvents(t *testing.T) {
	for name, file := range storyFiles(t) {
		labels := []string{"stranger", "x/stranger:r2"}
		for _, text := range file.texts {
			for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == ';' }) {
				if words := strings.Fields(part); len(words) > 1 && slices.Contains([]string{"step", "start", "post"}, words[0]) {
					labels = append(labels, words[1])
				}
			}
		}
		for seed := range uint64(25) {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				random := rand.New(rand.NewPCG(seed, 1))
				pick := func(words ...string) string { return words[random.IntN(len(words))] }
				s := newStory(file.graph)
				s.slice = pick("", "", "cart")
				for range 30 {
					label := pick(labels...)
					_, agent := s.agentOf(label)
					switch {
					case seed%3 == 0:
						s.tell(pick("post", "post", "open"), label+" "+pick("pass", "fail"))
					case agent == "":
						s.tell(pick("step", "start"), label+" "+pick("PASS", "FAIL", "HMM"))
					default:
						s.tell(pick("step", "step", "start", "stop", "stop", "die", "wait", "restart", "prompt"), label+" "+pick("PASS", "FAIL", "HMM"))
					}
					checkInvariants(t, s)
				}
				s.tell("end", pick("completed", "completed BLOCKED", "failed", "stopped"))
				checkInvariants(t, s)
			})
		}
	}
}

// A run that follows a random graph's routes lights exactly the edges that it took, and ends where it did.
func TestRandomWalks(t *testing.T) {
	for seed := range uint64(300) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			is := is.New(t)
			random := rand.New(rand.NewPCG(seed, 2))
			g := randomGraph(random)
			s := newStory(g)
			taken, ran := map[string]bool{}, map[string]bool{}
			var skipped []string
			at := g.Node(g.Entry)
			for !at.Terminal {
				is.True(!slices.Contains(skipped, at.ID)) // a skipped node never runs
				verdict, next := "PASS", at.OnPass
				if random.IntN(3) == 0 && len(s.run.Steps) < 40 {
					verdict, next = "FAIL", at.OnFail
				}
				s.tell("step", at.ID+" "+verdict)
				checkInvariants(t, s)
				for _, n := range s.overlay.Apply(s.run, overlay.Options{}).Graph.Nodes {
					if n.Status == run.Skipped {
						skipped = append(skipped, n.ID)
					}
				}
				taken[at.ID+">"+next], ran[next], at = true, true, g.Node(next)
			}
			s.tell("end", "completed")
			result := s.overlay.Apply(s.run, overlay.Options{})
			for _, e := range result.Graph.Edges {
				if e.Taken != taken[e.From+">"+e.To] {
					text, _ := g.YAML()
					t.Fatalf("%s>%s lit: %v\n%s\n%s", e.From, e.To, e.Taken, text, s.look("steps", ""))
				}
			}
			for _, n := range result.Graph.Nodes {
				is.Equal(n.Status != run.Skipped, ran[n.ID] || n.ID == g.Entry)
			}
		})
	}
}

// randomGraph returns a graph in which a pass leads on, and a fail anywhere.
func randomGraph(random *rand.Rand) *vizgraph.Graph {
	var ids []string
	for i := range 2 + random.IntN(7) {
		ids = append(ids, string(rune('a'+i)))
	}
	agents := len(ids)
	ids = append(ids, "done", "blocked")
	g := &vizgraph.Graph{Name: "random", Entry: ids[0]}
	for i, id := range ids {
		n := vizgraph.Node{ID: id, Label: id, Terminal: i >= agents}
		if !n.Terminal {
			n.OnPass, n.OnFail = ids[i+1+random.IntN(2)], ids[random.IntN(len(ids))]
		}
		g.Nodes = append(g.Nodes, n)
	}
	return g
}

func TestResultIsASnapshot(t *testing.T) {
	is := is.New(t)
	s := newStory(storyFiles(t)["implement"].graph)
	s.tell("step", "cart/gate:r1 FAIL")
	kept := s.overlay.Apply(s.run, overlay.Options{History: true})
	before, err := json.Marshal(kept)
	is.NoErr(err)

	s.run = new(run.Run)
	s.tell("step", "tax/develop:r1 PASS")
	s.tell("end", "stopped")
	checkInvariants(t, s)
	after, err := json.Marshal(kept)
	is.NoErr(err)
	is.Equal(string(after), string(before))
}

func BenchmarkApply(b *testing.B) {
	files := storyFiles(b)
	labels := map[string]func(i int) string{
		"pipeline":  func(i int) string { return fmt.Sprint([]string{"find:", "check:"}[i%2], i) },
		"list":      func(i int) string { return fmt.Sprint([]string{"write:", "test:"}[i%2], i/2) },
		"implement": func(i int) string { return fmt.Sprintf("s%d/%s:r%d", i/4, []string{"develop", "gate"}[i%2], i/2%2+1) },
	}
	for name, label := range labels {
		for _, steps := range []int{1000, 10000} {
			s := newStory(files[name].graph)
			result := run.NewResult(`{"verdict":"PASS","refuted":false,"why":"Read the code."}`)
			for i := range steps {
				id := strconv.Itoa(i)
				s.apply(run.Event{Kind: run.StepStart, Call: id, AgentID: id, Label: label(i)})
				s.apply(run.Event{Kind: run.StepStop, Call: id, AgentID: id, Status: run.Done, Result: result})
			}
			for mode, apply := range map[string]func(){
				"update":  func() { s.overlay.Apply(s.run, overlay.Options{}) },
				"history": func() { s.overlay.Apply(s.run, overlay.Options{History: true}) },
				"fresh":   func() { overlay.New(s.graph).Apply(s.run, overlay.Options{}) },
			} {
				b.Run(fmt.Sprint(name, "/", steps, "/", mode), func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						apply()
					}
				})
			}
		}
	}
}
