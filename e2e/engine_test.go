package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

const (
	enginePreamble = `export const meta = { name: %q, description: 'A comparison' }
const attempt = async f => { try { return await f() } catch (error) { return 'threw ' + error.name } }
`
	engineChild = `export const meta = { name: 'child', description: 'A child' }
log('begun')
if (args?.throws) throw new TypeError('in the child')
if (args?.nests) await workflow('child')
phase('Ignored')
return { args, text: await agent('child', { phase: 'Ignored too' }), jobs: await parallel([() => agent('child job')]) }`
)

func TestEngineRunsProbesAsTheClientDoes(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/engine/probes.txtar")
	harness.Must(t, err)
	bodies := map[string]string{}
	for _, file := range archive.Files {
		bodies[strings.ReplaceAll(file.Name, " ", "-")] = string(file.Data)
	}
	compareWithClient(t, bodies)
}

func TestEngineRunsGeneratedScriptsAsTheClientDoes(t *testing.T) {
	t.Parallel()
	bodies := map[string]string{}
	for seed := range uint64(16) {
		g := scriptGenerator{random: rand.New(rand.NewPCG(seed, 13))}
		bodies[fmt.Sprint("seed-", seed)] = fmt.Sprintf("const first = await %s\nreturn [first, await %s]", g.work("'start'", 2), g.work("first", 1))
	}
	compareWithClient(t, bodies)
}

// A scriptGenerator writes expressions that nest the ways in which scripts call agents.
type scriptGenerator struct {
	random *rand.Rand
	names  int
}

// work returns an expression for a promise, whose prompts depend on the expression input.
func (g *scriptGenerator) work(input string, depth int) string {
	g.names++
	name := fmt.Sprint("v", g.names)
	if depth == 0 {
		asked := []string{"", "", "", "", " DIE"}[g.random.IntN(5)]
		options := []string{"{}", "{ label: 'same' }", "{ schema: { type: 'object' }, phase: 'Own' }"}[g.random.IntN(3)]
		return fmt.Sprintf("agent('%s ' + JSON.stringify(%s).length + '%s', %s)", name, input, asked, options)
	}
	inner := func(input string) string { return g.work(input, depth-1-g.random.IntN(depth)/2) }
	switch g.random.IntN(9) {
	case 0:
		return fmt.Sprintf("parallel([() => %s, async () => [await %s]])", inner(input), inner(input))
	case 1:
		return fmt.Sprintf("pipeline(['a', 'bb'], %s => %s, async %s => { return %s })", name, inner(name), name, inner(name))
	case 2:
		return fmt.Sprintf("Promise.all(['a', 'bb'].map(async %s => await %s))", name, inner(name))
	case 3:
		return fmt.Sprintf("%s.then(%s => %s)", inner(input), name, inner(name))
	case 4:
		return fmt.Sprintf("(async () => { let %s = %s; for (let i = 0; i < 2; i++) %s = await %s; return %s })()", name, input, name, inner(name), name)
	case 5:
		return fmt.Sprintf("(async () => { const %s = %s; return [await %s, await %s] })()", name, inner(input), inner(input), name)
	case 6:
		return fmt.Sprintf("parallel([async () => { if (await %s) throw new Error('%s') }])", inner(input), name)
	case 7:
		return fmt.Sprintf("(async %s => %s?.ok ? %s : %s)(%s)", name, name, inner(name), inner(name), input)
	default:
		return fmt.Sprintf("Promise.allSettled([%s, %s]).then(all => all.map(one => one.value ?? 0))", inner(input), inner(input))
	}
}

// obey answers an agent from its prompt alone. DIE fails the request, and MUTE never gives the output that a schema asks for.
// The delays differ, so that agents end in another order than they began.
func obey(req model.Request) model.Reply {
	sum := crc32.ChecksumIEEE([]byte(req.Prompt))
	reply := model.Say(fmt.Sprint("Answer ", sum%1000))
	switch {
	case strings.HasSuffix(req.Prompt, "DIE"):
		reply = model.Die("scripted failure")
	case slices.Contains(req.Tools, "StructuredOutput") && !strings.HasSuffix(req.Prompt, "MUTE"):
		reply = model.Output(model.Object{"ok": sum%2 == 0, "items": []int{1, 2}})
	}
	return reply.After(time.Duration(sum%40) * time.Millisecond)
}

// A clientRecord is what Claude Code writes when a run ends.
type clientRecord struct {
	RunID, WorkflowName, Script, Error string
	Result                             json.RawMessage
	Logs                               []string
	WorkflowProgress                   []struct{ AgentID, State string }
}

