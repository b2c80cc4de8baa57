package retrace_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

// header takes no line of its own, so that the first line of a body is line 1.
const header = "export const meta = { name: 'test', description: 'A test' }; const schema = { type: 'object' };"

func compile(t testing.TB, body string) *engine.Script {
	t.Helper()
	script, err := engine.Compile(header + body)
	if err != nil {
		t.Fatal(err)
	}
	return script
}

// A client writes the journal of a run as some version of Claude Code would. That the keys are right is tested in e2e.
type client struct {
	// answers holds what the calls give in turn: JSON, "die", "throw", or "hang" for no answer. Later calls give "Done.".
	answers []string
	// random, if set, picks the agent that ends next.
	random *rand.Rand
	// old has one chain of keys, and no labels, phases or rows for deaths. keyless has keys that cannot be computed.
	old, keyless, prompts bool
	// cached holds the results that a resume takes by their keys, and gains those of this launch.
	cached  map[string]json.RawMessage
	options engine.Options
}

func (c client) journal(script *engine.Script) (rows []retrace.Row, run *engine.Run) {
	run = script.Start(c.options)
	var keys engine.Keys
	keyOf := []string{""}
	for started := map[int]bool{}; ; {
		for _, call := range run.Calls()[len(keyOf)-1:] {
			switch {
			case c.keyless:
				keyOf = append(keyOf, fmt.Sprint("key", call.Index))
			case c.old:
				keyOf = append(keyOf, keys.After(keyOf[call.Index], call))
			default:
				keyOf = append(keyOf, keys.Of(call))
			}
		}
		if i := slices.IndexFunc(run.Pending(), func(call *engine.Call) bool { return c.cached[keyOf[call.Index+1]] != nil && !started[call.Index] }); i >= 0 {
			run.Answer(run.Pending()[i], engine.Answer{Value: c.cached[keyOf[run.Pending()[i].Index+1]]})
			continue
		}
		var ready []*engine.Call
		for _, call := range run.Running() {
			if !started[call.Index] {
				started[call.Index] = true
				rows = append(rows, c.startedRow(keyOf[call.Index+1], call))
			}
			if c.answerOf(call) != "hang" {
				ready = append(ready, call)
			}
		}
		if len(ready) == 0 {
			return rows, run
		}
		call := ready[0]
		if c.random != nil {
			call = ready[c.random.IntN(len(ready))]
		}
		rows = append(rows, c.answer(run, keyOf[call.Index+1], call)...)
	}
}

func (c client) startedRow(key string, call *engine.Call) retrace.Row {
	row := retrace.Row{Kind: retrace.Started, Key: key, AgentID: "a"}
	if !c.old {
		row.Label, row.Phase = call.Label, call.Phase
	}
	if c.prompts {
		row.Prompt = call.Prompt
	}
	return row
}

func (c client) answerOf(call *engine.Call) string {
	if call.Index < len(c.answers) {
		return c.answers[call.Index]
	}
	return `"Done."`
}

func (c client) answer(run *engine.Run, key string, call *engine.Call) []retrace.Row {
	text := c.answerOf(call)
	if text != "die" && text != "throw" {
		run.Answer(call, engine.Answer{Value: json.RawMessage(text)})
		if c.cached != nil {
			c.cached[key] = json.RawMessage(text)
		}
		return []retrace.Row{{Kind: retrace.Result, Key: key, AgentID: "a", Value: json.RawMessage(text), Failing: isFailing(text)}}
	}
	run.Answer(call, engine.Answer{Throw: strings.TrimPrefix(text, "die")})
	if c.old {
		return nil
	}
	return []retrace.Row{{Kind: retrace.Failed, Key: key, AgentID: "a"}}
}

func isFailing(result string) bool {
	return strings.Contains(result, "FAIL") || strings.Contains(result, "BLOCKED") ||
		strings.Contains(result, "false") && !strings.Contains(result, "PASS")
}

var options = retrace.Options{Passes: func(result json.RawMessage) bool {
	return !isFailing(string(result)) && (strings.Contains(string(result), "PASS") || strings.Contains(string(result), "true"))
}}

func trace(script *engine.Script, rows ...retrace.Row) retrace.Trace {
	r := retrace.New(script, options)
	r.Feed(rows...)
	return r.Trace()
}

