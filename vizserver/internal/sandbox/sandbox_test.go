package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

const (
	header = "export const meta = { name: 'test', description: 'A test' }\n"
	// hang backtracks within one built-in operation, where the engine cannot stop it.
	hang = `void /^(?=(a+)+$)/.test('a'.repeat(80) + '!')`
)

var resultJob = NewJob("test-result", func(source string, child Children) (string, error) {
	script, err := engine.Compile(header + source)
	if err != nil {
		return "", err
	}
	return string(script.Start(engine.Options{Child: compiled(child), MaxTime: time.Minute, MaxSteps: 1 << 30}).Ending().Result), nil
})

var environmentJob = NewJob("test-environment", func(bool, Children) ([]string, error) { return os.Environ(), nil })

func lower[T any](t *testing.T, limit *T, to T) {
	usual := *limit
	*limit = to
	t.Cleanup(func() { *limit = usual })
}

func follow(t testing.TB, source string) *Retrace {
	r := NewRetrace(Script{Source: header + source})
	t.Cleanup(r.Close)
	return r
}

func started(label string) retrace.Row {
	return retrace.Row{Kind: retrace.Started, Key: label, AgentID: label, Label: label}
}

func result(label, value string) retrace.Row {
	return retrace.Row{Kind: retrace.Result, Key: label, AgentID: label, Value: json.RawMessage(value)}
}

func TestJobAsksItsParentForEachChildOnce(t *testing.T) {
	is := is.New(t)
	var asked []string
	out, err := resultJob.Run(t.Context(), `return [await workflow('twice', 2), await workflow('twice', 3), await workflow({ scriptPath: 'lost.js' })]`,
		func(reference string, isPath bool) (string, bool) {
			asked = append(asked, fmt.Sprint(reference, " ", isPath))
			return header + "return 2 * args", !isPath
		})
	is.NoErr(err)
	is.Equal(out, "[4,6,{}]")
	is.Equal(asked, []string{"twice false", "lost.js true"})
}

func TestJobGivesItsError(t *testing.T) {
	_, err := resultJob.Run(t.Context(), "let a; let a", nil)
	is.New(t).Equal(err.Error(), "line 2: Identifier 'a' has already been declared")
}

func TestChildHasNoEnvironment(t *testing.T) {
	is := is.New(t)
	t.Setenv("CWVIZ_SECRET", "1")
	environment, err := environmentJob.Run(t.Context(), true, nil)
	is.NoErr(err)
	// Windows cannot start a process without SYSTEMROOT.
	is.True(len(environment) == 0 || len(environment) == 1 && strings.HasPrefix(environment[0], "SYSTEMROOT="))
}

func TestMemoryIsBounded(t *testing.T) {
	lower(t, &maxReply, 1<<20)
	for name, source := range map[string]string{
		"one string":    `return 'x'.repeat(1e9).length`,
		"many buffers":  `const all = []; for (;;) all.push(new ArrayBuffer(1e8))`,
		"a long reply":  `return 'x'.repeat(2e6)`,
		"a typed array": `return new Uint8Array(2e9).fill(1).length`,
	} {
		t.Run(name, func(t *testing.T) {
			_, err := resultJob.Run(t.Context(), source, nil)
			is.New(t).Equal(err, ErrMemory)
		})
	}
}

func TestTimeIsBounded(t *testing.T) {
	lower(t, &jobTime, 300*time.Millisecond)
	_, err := resultJob.Run(t.Context(), hang, nil)
	is.New(t).Equal(err, ErrTime)
}

func TestChildEndsWithItsParent(t *testing.T) {
	is := is.New(t)
	p, err := startProcess[string, string](resultJob.name)
	is.NoErr(err)
	defer p.stop()
	is.NoErr(p.encoder.Encode(request[string]{In: hang}))
	// The system closes the pipes of a parent that dies, however it does.
	is.NoErr(p.input.Close())
	_, err = io.Copy(io.Discard, p.output.R)
	is.NoErr(err) // the child's output has ended, so the child has
}

func TestChangesAddUpToTheWholeTrace(t *testing.T) {
	is := is.New(t)
	const source = `log('begin')
		await parallel([() => agent('a'), () => agent('b').then(text => text.length)])
		for (let n = 0; ; n++) if ((await agent('check' + n, { label: 'check ' + n, schema: { type: 'object' } })).ok) break
		log('end')
		return 'done'`
	failing := result("check 0", `{"ok": false}`)
	failing.Failing = true
	rows := []retrace.Row{
		started("a"), started("b"), {Kind: retrace.Failed, Key: "b", AgentID: "b"}, result("a", `"A"`),
		started("check 0"), failing, started("check 1"), result("check 1", `{"ok": true}`), {Kind: retrace.Ended},
	}
	live := follow(t, source)
	var traces []retrace.Trace
	for _, row := range rows {
		trace, err := live.Feed(t.Context(), row)
		is.NoErr(err)
		traces = append(traces, trace)
	}
	for i, trace := range traces {
		cold, err := follow(t, source).Feed(t.Context(), rows[:i+1]...)
		is.NoErr(err)
		is.True(reflect.DeepEqual(trace, cold)) // also after later rows were fed
	}
	is.Equal(traces[6].Steps[2].RedoneBy, 3) // before the second check has passed
	last := traces[len(traces)-1]
	is.Equal(string(last.Ending.Result), `"done"`)
	is.Equal(len(last.Logs), 3)
	is.Equal(last.FailedJobs[0].Cause, 1)
}

