package rewind

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

func compile(t testing.TB, body string) *engine.Script {
	t.Helper()
	script, err := engine.Compile("export const meta = {name: 'w', description: 'd'}\n" + body)
	if err != nil {
		t.Fatal(err)
	}
	return script
}

// ran runs a script and retraces it. next picks the pending call to answer, or gives -1 to fire a timer.
func ran(t testing.TB, script *engine.Script, next func(pending []*engine.Call) int) []retrace.Past {
	t.Helper()
	run, r := script.Start(engine.Options{}), retrace.New(script, retrace.Options{})
	var keys engine.Keys
	for started := 0; run.Ending() == nil; {
		for ; started < len(run.Calls()); started++ {
			r.Feed(retrace.Row{Kind: retrace.Started, Key: keys.Of(run.Calls()[started]), AgentID: "a"})
		}
		i := next(run.Pending())
		if i < 0 {
			run.FireTimer()
			continue
		}
		c := run.Pending()[i]
		value := json.RawMessage(fmt.Sprintf(`"answer %d"`, c.Index))
		r.Feed(retrace.Row{Kind: retrace.Result, Key: keys.Of(c), AgentID: "a", Value: value})
		run.Answer(c, engine.Answer{Value: value})
	}
	if parted := r.Trace().Parted; parted != nil {
		t.Fatal(parted.Reason)
	}
	return r.History()
}

func first([]*engine.Call) int { return 0 }

// describe gives the reused calls as prompt=old index in order, and after a bar those that start.
func describe(plan Plan) string {
	var words []string
	for i := range plan.Answers {
		words = append(words, plan.Answers[i].Prompt+"="+strings.Trim(strings.TrimPrefix(string(plan.Answers[i].Value), `"answer `), `"`))
	}
	words = append(words, "|")
	for _, c := range plan.First {
		words = append(words, c.Prompt)
	}
	return strings.Join(words, " ")
}

func TestPlans(t *testing.T) {
	const fan = `await agent('p'); await parallel([() => agent('a'), () => agent('b')]); await agent('m')`
	const timed = `const timed = p => Promise.race([agent(p), new Promise(r => setTimeout(r, 9e5))]);`
	for _, c := range []struct {
		name, old, edited string
		redo              []int
		want              string
	}{
		{"a sibling is reused", fan, "", []int{1}, "p=0 b=2 | a"},
		{"nothing to redo", fan, "", nil, "p=0 a=1 b=2 m=3 |"},
		{"a voter keeps its own vote", `await parallel([0, 1, 2].map(() => () => agent('v')))`, "", []int{1}, "v=0 v=2 | v"},
		{"a repeated prompt is new work", `await agent('t'); await agent('f'); await agent('t')`, "", []int{1}, "t=0 | f"},
		{"an edited prompt", fan, strings.Replace(fan, "'a'", "'x'", 1), nil, "p=0 b=2 | x"},
		{"another model", fan, strings.Replace(fan, "'a'", "'a', {model: 'opus'}", 1), nil, "p=0 b=2 | a"},
		{"another label", fan, strings.Replace(fan, "'a'", "'a', {label: 'x'}", 1), nil, "p=0 a=1 b=2 m=3 |"},
		{"an added step", fan, "await agent('x');" + fan, nil, "| x"},
		{"a removed step", fan, strings.TrimPrefix(fan, "await agent('p');"), nil, "a=1 b=2 m=3 |"},
		{"a repeat whose reason is gone", `await agent('t'); await agent('f'); await agent('t')`, `await agent('t'); await agent('t')`, nil, "t=0 | t"},
		{"a pause", `await Promise.all([agent('a'), agent('b').then(() => new Promise(r => setTimeout(r, 5))).then(() => agent('c'))])`, "", []int{0}, "b=1 c=2 | a"},
		{"no timeout fires for a call that is gone", timed + `await Promise.all([timed('a'), timed('b')]); await agent('z')`,
			timed + `await Promise.all([timed('a'), timed('x')]); await agent('z')`, nil, "a=0 | x"},
		{"a pool of workers", `const q = ['a', 'b', 'c', 'd']; await parallel([0, 1].map(() => async () => { while (q.length) await agent(q.shift()) }))`,
			"", []int{0}, "b=1 | a c"},
	} {
		t.Run(c.name, func(t *testing.T) {
			script := compile(t, c.old)
			history := ran(t, script, first)
			if c.edited != "" {
				script = compile(t, c.edited)
			}
			var change Change
			for _, i := range c.redo {
				change.Redo = append(change.Redo, history[i].Key)
			}
			is.New(t).Equal(describe(New(history, script, engine.Options{}, change)), c.want)
		})
	}
}

