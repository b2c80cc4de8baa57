package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

const rewindMeta = "export const meta = {\n  name: 'port',\n  description: 'Port some files',\n}\n"

// rewindScript has its first call on line 6.
const rewindScript = rewindMeta + `const files = { type: 'object', properties: { files: { type: 'array', items: { type: 'string' } } }, required: ['files'] }
const plan = await agent('plan ' + args.goal, { label: 'plan', schema: files })
const ported = await pipeline(plan.files,
  file => agent('port ' + file, { label: 'port:' + file }),
  (result, file) => agent('check ' + file, { label: 'check:' + file }).then(checked => result + ' ' + checked))
return await agent('merge\n' + ported.join('\n'), { label: 'merge' })
`

// rewindWorld runs workflows in the real client. An agent answers with the first line of its prompt and how often it has
// been asked that, as in "port a#2", unless a special answer is set for that.
type rewindWorld struct {
	*harness.World
	t *testing.T

	mu      sync.Mutex
	times   map[string]int
	names   map[string]string
	asked   []string
	prompts []string
	special map[string]func(model.Request) model.Reply
}

func newRewindWorld(t *testing.T, w *harness.World) *rewindWorld {
	t.Helper()
	r := &rewindWorld{World: w, t: t, times: map[string]int{}, names: map[string]string{}, special: map[string]func(model.Request) model.Reply{}}
	useClaude(t, w, model.Script{Agent: r.answer})
	return r
}

func (r *rewindWorld) answer(request model.Request) model.Reply {
	task, _, _ := strings.Cut(request.Prompt, "\n")
	r.mu.Lock()
	// The client sends a request that was refused once more.
	if r.names[request.AgentID] == "" {
		r.times[task]++
		r.names[request.AgentID] = fmt.Sprint(task, "#", r.times[task])
		r.asked, r.prompts = append(r.asked, task), append(r.prompts, request.Prompt)
	}
	name := r.names[request.AgentID]
	special := r.special[name]
	r.mu.Unlock()
	switch {
	case special != nil:
		return special(request)
	case strings.HasPrefix(task, "plan"):
		return model.Output(model.Object{"files": []string{"a", "b"}})
	default:
		return model.Say(name)
	}
}

func (r *rewindWorld) on(name string, answer func(model.Request) model.Reply) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.special[name] = answer
}

// wantAsked checks which agents have made requests since the last call, in any order, and returns their prompts.
func (r *rewindWorld) wantAsked(tasks ...string) []string {
	r.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Equal(slices.Sorted(slices.Values(r.asked)), slices.Sorted(slices.Values(tasks))) {
		r.t.Fatalf("the model was asked %q, want %q", r.asked, tasks)
	}
	prompts := r.prompts
	r.asked, r.prompts = nil, nil
	return prompts
}

type rewoundRun struct {
	ID, Status  string
	RewoundFrom string   `json:"rewound_from"`
	CostUSD     *float64 `json:"cost_usd"`
	Problems    []string
	Retrace     struct{ State, Note string }
	Phases      []struct{ Title string }
	Steps       []struct {
		Label, Node, Status string
		Cached              bool
		CostUSD             *float64 `json:"cost_usd"`
	}
}

func (r *rewindWorld) show(id string) (shown rewoundRun) {
	r.t.Helper()
	harness.Must(r.t, json.Unmarshal([]byte(r.Run("cwviz-serve", "show", id, "--json").Stdout), &shown))
	return shown
}

var startedID = regexp.MustCompile(`(?m)^wf_[\w-]+$`)

// serve runs a command that starts a run, to the end of that run.
func (r *rewindWorld) serve(args ...string) rewoundRun {
	r.t.Helper()
	got := r.Run("cwviz-serve", args...)
	id := startedID.FindString(got.Stdout)
	if id == "" {
		r.t.Fatalf("no run was started:\n%s%s", got.Stdout, got.Stderr)
	}
	return r.show(id)
}

func (r *rewindWorld) start(script string, more ...string) string {
	r.t.Helper()
	shown := r.serve(append([]string{"run", r.WriteFile("shop/flow.js", script), "--args", `{"goal": "it"}`}, more...)...)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.asked, r.prompts = nil, nil
	return shown.ID
}

