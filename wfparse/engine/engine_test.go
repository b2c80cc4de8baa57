package engine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// header takes no line of its own, so that the first line of a body is line 1.
const header = "export const meta = { name: 'test', description: 'A test' };"

func compile(t testing.TB, body string) *engine.Script {
	t.Helper()
	script, err := engine.Compile(header + body)
	if err != nil {
		t.Fatal(err)
	}
	return script
}

// answerFor lets a call die, throw, or give what follows "=" in its prompt.
func answerFor(c *engine.Call) engine.Answer {
	switch _, value, given := strings.Cut(c.Prompt, "="); {
	case given:
		return engine.Answer{Value: json.RawMessage(value)}
	case strings.HasSuffix(c.Prompt, "dies"):
		return engine.Answer{}
	case strings.HasSuffix(c.Prompt, "throws"):
		return engine.Answer{Throw: "no output"}
	}
	return engine.Answer{Value: json.RawMessage(`"Done."`)}
}

func finish(run *engine.Run) *engine.Run {
	for run.Ending() == nil {
		run.Answer(run.Pending()[0], answerFor(run.Pending()[0]))
	}
	return run
}

func runBody(t *testing.T, body string) *engine.Run {
	t.Helper()
	child := compile(t, "\n\n\n\n\n\n\n\nif (args) throw new Error('child')\nreturn agent('child')")
	return finish(compile(t, body).Start(engine.Options{Child: func(string, bool) (*engine.Script, error) { return child, nil }}))
}

func lines(site engine.Site) string {
	var words []string
	for _, place := range site {
		words = append(words, fmt.Sprint(place.Script, place.Line))
	}
	return strings.Join(words, ">")
}

// eachCall runs bodies and compares what describe says of their calls.
func eachCall(t *testing.T, cases map[string]string, describe func(*engine.Run, *engine.Call) string) {
	for body, want := range cases {
		run := runBody(t, body)
		var got []string
		for _, c := range run.Calls() {
			got = append(got, describe(run, c))
		}
		if text := strings.Join(got, "; "); text != want || run.Ending().Kind != engine.Returned {
			t.Errorf("%s\n got: %s\nwant: %s\nending: %+v", body, text, want, run.Ending().Throw)
		}
	}
}

func TestSites(t *testing.T) {
	eachCall(t, map[string]string{
		"const ask = async p => { await 0; return agent(p) }\nawait ask('a')\nawait ask('b')":                                   "2>1; 3>1",
		"const jobs = [1].map(n =>\n() => agent(n))\nawait parallel(jobs)":                                                      "3>2",
		"await pipeline([1],\nn => agent(n),\nasync n => { await 0; await agent(n) })":                                          "1>2; 1>3",
		"await pipeline(['a'], agent)\nawait Promise.all(['b'].map(agent))":                                                     "1; 2",
		"await Promise.all([1, 2].map(async n => {\nString(n); await 0\nawait agent(n) }))":                                     "1>3; 1>3",
		"const first = agent('a')\nawait first.then(() =>\nagent('b')).finally(() =>\nagent('c'))":                              "1; 2>3; 3>4",
		"await new Promise(done =>\nsetTimeout(() =>\ndone(agent('a')), 5))":                                                    "1>2>3",
		"async function down(n) { await agent(n)\nif (n) await down(n - 1) }\nawait down(2)":                                    "3>1; 3>2>1; 3>2>2>1",
		"await parallel([() =>\nworkflow('kid')])":                                                                              "1>2>kid10",
		"const o = { push(p = (() => String(1))()) { return agent(p) } }\nawait o.push()\nawait o?.push()\nawait o['push']?.()": "2>1; 3>1; 4>1",
		"const make = () => () =>\nagent('a')\nawait make(\n)()":                                                                "4>2",
		"class A { constructor() {\nthis.p = agent('a') } }\nawait new A().p":                                                   "3>2",
		"const f = async n => { if (n) null.x\nawait agent(n) }\nawait Promise.allSettled([1, 0].map(f))":                       "3>2",
		"const agent = p =>\nglobalThis.agent(p)\nawait agent('a')":                                                             "3>2",
	}, func(_ *engine.Run, c *engine.Call) string { return lines(c.Site) })
}

