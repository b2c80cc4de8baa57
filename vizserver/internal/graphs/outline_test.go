package graphs_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/wfparse"
)

// quotingScript has the word "secret" in each place from which a drawn graph quotes text that is no name.
var quotingScript = script("ship", `
const KEY = 'secret-constant'
const plan = await agent('secret-prompt with ' + KEY)
await agent('secret-stem here', {label: args.label})
await agent('secret-maybe', {label: args.named ? 'named' : undefined})
phase('Work')
await parallel(['secret-one', 'secret-two'].map(task => () => agent(task)))
await parallel(args.files.map(file => () => agent('secret-labelled ' + file, {label: 'move:' + file})))
for (let round = 0; round < 3; round++) {
  await agent('secret-loop')
  const review = await agent('secret-review', {label: 'review'})
  if (review.verdict === 'APPROVED') break
}
switch (plan.kind) {
  case 'secret-case': await agent('secret-a', {label: 'a'}); break
  default: await agent('secret-b', {label: 'b'})
}
if (plan === 'secret-condition') throw new Error('secret-thrown')
if (plan.early) return 'secret-returned'
if (plan.odd) return {status: 'SECRET_STATUS'}
if (plan.stuck) return {status: 'BLOCKED', why: 'secret-field', more: 'secret-start ' + plan}
return {status: 'NEEDS_CONTEXT'}`)

func mustYAML(t *testing.T, g *vizgraph.Graph) string {
	t.Helper()
	text, err := g.YAML()
	is.New(t).NoErr(err)
	return string(text)
}

func TestASavedGraphQuotesNoPromptOrResult(t *testing.T) {
	is, w := is.New(t), newWorld(t, "")
	is.NoErr(w.Save(w.Choose(w.subject, quotingScript)))
	text, err := os.ReadFile(filepath.Join(w.stateDir, "graphs", "ship.viz.yaml"))
	is.NoErr(err)
	if strings.Contains(strings.ToLower(string(text)), "secret") {
		t.Fatalf("the saved graph quotes the script:\n%s", text)
	}
	saved := w.Named("ship").Graph
	for _, label := range []string{"agent at line 4", "move:‹file›", "review", "throw at line 19", "Blocked", "Needs context"} {
		if !slices.ContainsFunc(saved.Nodes, func(n vizgraph.Node) bool { return n.Label == label }) {
			t.Errorf("no node is labelled %q:\n%s", label, text)
		}
	}
	is.Equal(saved.Node("review").StepKey, "review")
	is.Equal(saved.Node("blocked").Returns.Fields, map[string]string{"status": "BLOCKED"})
}

func TestAGraphFileMadeFromAScriptIsOutlinedLikeTheScript(t *testing.T) {
	is := is.New(t)
	drawn := wfparse.Parse(quotingScript, wfparse.Options{}).Graph
	fromFile, err := vizgraph.Parse([]byte(mustYAML(t, drawn)))
	is.NoErr(err)
	is.Equal(mustYAML(t, graphs.Outline(fromFile, graphs.OutlineOptions{})), mustYAML(t, graphs.Outline(drawn, graphs.OutlineOptions{FromScript: true})))
}

func TestAHandWrittenGraphKeepsItsWords(t *testing.T) {
	is := is.New(t)
	g, err := vizgraph.Parse([]byte(`{name: ship, entry: a, nodes: [
  {id: a, label: Build it, stage: build, next: [{to: end, when: all is well}]}, {id: end, label: Shipped at last, terminal: true}]}`))
	is.NoErr(err)
	is.Equal(mustYAML(t, graphs.Outline(g, graphs.OutlineOptions{})), mustYAML(t, g))
}

func TestAnOutlineIsAValidGraphWithTheSameRoutes(t *testing.T) {
	is := is.New(t)
	drawn := wfparse.Parse(quotingScript, wfparse.Options{}).Graph
	outline := graphs.Outline(drawn, graphs.OutlineOptions{FromScript: true})
	is.NoErr(outline.Validate())
	ids := map[string]string{}
	for i, node := range drawn.Nodes {
		ids[node.ID] = outline.Nodes[i].ID
	}
	edges := outline.Edges()
	is.Equal(len(edges), len(drawn.Edges()))
	for i, edge := range drawn.Edges() {
		is.Equal([]any{edges[i].From, edges[i].To, edges[i].Back}, []any{ids[edge.From], ids[edge.To], edge.Back})
	}
}
