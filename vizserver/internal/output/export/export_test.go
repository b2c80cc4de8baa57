package export_test

import (
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/export"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

const meta = "export const meta = {name: 'jobs', description: 'Jobs', phases: [{title: 'Work'}]}\n"

// finishedRun writes a run of a script whose steps have these labels. The first passes and the others do not.
func finishedRun(t *testing.T, script string, labels ...string) *hub.Run {
	t.Helper()
	is, config := is.New(t), filepath.Join(t.TempDir(), ".claude")
	files := claudetest.NewRun(t, config, "wf_1")
	verdict := "PASS"
	for i, label := range labels {
		agent := "a" + string(rune('0'+i))
		files.Start(agent, label)
		files.Finish(agent, label, claudetest.Row{"verdict": verdict})
		verdict = "secret-verdict"
	}
	files.End("failed", claudetest.Row{"script": script, "error": "Error: secret-error", "args": "secret-args"})
	chooser, err := graphs.NewChooser(graphs.Options{})
	is.NoErr(err)
	found, err := hub.New(hub.Options{Config: config, Graphs: chooser, Log: slog.New(slog.DiscardHandler)}).Find("wf_1")
	is.NoErr(err)
	return found
}

func exported(t *testing.T, found *hub.Run, options export.Options, wanted ...string) string {
	t.Helper()
	file, err := export.Run(found, options)
	is.New(t).NoErr(err)
	for _, want := range wanted {
		if !strings.Contains(string(file.Data), want) {
			t.Errorf("%s lacks %s:\n%.4000s", options.Format, want, file.Data)
		}
	}
	return string(file.Data)
}

func TestOutlinesUseOnlyDeclaredNames(t *testing.T) {
	const body = "phase('Work')\nawait agent('Go.', {label: 'plan'})\n" +
		"await parallel(args.map(f => () => agent(f, {label: `move:${f}`})))\nawait agent('secret-prompt')\n"
	for name, c := range map[string]struct {
		script        string
		mermaid, otlp []string
	}{
		"drawn script": {
			meta + body, []string{`"plan<br/>pass"`, "move:‹f›", "agent at line 5"},
			[]string{`"invoke_agent plan"`, `"invoke_agent move:‹f›"`, `"phase Work"`, `"cwviz.verdict","value":{"stringValue":"PASS"}`},
		},
		"script that cannot be drawn": {
			meta + body + "eval('')", []string{`"plan<br/>pass"`, `"move<br/>`, "Agents 3"},
			[]string{`"invoke_agent plan"`, `"invoke_agent move"`, `"phase Work"`},
		},
		"no script": {"", []string{"Agents 1<br/>pass", "Phase 1"}, []string{`"invoke_agent Agents 1"`, `"failed: `, `"phase #1"`}},
	} {
		t.Run(name, func(t *testing.T) {
			found := finishedRun(t, c.script, "plan", "move:secret-a", "move:secret-b", "secret-prompt")
			text := exported(t, found, export.Options{Format: "mermaid"}, c.mermaid...) + exported(t, found, export.Options{Format: "otlp"}, c.otlp...)
			if strings.Contains(strings.ToLower(text), "secret") {
				t.Errorf("a secret went out:\n%s", text)
			}
		})
	}
}

func TestWholeFormatsHoldTheTextsButTranscriptsOnlyOnRequest(t *testing.T) {
	found := finishedRun(t, meta, "plan", "check")
	for _, format := range []string{"json", "html"} {
		text := exported(t, found, export.Options{Format: format}, "secret-args", "secret-error", "secret-verdict", "Do plan.")
		is.New(t).True(!strings.Contains(text, `"text":"Finished."`))
		exported(t, found, export.Options{Format: format, Transcripts: true}, `"text":"Finished."`)
	}
}

func TestFormats(t *testing.T) {
	is, found := is.New(t), finishedRun(t, meta, "plan")
	for path, want := range map[string]string{"a.OTLP.json": "otlp", "a.json": "json", "a.mmd": "mermaid", "a.txt": "html", "": "html"} {
		is.Equal(export.FormatOf(path), want)
	}
	file, err := export.Run(found, export.Options{Format: "otlp"})
	is.NoErr(err)
	is.Equal(file.Name, "jobs-wf_1.otlp.json")
	_, err = export.Run(found, export.Options{Format: "pdf"})
	fault, _ := errors.AsType[*api.Fault](err)
	is.Equal(fault.Code, "bad_format")
}