func TestPlaceOfACallIsItsParenthesis(t *testing.T) {
	run := runBody(t, "\r\n/* é */ await agent ('a')")
	is.New(t).Equal(run.Calls()[0].Site, engine.Site{{Line: 2, Column: 21}})
}

func TestTrips(t *testing.T) {
	kinds := []string{engine.Loop: "loop", engine.ListLoop: "list", engine.Callback: "callback", engine.Parallel: "job", engine.Pipeline: "item"}
	eachCall(t, map[string]string{
		"for (let i = 0; i < 3; i++) if (i) await agent(i)":                                                   "loop 1/0; loop 2/0",
		"let n = 0; while (await agent('=' + (n++ < 1))); await agent('after')":                               "loop 0/0; loop 1/0; ",
		"let n = 0; do await agent(n); while (++n < 2)":                                                       "loop 0/0; loop 1/0",
		"for (const f of await agent('=[\"a\"]')) await agent(f)":                                             "; list 0/1",
		"for (const n of [1, 2]) await agent(n)":                                                              "loop 0/2; loop 1/2",
		"const l = ['a']; for (let i = 0; i < l.length; i++) await agent(i)":                                  "list 0/0",
		"outer: for (const a of 'xy') for (const b in [1, 2]) { await agent(a); continue outer }":             "list 0/0 list 0/0; list 1/0 list 0/0",
		"await pipeline(['a', 'b'], p => agent(p), () => parallel([() => agent('c')]))":                       "item 0/2; item 1/2; item 0/2+1 job 0/1; item 1/2+1 job 0/1",
		"await Promise.all(Array.from({ length: 2 }, (_, i) => agent(i)))":                                    "callback 0/2; callback 1/2",
		"await ['a', 'b'].reduce((p, f) => p.then(() => agent(f)), Promise.resolve())":                        "callback 0/2; callback 1/2",
		"const f = async () => { for (let i = 0; i < 2; i++) await agent(i) }; await Promise.all([f(), f()])": "loop 0/0; loop 0/0; loop 1/0; loop 1/0",
	}, func(_ *engine.Run, c *engine.Call) string {
		var words []string
		for _, trip := range c.Trips {
			words = append(words, fmt.Sprintf("%s %d/%d", kinds[trip.Kind], trip.Index, trip.Size)+strings.Repeat("+1", trip.Stage))
		}
		return strings.Join(words, " ")
	})
}

func TestWaitedFor(t *testing.T) {
	eachCall(t, map[string]string{
		"await agent('a'); await agent('b'); await agent('c')":                                                                                 "a; b<a; c<b",
		"await parallel([() => agent('a'), () => agent('b')]); await agent('c')":                                                               "a; b; c<a<b",
		"await pipeline(['a', 'b'], p => agent(p), (_, p) => agent(p + 2)); await agent('c')":                                                  "a; b; a2<a; b2<b; c<a2<b2",
		"const a = agent('a'); await agent('b'); await agent('c'); await a; await agent('d')":                                                  "a; b; c<b; d<a<c",
		"const f = async p => { await agent(p) }; const a = f('a'); await f('b'); await a; await agent('c')":                                   "a; b; c<a<b",
		"await Promise.all(['a', 'b'].map(async p => { await agent(p) })); await agent('c')":                                                   "a; b; c<a<b",
		"const a = agent('a').then(x => x).catch(() => 1); await agent('b'); await a; await agent('c')":                                        "a; b; c<a<b",
		"const r = Promise.race([agent('a=1'), agent('b=2')]); await agent('c'); await r; await agent('d')":                                    "a=1; b=2; c; d<a=1<c",
		"const a = agent('a throws'); await agent('b'); try { await a } catch { await agent('c') }":                                            "a throws; b; c<a throws<b",
		"const w = workflow('kid'); await agent('a'); await w; await agent('b')":                                                               "a; child; b<a<child",
		"let open; const gate = new Promise(r => { open = r }); agent('a').then(open); await gate; await agent('b')":                           "a; b<a",
		"let open; const gate = new Promise(r => { open = r }); agent('a').then(() => open()); await agent('b'); await gate; await agent('c')": "a; b; c<a<b",
		"const q = ['a', 'b', 'c', 'd']; await Promise.all([1, 2].map(async () => { while (q.length) await agent(q.shift()) }))":               "a; b; c<a; d<b",
	}, func(run *engine.Run, c *engine.Call) string {
		prompts := []string{c.Prompt}
		for _, index := range c.WaitedFor {
			prompts = append(prompts, run.Calls()[index].Prompt)
		}
		return strings.Join(prompts, "<")
	})
}