// rewind also checks what holds of every new run. cached names its reused steps.
func (r *rewindWorld) rewind(parent string, cached []string, flags ...string) rewoundRun {
	r.t.Helper()
	shown := r.serve(append([]string{"rewind", parent, "--yes"}, flags...)...)
	r.checkRewound(shown, parent, cached)
	return shown
}

func (r *rewindWorld) checkRewound(shown rewoundRun, parent string, cached []string) {
	r.t.Helper()
	var reused []string
	for _, step := range shown.Steps {
		if step.Cached {
			reused = append(reused, step.Label)
		}
		if step.Node == "" || step.CostUSD != nil && step.Cached != (*step.CostUSD == 0) && step.Status != "error" {
			r.t.Errorf("step %+v is unmapped, or its cost does not fit", step)
		}
	}
	slices.Sort(reused)
	if shown.RewoundFrom != parent || shown.Retrace.State != "full" || len(shown.Problems) > 0 || !slices.Equal(reused, slices.Sorted(slices.Values(cached))) {
		r.t.Fatalf("want a full retrace from %s that reuses %q, got %+v", parent, cached, shown)
	}
}

// result returns what a run's script returned, from Claude Code's own record.
func (r *rewindWorld) result(id string) string {
	r.t.Helper()
	data, err := os.ReadFile(filepath.Join(r.session(id), "workflows", id+".json"))
	harness.Must(r.t, err)
	var record struct{ Result json.RawMessage }
	harness.Must(r.t, json.Unmarshal(data, &record))
	return string(record.Result)
}

func (r *rewindWorld) session(id string) string {
	r.t.Helper()
	found, _ := filepath.Glob(r.Path(".claude/projects/*/*/subagents/workflows/" + id))
	if len(found) != 1 {
		r.t.Fatalf("%s is in %q", id, found)
	}
	return filepath.Dir(filepath.Dir(filepath.Dir(found[0])))
}

// filesOf returns the time and the text of every file of a run's session.
func (r *rewindWorld) filesOf(id string) map[string]string {
	r.t.Helper()
	files, session := map[string]string{}, r.session(id)
	harness.Must(r.t, filepath.Walk(filepath.Dir(session), func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() || !strings.HasPrefix(path, session) {
			return err
		}
		data, err := os.ReadFile(path)
		files[path] = info.ModTime().String() + string(data)
		return err
	}))
	return files
}

func TestRewindFromAStepReusesItsSiblingsAndCanBeRewoundInTurn(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newRewindWorld(t, harness.NewWorld(t))
	first := r.start(rewindScript)
	before := r.filesOf(first)

	const note = "Keep `${names}`, \"quotes\" and Date.now()."
	second := r.rewind(first, []string{"plan", "port:b", "check:b"}, "--from", "port:a", "--note", note)
	for _, prompt := range r.wantAsked("port a", "check a", "merge") {
		is.True(strings.HasSuffix(prompt, note))
		is.True(!strings.HasPrefix(prompt, "merge") || strings.Contains(prompt, "port a#2 check a#2\nport b#1 check b#1"))
	}
	is.Equal(second.Status, "completed")
	is.Equal(r.filesOf(first), before)
	var details runTexts
	r.Serve().GetJSON("/api/runs/"+second.ID+"/details", &details)
	is.Equal(details.Script, rewindScript)
	is.Equal(string(details.Args), `{"goal":"it"}`)

	harness.Must(t, os.RemoveAll(r.session(first)))
	is.True(strings.Contains(r.MustRun("cwviz-serve", "results", second.ID, "--node", "port"), "port b#1"))
	for _, command := range []string{"profile", "files", "export --format html", "export --format json", "export --format otlp", "export --format mermaid"} {
		r.MustRun("cwviz-serve", append(strings.Fields(command), second.ID)...)
	}
	harness.Must(t, os.RemoveAll(filepath.Join(r.StateDir(), "launches")))
	r.rewind(second.ID, []string{"plan", "port:a", "check:a", "port:b"}, "--from", "check:b")
	is.True(strings.Contains(r.wantAsked("check b", "merge")[1], "port a#2 check a#2\nport b#1 check b#2"))
}