func TestBadScriptSpoilsNoOther(t *testing.T) {
	lower(t, &retraceTime, 2*time.Second)
	for want, source := range map[error]string{ErrTime: hang, ErrMemory: `'x'.repeat(1e9)`} {
		is := is.New(t)
		good := follow(t, `await agent('a'); await agent('b')`)
		_, err := good.Feed(t.Context(), started("a"))
		is.NoErr(err)

		running, ended := make(chan struct{}), make(chan error, 1)
		bad := NewRetrace(Script{Source: header + "await workflow('signal'); " + source, Children: func(string, bool) (string, bool) {
			select {
			case running <- struct{}{}:
			case <-time.After(100 * time.Millisecond):
			}
			return "", false
		}})
		go func() {
			_, err := bad.Feed(t.Context())
			ended <- err
		}()
		<-running
		trace, err := good.Feed(t.Context(), result("a", `"A"`))
		is.NoErr(err)
		is.Equal(len(trace.Steps), 2)
		is.True(!errors.Is(want, ErrTime) || len(ended) == 0) // the good run did not wait for the script that hangs
		is.Equal(<-ended, want)
		_, err = bad.Feed(t.Context())
		is.Equal(err, want) // and it is not run again

		trace, err = good.Feed(t.Context(), started("b"), result("b", `"B"`))
		is.NoErr(err)
		is.Equal(trace.Ending.Kind, engine.Returned)
	}
}

func TestRetraceOutlivesItsProcess(t *testing.T) {
	is := is.New(t)
	r := follow(t, `return await agent('a')`)
	_, err := r.Feed(t.Context(), started("a"))
	is.NoErr(err)
	is.NoErr(r.home.command.Process.Kill())
	trace, err := r.Feed(t.Context(), result("a", `"A"`))
	is.NoErr(err)
	is.Equal(string(trace.Ending.Result), `"A"`)
}

func TestCancelledFeedKeepsItsRows(t *testing.T) {
	is := is.New(t)
	r := follow(t, `return await agent('a')`)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := r.Feed(ctx, started("a"), result("a", `"A"`))
	is.True(errors.Is(err, context.Canceled))
	trace, err := r.Feed(t.Context())
	is.NoErr(err)
	is.Equal(string(trace.Ending.Result), `"A"`)
}

func TestManyRunsShareFewProcesses(t *testing.T) {
	is := is.New(t)
	runs := make([]*Retrace, 40)
	var group sync.WaitGroup
	for i := range runs {
		runs[i] = follow(t, fmt.Sprintf(`return %d + await agent('a')`, i))
		group.Go(func() {
			for _, row := range []retrace.Row{started("a"), result("a", `"A"`)} {
				if _, err := runs[i].Feed(t.Context(), row); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	processes := map[*retraceProcess]bool{}
	for i, r := range runs {
		is.Equal(string(r.trace.Ending.Result), fmt.Sprintf(`"%dA"`, i))
		processes[r.home] = true
	}
	is.True(len(processes) <= maxProcesses)
}

func BenchmarkJobStart(b *testing.B) {
	for b.Loop() {
		if _, err := resultJob.Run(b.Context(), "return 1", nil); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkFeed feeds one row to a retrace of 1,000 agents.
func BenchmarkFeed(b *testing.B) {
	r := follow(b, `await parallel(Array.from({ length: 1000 }, (_, i) => () => agent('job ' + i)))`)
	for i := range 1000 {
		if _, err := r.Feed(b.Context(), started(fmt.Sprint("job ", i))); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		if _, err := r.Feed(b.Context(), started("job 1")); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkThousandAgents retraces a finished run in a process that is already there.
func BenchmarkThousandAgents(b *testing.B) {
	const source = `const long = 'Port the file with care. '.repeat(40), schema = { type: 'object' }
		await pipeline(Array.from({ length: 500 }, (_, i) => i),
			i => agent(long + i, { label: 'port:' + i, schema }), (r, i) => agent(long + r.notes, { label: 'check:' + i, schema }))`
	script, err := engine.Compile(header + source)
	if err != nil {
		b.Fatal(err)
	}
	var rows []retrace.Row
	var keys engine.Keys
	for run := script.Start(engine.Options{}); run.Ending() == nil; {
		c := run.Pending()[0]
		begin, end := started(c.Label), result(c.Label, `{"verdict": "PASS", "notes": "It is done, and the tests pass."}`)
		begin.Key, end.Key = keys.Of(c), keys.Of(c)
		rows = append(rows, begin, end)
		run.Answer(c, engine.Answer{Value: end.Value})
	}
	for b.Loop() {
		r := NewRetrace(Script{Source: header + source})
		if trace, err := r.Feed(b.Context(), rows...); err != nil || trace.Ending == nil {
			b.Fatal(err, trace.Parted)
		}
		r.Close()
	}
}
