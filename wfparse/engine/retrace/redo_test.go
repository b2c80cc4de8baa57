package retrace_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

func TestRedoNeedsProof(t *testing.T) {
	answers := strings.NewReplacer("G", `{"verdict":"FAIL","more":true}`, "M", `{"verdict":"PASS","more":true}`, "L", `{"verdict":"PASS","more":false}`,
		"N", `{"verdict":"FAIL","next":"B","score":4}`, "E", `{"verdict":"PASS","next":null,"score":9}`,
		"P", `{"verdict":"PASS"}`, "F", `{"verdict":"FAIL"}`, "p", `"PASS"`, "f", `"FAIL"`, "-", `"Done."`, "x", "die", "t", "throw", "…", "hang")
	const ask = "const ask = (prompt, label) => agent(prompt, { label, schema }), ok = r => r?.verdict === 'PASS';"
	for _, c := range []struct{ name, body, answers, want string }{
		{"a dead agent is tried again", "let r; for (let i = 0; i < 3 && !r; i++) r = await agent('Build')", "x x -", "0>1 1>2"},
		{"and while that runs", "let r; while (!r) r = await agent('Build')", "x …", "0>1"},
		{"a throw is tried again", "for (let i = 0; i < 3; i++) try { await ask('Build ' + i, 'build'); break } catch {}", "t P", "0>1"},
		{"a second call stands by", "(await ask('Build it', 'build')) ?? await ask('Build it, with care', 'build-retry')", "x P", "0>1"},
		{"recursion", "const go = async n => ok(await ask('Try ' + n, 'try ' + n)) || go(n + 1); await go(1)", "F F P", "0>1 1>2"},
		{"a list of models", "for (const model of ['haiku', 'opus']) if (await agent('Build', { model })) break", "x -", "0>1"},
		{"a list of attempts", "for (const n of [1, 2, 3]) if (ok(await ask('Attempt ' + n, 'test'))) break", "F P", "0>1"},
		{"the first review is outside the loop", "let r = await ask('Review', 'review'); while (!ok(r)) { await agent('Fix'); r = await ask('Review the fix', 're-review') }", "F - F - P", "0>2 2>4"},
		{"rounds are numbered", "for (let n = 1; n < 4; n++) { if (ok(await ask('Round ' + n, 'review:' + n))) break; await agent('Fix') } await agent('Ship')", "F - P", "0>2"},
		{"rounds run out", "for (let n = 1; n < 4; n++) if (ok(await ask('Round ' + n, 'review'))) break", "F F F", "0>1 1>2"},
		{"a flag ends the loop", "let done = false; while (!done) { const r = await ask('Test'); if (ok(r)) { await agent('Merge'); done = true } }", "F P", "0>1"},
		{"a verdict in text", "while (!(await agent('Test')).includes('PASS'));", "f p", "0>1"},
		{"each item has its own loop", "await parallel(['a', 'b'].map(f => async () => { while (!ok(await ask('Test ' + f, 'test'))); }))", "F F P F P", "0>2 1>3 3>4"},
		{"the whole panel sits again", "while (!(await parallel(['a', 'b', 'c'].map(l => () => ask('Judge ' + l, 'judge')))).every(ok));", "F P F P P P", "0>3 2>5"},
		{"only what failed is run again", "for (let n = 0, todo = ['a', 'b']; todo.length; n++) { const rs = await parallel(todo.map(f => () => ask(n + f, 'test:' + f))); todo = todo.filter((f, i) => !ok(rs[i])) }", "P F P", "1>2"},
		{"a failed item is queued again", "const q = ['a', 'b']; while (q.length) { const f = q.shift(); if (!ok(await ask('Test ' + f, 'test'))) q.push(f) }", "F P P", "0>2"},
		{"an item stays first in the queue", "const q = ['a', 'b']; while (q.length) if (ok(await ask('Test ' + q[0], 'test'))) q.shift()", "F P P", "0>1"},
		{"two checks must both pass", "for (let n = 0; ; n++) { const lint = await ask('Lint ' + n, 'lint'), test = await ask('Test ' + n, 'test'); if (ok(test) & ok(lint)) break }", "F F P P", "0>2 1>3"},
		{"items one after another", "for (const f of 'abc') while (!ok(await ask('Test ' + f, 'test')));", "F P P F F P", "0>1 3>4 4>5"},
		{"two items are queued again", "const q = ['a', 'b', 'c']; while (q.length) { const f = q.shift(); if (!ok(await ask('Test ' + f, 'test'))) q.push(f) }", "F F P P P", "0>3 1>4"},
		{"a fix is tested again", "if (!ok(await ask('Run the tests', 'test'))) { await agent('Fix'); await ask('See if they pass', 'retest') }", "F - P", "0>2"},
		{"the label names the model", "for (const model of ['haiku', 'opus']) if (await agent('Build', { model, label: 'build:' + model })) break", "x -", "0>1"},
		{"so does the prompt", "for (const model of ['haiku', 'opus']) if (await agent('Build as ' + model, { model, label: 'build' })) break", "x -", "0>1"},
		{"an item is queued again with a count", "const q = [['a', 1], ['b', 1], ['c', 1]]; while (q.length) { const [f, n] = q.shift(); if (!await agent(n + ' ' + f, { label: f })) q.push([f, n + 1]) }", "x x - - -", "0>3 1>4"},
		{"the prompt names what the fix answered", "for (let made = 'nothing'; !ok(await ask('Test ' + made, 'test')); ) made = await agent('Fix')", "F - P", "0>2"},
		{"a helper is given advice", "const build = advice => agent('Build the project. ' + advice); (await build('')) ?? await build('Take care')", "x -", "0>1"},
		{"a warning comes before the task", "const task = 'Build the project'; (await agent(task, { label: 'build' })) ?? await agent('It died.\\n' + task, { label: 'retry' })", "x -", "0>1"},
		{"the label counts rounds, and the prompt changes", "for (let n = 1; !ok(await ask('Be the ' + (n > 1 ? 'next' : 'main') + ' judge', 'judge:r' + n)); ) n++", "F P", "0>1"},
		{"a list of ways to try", "for (const [n, way] of ['quickly', 'slowly'].entries()) if (await agent('Build ' + way, { label: 'build:attempt' + (n + 1) })) break", "x -", "0>1"},
		{"a flag must be clear as well", "for (let r; !ok(r) || r.more; ) { r = await ask('Review', 'review'); log(r.more) }", "G L", "0>1"},
		{"a list of pauses", "for (const ms of [10, 40]) { if (await agent('Fetch it' + (ms > 10 ? ' with care' : ''), { label: 'fetch' })) break; setTimeout(() => {}, ms) }", "x -", "0>1"},
		{"a flag in the prompt changes", "for (let n = 1; !ok(await ask('Test with verbose=' + (n > 1), 'test')); ) n++", "F P", "0>1"},
		{"so does a verdict", "for (let n = 1; !ok(await ask('Test, and expect ' + (n > 1 ? 'PASS' : 'trouble'), 'test')); ) n++", "F P", "0>1"},
		{"a score must be reached", "while ((await ask('Review', 'review')).score < 8) await agent('Revise')", "N - E", "0>2"},
		{"a second sweep has a label of its own", "const l = ['a', 'b', 'c'], rs = await parallel(l.map(f => () => agent('Port ' + f + '\\nBe quick', { label: 'port:' + f }))); await parallel(l.filter((f, i) => !rs[i]).map(f => () => agent('Port ' + f + '\\nIt died before', { label: 'retry:' + f })))", "- x x - -", "1>3 2>4"},
		{"a death beside a failed verdict", "while (!(await pipeline(['a', 'b'], f => ask('Edit ' + f, 'edit:' + f), (_, f) => ask('Test ' + f, 'test:' + f))).every(ok));", "x P F P P P P", "0>3 2>6"},

		{"a retry's label on other work", "(await agent('Port a', { label: 'port:a' })) ?? await agent('Undo the port of a', { label: 'fallback:a' })", "x -", ""},
		{"a failed ticket names the next", "for (let id = 'A'; id; ) id = (await ask('Test ' + id, 'test')).next", "N E", ""},
		{"a page fails, and there are more", "for (let more = true; more; ) { const r = await ask('Do the next page', 'page'); log(r.verdict); more = r.more }", "G L", ""},
		{"a page dies, and is passed over", "for (let n = 1; (await ask('Do page ' + n, 'page:' + n))?.more !== false; ) n++", "M x L", ""},
		{"the next ticket by its number", "const ids = [101, 205]; for (let i = 0; !await agent('Close SHOP-' + ids[i], { label: 'close' }); ) i++", "x -", ""},
		{"the next task, with no label", "const tasks = ['Mend the login', 'Add an export to CSV']; for (let i = 0; !ok(await ask(tasks[i])); ) i++", "F P", ""},
		{"a helper is given other work", "const run = task => agent('You are a careful engineer. ' + task); (await run('Migrate')) ?? await run('Say that it went wrong')", "x -", ""},
		{"a rollback", "const sh = command => ask('Run this command: ' + command); if (!ok(await sh('./deploy'))) await sh('./rollback')", "F P", ""},
		{"a report quotes the task", "const task = 'Build the project'; (await agent(task, { label: 'build' })) ?? await agent('File a ticket for:\\n' + task, { label: 'ticket' })", "x -", ""},
		{"the next host", "const hosts = ['eu', 'us']; let i = 0; while (!ok(await ask('Deploy to ' + hosts[i], 'deploy'))) i++", "F P", ""},
		{"a second wave of other items", "for (let todo = ['a', 'b']; todo; ) todo = (await parallel(todo.map(f => () => agent('Port ' + f)))).includes(null) && ['y', 'z']", "x x - -", ""},
		{"items of one kind share a label", "for (const [kind, f] of [['go', 'a'], ['js', 'b'], ['go', 'c']]) if (ok(await ask('Try ' + f, kind))) break", "F F P", ""},
		{"each item has its model", "for (const [f, model] of [['a', 'haiku'], ['b', 'opus']]) await agent('Port', { model, label: 'port' })", "x -", ""},
		{"the next ticket comes because the backlog is not empty", "for (let n = 7; ; n++) { ok(await ask('Ticket ' + n, 'test')); if (ok(await ask('Is that all?', 'ask'))) break }", "F F P P", "1>3"},
		{"three must pass, whichever", "for (let n = 0, good = 0; good < 3; n++) if (ok(await ask('Idea ' + n, 'idea'))) good++", "F P F P P", ""},
		{"shards", "for (let n = 1; n <= 3; n++) await ask('Shard ' + n, 'test')", "F P P", ""},
		{"shards that are counted", "let bad = 0; for (let n = 1; n <= 3; n++) if (!ok(await ask('Shard ' + n, 'test'))) bad++", "F x P", ""},
		{"shards that one verdict stops", "for (let n = 1; n <= 3; n++) if ((await ask('Shard ' + n, 'test')).verdict === 'BLOCKED') break", "F F F", ""},
		{"shards that are merged if they pass", "for (let n = 1; n <= 2; n++) if (ok(await ask('Shard ' + n, 'test'))) await agent('Merge')", "F P", ""},
		{"shards whose pass is announced, live", "for (let n = 1; n <= 2; n++) if (ok(await ask('Shard ' + n, 'test'))) await agent('Tell')", "F …", ""},
		{"a backlog", "for (const q = ['A-1', 'A-2']; q.length; ) { const id = q.shift(); ok(await ask('Test ' + id, 'test:' + id)) }", "F P", ""},
		{"votes one after another", "let yes = 0; for (let n = 0; n < 3; n++) if (ok(await ask('Vote', 'vote'))) yes++", "F x P", ""},
		{"the first of a list that passes", "for (const f of ['a', 'b']) if (ok(await ask('Try ' + f, 'try'))) break", "F P", ""},
		{"the same by index", "const l = ['a', 'b']; for (let i = 0; i < l.length; i++) if (ok(await ask('Try ' + l[i], 'try'))) break", "F P", ""},
		{"the same from a queue", "const q = ['a', 'b']; while (q.length) if (ok(await ask('Try ' + q.shift(), 'try'))) break", "F P", ""},
		{"the same with a count", "const l = ['a', 'b']; for (let i = 0; i < 2; i++) if (ok(await ask('Try ' + l[i], 'try:' + l[i]))) break", "F P", ""},
		{"a fix is other work", "if (!ok(await ask('Review the change'))) await ask('Fix what was found')", "F P", ""},
		{"voters", "(await parallel([0, 1].map(() => () => ask('Vote', 'vote')))).filter(ok)", "F P", ""},
		{"one item's retry is not another's", "for (const f of ['a', 'b']) for (let n = 0; n < 2; n++) if (ok(await ask('Test ' + f, 'test'))) break", "F F P", "0>1"},
		{"a shard is run whatever became of the retried step before it", "for (let n = 0; n < 2; n++) { await ask('Shard ' + n, 'test'); while (!await agent('Save ' + n, { label: 'save' })); }", "F x - P -", "1>2"},
		{"a pipeline runs twice whatever died", "for (let n = 0; n < 2; n++) await pipeline(['a', 'b'], f => ask('Edit ' + f, 'edit:' + f), (_, f) => ask('Test ' + f, 'test:' + f))", "x x P P P P", ""},
		{"a failure that was not looked at", "for (let n = 0; ; n++) if (ok((await parallel([() => ask('Lint', 'lint'), () => ask('Test', 'test')]))[1])) break", "F F P P", "1>3"},
	} {
		t.Run(c.name, func(t *testing.T) {
			script := compile(t, ask+c.body)
			given := answers.Replace(c.answers)
			rows, _ := client{answers: strings.Fields(given)}.journal(script)
			live := retrace.New(script, options)
			for _, row := range rows {
				live.Feed(row)
				live.Trace()
			}
			for _, got := range []retrace.Trace{trace(script, rows...), live.Trace()} {
				var redos []string
				for i, step := range got.Steps {
					if step.RedoneBy > 0 {
						redos = append(redos, fmt.Sprint(i, ">", step.RedoneBy))
					}
				}
				if text := strings.Join(redos, " "); text != c.want || got.Parted != nil {
					t.Errorf("got %q, want %q; parted: %v", text, c.want, got.Parted)
				}
			}
		})
	}
}