func TestRewindFromANodeShowsItsPlanAndStartsOnlyOnAYes(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newRewindWorld(t, harness.NewWorld(t))
	for _, file := range []string{"a", "b"} {
		r.on("port "+file+"#1", model.Turns(model.Use("Write", model.Object{"file_path": r.Path("shop/" + file + ".go"), "content": "package a\n"})))
	}
	id := r.start(rewindScript, "--", "--allowedTools", "Write")

	got := r.Run("cwviz-serve", "rewind", id, "--from", "port:a", "--dry-run", "--yes")
	wantEnd(t, got, 0, "Reused 3 steps: plan, port:b, check:b", "Run again 3 steps: port:a, check:a, merge", "Cost about $", "Nothing is rolled back: a.go", "--permission-mode acceptEdits")
	is.True(!strings.Contains(got.Stdout, "b.go"))
	r.Setenv("CWVIZ_YES", "true")
	wantEnd(t, r.Run("cwviz-serve", "rewind", id, "--from", "check"), 1, "Run again 3 steps", "add --yes")
	project := r.Dir
	r.Dir = r.Path(".claude")
	wantEnd(t, r.Run("cwviz-serve", "rewind", "last", "--from", "check", "--yes"), 1, "to rewind that one, give its id")
	r.Dir = project
	wantEnd(t, r.Run("cwviz-serve", "rewind", id, "--from", "nobody", "--yes"), 1, `is named "nobody"`, `"plan"`)
	wantEnd(t, r.Run("cwviz-serve", "rewind", id, "--failed", "--yes"), 1, "nothing to redo")
	wantEnd(t, r.Run("cwviz-serve", "rewind", id, "--from", "check", "--script", "", "--yes"), 2, "--script is empty")
	p := newPane(t, r.World, "100", "40")
	p.enter("cwviz-serve rewind " + id + " --from check")
	awaitText(t, p.screen, `\[y/N\]`)
	p.do("send-keys", "Enter")
	awaitText(t, p.screen, `nothing was started\nexit=1`)
	r.wantAsked()

	p.enter("clear; cwviz-serve rewind " + id + " --from check")
	awaitText(t, p.screen, `\ARewind(?s:.*)\[y/N\]\s*\z`)
	p.do("send-keys", "y", "Enter")
	awaitText(t, p.screen, `exit=0`)
	r.wantAsked("check a", "check b", "merge")
	r.checkRewound(r.show("last"), id, []string{"plan", "port:a", "port:b"})
}

func TestRewindOfWhatFailed(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newRewindWorld(t, harness.NewWorld(t))
	for _, name := range []string{"build#1", "lint#1"} {
		r.on(name, model.Turns(model.Die("refused")))
	}
	r.on("score#1", model.Turns())
	id := r.start(rewindMeta + `let built
while (!built) built = await agent('build')
const score = agent('score', { schema: { type: 'object', properties: {} } }).catch(error => error.message.slice(0, 15))
const all = await parallel([() => agent('lint'), () => score, () => agent('docs')])
await agent('sum')
return [built, ...all]`)

	// Deaths that are not asked for stay as they were: one gave null, and one threw.
	kept := r.rewind(id, []string{"build", "build", "lint", "score"}, "--from", "docs")
	r.wantAsked("docs", "sum")
	is.Equal(r.result(kept.ID), `["build#2",null,"agent({schema})","docs#2"]`)

	// The death that the script made good is not redone.
	r.on("score#2", model.Turns(model.Output(model.Object{})))
	mended := r.rewind(kept.ID, []string{"build", "build", "docs"}, "--failed")
	r.wantAsked("lint", "score", "sum")
	is.Equal(r.result(mended.ID), `["build#2","lint#2",{},"docs#2"]`)
}

func TestRewindOfARunThatWasCutOff(t *testing.T) {
	t.Parallel()
	r := newRewindWorld(t, harness.NewWorld(t))
	r.on("check b#1", func(request model.Request) model.Reply {
		request.Hold(nil)
		return model.Say("Too late.")
	})
	id := r.start(rewindScript, "--detach")
	t.Cleanup(func() { r.Run("cwviz-serve", "cancel", id) })
	awaitText(t, func() string { return fmt.Sprint(r.show(id).Steps) }, `check:a \S+ done.*check:b \S+ running|check:b \S+ running.*check:a \S+ done`)
	harness.Eventually(t, func() error {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.times["check b"] == 0 {
			return fs.ErrNotExist
		}
		r.asked = nil
		return nil
	})
	wantEnd(t, r.Run("cwviz-serve", "rewind", id, "--failed", "--yes"), 1, "still running")
	r.MustRun("cwviz-serve", "cancel", id)
	r.rewind(id, []string{"plan", "port:a", "port:b", "check:a"}, "--failed")
	r.wantAsked("check b", "merge")
}

