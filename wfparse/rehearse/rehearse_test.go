package rehearse_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/wfparse"
	"github.com/cwviz/cwviz/wfparse/rehearse"
)

// head is the first line of every script in the tests.
const head = `export const meta = { name: 'test', description: 'A test' }; ` +
	`const VERDICT = { type: 'object', required: ['ok', 'reason'], properties: { ok: { type: 'boolean' }, reason: { type: 'string' } } }; ` +
	`const BUGS = { type: 'object', required: ['bugs'], properties: { bugs: { type: 'array', items: ` +
	`{ type: 'object', required: ['title', 'line'], properties: { title: { type: 'string' }, line: { type: 'integer' } } } } } };` + "\n"

var (
	caseStart = regexp.MustCompile(`(?m)^-- (.+) --\n`)
	directive = regexp.MustCompile(`// (want|args|agents|note|inferred|child) (.*)$`)
	wanted    = regexp.MustCompile(`^(?:(\w+:\d+) )?([a-z-]+)(?:: (.*))?$`)
)

// TestCases runs the scripts in testdata, each of which follows a line "-- name --". Comments say what to expect:
//
//	// want CODE: TEXT       a finding on this line with TEXT in its message; a script gets no others
//	// want CHILD:LINE CODE  a finding in a child
//	// agents MIN MAX        the range of agents
//	// note TEXT             a note with TEXT in it
//	// inferred TEXT         inferred arguments with TEXT in them
//	// args JSON             the arguments to give
//	// child NAME BODY       a child workflow
func TestCases(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	for _, file := range files {
		text, err := os.ReadFile(file)
		is.New(t).NoErr(err)
		bodies := caseStart.Split(string(text), -1)[1:]
		for i, start := range caseStart.FindAllStringSubmatch(string(text), -1) {
			t.Run(filepath.Base(file)+"/"+start[1], func(t *testing.T) { checkCase(t, head+strings.TrimSpace(bodies[i])) })
		}
	}
}

func checkCase(t *testing.T, source string) {
	children := map[string]string{}
	options := rehearse.Options{Resolve: func(ref wfparse.Ref) (string, bool) { return children[ref.Name], children[ref.Name] != "" }}
	wants, others := map[string]string{}, map[string]string{}
	for i, line := range strings.Split(source, "\n") {
		switch found := directive.FindStringSubmatch(line); {
		case found == nil:
		case found[1] == "args":
			options.Args = json.RawMessage(found[2])
		case found[1] == "child":
			name, body, _ := strings.Cut(found[2], " ")
			children[name] = head + body
		case found[1] == "want":
			want := wanted.FindStringSubmatch(found[2])
			if want[1] == "" {
				want[1] = fmt.Sprint(":", i+1)
			}
			wants[want[1]+" "+want[2]] = want[3]
		default:
			others[found[1]] = found[2]
		}
	}
	report := rehearse.Script(source, options)
	for _, f := range report.Findings {
		key := fmt.Sprintf("%s:%d %s", f.Script, f.Line, f.Code)
		t.Log(key, f.Message)
		if text, ok := wants[key]; !ok || !strings.Contains(f.Message, text) || !strings.HasSuffix(f.Message, f.Mend) {
			t.Errorf("unwanted finding %s: %s", key, f.Message)
		}
		mild := []string{rehearse.CodeNullInPrompt, rehearse.CodeUnknownOption}
		if f.Code != rehearse.CodeNeedsArgs && f.Fatal == slices.Contains(mild, f.Code) {
			t.Errorf("%s has Fatal %v", key, f.Fatal)
		}
		delete(wants, key)
	}
	for key := range wants {
		t.Errorf("no finding %s; notes: %q", key, report.Notes)
	}
	if want, got := others["agents"], fmt.Sprint(report.Agents.Min, report.Agents.Max); want != "" && (got != want || report.Agents.Unbounded) {
		t.Errorf("agents are %+v, want %s", report.Agents, want)
	}
	if notes := strings.Join(report.Notes, "\n"); !strings.Contains(notes, others["note"]) {
		t.Errorf("no note with %q in %q", others["note"], notes)
	}
	if want := others["inferred"]; want != "" && (!report.ArgsInferred || !strings.Contains(string(report.Args), want)) {
		t.Errorf("the arguments are %s, want inferred ones with %s", report.Args, want)
	}
}

const review = head + `phase('Find')
const found = await agent('Find bugs in ' + args.folder + '.', { label: 'find', schema: BUGS })
if (!found?.bugs.length) return { status: 'clean' }
log('fixing')
const verdicts = await pipeline(found.bugs,
  bug => agent('Fix ' + bug.title + '.', { label: 'fix', phase: 'Fix' }),
  fix => agent('Check: ' + fix, { label: 'check', phase: 'Fix', schema: VERDICT }))
return { status: verdicts.every(verdict => verdict?.ok) ? 'fixed' : 'failed' }`

func TestReportShowsOneRunAndCountsEachNode(t *testing.T) {
	is := is.New(t)
	report := rehearse.Script(review, rehearse.Options{Args: json.RawMessage(`{"folder": "src"}`)})
	is.Equal(report.Findings, []rehearse.Finding{})
	is.Equal(report.Nodes, []rehearse.Node{
		{ID: "find", Label: "find", Line: 3, Agents: rehearse.Range{Min: 1, Max: 1}},
		{ID: "fix", Label: "fix", Line: 7, Agents: rehearse.Range{Max: 5}},
		{ID: "check", Label: "check", Line: 8, Agents: rehearse.Range{Max: 5}},
	})
	calls := report.Run.Calls
	is.Equal(len(calls), 5)
	is.Equal(calls[0].Prompt, "Find bugs in src.")
	is.Equal(string(calls[0].Answer), `{"bugs":[{"title":"example-title-1-1","line":1},{"title":"example-title-1-2","line":2}]}`)
	is.Equal(calls[4].Node, "check")
	is.Equal(calls[4].WaitedFor, []int{2})
	is.Equal([]any{calls[4].Trips[0].Kind, calls[4].Trips[0].Index, calls[4].Trips[0].Stage}, []any{"pipeline", 1, 1})
	is.Equal(report.Run.Logs, []rehearse.Log{{Text: "fixing", Before: 1}})
	is.Equal(string(report.Run.Ending.Result), `{"status":"fixed"}`)
}

func TestChildThatIsNoWorkflowIsNotRun(t *testing.T) {
	report := rehearse.Script(head+`await workflow({ scriptPath: 'config.js' })`, rehearse.Options{
		Resolve: func(wfparse.Ref) (string, bool) { return `const key = 'hunter2'; key.a.b; throw new Error(key)`, true },
	})
	text, _ := json.Marshal(report)
	is.New(t).True(report.Failed() && strings.Contains(string(text), "no workflow") && !strings.Contains(string(text), "hunter2"))
}

func BenchmarkScript(b *testing.B) {
	for b.Loop() {
		rehearse.Script(review, rehearse.Options{})
	}
}
