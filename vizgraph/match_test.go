package vizgraph_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizgraph"
)

const patternGraph = `
name: patterns
entry: first
nodes:
  - {id: first, label: First, match: {labels: [check], prompts: [Check it.*]}, next: scan}
  - {id: scan, label: Scan, match: {labels: ['scan:*'], phases: [Scan], prompts: [Scan*]}, fan_out: {}, next: rescan}
  - {id: rescan, label: Rescan, match: {labels: ['scan:*'], phases: [Again]}, next: deep}
  - {id: deep, label: Deep, match: {labels: ['scan:deep:*'], phases: [Scan], prompts: [Dig*]}, next: second}
  - {id: second, label: Second, match: {labels: [check], prompts: [Check it.*]}, next: [left, right, votes]}
  - {id: left, label: Left, match: {labels: [pick], prompts: ['*to the left*']}, next: child}
  - {id: right, label: Right, match: {labels: [pick], prompts: ['*to the right*']}, next: child}
  - {id: votes, label: fork, kind: fork, next: [vote-1, vote-2]}
  - {id: vote-1, label: Vote, match: {labels: [vote]}, next: child}
  - {id: vote-2, label: Vote, match: {labels: [vote]}, next: child}
  - {id: child, label: Child, kind: workflow, match: {phases: [▸ child]}, next: star}
  - {id: star, label: Star, match: {labels: ['2\*2']}, next: done}
  - {id: done, label: Done, terminal: true}
`

func TestMatchByPattern(t *testing.T) {
	type step = vizgraph.Step
	for name, test := range map[string]struct {
		steps []step
		// want has the node of each step: - when unmapped, with ? when it wants the prompt.
		want string
	}{
		"phase":                     {[]step{{Label: "scan:a", Phase: "Scan"}, {Label: "scan:a", Phase: "Again"}, {Label: "scan:a", Phase: "Other"}}, "scan rescan -"},
		"longer label":              {[]step{{Label: "scan:deep:a", Phase: "Scan"}}, "deep?"},
		"prompt over longer label":  {[]step{{Label: "scan:deep:a", Phase: "Scan", Prompt: "Scan deep:a"}}, "scan"},
		"prompt":                    {[]step{{Label: "pick", Prompt: "Go to the right."}, {Label: "pick", Prompt: "Stay."}}, "right -"},
		"alternatives are no guess": {[]step{{Label: "pick"}}, "-?"},
		"a cut prompt is no misfit": {[]step{{Label: "scan:deep:a", Phase: "Scan", Prompt: "Dig" + strings.Repeat(".", 5000)}}, "deep"},
		"position":                  {[]step{{Label: "check"}, {Label: "scan:a", Phase: "Scan"}, {Label: "check"}}, "first? scan second?"},
		"order of a fork":           {[]step{{Label: "vote"}, {Label: "vote"}}, "vote-1 vote-2"},
		"old client":                {[]step{{Prompt: "Check it."}, {Prompt: "Scan a"}, {}, {Prompt: "Check it."}}, "first scan -? second"},
		"child":                     {[]step{{Label: "vote", Phase: "▸ child"}, {Label: "vote", Phase: "▸ other"}}, "child -"},
		"escaped star":              {[]step{{Label: "2*2", Phase: "Sum"}, {Label: "2x2", Phase: "Sum"}}, "star -"},
		"unknown label":             {[]step{{Label: "translate"}, {Label: "done"}}, "- -"},
	} {
		t.Run(name, func(t *testing.T) {
			matcher := vizgraph.NewMatcher(parse(t, patternGraph))
			var got []string
			for _, step := range test.steps {
				match := matcher.Match(step)
				if match.Node == "" {
					match.Node = "-"
				}
				if match.WantsPrompt {
					match.Node += "?"
				}
				got = append(got, match.Node)
			}
			is.New(t).Equal(strings.Join(got, " "), test.want)
		})
	}
}

const lookAlikeGraph = `
name: look-alike
entry: plan
nodes:
  - {id: plan, label: Plan, line: 2, match: {labels: [plan], prompts: [Plan it.]}, next: read}
  - {id: read, label: Read, line: 3, match: {labels: ['*']}, fan_out: {}, next: write}
  - {id: write, label: Write, line: 4, match: {labels: ['*'], prompts: [Do *]}, fan_out: {}, next: done}
  - {id: done, label: Done, terminal: true}
`