func TestRewindWithAnotherResult(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newRewindWorld(t, harness.NewWorld(t))
	id := r.start(rewindScript)
	wantEnd(t, r.Run("cwviz-serve", "rewind", id, "--yes", "--from", "plan", "--result", `{"files": [1]}`), 1, "does not match the step's schema")
	wantEnd(t, r.Run("cwviz-serve", "rewind", id, "--yes", "--from", "port", "--result", `"x"`), 1, "a result is for one step")
	wantEnd(t, r.Run("cwviz-serve", "rewind", id, "--yes", "--from", "plan", "--result", "@"+r.WriteFile("empty.txt", "\n")), 1, "is empty")

	r.rewind(id, []string{"plan"}, "--from", "plan", "--result", `{"files": ["a", "c"]}`)
	r.wantAsked("port a", "check a", "port c", "check c", "merge")
	r.rewind(id, []string{"plan", "port:a", "port:b", "check:b"}, "--from", "port:a", "--result", "@"+r.WriteFile("result.txt", "\ufeffby hand\r\n"))
	is.True(strings.Contains(r.wantAsked("check a", "merge")[1], "by hand check a#3"))
}

func TestRewindWithAnEditedScript(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newRewindWorld(t, harness.NewWorld(t))
	id := r.start(rewindScript)

	edited := strings.NewReplacer("'check ' + file", "(file == 'b' ? 'test ' : 'check ') + file", "return await", "// Sum up.\nconst merged = await").Replace(rewindScript)
	edited = "\ufeff" + strings.ReplaceAll(edited+"return merged.no.field\n", "\n", "\r\n")
	crashed := r.rewind(id, []string{"plan", "port:a", "port:b", "check:a"}, "--script", r.WriteFile("elsewhere/edited.js", edited))
	r.wantAsked("test b", "merge")
	var details struct {
		ErrorLine int `json:"error_line"`
	}
	r.Serve().GetJSON("/api/runs/"+crashed.ID+"/details", &details)
	is.Equal(details.ErrorLine, 12)

	mended := r.rewind(crashed.ID, []string{"plan", "port:a", "port:b", "check:a", "check:b", "merge"},
		"--script", r.WriteFile("elsewhere/edited.js", strings.Replace(edited, ".no.field", "", 1)))
	r.wantAsked()
	is.Equal(r.result(mended.ID), `"merge#2"`)
}

func TestRewindTellsIdenticalPromptsApartAndKeepsTheOrderOfAnswers(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newRewindWorld(t, harness.NewWorld(t))
	r.WriteFile("shop/.claude/workflows/vote.js", `export const meta = { name: 'vote', description: 'Vote' }
log('voting on ' + args)
return await parallel([1, 2, 3].map(n => () => agent('vote', { label: args + n })))`)
	fastIsOver := make(chan struct{})
	r.on("slow#1", func(request model.Request) model.Reply {
		request.Hold(fastIsOver)
		return model.Say("slow#1")
	})
	r.on("after fast#1", func(model.Request) model.Reply {
		close(fastIsOver)
		return model.Say("after")
	})
	id := r.start(rewindMeta + `const order = []
await Promise.all([agent('slow').then(() => order.push('slow')), agent('fast').then(() => { order.push('fast'); return agent('after fast') })])
await new Promise(resolve => setTimeout(resolve, 20))
const before = await agent('test')
const votes = await workflow('vote', 'x')
const again = await workflow('vote', 'y')
return { order, before, votes, after: await agent('test'), again: again.length }`)
	type outcome struct {
		Order, Votes  []string
		Before, After string
	}
	var old, now outcome
	harness.Must(t, json.Unmarshal([]byte(r.result(id)), &old))

	shown := r.rewind(id, []string{"slow", "fast", "after fast", "test", "x1", "x3"}, "--from", "x2", "--note", "Be brief.")
	r.wantAsked("vote", "vote", "vote", "vote", "test")
	harness.Must(t, json.Unmarshal([]byte(r.result(shown.ID)), &now))
	is.Equal(now, outcome{Order: []string{"fast", "slow"}, Votes: []string{old.Votes[0], "vote#7", old.Votes[2]}, Before: "test#1", After: "test#3"})
	is.Equal(shown.Phases, r.show(id).Phases)
}

