package wfparse_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse"
)

// graphOf draws a script in which call('x') is an agent with the label x.
func graphOf(t *testing.T, body string) *vizgraph.Graph {
	t.Helper()
	source := meta + "const call = (label) => agent('Work.', { label })\n" + body
	result := wfparse.Parse(source, wfparse.Options{Resolve: func(ref wfparse.Ref) (string, bool) {
		return strings.Replace(meta, "'test'", "'child'", 1) + "phase('Check'); await agent('Check.', { label: 'check' })", ref.Name == "child"
	}})
	checkResult(t, result)
	return result.Graph
}

func TestRoutesFromOneNodeAreToldApart(t *testing.T) {
	for name, c := range map[string]struct{ body, want string }{
		"a threshold that is tested twice": {`
			let best = 0
			for (let i = 0; i < 3; i++) { best = (await call('judge')).score; if (best >= 8) break }
			if (best >= 8) await call('publish'); else await call('shelve')`,
			"judge:  | publish: best ≥ 8 | shelve: out of rounds & best < 8"},
		"a test after the loop": {`
			let best = 0
			for (let i = 0; i < 3; i++) { best = (await call('judge')).score; if (best >= 8) break }
			if (args.live) { await call('publish'); return }
			await call('shelve')`,
			"judge:  | publish: args.live | shelve: not args.live"},
		"a condition that goes without saying": {`
			const r = await call('judge')
			if (!r.stuck) return call('publish')
			if (args.keep) return call('shelve')
			await call('drop')`,
			"drop:  | publish: not stuck | shelve: args.keep"},
		"a long caption whose end decides": {`
			const r = await call('judge')
			const big = (label) => agent('Think.', { label }), small = (label) => agent('Do.', { label })
			const note = () => r.open_questions.length > 0 ? call('ask') : Promise.resolve()
			await Promise.all([note(), parallel(r.jobs.map((job) => () => (job.ambition === 'structural' ? big : small)('job')))])`,
			"fork: any open_questions | job-2: …, ambition ≠ structural | job: …, ambition = structural"},
		"a function that is asked twice": {`
			let r = await call('judge')
			if (r && args.isWeak(r)) r = await call('again')
			if (!r || args.isWeak(r)) return call('shelve')
			await call('publish')`,
			"again: args.isWeak(r) | publish:  | shelve: no result"},
		"a helper with two uses": {`
			async function one() { const r = await call('judge'); if (r.stuck) return; await call('publish') }
			if (args.solo) { await one(); await call('report'); return }
			await one(); await call('shelve')`,
			"publish:  | report: stuck, args.solo | shelve: stuck, not args.solo"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, e := range graphOf(t, c.body).Edges() {
				if e.From == "judge" {
					got = append(got, e.To+": "+e.Caption())
				}
			}
			slices.Sort(got)
			is.New(t).Equal(strings.Join(got, " | "), c.want)
		})
	}
}

func TestResultsThatDifferHaveTheirOwnTerminals(t *testing.T) {
	for name, c := range map[string]struct{ body, want string }{
		"a boolean":    {"if (args.go) { await call('b'); return { published: true } }\nreturn { published: false }", "done Published, not-published Not published"},
		"on one line":  {"return args.go ? { prOpened: false } : { prOpened: true }", "not-pr-opened Not pr opened, done Pr opened"},
		"an early end": {"if (args.go) return { merged: false }\nawait call('b'); return { merged: true }", "ended-early Not merged, done Done"},
		"a word":       {"return args.go ? { mode: 'draft' } : { mode: 'live' }", "done-draft Done: draft, done Done: live"},
		"a number":     {"return args.go ? { count: 0 } : { count: 1 }", "done Done"},
		"one status":   {"return args.go ? { status: 'done', fast: true } : { status: 'done', fast: false }", "done Done"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, n := range graphOf(t, "await call('a')\n"+c.body).Nodes {
				if n.Terminal {
					got = append(got, n.ID+" "+n.Label)
				}
			}
			is.New(t).Equal(strings.Join(got, ", "), c.want)
		})
	}
}

func TestAChildWorkflowIsInThePhaseThatCallsIt(t *testing.T) {
	is := is.New(t)
	g := graphOf(t, `
		phase('Check'); await parallel([() => workflow('child'), () => workflow('lost')])
		phase('Ship'); await call('ship')`)
	var groups []string
	for _, group := range g.Groups {
		groups = append(groups, fmt.Sprintf("%s in %q", group.ID, group.Parent))
	}
	is.Equal(groups, []string{`check-2 in ""`, `child in "check-2"`, `check in "child"`, `lost in "check-2"`, `ship in ""`})
	is.Equal(g.Node("join").Group, "check-2")
}
