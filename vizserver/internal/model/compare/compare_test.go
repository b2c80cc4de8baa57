package compare

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/results"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/tally"
)

const preamble = "You work in the shop repository. Follow its conventions, keep changes small, and never push anything anywhere. "

// chain is a completed run with one node and one agent for each "label=prompt". Its ids are made as the parser's are.
func chain(calls ...string) *Input {
	in := &Input{Run: &api.Run{}, ArgsKnown: true}
	in.Run.Status = run.Completed
	seen := map[string]int{}
	for i, call := range calls {
		label, prompt, _ := strings.Cut(call, "=")
		seen[label]++
		id := fmt.Sprintf("%s-%d", label, seen[label])
		in.Details.Script += fmt.Sprintf("await agent(PREAMBLE + '%s', { label: '%s' })\n", prompt, label)
		in.Run.Graph.Nodes = append(in.Run.Graph.Nodes, api.Node{ID: id, Label: label, Kind: "agent", Line: i + 1, Status: run.Done})
		addStep(in, id, label, `"ok"`)
		in.Prompts[i] = preamble + prompt
	}
	return in
}

func addStep(in *Input, node, label, result string) *api.Step {
	step := &api.Step{StepState: api.StepState{Index: len(in.Steps), Node: node, Label: label, Status: run.Done, DurationMS: 1000}, Cost: api.NewCost(1, false)}
	in.Steps, in.Prompts = append(in.Steps, results.Step{Step: step, Result: result, Counts: tally.Read(result)}), append(in.Prompts, "")
	return step
}

func pairing(c *api.Comparison) string {
	var pairs []string
	for _, pair := range c.Nodes {
		none := new(api.ComparedNode)
		pairs = append(pairs, cmp.Or(pair.Before, none).ID+">"+cmp.Or(pair.After, none).ID+map[bool]string{true: "!"}[pair.Moved])
	}
	return strings.Join(pairs, " ")
}

