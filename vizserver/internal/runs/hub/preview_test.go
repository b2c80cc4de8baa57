package hub_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

const (
	draftMeta = "export const meta = {name: 'draft', description: 'A draft'}\n"
	// carelessScript reads from an answer that is null if the agent on line 2 dies.
	carelessScript = `const plan = await agent('Plan.', {label: 'plan', schema: {type: 'object', properties: {title: {type: 'string'}}, required: ['title']}})
await agent('Build ' + plan.title, {label: 'build'})
`
)

// draft is a previewed script on a page.
type draft struct {
	*page
	t     *testing.T
	hub   *hub.Hub
	dir   string
	found *hub.Run
}

func newDraft(t *testing.T) *draft {
	t.Helper()
	t.Parallel()
	return &draft{t: t, hub: liveHub(t, newConfig(t)), dir: t.TempDir()}
}

func (d *draft) write(name, text string) string {
	d.t.Helper()
	path := filepath.Join(d.dir, name)
	is.New(d.t).NoErr(os.MkdirAll(filepath.Dir(path), 0o700))
	is.New(d.t).NoErr(os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (d *draft) save(body string) string { return d.write("draft.js", draftMeta+body) }

func (d *draft) open(path string, args json.RawMessage) {
	d.t.Helper()
	id, err := d.hub.Preview(path, args)
	is.New(d.t).NoErr(err)
	d.found, err = d.hub.Find(id)
	is.New(d.t).NoErr(err)
	d.page = openPage(d.t, d.hub, id)
}

// reads waits until the page has a rehearsal's state, its findings and the labels of its steps, as in "finished [crash@3] a b".
func (d *draft) reads(want string) {
	d.t.Helper()
	eventually(d.t, func() error {
		d.catchUp()
		if got := rehearsalWords(d.run); got != want {
			return fmt.Errorf("the page shows %q, want %q", got, want)
		}
		return nil
	})
}

func rehearsalWords(shown *api.Run) string {
	if shown.Rehearsal == nil {
		return "none"
	}
	var findings []string
	for _, finding := range shown.Rehearsal.Findings {
		findings = append(findings, fmt.Sprint(finding.Code, "@", finding.Line))
	}
	words := []string{fmt.Sprint(shown.Rehearsal.State, " ", findings)}
	for _, step := range shown.Steps {
		words = append(words, step.Label)
	}
	return strings.Join(words, " ")
}

func (d *draft) step(index int) api.StepDetails {
	d.t.Helper()
	details, err := d.found.Step(index)
	is.New(d.t).NoErr(err)
	return details
}

func TestAPreviewIsRehearsedAtEachSave(t *testing.T) {
	d, is := newDraft(t), is.New(t)
	d.open(d.save(carelessScript), nil)
	d.reads("finished [crash-on-dead-agent@2] plan build")
	finding := d.run.Rehearsal.Findings[0]
	is.Equal(finding.Node, "plan")
	is.Equal(finding.Effect, &api.ScriptLine{Line: 3})
	is.Equal(d.run.Rehearsal.Agents, &api.AgentRange{Min: 2, Max: 2})
	is.Equal(d.run.Rehearsal.Nodes["build"], api.AgentRange{Min: 1, Max: 1})

	d.save("await agent('Only this.', {label: 'only', model: 'haiku'})\nlog('said')\nreturn {count: 1}\n")
	d.reads("finished [] only")
	is.Equal(d.step(0).Prompt, "Only this.")
	is.Equal(string(d.step(0).Options), `{"label":"only","model":"haiku"}`)
	details, err := d.found.Details()
	is.NoErr(err)
	is.Equal(details.Logs, []string{"said"})
	is.Equal(string(details.Result), `{"count":1}`)

	d.save("await agent('Today is ' + Date.now(), {label: 'dated'})\n")
	d.reads("refused [not-deterministic@2]")
	is.Equal(d.run.Graph.Nodes[0].Label, "dated") // a refused script is still drawn
	d.save("await agent('One.', {{ })\n")
	d.reads("refused [syntax-error@2]")
}

func TestAPreviewIsDrawnWithoutWaitingForItsRehearsal(t *testing.T) {
	d, is := newDraft(t), is.New(t)
	d.open(d.save("await agent('Go.', {label: 'go'})\nfor (;;) {}\n"), nil)
	d.catchUp()
	is.Equal(rehearsalWords(d.run), "pending []")
	is.Equal(d.run.Graph.Nodes[0].Label, "go")
	shape := d.run.Graph.Shape
	eventually(t, func() error {
		d.catchUp()
		if got := rehearsalWords(d.run); !strings.HasPrefix(got, "finished [never-ends@3]") {
			return errors.New(got)
		}
		return nil
	})
	is.Equal(d.run.Graph.Shape, shape)
}

func TestARehearsalOfAnOlderSaveIsNeverShown(t *testing.T) {
	d, is := newDraft(t), is.New(t)
	d.open(d.save("await agent('Go.', {label: 'go'})\n"), nil)
	const saves = 10
	for i := range saves {
		label := strings.Repeat("a", i+3)
		d.save("await agent('Go.', {label: '" + label + "'})\n")
		shown, err := d.found.View()
		is.NoErr(err)
		is.True(slices.Contains([]string{"pending []", "finished [] " + label}, rehearsalWords(shown)))
	}
	d.reads("finished [] " + strings.Repeat("a", saves+2))
}

func TestAPreviewIsRehearsedWithItsArguments(t *testing.T) {
	d, is := newDraft(t), is.New(t)
	const body = "await parallel(args.files.map(file => () => agent('Read ' + file, {label: 'read:' + file})))\n"
	path := d.save(body)
	d.open(path, json.RawMessage(`{"files": ["a.go", "b.go"]}`))
	d.reads("finished [] read:a.go read:b.go")
	is.True(!d.run.Rehearsal.ArgsInferred)
	d.save(strings.Replace(body, "read:", "skim-all:", 1))
	d.reads("finished [] skim-all:a.go skim-all:b.go")

	first := d.found
	d.open(path, json.RawMessage(`{"files": ["c.go"]}`))
	d.reads("finished [] skim-all:c.go")
	shown, err := first.View()
	is.NoErr(err)
	is.Equal(len(shown.Steps), 2) // a page with other arguments is left as it was
}

func TestSavingAChildWorkflowCountsAsASave(t *testing.T) {
	for name, call := range map[string]string{"by name": "'child'", "by path": "{scriptPath: '.claude/workflows/child.js'}"} {
		t.Run(name, func(t *testing.T) {
			d := newDraft(t)
			d.open(d.save("await agent('Go.', {label: 'go'})\nawait workflow("+call+")\n"), nil)
			d.reads("finished [] go")
			for _, label := range []string{"first", "edited"} {
				d.write(".claude/workflows/child.js", "export const meta = {name: 'child', description: 'A child'}\nawait agent('Do.', {label: '"+label+"'})\n")
				d.reads("finished [] go " + label)
				is.New(t).Equal(d.run.Graph.Nodes[1].Label, label)
			}
		})
	}
}

func TestRehearsedStepsAreOnTheNodesOfTheirCalls(t *testing.T) {
	d, is := newDraft(t), is.New(t)
	d.open(d.save(`const label = 'w' + 'ork'.repeat(1)
for (let round = 0; round < 2; round++) {
  await agent('Work.', {label})
  await agent('Work.', {label})
}
`), nil)
	d.reads("finished [] work work work work")
	lines := map[string]int{}
	for _, node := range d.run.Graph.Nodes {
		lines[node.ID] = node.Line
	}
	var placed []string
	for _, step := range d.run.Steps {
		placed = append(placed, fmt.Sprintf("line %d round %d", lines[step.Node], step.Round))
	}
	is.Equal(placed, []string{"line 4 round 1", "line 5 round 1", "line 4 round 2", "line 5 round 2"})
	is.Equal(d.step(2).WaitedFor, []int{1})
}

func TestARehearsedRunPassesForNoRealOne(t *testing.T) {
	d, is := newDraft(t), is.New(t)
	_, feed := d.hub.Feed.Listen()
	defer feed.Close()
	d.open(d.save(`await agent('Judge.', {label: 'judge', schema: {type: 'object', properties: {verdict: {enum: ['PASS']}}, required: ['verdict']}})
return {status: 'PASS'}
`), nil)
	d.reads("finished [] judge")

	snapshot, err := d.found.Snapshot(hub.Parts{})
	is.NoErr(err)
	for _, shown := range []*api.Run{d.run, &snapshot.Run} {
		is.Equal(statuses(shown), "preview: rehearsed")
		is.Equal([]any{shown.Outcome, shown.Verdict, shown.Counts, shown.Controls}, []any{run.Pending, "", api.Counts{api.Rehearsed: 1}, false})
		is.True(shown.StartedAt == 0 && shown.EndedAt == 0 && shown.Tokens == nil)
		step := shown.Steps[0]
		is.True(step.StartedAt == 0 && step.DurationMS == 0 && step.Tokens == nil && step.Verdict == "" && step.AgentID == "")
		for _, node := range shown.Graph.Nodes {
			is.Equal(node.Status, api.Rehearsed)
			is.Equal(len(node.History)+len(node.Tally), 0)
		}
	}

	is.Equal(len(list(t, d.hub, catalog.Query{Limit: 10}).Runs)+len(d.rows), 0)
	is.Equal(d.launched, "")
	_, err = d.hub.Find(hub.Last)
	is.True(errors.Is(err, api.ErrNotFound))
	events, _ := feed.Take()
	is.Equal(len(events), 0)
	is.Equal(d.hub.Graphs.Named("draft").Graph, nil)
}

func TestAGraphFileIsNotRehearsed(t *testing.T) {
	d := newDraft(t)
	d.open(d.write("draft.viz.yaml", "name: draft\nentry: go\nnodes:\n  - {id: go, label: Go, step_key: go}\n"), nil)
	d.reads("none")
	is.New(t).Equal(d.run.StatusText, "preview")
}

func TestAScriptThatCannotBeDrawnIsStillRehearsed(t *testing.T) {
	d := newDraft(t)
	// Each helper calls the next one twice, which makes too many nodes to draw.
	const depth = 20
	var body strings.Builder
	fmt.Fprintf(&body, "await agent('Go.', {label: 'go'})\nif (args.deep) await f0()\nasync function f%d() { await agent('Deep.') }\n", depth)
	for i := range depth {
		fmt.Fprintf(&body, "async function f%d() { await f%d(); await f%[2]d() }\n", i, i+1)
	}
	d.open(d.save(body.String()), json.RawMessage(`{}`))
	d.reads("finished [] go")
	is.New(t).Equal(d.run.GraphSource, "linear")
}