func TestReads(t *testing.T) {
	const ask = `const ask = () => agent('={"verdict":"FAIL","tests":{"ok":false},"list":[1]}');`
	eachCall(t, map[string]string{
		ask + "return ask()": "",
		ask + "const r = await ask(); log(JSON.stringify(r)); return { ...r }":               "",
		ask + "const r = await ask(); await agent('b'); r.verdict; r.verdict":                "verdict@2; ",
		ask + "const { tests: { ok }, missing } = await ask()":                               "tests@1 tests.ok@1 missing@1",
		ask + "const [r] = await parallel([ask]); r?.['verdict']":                            "verdict@1",
		ask + "const [r] = await pipeline([1], ask, r => ({ ...r, n: 1 })); r.verdict + r.n": "verdict@1",
		ask + "const r = { ...await ask(), verdict: 'mine' }; r.verdict":                     "",
		ask + "const r = await ask(); Object.keys(r); r.verdict":                             "verdict@1",
		`const r = await agent('="FAIL"'); await agent('Sum up ' + r)`:                       "; ",
		`(await agent('="FAIL"'))?.trim().toLowerCase().includes('pass')`:                    "@1",
		`/PASS/.test(await agent('="FAIL"'))`:                                                "@1",
		`JSON.parse(await agent('="{}"'))`:                                                   "@1",
		`await agent('="FAIL"'); const r = await agent('="FAIL"'); r === 'A' || r === 'B'`:   "; @2",
	}, func(_ *engine.Run, c *engine.Call) string {
		var words []string
		for _, read := range c.Reads {
			words = append(words, fmt.Sprint(read.Field, "@", read.Before))
		}
		return strings.Join(words, " ")
	})
}

func TestEndings(t *testing.T) {
	for body, want := range map[string]string{
		"await agent('a')": `returned  at `,
		"if (await agent('a'))\nreturn { ok: 1 }\nreturn 2": `returned {"ok":1} at 2`,
		"try { return 1 } finally {\nreturn }":              `returned  at 2`,
		"const f = () => {\nthrow new Error('no') }\nf()":   `threw Error "no" at 3>2 from 3>2, deliberately`,
		"\nthrow 'text'":                                       `threw  "text" at 2 from 2, deliberately`,
		"const r = await agent('dies')\nr.ok":                  `threw TypeError "Cannot read property 'ok' of undefined" at 2 from 2`,
		"try {\nmissing } catch (e) {\nthrow e }":              `threw ReferenceError "missing is not defined" at 3 from 2`,
		"\nawait agent('throws')":                              `threw Error "no output" at 2 from 2, of call 0`,
		"\nawait workflow('kid', 1)":                           `threw Error "child" at 2>kid9 from 2>kid9, deliberately`,
		"\nconst f = () => f()\nf()":                           `threw RangeError "Maximum call stack size exceeded." at 2 from 2`,
		"const c = {}; c.c = c\nreturn c":                      `threw TypeError "Converting circular structure to JSON" at  from `,
		"\nawait new Promise(() => {})":                        `stuck at 2`,
		"await new Promise(r => setTimeout(r, 1e9)); return 1": `returned 1 at 1`,
	} {
		ending := runBody(t, body).Ending()
		got := fmt.Sprintf("returned %s at %s", ending.Result, lines(ending.Site))
		if ending.Kind == engine.Stuck {
			got = "stuck at " + lines(ending.Site)
		}
		if throw := ending.Throw; throw != nil {
			got = fmt.Sprintf("threw %s %q at %s from %s", throw.Name, throw.Message, lines(ending.Site), lines(throw.Site))
			if throw.Deliberate {
				got += ", deliberately"
			}
			if throw.Call >= 0 {
				got += fmt.Sprint(", of call ", throw.Call)
			}
		}
		if got != want {
			t.Errorf("%s\n got: %s\nwant: %s", body, got, want)
		}
	}
}