func TestRewindCarriesLargeAndAwkwardResults(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newRewindWorld(t, harness.NewWorld(t))
	awkward := "`${agent('evil')}` */ \\u0041 \"); Math.random() new Date() \u2028\u202e\u200b\U000e0041 😀 </script>\n}) // "
	var labels []string
	for i := range 8 {
		labels = append(labels, fmt.Sprint("read ", i))
		r.on(labels[i]+"#1", model.Turns(model.Say(strings.Repeat(awkward, 800)+labels[i])))
	}
	id := r.start(rewindMeta + `const all = await parallel([0, 1, 2, 3, 4, 5, 6, 7].map(n => () => agent('read ' + n)))
await agent('sum')
return all`)
	second := r.rewind(id, labels, "--from", "sum")
	r.wantAsked("sum")
	is.True(len(r.result(id)) > 512<<10)
	is.True(r.result(second.ID) == r.result(id))
	is.Equal(second.Phases, r.show(id).Phases)

	harness.Must(t, os.RemoveAll(r.session(id)))
	r.rewind(second.ID, labels[1:], "--from", labels[0])
	r.wantAsked(labels[0], "sum")

	harness.Must(t, os.RemoveAll(filepath.Join(r.StateDir(), "rewinds")))
	is.True(strings.Contains(fmt.Sprint(r.show(second.ID).Problems), "reused could not be read"))
	wantEnd(t, r.Run("cwviz-serve", "rewind", second.ID, "--from", "sum", "--yes"), 1, "cannot be read")
}

func TestAnEarlyErrorInARewindTakesNoOtherCallsAnswer(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newRewindWorld(t, harness.NewWorld(t))
	const script = rewindMeta + `await agent('refused', { model: 1 }).catch(() => {})
return await parallel([
  () => agent('try').catch(() => agent('report', { label: 'mine' })),
  async () => { for (let i = 0; i < 12; i++) await agent('wait', { label: 'wait' }); return agent('report', { label: 'theirs' }) },
])`
	id := r.start(script)
	edited := r.WriteFile("edited.js", strings.Replace(script, "'try'", "'try', { agentType: 'nobody' }", 1))
	shown := r.serve("rewind", id, "--script", edited, "--yes")
	r.wantAsked("report")
	is.Equal(r.result(shown.ID), `["report#2","report#1"]`)
}

const (
	voteScript   = "export const meta = { name: 'vote', description: 'Vote' }\nreturn await parallel([1, 2].map(n => () => agent('vote ' + n)))"
	votingScript = rewindMeta + "return [await agent('ask ' + args.goal), await workflow('vote'), await agent('count')]"
)

func TestARewoundRunOutlivesTheFileOfItsChild(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newRewindWorld(t, harness.NewWorld(t))
	child := r.WriteFile("shop/.claude/workflows/vote.js", voteScript)
	first := r.start(votingScript)
	second := r.rewind(first, []string{"ask it", "vote 1"}, "--from", "vote 2", "--note", "Be brief.")
	r.wantAsked("vote 2", "count")

	// An edited child is used by the next rewind, and does not change what the last one was.
	r.WriteFile("shop/.claude/workflows/vote.js", strings.Replace(voteScript, "[1, 2]", "[3, 2]", 1))
	r.checkRewound(r.show(second.ID), first, []string{"ask it", "vote 1"})
	third := r.rewind(second.ID, []string{"ask it", "vote 2"}, "--from", "count", "--note", "")
	is.True(!strings.Contains(fmt.Sprint(r.wantAsked("vote 3", "count")), "Be brief."))

	harness.Must(t, os.Remove(child))
	r.rewind(third.ID, []string{"ask it", "vote 2"}, "--from", "vote 3")
	r.wantAsked("vote 3", "count")
}