var ended = retrace.Row{Kind: retrace.Ended}

// summary gives the line, proof and state of each step.
func summary(steps []retrace.Step) string {
	var words []string
	for _, s := range steps {
		proof := []string{"unproved", "label", "prompt", "key"}[s.Proof]
		if s.Key == "" {
			proof = "queued"
		}
		words = append(words, fmt.Sprint(s.Site.Last().Line, " ", proof, []string{"…", "", " died", " threw", " refused"}[s.State]))
	}
	return strings.Join(words, ", ")
}

func TestEveryKindOfJournalGivesTheRunAgain(t *testing.T) {
	script := compile(t, `await agent('plan')
		const ported = await pipeline(['a', 'b', 'c', 'd'],
			f => agent('Port ' + f),
			(text, f) => parallel([1, 2].map(n => () => agent('Review ' + f + n + text))))
		await Promise.all(['x', 'y'].map(async p => {
			await agent('Ship ' + p)
			await agent('Tell ' + p) }))
		return ported`)
	for seed := range uint64(90) {
		random := rand.New(rand.NewPCG(seed, 2))
		c := client{random: random, old: seed%3 == 1, keyless: seed%3 == 2, options: engine.Options{Concurrency: 1 + random.IntN(5)}}
		for i := range 20 {
			c.answers = append(c.answers, fmt.Sprintf(`"%d"`, i))
		}
		c.answers[1+random.IntN(6)] = "die"
		rows, run := c.journal(script)
		live := retrace.New(script, options)
		for _, row := range append(rows, ended) {
			live.Feed(row)
		}
		for _, got := range []retrace.Trace{live.Trace(), trace(script, append(rows, ended)...)} {
			if got.Parted != nil || len(got.Steps) != len(run.Calls()) || string(got.Ending.Result) != string(run.Ending().Result) || got.Keyed == c.keyless {
				t.Fatalf("seed %d: %s\nparted: %v", seed, summary(got.Steps), got.Parted)
			}
			for i, call := range run.Calls() {
				if s := got.Steps[i]; s.Proof == retrace.Unproved || !reflect.DeepEqual([]any{s.Site, s.Trips, s.State, s.WaitedFor}, []any{call.Site, call.Trips, call.State, call.WaitedFor}) {
					t.Fatalf("seed %d: step %d is %+v, not %+v", seed, i, s, call)
				}
			}
		}
	}
}

func TestQueuedCallsAreKnown(t *testing.T) {
	script := compile(t, "await parallel([1, 2, 3].map(n => () => agent('job ' + n)))")
	rows, _ := client{answers: []string{"hang", "hang"}, options: engine.Options{Concurrency: 2}}.journal(script)
	is.New(t).Equal(summary(trace(script, rows...).Steps), "1 key…, 1 key…, 1 queued…")
}

func TestLookAlikesFromTwoSitesNeedMoreThanALabel(t *testing.T) {
	is := is.New(t)
	script := compile(t, "await parallel([() => agent('one', { label: 'work' }),\n() => agent('two', { label: 'work' })])")
	for want, c := range map[string]client{
		"1 unproved, 2 unproved": {keyless: true},
		"1 prompt, 2 prompt":     {keyless: true, prompts: true},
		"1 key, 2 key":           {},
	} {
		rows, _ := c.journal(script)
		is.Equal(summary(trace(script, rows...).Steps), want)
	}
}

func TestStartOfAPromptWillDo(t *testing.T) {
	is := is.New(t)
	script := compile(t, "await agent('Port\\r\\n  the module')")
	row := retrace.Row{Kind: retrace.Started, Key: "k", Prompt: "Port\nthe mod", PromptCut: true}
	is.Equal(summary(trace(script, row).Steps), "1 prompt…")
	row.PromptCut = false
	is.True(trace(script, row).Parted != nil)
}

func TestOddRows(t *testing.T) {
	is := is.New(t)
	script := compile(t, "await agent('a')\nawait agent('b')")
	rows, _ := client{}.journal(script)
	stray := rows[1]
	stray.Key = "another"
	for _, odd := range [][]retrace.Row{
		{rows[0], rows[0], rows[1], rows[2], rows[3]}, // a restart
		{rows[1], rows[3]},                            // results without their starts
		{rows[0], stray, rows[2], rows[3]},            // a result under a new key
	} {
		got := trace(script, append(odd, ended)...)
		is.Equal(got.Parted, nil)
		is.Equal(summary(got.Steps), "1 key, 2 key")
	}
}