func TestFailedJobNamesItsCause(t *testing.T) {
	is := is.New(t)
	run := runBody(t, "return pipeline(['lives', 'dies'], async p => [await agent(p)],\n([text]) => text.length)")
	is.Equal(string(run.Ending().Result), "[5,null]")
	failed := run.FailedJobs()[0]
	is.Equal([]any{failed.Name, lines(failed.Site), lines(failed.Job), failed.Cause, failed.Trips[0].Index}, []any{"TypeError", "2", "1", 1, 1})
	is.True(strings.HasPrefix(run.Logs()[0].Text, "pipeline[1] failed: "))
}

func TestScriptsThatDoNotEndAreStopped(t *testing.T) {
	for _, body := range []string{
		"\nfor (;;) { try { for (const n of [1]) String(n) } catch {} finally { continue } }",
		"\nwhile (true) await 0",
		"\nwhile (true) await parallel([])",
		"\nwhile (true) await new Promise(r => setTimeout(r, 10))",
		"\nwhile (true) try { await agent('a', { schema: 1 }) } catch {}",
		"const f = () => Promise.resolve().then(f)\nawait f()",
		"const t = { then(resolve) { resolve(t) } }\nawait t",
		"const endless = { [Symbol.iterator]: () => ({ next: () => ({}) }) }\nreturn [...endless]",
	} {
		ending := finish(compile(t, body).Start(engine.Options{MaxSteps: 10_000, MaxTime: time.Minute})).Ending()
		if ending.Kind != engine.OutOfSteps || body[0] == '\n' && ending.Site.Last() != (engine.Place{Line: 2, Column: 1}) {
			t.Errorf("%s\nended with %+v", body, ending)
		}
	}
	run := compile(t, "for (;;);").Start(engine.Options{MaxSteps: 1 << 60, MaxTime: time.Millisecond})
	is.New(t).Equal(run.Ending().Kind, engine.OutOfTime)
}

func TestQueueAndBudget(t *testing.T) {
	is := is.New(t)
	run := compile(t, "await parallel([1, 2, 3].map(n => () => agent(n))); log(budget.remaining()); await agent('more')").
		Start(engine.Options{Concurrency: 2, Budget: 100})
	is.Equal([]int{len(run.Running()), len(run.Pending())}, []int{2, 3})
	for _, c := range run.Pending() {
		run.Answer(c, engine.Answer{Tokens: 40})
	}
	is.Equal(run.Logs()[0].Text, "0")
	is.Equal(run.Ending().Throw.Name, engine.BudgetError)
	is.True(run.ReadBudget())
}

func TestTimerWaitsForAgentsUnlessFired(t *testing.T) {
	is := is.New(t)
	script := compile(t, "return Promise.race([agent('a'), new Promise(r => setTimeout(() => r('late'), 5))])")
	is.Equal(string(finish(script.Start(engine.Options{})).Ending().Result), `"Done."`)
	run := script.Start(engine.Options{})
	is.True(run.FireTimer())
	is.Equal(string(run.Ending().Result), `"late"`)
}

func TestSyntaxErrorsHaveTheirLine(t *testing.T) {
	for _, body := range []string{"\n\nlet (", "let a\n\nlet a", "\n\nwith (a) {}"} {
		_, err := engine.Compile(header + body)
		if fault, ok := errors.AsType[*engine.SyntaxError](err); !ok || fault.Line != 3 {
			t.Errorf("%q gives %v", body, err)
		}
	}
}