func TestWhatFollowsAReplacedResultRunsAgain(t *testing.T) {
	script := compile(t, `await pipeline(['a', 'b'], x => agent(x), (_, x) => agent('check-' + x))`)
	history := ran(t, script, first)
	plan := New(history, script, engine.Options{}, Change{Replace: history[0].Key, Result: json.RawMessage(`"mine"`)})
	is.New(t).Equal(describe(plan), "a=mine b=1 check-b=3 | check-a")
}

func TestACallThatItsKeyDoesNotProveIsNotReused(t *testing.T) {
	script := compile(t, `await agent('a'); await agent('b'); await agent('c')`)
	history := ran(t, script, first)
	history[1].Proof = retrace.ByLabel
	is.New(t).Equal(describe(New(history, script, engine.Options{}, Change{})), "a=0 | b")
}

// randomBody makes nested sequences and fan-outs, with few prompts so that many are the same.
func randomBody(random *rand.Rand, depth int) string {
	if depth == 0 || random.IntN(4) == 0 {
		return fmt.Sprintf("await agent('p%d');", random.IntN(3))
	}
	a, b := randomBody(random, depth-1), randomBody(random, depth-1)
	return []string{
		a + b,
		"for (let i = 0; i < 2; i++) {" + a + "}",
		"await parallel([async () => {" + a + "}, async () => {" + b + "}]);",
		"await Promise.all([0, 1].map(async () => {" + a + "}));",
		"await pipeline([0, 1], async () => {" + a + "}, async () => {" + b + "});",
	}[random.IntN(5)]
}

func TestAllButTheRedoneAndTheirFollowersGetTheirOwnAnswersInOrder(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		body := randomBody(random, 4)
		script := compile(t, body)
		history := ran(t, script, func(pending []*engine.Call) int { return random.IntN(len(pending)) })
		redone := history[random.IntN(len(history))]
		want := slices.DeleteFunc(slices.Clone(history), func(p retrace.Past) bool { return p.Call == redone.Call || p.Follows(redone.Call) })
		slices.SortFunc(want, func(a, b retrace.Past) int { return a.Order - b.Order })
		plan := New(history, script, engine.Options{}, Change{Redo: []string{redone.Key}})
		if !slices.EqualFunc(plan.Answers, want, func(a Answer, p retrace.Past) bool { return a.Key == p.Key }) || len(plan.First) != 1 || plan.First[0].Key != redone.Key {
			t.Fatalf("seed %d: to redo call %d of %s gives %s", seed, redone.Index, body, describe(plan))
		}
	}
}

func BenchmarkThousandCalls(b *testing.B) {
	for name, prompt := range map[string]string{"distinct": "'p' + n", "identical": "'p'"} {
		b.Run(name, func(b *testing.B) {
			script := compile(b, `await pipeline(Array.from({length: 500}, (_, n) => n), n => agent(`+prompt+`), (_, n) => agent(`+prompt+`))`)
			history := ran(b, script, first)
			for b.Loop() {
				New(history, script, engine.Options{}, Change{Redo: []string{history[0].Key}})
			}
		})
	}
}