func TestMatchTellsWhatIsProved(t *testing.T) {
	type step = vizgraph.Step
	for name, test := range map[string]struct {
		graph string
		steps []step
		// want has each step's node, and then the nodes that fit it unless it is proved.
		want string
	}{
		"one pattern":               {patternGraph, []step{{Label: "scan:a", Phase: "Scan"}}, "scan"},
		"order proves nothing":      {patternGraph, []step{{Label: "check"}}, "first[first second]"},
		"a written pattern defines": {patternGraph, []step{{Label: "scan:deep:a", Phase: "Scan", Prompt: "Dig"}}, "deep"},
		"no prompt fits":            {patternGraph, []step{{Label: "pick", Prompt: "Stay."}}, "[left right]"},
		"no label fits":             {patternGraph, []step{{Label: "translate", Phase: "Other"}}, "[]"},
		"a call can make any label": {lookAlikeGraph, []step{{Label: "plan", Prompt: "Plan it."}}, "plan[plan read]"},
		"the prompt proves":         {lookAlikeGraph, []step{{Label: "a", Prompt: "Read a"}}, "read"},
		"two fan-outs in a row": {
			lookAlikeGraph,
			[]step{{Label: "a", Prompt: "Read a"}, {Label: "b", Prompt: "Read b", Overlaps: true}, {Label: "c", Alone: true}, {Label: "d", Overlaps: true}},
			"read read [read write] [read write]",
		},
		"no label, and nodes that go by label": {"{name: x, entry: a, nodes: [{id: a, label: A, next: z}, {id: z, label: Z, terminal: true}]}", []step{{Prompt: "Go."}}, "[a]"},
	} {
		t.Run(name, func(t *testing.T) {
			matcher := vizgraph.NewMatcher(parse(t, test.graph))
			var got []string
			for _, step := range test.steps {
				match := matcher.Match(step)
				if !match.Proved {
					match.Node += fmt.Sprint(match.Fits)
				}
				got = append(got, match.Node)
			}
			is.New(t).Equal(strings.Join(got, " "), test.want)
		})
	}
}

func TestMatchByStageKeyAndID(t *testing.T) {
	is := is.New(t)
	graph := parse(t, readFile(t, examplePath))
	matcher := vizgraph.NewMatcher(graph)
	is.Equal(matcher.Match(vizgraph.Step{Label: "pre-flight/head-check"}).Node, "pre-flight")
	is.Equal(matcher.Match(vizgraph.Step{Label: "anything", Stage: "review"}).Node, "review")
	is.Equal(matcher.Match(vizgraph.Step{Label: "cart/docs:r1"}).Node, "docs")
	is.Equal(matcher.Match(vizgraph.Step{Label: "commit", Phase: "▸ child"}).Node, "commit")

	graph.StepPattern = `^(?P<stage>\w+) (?P<slice>\w+) #(?P<round>\d+)$`
	is.Equal(vizgraph.NewMatcher(graph).Match(vizgraph.Step{Label: "gate cart #2"}), vizgraph.Match{Node: "gate", Proved: true, Slice: "cart", Stage: "gate", Round: 2})
}

func TestReadLabel(t *testing.T) {
	for label, want := range map[string]string{
		"cart/gate:r2": "cart|gate|2", "web/cart/gate:r10": "web/cart|gate|10",
		"gate:r2": "||0", "cart/gate": "||0", "cart/gate:r": "||0", "cart/gate:r-1": "||0", "cart/:r1": "||0", "a/b:review": "||0",
	} {
		slice, stage, round := vizgraph.ReadLabel(label)
		is.New(t).Equal(fmt.Sprintf("%s|%s|%d", slice, stage, round), want)
	}
}

func BenchmarkMatchThousandSteps(b *testing.B) {
	graph := parse(b, patternGraph)
	steps := make([]vizgraph.Step, 1000)
	for i := range steps {
		steps[i] = vizgraph.Step{Label: fmt.Sprint("scan:file-", i), Phase: "Scan"}
	}
	for b.Loop() {
		matcher := vizgraph.NewMatcher(graph)
		for _, step := range steps {
			matcher.Match(step)
		}
	}
}