// The hooks must not change what code means, least of all where they sit in the middle of an expression.
func TestHooksChangeNothing(t *testing.T) {
	for expression, want := range map[string]string{
		"{ const o = { n: 1, f() { return this.n } }; return [o.f(), o?.f(), o['f'](), o.f?.(), (o?.f)(), o.g?.().h(), o.g?.h.i(1)] }":                               "[1,1,1,1,1,null,null]",
		"{ const f = () => {}, g = function () {}; function h(a = () => 1) { return a() } return [f.name, g.name, h(), h.length, String(f)] }":                       `["f","g",1,0,"() => {}"]`,
		"{ class A { #p() { return 1 } q() { return this.#p() } } class B extends A { constructor() { super() } q() { return super.q() + 1 } } return new B().q() }": "2",
		"{ function* g() { for (const n of [1, 2]) yield String(n) } return [...g()] }":                                                                              `["1","2"]`,
		"{ const fs = []; for (let i = 0; i < 2; i++) fs.push(() => i); return fs.map(f => f()) }":                                                                   "[0,1]",
		"{ function f() { return arguments.length } return [f(), f(...[]), f(...'ab'), new Array, [3].map(function () { return this }, 7)] }":                        "[0,0,2,[],[7]]",
		"{ const { a = String(1), ...rest } = { b: 2 }, [, c = Number('3')] = []; return [a, rest, c, typeof missing] }":                                             `["1",{"b":2},3,"undefined"]`,
		"{ const tag = (s, v) => s.raw[0] + v; switch (tag`a${String(1)}`) { case 'a1': return 1 } }":                                                                "1",
	} {
		ending := runBody(t, expression).Ending()
		if string(ending.Result) != want {
			t.Errorf("%s\n got: %s %+v\nwant: %s", expression, ending.Result, ending.Throw, want)
		}
	}
}

// randomWork returns an expression that calls agents with distinct prompts.
func randomWork(random *rand.Rand, name string, depth int) string {
	if depth == 0 {
		return fmt.Sprintf("agent('%s')", name)
	}
	return fmt.Sprintf([]string{
		"parallel([() => %s, () => %s])",
		"pipeline([1], () => %s, async () => { await %s })",
		"Promise.all([%s, %s])",
		"Promise.allSettled([() => %s, () => %s].map(async f => f()))",
		"%s.then(() => %s)",
		"(async () => { await %s; return %s })()",
		"(async () => { const p = %s; await %s; await p })()",
	}[random.IntN(7)], randomWork(random, name+"a", random.IntN(depth)), randomWork(random, name+"b", depth-1))
}

// A call follows another exactly if the script cannot make it while that one goes unanswered.
func TestFollowsIsWhatACallCannotDoWithout(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		body := "await " + randomWork(random, "x", 4) + "; await agent('end')"
		script := compile(t, body)
		withholding := func(prompt string) []*engine.Call {
			run := script.Start(engine.Options{})
			for {
				pending := slices.DeleteFunc(slices.Clone(run.Pending()), func(c *engine.Call) bool { return c.Prompt == prompt })
				if len(pending) == 0 {
					return run.Calls()
				}
				c := pending[random.IntN(len(pending))]
				run.Answer(c, answerFor(c))
			}
		}
		calls := withholding("")
		for _, earlier := range calls {
			made := withholding(earlier.Prompt)
			for _, c := range calls {
				if needs := !slices.ContainsFunc(made, func(m *engine.Call) bool { return m.Prompt == c.Prompt }); c.Follows(earlier) != needs {
					t.Fatalf("%s\n%s needs %s: %v, but Follows says otherwise", body, c.Prompt, earlier.Prompt, needs)
				}
			}
		}
	}
}

func BenchmarkSmallRun(b *testing.B) {
	script := compile(b, `const schema = { type: 'object', properties: { ok: { type: 'boolean' } } }
		const plan = await agent('={"files":["a","b","c"]}', { schema })
		const reviews = await pipeline(plan.files, f => agent('Port ' + f), () => agent('={"ok":true}', { schema }))
		return reviews.every(r => r.ok)`)
	b.ReportAllocs()
	for b.Loop() {
		finish(script.Start(engine.Options{}))
	}
}