func TestNodesPairAcrossEdits(t *testing.T) {
	const plan, build, check = "plan=Draft a design for checkout", "build=Implement every listed task", "check=Run unit tests, report failures"
	for name, c := range map[string]struct {
		after []string
		want  string
	}{
		"unchanged": {[]string{plan, build, check}, "plan-1>plan-1 build-1>build-1 check-1>check-1"},
		"renamed":   {[]string{plan, "code=Implement every listed task", check}, "plan-1>plan-1 build-1>code-1 check-1>check-1"},
		"reworded":  {[]string{plan, "build=Write what is missing", check}, "plan-1>plan-1 build-1>build-1 check-1>check-1"},
		"moved":     {[]string{check, plan, build}, "check-1>check-1! plan-1>plan-1 build-1>build-1"},
		"replaced":  {[]string{plan, "docs=Update the manual", check}, "plan-1>plan-1 build-1> >docs-1 check-1>check-1"},
		"id taken":  {[]string{plan, "check=Lint all sources", build, check}, "plan-1>plan-1 >check-1 build-1>build-1 check-1>check-2"},
		"none left": {nil, "plan-1> build-1> check-1>"},
	} {
		if got := pairing(Runs(chain(plan, build, check), chain(c.after...))); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestEveryNodeAndStepIsInOnePair(t *testing.T) {
	is, random := is.New(t), rand.New(rand.NewPCG(1, 2))
	some := func() *Input {
		calls := make([]string, random.IntN(8))
		for i := range calls {
			calls[i] = fmt.Sprintf("n%d=task%d part%d", random.IntN(5), random.IntN(5), random.IntN(5))
		}
		return chain(calls...)
	}
	for range 300 {
		before, after := some(), some()
		var inBefore, inAfter []int
		for _, pair := range Runs(before, after).Nodes {
			for _, step := range pair.Steps {
				if step.Before != nil {
					inBefore = append(inBefore, step.Before.Index)
				}
				if step.After != nil {
					inAfter = append(inAfter, step.After.Index)
				}
			}
		}
		is.Equal([]int{len(inBefore), len(inAfter)}, []int{len(before.Steps), len(after.Steps)})
		is.Equal(len(slices.Compact(slices.Sorted(slices.Values(inBefore)))), len(before.Steps))
		for _, pair := range Runs(after, after).Nodes {
			is.True(pair.Before.ID == pair.After.ID && !pair.Moved && pair.CostUSD.Change.Value == 0)
		}
	}
}

func TestAChangeHoldsWhateverTheLowerBoundsHide(t *testing.T) {
	is, random := is.New(t), rand.New(rand.NewPCG(3, 4))
	shown := func(truth int) *api.Figure {
		if random.IntN(2) == 0 {
			return figure(truth, false)
		}
		return figure(random.IntN(truth+1), true)
	}
	bounds := 0
	for range 2000 {
		a, b := random.IntN(6), random.IntN(6)
		switch change, truth := pairFigures(shown(a), shown(b)).Change, float64(b-a); {
		case change == nil:
		case change.AtLeast:
			bounds++
			is.True(change.Value != 0 && truth/change.Value >= 1)
		default:
			is.Equal(change.Value, truth)
		}
	}
	is.True(bounds > 0)
}

func TestWhatIsNotKnownOfANodeIsNoChange(t *testing.T) {
	for name, spoil := range map[string]func(*Input){
		"not counted": func(in *Input) { in.Steps[0].Cost, in.Steps[0].DurationMS = api.Cost{}, 0 },
		"cut off": func(in *Input) {
			in.Steps[0].Cost, in.Steps[0].DurationMS, in.Steps[0].Status = api.NewCost(0.5, true), 10, run.Interrupted
		},
		"not reached":  func(in *Input) { in.Run.Status, in.Run.Graph.Nodes[0].Status, in.Steps = run.Running, run.Pending, nil },
		"may have run": func(in *Input) { in.Run.Graph.Nodes[0].MayHaveRun, in.Steps[0].Node = true, "" },
	} {
		after := chain("a=x")
		spoil(after)
		if node := Runs(chain("a=x"), after).Nodes[0]; node.CostUSD.Change != nil || node.DurationMS.Change != nil {
			t.Errorf("%s: the cost changed by %v and the time by %v", name, node.CostUSD.Change, node.DurationMS.Change)
		}
	}
}

func TestAgentsPairByNameAndTheirResultsAreTallied(t *testing.T) {
	is, before, after := is.New(t), chain("a=x"), chain("a=x")
	before.Steps, after.Steps = nil, nil
	addStep(before, "a-1", "one", `{"severity":"low","n":1}`)
	addStep(before, "a-1", "two", `{"severity":"low"}`)
	addStep(after, "a-1", "two", `{"severity":"high"}`).Status = run.Fail
	addStep(after, "a-1", "one", `{"n":1, "severity":"low"}`)
	addStep(after, "a-1", "three", `{"severity":"high"}`)
	node := Runs(before, after).Nodes[0]
	var got []string
	for _, step := range node.Steps {
		got = append(got, fmt.Sprintf("%s %t %s", step.After.Name, step.Differs, step.Result))
	}
	for _, count := range node.Tallies {
		got = append(got, fmt.Sprintf("%s %+g", count.Value, count.Count.Change.Value))
	}
	is.Equal(got, []string{"two true different", "one false same", "three false unknown", "high +2", "low -1"})
	is.Equal(node.CostUSD.Change, &api.Figure{Value: 1})
}

func TestAgentsOfARenamedFanOutPairByTheirItems(t *testing.T) {
	fanOut := func(label, item string) *Input {
		in := chain(label + ":‹file›=Look for faults")
		in.Run.Graph.Nodes[0].FanOut, in.Steps[0].Label = true, label+":"+item
		return in
	}
	is.New(t).Equal(len(Runs(fanOut("review", "a.go"), fanOut("audit", "a.go")).Nodes[0].Steps), 1)
	is.New(t).Equal(len(Runs(fanOut("review", "a.go"), fanOut("review", "b.go")).Nodes[0].Steps), 2)
}

func TestTextsDifferOnlyInWhatTheyMean(t *testing.T) {
	is, before, after := is.New(t), chain("a=x", "b=y"), chain("a=x", "b=y")
	after.Details.Script = "\ufeff" + strings.ReplaceAll(after.Details.Script, "\n", "\r\n")
	before.Details.Args, after.Details.Args = json.RawMessage(`{"a":1,"b":2}`), json.RawMessage(`{"b": 2, "a": 1}`)
	before.Details.Result, after.Details.Result = json.RawMessage(`"1"`), json.RawMessage(`1`)
	made := Runs(before, after)
	is.Equal([]api.Sameness{made.Script.State, made.Args.State}, []api.Sameness{api.Same, api.Same})
	is.Equal(made.Result.Diff.Hunks[0].Lines, []string{`-"1"`, "+1"})

	after.ScriptDoubt, after.ArgsKnown, after.Details.Result, after.Run.Status = "edited", false, nil, run.Stopped
	made = Runs(before, after)
	is.Equal([]api.Sameness{made.Script.State, made.Args.State, made.Result.State}, []api.Sameness{api.NotKnown, api.NotKnown, api.NotKnown})
}

func BenchmarkRunsOf300Nodes(b *testing.B) {
	calls := make([]string, 300)
	for i := range calls {
		calls[i] = fmt.Sprintf("n%d=task%d part%d", i, i, i%50)
	}
	before, after := chain(calls[1:]...), chain(calls[:len(calls)-1]...)
	for b.Loop() {
		Runs(before, after)
	}
}

func TestSpellingIsNoDifference(t *testing.T) {
	reviewed := func(verdict, result string) *Input {
		in := chain("review=Look")
		in.Steps, in.Run.Graph.Nodes[0].FanOut = nil, true
		for i := range 4 {
			addStep(in, "review-1", fmt.Sprint("review:", i), result).Verdict = verdict
		}
		return in
	}
	is := is.New(t)
	node := Runs(reviewed("PASS", `{"severity":"High"}`), reviewed("Pass", `{"severity":"high"}`)).Nodes[0]
	is.Equal(len(node.Tallies), 1)
	is.Equal(node.Tallies[0].Count.Change.Value, 0.0)
	is.True(!node.Steps[0].Differs)

	for a, b := range map[string]string{`"a < b"`: `"a \u003c b"`, `{"a":1,"b":2}`: "{\r\n\t\"b\": 2, \"a\": 1}", `"x\ny"`: `"x\r\ny"`} {
		is.Equal(Runs(reviewed("", a), reviewed("", b)).Nodes[0].Steps[0].Result, api.Same)
	}
}

func TestWhatARewindReusedTookNoTime(t *testing.T) {
	is, after := is.New(t), chain("plan=Draft")
	after.Steps[0].Cached, after.Steps[0].DurationMS = true, 0
	is.Equal(Runs(chain("plan=Draft"), after).Nodes[0].DurationMS.After, nil)
	after.Run.RewoundFrom = "wf_parent"
	is.Equal(Runs(chain("plan=Draft"), after).Nodes[0].DurationMS.Change, &api.Figure{Value: -1000})
}