// compareWithClient runs scripts in the real client, and requires of the engine the same calls, logs and endings.
func compareWithClient(t *testing.T, bodies map[string]string) {
	w := harness.NewEmptyWorld(t)
	w.WriteFile("shop/.claude/workflows/child.js", engineChild)
	var launches model.Reply
	for name, body := range bodies {
		launches.Calls = append(launches.Calls, model.Launch(fmt.Sprintf(enginePreamble, name)+body, nil).Calls...)
	}
	w.Setenv("CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS", "3")
	w.RunClaude(model.Script{Main: model.Turns(launches), Agent: obey})

	records, err := filepath.Glob(filepath.Join(w.Home, ".claude/projects/*/*/workflows/wf_*.json"))
	harness.Must(t, err)
	is.New(t).Equal(len(records), len(bodies)) // every script ran to its end
	for _, path := range records {
		var record clientRecord
		text, err := os.ReadFile(path)
		harness.Must(t, errors.Join(err, json.Unmarshal(text, &record)))
		journal, err := os.ReadFile(filepath.Join(path, "../../subagents/workflows", record.RunID, "journal.jsonl"))
		harness.Must(t, err)
		t.Run(record.WorkflowName, func(t *testing.T) {
			t.Log(record.Script)
			compareRun(t, record, journalRows(t, string(journal), record))
		})
	}
}

func journalRows(t *testing.T, journal string, record clientRecord) []retrace.Row {
	finished := map[string]bool{}
	for _, agent := range record.WorkflowProgress {
		finished[agent.AgentID] = agent.State == "done"
	}
	kinds := map[string]retrace.RowKind{"started": retrace.Started, "result": retrace.Result, "failed": retrace.Failed}
	var rows []retrace.Row
	for line := range strings.Lines(journal) {
		var row struct {
			Type, Key, AgentID, Label, Phase string
			Result                           json.RawMessage
		}
		harness.Must(t, json.Unmarshal([]byte(line), &row))
		if kind, ok := kinds[row.Type]; ok {
			rows = append(rows, retrace.Row{
				Kind: kind, Key: row.Key, AgentID: row.AgentID, Label: row.Label, Phase: row.Phase, Value: row.Result, Finished: finished[row.AgentID],
			})
		}
	}
	return rows
}

// deathLine is what Claude Code logs for a dead agent. The engine cannot know the reason that it gives.
var deathLine = regexp.MustCompile(`(?s)^\[.*\] failed: API Error`)

// compareRun answers the engine from a run's journal. A key is a hash of a call's prompt and options and of the calls
// before it, so where all keys agree, both made the same calls in the same order.
func compareRun(t *testing.T, record clientRecord, rows []retrace.Row) {
	is := is.New(t)
	script, err := engine.Compile(record.Script)
	is.NoErr(err)
	r := retrace.New(script, retrace.Options{Options: engine.Options{Child: func(name string, _ bool) (*engine.Script, error) {
		if name != "child" {
			return nil, errors.New("no workflow with that name")
		}
		return engine.Compile(engineChild)
	}}})
	r.Feed(append(rows, retrace.Row{Kind: retrace.Ended, Error: record.Error})...)
	trace := r.Trace()
	is.Equal(trace.Parted, nil)
	is.Equal(len(trace.Earlier), 0) // the client made no call that the engine did not
	for _, step := range trace.Steps {
		// Not every call that is refused gets a row.
		if step.Proof != retrace.ByKey && step.State != engine.Refused {
			t.Errorf("no row has the key of %+v", step)
		}
		if i := slices.IndexFunc(rows, func(row retrace.Row) bool { return row.Key == step.Key && row.Kind == retrace.Started }); i >= 0 {
			is.Equal([]string{step.Label, step.Phase}, []string{rows[i].Label, rows[i].Phase})
		}
	}

	if throw := trace.Ending.Throw; throw != nil {
		is.True(strings.HasPrefix(record.Error, throw.Name+": "))
		is.True(!throw.Deliberate || strings.Contains(record.Error, throw.Message))
	} else {
		is.Equal(string(trace.Ending.Result), string(record.Result))
	}
	logs, clientLogs := []string{}, []string{}
	for _, line := range trace.Logs {
		logs = append(logs, line.Text)
	}
	for _, line := range slices.DeleteFunc(record.Logs, deathLine.MatchString) {
		text, _, _ := strings.Cut(line, "\n    at ")
		clientLogs = append(clientLogs, text)
	}
	// Jobs that end within a moment of each other may log in either order.
	is.Equal(slices.Sorted(slices.Values(logs)), slices.Sorted(slices.Values(clientLogs)))
}
