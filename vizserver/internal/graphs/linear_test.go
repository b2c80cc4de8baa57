package graphs_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// addStep adds a finished step, written as "label", "phase|label" or "phase|label|stage".
func addStep(r *run.Run, text string, status run.Status) {
	parts := strings.Split(text, "|")
	if len(parts) == 1 {
		parts = []string{"", text}
	}
	id := strconv.Itoa(len(r.Steps))
	r.Apply(&run.Event{Kind: run.StepStop, Call: id, AgentID: id, Phase: parts[0], Label: parts[1], Stage: strings.Join(parts[2:], ""), Status: status})
}

func numbered(format string, count int) (steps []string) {
	for i := range count {
		steps = append(steps, fmt.Sprintf(format, rune('a'+i%26), rune('a'+i/26%26), i))
	}
	return steps
}

func TestLinear(t *testing.T) {
	for name, test := range map[string]struct {
		planned, steps []string
		// want has each node as id(label), with a star for a fan-out.
		want string
	}{
		"empty":  {want: "done(Done)"},
		"stages": {steps: []string{"a/develop:r1", "a/gate:r1", "b/develop:r1", "a/develop:r2"}, want: "develop(develop) gate(gate) done(Done)"},
		"stages named as terminals": {
			steps: []string{"|x|done", "|x|stage-done", "|x|blocked", "|x|needs-context"},
			want:  "stage-done-2(done) stage-done(stage-done) stage-blocked(blocked) stage-needs-context(needs-context) done(Done)",
		},
		"labels": {
			steps: []string{"list", "move:src/a.go", "move:src/b.go", "review-security", "review-speed", "pre-flight/head", "done"},
			want:  "list(list) move(move)* review(review)* pre-flight-head(pre-flight/head) done-2(done) done(Done)",
		},
		"a crowded phase": {
			steps: append([]string{"Move|check:a", "Move|check:b"}, numbered("Move|%c%c%d.go", 600)...),
			want:  "check(check)* move(Move)* done(Done)",
		},
		"planned phases": {
			planned: []string{"One", "Two", "Three"}, steps: []string{"Two|b", "▸ child|c"},
			want: "one(One) b(b) c(c) three(Three) done(Done)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			is := is.New(t)
			r := new(run.Run)
			for _, step := range test.steps {
				addStep(r, step, run.Done)
			}
			g := graphs.Linear("w", test.planned, r)
			is.NoErr(g.Validate())
			var nodes []string
			for _, n := range g.Nodes {
				nodes = append(nodes, fmt.Sprintf("%s(%s)%s", n.ID, n.Label, map[bool]string{true: "*"}[n.FanOut != nil]))
			}
			is.Equal(strings.Join(nodes, " "), test.want)
		})
	}
}

func TestLinearRun(t *testing.T) {
	is := is.New(t)
	r, overlays := new(run.Run), new(graphs.OverlayCache)
	statuses := func() (statuses []run.Status) {
		result, _ := overlays.Apply(graphs.Choice{}, r, overlay.Options{})
		for _, n := range result.Graph.Nodes {
			statuses = append(statuses, n.Status)
		}
		return statuses
	}
	addStep(r, "a/develop:r1", run.Done)
	addStep(r, "a/gate:r1", run.Fail)
	is.Equal(statuses(), []run.Status{run.Done, run.Fail, run.Pending})
	addStep(r, "a/develop:r2", run.Done)
	addStep(r, "a/gate:r2", run.Pass)
	r.Apply(&run.Event{Kind: run.RunStop, Status: run.Completed, Result: run.NewResult(`{"status":"BLOCKED"}`)})
	is.Equal(statuses(), []run.Status{run.Done, run.Pass, run.Fail})
}

func TestOldClientsArePlacedByPrompt(t *testing.T) {
	is := is.New(t)
	r, overlays := new(run.Run), new(graphs.OverlayCache)
	addStep(r, "", run.Done)
	result, _ := overlays.Apply(graphs.Choice{}, r, overlay.Options{})
	is.Equal(result.WantsPrompts, []int{0})
	is.Equal(result.Steps[0].Node, "agents")

	r.Apply(&run.Event{Kind: run.StepActivity, AgentID: "0", Activity: &run.Activity{Prompt: "List the\nfiles."}})
	result, _ = overlays.Apply(graphs.Choice{}, r, overlay.Options{})
	is.Equal(len(result.WantsPrompts), 0)
	is.Equal(result.Graph.Nodes[0].Label, "List the files.")
}

func TestEveryStepIsPlacedOnABoundedGraph(t *testing.T) {
	for seed := range uint64(12) {
		is := is.New(t)
		random := rand.New(rand.NewPCG(seed, 3))
		word := func(kinds int) string {
			n := random.IntN(kinds)
			return []string{"", "done", " ", "権限", "1.", "<b>", "▸ x"}[n%7] + strings.Repeat("k", n/7)
		}
		r, overlays := new(run.Run), new(graphs.OverlayCache)
		choice := graphs.Choice{Phases: []string{word(9), word(9), word(9)}}
		for i := range 300 {
			kinds := 3 + int(seed*seed*3)
			addStep(r, word(kinds)+"|"+word(kinds)+":"+word(3)+"|"+word(1+kinds*random.IntN(2)), run.Done)
			if i%20 != 0 && i > 20 {
				continue
			}
			result, g := overlays.Apply(choice, r, overlay.Options{})
			fresh, _ := new(graphs.OverlayCache).Apply(choice, r, overlay.Options{})
			is.True(reflect.DeepEqual(result, fresh))
			is.NoErr(g.Validate())
			is.True(len(g.Nodes) <= 104)
			for _, placed := range result.Steps {
				is.True(placed.Node != "")
			}
		}
	}
}