func TestRewindOfAKeptAndOfAnImportedRun(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newRewindWorld(t, harness.NewWorld(t))
	r.WriteFile("shop/.claude/workflows/vote.js", voteScript)
	id, file := r.start(votingScript), r.Path("run.cwviz")
	r.MustRun("cwviz-serve", "keep", id)
	r.MustRun("cwviz-serve", "keep", id, "--output", file)
	for _, path := range []string{".claude/projects", "shop/.claude/workflows"} {
		harness.Must(t, os.RemoveAll(r.Path(path)))
	}
	is.True(!strings.Contains(r.MustRun("cwviz-serve", "rewind", id, "--from", "count", "--dry-run"), "imported"))
	r.rewind(id, []string{"ask it", "vote 1"}, "--from", "vote 2")
	r.wantAsked("vote 2", "count")

	// The folder that the file names is there, and still is not used.
	other := newRewindWorld(t, harness.NewWorld(t))
	other.MustRun("cwviz-serve", "import", file)
	wantEnd(t, other.Run("cwviz-serve", "rewind", id, "--from", "count", "--yes"), 1, "This run was imported", "name the folder with --dir")
	other.wantAsked()
	connectMCP(t, other.World).expect("prepare_rewind", model.Object{"run": id, "from": "count"}, "This run was imported")
	other.rewind(id, []string{"ask it", "vote 1", "vote 2"}, "--from", "count", "--dir", ".")
	other.wantAsked("count")
}

func TestRewindAsksForArgumentsThatAreLost(t *testing.T) {
	t.Parallel()
	r := newRewindWorld(t, harness.NewWorld(t))
	id := r.start(rewindScript)
	session := r.session(id)
	for _, path := range []string{session + ".jsonl", filepath.Join(session, "workflows", id+".json"), filepath.Join(r.StateDir(), "launches")} {
		harness.Must(t, os.RemoveAll(path))
	}
	wantEnd(t, r.Run("cwviz-serve", "rewind", id, "--from", "merge", "--yes"), 1, "give them with --args")
	wantEnd(t, r.Run("cwviz-serve", "rewind", id, "--from", "merge", "--yes", "--args", `{"goal": "other"}`), 1, "not the arguments that it had")
	r.rewind(id, []string{"plan", "port:a", "port:b", "check:a", "check:b"}, "--from", "merge", "--args", `{"goal": "it"}`)
	r.wantAsked("merge")
}

func TestMCPPreparesARewindForClaudeToLaunch(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), newRewindWorld(t, harness.NewWorld(t))
	id := r.start(rewindScript)
	status := r.Git("status", "--short")
	s := connectMCP(t, r.World)
	s.refused("prepare_rewind", model.Object{"from": "plan", "result": model.Object{"files": 1}}, "schema")
	var reply struct {
		Call struct {
			Tool  string
			Input json.RawMessage
		}
	}
	harness.Must(t, json.Unmarshal([]byte(s.expect("prepare_rewind", model.Object{"from": "check:a"}, `"redone":\{"count":2`, `"cost":"about `)), &reply))
	r.wantAsked()
	is.Equal(r.Git("status", "--short"), status)

	client := r.RunClaude(model.Script{Main: model.Turns(model.Use(reply.Call.Tool, reply.Call.Input)), Agent: r.answer})
	r.wantAsked("check a", "merge")
	harness.Must(t, os.RemoveAll(r.Path("shop/.cwviz-rewinds")))
	r.checkRewound(r.show(client.RunID()), id, []string{"plan", "port:a", "port:b", "check:b"})
}

func TestPageShowsWhatARedoWouldDo(t *testing.T) {
	t.Parallel()
	scene, _ := newPageScene(t)
	r := newRewindWorld(t, scene.World)
	id := r.start(rewindScript)
	second := r.rewind(id, []string{"plan", "port:a", "port:b", "check:b"}, "--from", "check:a")
	r.wantAsked("check a", "merge")

	tab := scene.open(id, "&node=check")
	tab.clickText(".redo button", "Redo from here")
	tab.lists(".redo-mark", "Reused", "Reused", "Runs again", "Runs again")
	tab.shows(".redo-plan", "3 steps", "About $")
	tab.Click(".redo-plan textarea")
	tab.Type("it's $(bad)")
	tab.lists(".redo-command code", "cwviz-serve rewind "+id+` --from check --note 'it'\''s $(bad)'`)
	tab.isAccessible("the plan of a redo")
	tab.clickText(".redo-plan a", "port:a")
	tab.lists(".redo-mark")
	tab.clickText(".redo button", "Redo from here")
	tab.lists(".redo-mark", "Reused", "1 of 2 again", "1 of 2 again", "Runs again")
	tab.shows(".redo-command code", "--from port:a")
	r.wantAsked()

	tab = scene.open(second.ID, "&step=0")
	tab.shows(".run-header", "Rewound from", id)
	tab.shows(".drawer", "cached", "plan it", "No agent ran here")
	tab.Click(".reused-note a")
	tab.isAt("run", id)
}
