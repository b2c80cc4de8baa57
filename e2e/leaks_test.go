package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

// Each place where a run can hold text gets a word of its own that starts with "zq", so that a leak names its source.
const plantedScript = `export const meta = {name: 'planted', description: 'Holds secrets', phases: [{title: 'Find'}]}
const KEY = 'zqconstant'
phase('Find')
const found = await agent('Find it. ' + KEY + ' zqprompt', {label: 'find', schema: {type: 'object'}})
log('zqlog')
await agent('zqunlabelled')
await agent(args.task)
await agent('Name it. zqpromptb', {label: args.label, phase: args.phase})
await parallel(found.items.map(item => () => agent('Check it. zqpromptc', {label: item + '/check:r1', phase: 'On ' + item})))
await agent('Die. zqpromptd', {label: 'die'})
await parallel([async () => { await agent('Try it.', {label: 'try'}); throw new Error('zqjob') }])
if (found.verdict === 'zqcondition') return 'zqreturn'
EXTRA
if (args.fail) throw new Error('zqthrown ' + found.reason)
return {status: 'zqstatus', reason: found.reason}`

func plantedAgent(w *harness.World) func(model.Request) model.Reply {
	file := w.WriteFile("shop/zqtoolinput.txt", "zqtooloutput")
	return func(req model.Request) model.Reply {
		switch {
		case strings.HasPrefix(req.Prompt, "Find"):
			look := model.Use("Read", model.Object{"file_path": file})
			look.Text = "zqspeech"
			return model.Turns(look, model.Output(model.Object{
				"verdict": "FAIL because zqsentence", "reason": "zqreason", "items": []string{"zqitem"}, "zqkey": false,
			}))(req)
		case strings.HasPrefix(req.Prompt, "Die"):
			return model.Die("zqapierror")
		default:
			return model.Say("zqword")
		}
	}
}

var plantedWord = regexp.MustCompile(`zq[a-z]+`)

func plantedWords(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(plantedWord.FindAllString(strings.ToLower(text), -1))))
}

func TestOutputsHoldOnlyWhatTheyPromise(t *testing.T) {
	t.Parallel()
	// These are the words that only a transcript holds, and those that only a prompt or the script's text does.
	inTranscripts := []string{"zqspeech", "zqtoolinput", "zqtooloutput"}
	inPrompts := []string{"zqconstant", "zqprompt", "zqpromptb", "zqpromptc", "zqpromptd", "zqreturn"}
	for name, c := range map[string]struct {
		extra string
		fail  bool
	}{"drawn, returns": {"", false}, "drawn, throws": {"", true}, "not drawn": {"if (args.never) eval('')", true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := harness.NewWorld(t)
			server := w.Serve()
			args := model.Object{"task": "zqargtask", "label": "zqarglabel", "phase": "zqargphase", "password": "zqargunused", "fail": c.fail}
			script := strings.Replace(plantedScript, "EXTRA", c.extra, 1)
			id := w.RunClaude(model.Script{Main: model.Turns(model.Launch(script, args)), Agent: plantedAgent(w)}).RunID()
			export := func(flags ...string) string {
				return w.MustRun("cwviz-serve", append([]string{"export", id, "--format"}, flags...)...)
			}
			lacks := func(output, text string, banned []string) {
				t.Helper()
				if leaked := slices.DeleteFunc(plantedWords(text), func(word string) bool { return !slices.Contains(banned, word) }); len(leaked) > 0 {
					t.Errorf("%s holds %q", output, leaked)
				}
			}

			all := plantedWords(export("json", "--transcripts"))
			for _, word := range slices.Concat(inTranscripts, inPrompts, []string{"zqapierror", "zqargphase", "zqitem", "zqsentence", "zqword"}) {
				if !slices.Contains(all, word) {
					t.Errorf("the run does not hold %s, so nothing is proved of it", word)
				}
			}
			lacks("json", export("json"), inTranscripts)
			lacks("html", export("html"), inTranscripts)
			// The summary has the words that the script spells out where it throws.
			lacks("md", export("md", "--transcripts"), slices.DeleteFunc(slices.Clone(all), func(word string) bool { return word == "zqthrown" || word == "zqjob" }))
			lacks("md with results", export("md", "--results"), inTranscripts)
			for _, format := range []string{"mermaid", "otlp"} {
				text := export(format, "--transcripts")
				lacks(format, text, all)
				lacks(format+" from the server", string(server.Get("/api/runs/"+id+"/export?format="+format)), all)
				if !strings.Contains(text, "find") || !strings.Contains(text, "Find") {
					t.Errorf("%s lacks the declared names:\n%s", format, text)
				}
			}

			s := connectMCP(t, w)
			lacks("MCP", s.expect("list_runs", nil)+s.expect("inspect_run", nil)+s.expect("read_result", model.Object{"step": 0}), slices.Concat(inTranscripts, inPrompts))
			w.WriteFile("shop/planted.js", script)
			lacks("inspect_script", s.expect("inspect_script", model.Object{"script": "planted.js"}), slices.Concat(inPrompts, []string{"zqunlabelled", "zqthrown", "zqstatus"}))

			if c.extra == "" {
				// The server saves the graph of a run that it follows. A client that ends this soon can take its hooks with
				// it before one has arrived, so the run is opened as a page would.
				server.Stream("/api/live?run=" + id)
				harness.Eventually(t, func() error {
					_, err := os.Stat(filepath.Join(w.StateDir(), "graphs", "planted.viz.yaml"))
					return err
				})
			}
			server.Stop()
			harness.Must(t, filepath.WalkDir(w.StateDir(), func(path string, entry fs.DirEntry, err error) error {
				if err != nil || !entry.Type().IsRegular() {
					return err
				}
				text, err := os.ReadFile(path)
				lacks(path, string(text), all)
				return err
			}))
		})
	}
}