// A trial starts only some jobs of a large fan-out, which must change nothing of what it finds.
func TestRedosInALargeFanOut(t *testing.T) {
	const test = "const passes = async f => (await agent('Test ' + f, { label: 'test', schema })).verdict === 'PASS', items = Array.from({ length: 70 }, (_, i) => 'f' + i);"
	for body, want := range map[string]int{
		"await parallel(items.map(f => async () => { while (!await passes(f)); }))":                                  2,
		"await pipeline(items, f => f, async f => { while (!await passes(f)); })":                                    2,
		"let n = 0; await parallel(items.map(() => async () => { const f = n++; while (!await passes('n' + f)); }))": 2,
		"await parallel(items.map(f => async () => { await passes(f); await passes(f) }))":                           0,
		"await pipeline(items, passes, (_, f) => passes(f))":                                                         0,
		"for (const n of [1, 2]) await parallel(items.map(f => () => passes(f)))":                                    0,
	} {
		answers := slices.Repeat([]string{`{"verdict":"PASS"}`}, 140)
		answers[20], answers[50] = `{"verdict":"FAIL"}`, `{"verdict":"FAIL"}`
		script := compile(t, test+body)
		rows, _ := client{answers: answers}.journal(script)
		if got := countRedone(trace(script, rows...).Steps); got != want {
			t.Errorf("%s\n%d steps are redone, want %d", body, got, want)
		}
	}
}

func countRedone(steps []retrace.Step) int {
	return len(slices.DeleteFunc(steps, func(s retrace.Step) bool { return s.RedoneBy == 0 }))
}

// BenchmarkRedos retraces about 1,000 agents, of which every third fails.
func BenchmarkRedos(b *testing.B) {
	const test = "const passes = async f => (await agent('Test ' + f, { label: 'test', schema })).verdict === 'PASS', items = Array.from({ length: 660 }, (_, i) => 'f' + i);"
	for name, body := range map[string]string{
		"side by side":      "await parallel(items.map(f => async () => { while (!await passes(f)); }))",
		"one after another": "for (const f of items) while (!await passes(f));",
		"shards":            "for (let n = 0; n < 1000; n++) await passes(n)",
	} {
		script := compile(b, test+body)
		rows, _ := client{answers: slices.Repeat([]string{`{"verdict":"FAIL"}`, `{"verdict":"PASS"}`, `{"verdict":"PASS"}`}, 334)}.journal(script)
		b.Run(name, func(b *testing.B) {
			var steps []retrace.Step
			for b.Loop() {
				steps = trace(script, rows...).Steps
			}
			b.ReportMetric(float64(countRedone(steps)), "redos")
		})
	}
}