func TestDeathThatThrewIsToldByWhatFollows(t *testing.T) {
	is := is.New(t)
	script := compile(t, "let n = 0\nfor (const p of 'abc') try { await agent(p, { schema }) } catch { n += p }\nawait agent('after ' + n)")
	rows, _ := client{answers: []string{"throw", "die", "throw"}}.journal(script)
	is.Equal(summary(trace(script, rows...).Steps), "2 key threw, 2 key died, 2 key threw, 3 key")

	script = compile(t, "await agent('a', { schema })")
	rows, _ = client{answers: []string{"throw"}}.journal(script)
	is.Equal(trace(script, append(rows, ended)...).Ending.Kind, engine.Returned)
	is.Equal(trace(script, append(rows, retrace.Row{Kind: retrace.Ended, Error: "Error: agent({schema}): no output"})...).Ending.Kind, engine.Threw)
}

func TestTimersFireWhenTheJournalShowsThatTheyDid(t *testing.T) {
	script := compile(t, "await Promise.race([agent('slow'), new Promise(r => setTimeout(r, 60000))])\nawait agent('next')")
	rows, _ := client{}.journal(script)
	is.New(t).Equal(summary(trace(script, rows[0], rows[2]).Steps), "1 key…, 2 key…")
}

func TestBranchesThatCalledInAnotherOrder(t *testing.T) {
	script := compile(t, "await Promise.all(['a', 'b'].map(async p => { await agent(p)\nawait agent(p + 2) }))\nawait agent('end')")
	rows, _ := client{}.journal(script)
	// The results were written in one order and reached the script in the other.
	got := trace(script, slices.Concat(rows[:2], []retrace.Row{rows[4], rows[2], rows[3]}, rows[5:])...)
	is.New(t).Equal(summary(got.Steps), "1 key, 1 key, 2 key, 2 key, 3 key")
}

func TestResumes(t *testing.T) {
	const body = "await agent('plan')\nconst all = await parallel(['a', 'b', 'c'].map(p => () => agent(p)))\nawait agent('sum ' + all)"
	script := compile(t, body)
	for name, c := range map[string]struct {
		first   []string
		edited  string
		earlier int
	}{
		"after a stop":           {first: []string{`"P"`, `"A"`, "hang"}},
		"after a death":          {first: []string{`"P"`, `"A"`, "die"}, earlier: 1},
		"with the end edited":    {edited: strings.Replace(body, "'sum ' + all", "'total'", 1)},
		"with the middle edited": {edited: strings.Replace(body, "'b'", "'x'", 1)},
		"with the start edited":  {edited: strings.Replace(body, "plan", "think", 1)},
	} {
		for _, old := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " ", old), func(t *testing.T) {
				is := is.New(t)
				cached, resumed := map[string]json.RawMessage{}, script
				if c.edited != "" {
					resumed = compile(t, c.edited)
				}
				first, _ := client{answers: c.first, cached: cached, old: old}.journal(script)
				second, _ := client{cached: cached, old: old}.journal(resumed)
				got := trace(resumed, slices.Concat(first, second, []retrace.Row{ended})...)
				is.Equal(got.Parted, nil)
				is.Equal(summary(got.Steps), "1 key, 2 key, 2 key, 2 key, 3 key")
				is.Equal(len(got.Earlier), c.earlier)
			})
		}
	}
}

func TestPartingKeepsWhatAgreed(t *testing.T) {
	is := is.New(t)
	rows, _ := client{}.journal(compile(t, "await agent('a')\nawait agent('b')\nawait agent('c')"))
	for body, reason := range map[string]string{
		"await agent('a')\nawait agent('x')":                     `the run started "b", but the script calls "x" on line 2`,
		"await agent('a')\nreturn 1":                             `the run started "b", but the script returns on line 2`,
		"await agent('a')\nthrow new Error('no')":                `the run started "b", but the script throws "no" on line 2`,
		"await agent('a')\nif (budget.spent()) await agent('b')": `the run started "b", but the script returns; it asks what it has spent, which the journal does not say`,
	} {
		got := trace(compile(t, body), rows...)
		is.Equal(got.Parted, &retrace.Parting{Row: 2, Key: rows[2].Key, Reason: reason})
		is.Equal(summary(got.Steps[:1]), "1 key")
		is.Equal(got.Ending, nil)
	}
}

