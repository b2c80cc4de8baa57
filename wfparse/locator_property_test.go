package wfparse_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/wfparse"
	"github.com/cwviz/cwviz/wfparse/engine"
)

// helpers are what the random scripts call. Every use of agent() gets a label of its own, which names its node.
const helpers = `
const ask = label => agent('Go.', { label })
const viaAsk = async label => { await null; return ask(label) }
const stage = label => () => ask(label)
const attempt = async work => { try { return await work() } catch { return null } }
class Team { constructor(label) { this.label = label } run() { return ask(this.label) } }
const queue = []
let active = 0
function next() {
  if (active >= 1 || !queue.length) return
  active++
  queue.shift()().finally(() => { active--; next() })
}
const limited = label => new Promise(resolve => { queue.push(() => ask(label).then(resolve)); next() })
`

// In a form, L is a new label, B a block of further statements and N a number that makes a name unique.
var statementForms = []string{
	"r = await agent('Go.', { label: L })",
	"r = await ask(L)",
	"r = await viaAsk(L)",
	"r = await new Team(L).run()",
	"await pipeline(args, stage(L), stage(L))",
	"await Promise.all([limited(L), limited(L), limited(L)])",
	"await workflow('child', L)",
	"if (r?.stop) return { status: r.more ? 'ONE-N' : 'OTHER-N' }",
	"if (r?.more) B else B",
	"for (const item of args) B",
	"for (let i = 0; i < 2; i++) B",
	"await parallel([async () => B, async () => B])",
	"await parallel(args.map(item => async () => B))",
	"await Promise.all(args.map(async item => B))",
	"await pipeline(args, async () => B, async () => B)",
	"await ask(L).then(async () => B)",
	"await attempt(async () => B)",
	"try B finally { await ask(L) }",
	"await ({ a: async () => B, b: async () => B })[r?.more ? 'a' : 'b']()",
	"async function fN(depth) { B; if (depth < 2) await fN(depth + 1); await ask(L) }; await fN(0)",
	"const gN = async depth => { B; if (depth < 1) await parallel(args.map(() => () => gN(depth + 1))) }; await gN(0)",
}

type scriptWriter struct {
	*rand.Rand
	names int
}

func (w *scriptWriter) block(depth int) string {
	var block strings.Builder
	for range 1 + w.IntN(2) {
		form := statementForms[w.IntN(len(statementForms))]
		for depth == 0 && strings.Contains(form, " B") {
			form = statementForms[w.IntN(len(statementForms))]
		}
		w.names++
		form = strings.ReplaceAll(form, "N'", fmt.Sprint(w.names, "'"))
		form = strings.NewReplacer("fN", fmt.Sprint("f", w.names), "gN", fmt.Sprint("g", w.names)).Replace(form)
		for _, r := range form {
			switch r {
			case 'L':
				w.names++
				fmt.Fprintf(&block, "'a%d'", w.names)
			case 'B':
				block.WriteString(w.block(depth - 1))
			default:
				block.WriteRune(r)
			}
		}
		block.WriteString(";\n")
	}
	return "{\n" + block.String() + "}"
}

func placesOf(site engine.Site) (places []wfparse.Place) {
	for _, place := range site {
		places = append(places, wfparse.Place(place))
	}
	return places
}

func TestEveryCallOfARunIsLocated(t *testing.T) {
	const childSource = meta + "const ask = () => agent('Go.', { label: args })\nawait ask()"
	child, err := engine.Compile(childSource)
	is.New(t).NoErr(err)
	for seed := range uint64(150) {
		w := scriptWriter{Rand: rand.New(rand.NewPCG(seed, 0))}
		source := meta + helpers + "let r = await ask('first')\n" + w.block(2) + w.block(2) + "\nreturn { status: 'LAST' }"
		failf := func(format string, args ...any) {
			t.Fatalf("seed %d: %s in\n%s", seed, fmt.Sprintf(format, args...), source)
		}
		parsed := wfparse.Parse(source, wfparse.Options{Resolve: func(wfparse.Ref) (string, bool) { return childSource, true }})
		checkResult(t, parsed)
		script, err := engine.Compile(source)
		if err != nil || parsed.Graph == nil {
			failf("%v %v", err, parsed.Findings)
		}
		run := script.Start(engine.Options{Args: json.RawMessage(`[1, 2]`), Child: func(string, bool) (*engine.Script, error) { return child, nil }})
		for run.Ending() == nil {
			call := run.Pending()[w.IntN(len(run.Pending()))]
			run.Answer(call, engine.Answer{Value: fmt.Appendf(nil, `{"more": %t, "stop": %t}`, w.IntN(2) == 0, w.IntN(3) == 0)})
		}

		for _, call := range run.Calls() {
			site := placesOf(call.Site)
			id, ok := parsed.Locator.Node(wfparse.Call{Site: site, Label: call.Label})
			if !ok || parsed.Graph.Node(id).Label != call.Label {
				failf("%s at %v is on %q", call.Label, site, id)
			}
			if bySiteAlone, ok := parsed.Locator.Node(wfparse.Call{Site: site}); ok && bySiteAlone != id {
				failf("%s at %v is on %q by its site alone", call.Label, site, bySiteAlone)
			}
		}
		var result struct{ Status string }
		is.New(t).NoErr(json.Unmarshal(run.Ending().Result, &result))
		if id, _ := parsed.Locator.Terminal(placesOf(run.Ending().Site), run.Ending().Result); id != strings.ToLower(result.Status) {
			failf("%s ends at %q", result.Status, id)
		}
	}
}