func TestPromptThatDiffersLeavesTheLabel(t *testing.T) {
	is := is.New(t)
	const body = "await agent('a')\nawait agent('%s', { label: 'b' })\nawait agent('c')"
	script, other := compile(t, fmt.Sprintf(body, "one wording")), compile(t, fmt.Sprintf(body, "another"))
	rows, _ := client{}.journal(other)
	got := trace(script, rows...)
	is.Equal(summary(got.Steps), "1 key, 2 label, 3 key")
	is.True(!got.Keyed)
	rows, _ = client{prompts: true}.journal(other)
	is.Equal(trace(script, rows...).Parted.Reason, `the run started "b", but the script gives it another prompt or other options on line 2`)
}

func TestChildThatIsNotKnownIsPassedOver(t *testing.T) {
	is := is.New(t)
	script, child := compile(t, "await agent('a')\nawait workflow('lost')\nawait agent('b')"), compile(t, "await agent('inner')")
	rows, _ := client{options: engine.Options{Child: func(string, bool) (*engine.Script, error) { return child, nil }}}.journal(script)
	got := trace(script, rows...)
	is.Equal(got.Parted, nil)
	is.Equal(summary(got.Steps), "1 key, 3 key")
	is.Equal(got.Assumed[0].Last().Line, 2)
}

func TestAChildCannotAcceptAFailureThatItReturns(t *testing.T) {
	const test = "const r = await agent('Test', { schema }), bad = r.verdict !== 'PASS';"
	for _, c := range []struct {
		child, parent string
		read          bool
	}{
		{"return { verdict: bad ? 'FAIL' : 'PASS' }", "await workflow('child')", false},
		{"return r", "await agent('Tell ' + JSON.stringify(await workflow('child')))", false},
		{"return bad ? 'FAIL' : 'PASS'", "log(await workflow('child'))", false},
		{"return { verdict: 'PASS', bad }", "await workflow('child')", true},
		{"return { verdict: bad ? 'FAIL' : 'PASS' }", "(await parallel([() => workflow('child')]))[0].verdict", true},
		{"return r", "(await workflow('child')).verdict", true},
		{"return bad ? 'FAIL' : 'PASS'", "await workflow('child') === 'PASS'", true},
	} {
		script, child := compile(t, c.parent), compile(t, test+c.child)
		setup := retrace.Options{Fails: func(result json.RawMessage) bool { return isFailing(string(result)) }}
		setup.Child = func(string, bool) (*engine.Script, error) { return child, nil }
		rows, _ := client{answers: []string{`{"verdict":"FAIL"}`}, options: setup.Options}.journal(script)
		r := retrace.New(script, setup)
		r.Feed(rows...)
		if reads := r.Trace().Steps[0].Reads; len(reads) > 0 != c.read {
			t.Errorf("child %q, parent %q: the reads are %v", c.child, c.parent, reads)
		}
	}
}

func BenchmarkThousandAgents(b *testing.B) {
	const prompt = "const long = 'Port the file with care. '.repeat(40), items = n => Array.from({ length: n }, (_, i) => i);"
	for name, body := range map[string]string{
		"parallel": "await parallel(items(1000).map(i => () => agent(long + i, { label: 'port:' + i, schema })))",
		"pipeline": "await pipeline(items(500), i => agent(long + i, { label: 'port:' + i, schema }), (r, i) => agent(long + r.notes, { label: 'check:' + i, schema }))",
		"loop":     "for (const i of items(1000)) if (!(await agent(long + i, { label: 'port', schema })).verdict) break",
	} {
		for _, keyless := range []bool{false, true} {
			answers := slices.Repeat([]string{`{"verdict":"PASS","notes":"It is done, and the tests pass."}`}, 1000)
			rows, _ := client{answers: answers, keyless: keyless, random: rand.New(rand.NewPCG(1, 1))}.journal(compile(b, prompt+body))
			b.Run(fmt.Sprintf("%s/keyless=%v", name, keyless), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if got := trace(compile(b, prompt+body), rows...); got.Ending == nil {
						b.Fatal(got.Parted)
					}
				}
			})
		}
	}
}
