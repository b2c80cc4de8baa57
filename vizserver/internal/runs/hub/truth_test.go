package hub_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

func TestALitTerminalHasTheRunsOwnText(t *testing.T) {
	for name, c := range map[string]struct{ ending, want string }{
		"a reason":      {"return { ok: false, reason: `${r.failed} could not be moved` }", "cart could not be moved"},
		"only a hole":   {"{ const failed = r.failed; return { ok: false, name: 'x', error: `${failed}` } }", "cart"},
		"a text":        {"return `jobs: stuck at ${r.failed}`", "stuck at cart"},
		"an error":      {"throw new Error(`No way past ${r.failed}`)", "No way past cart"},
		"a plain label": {"return { ok: false, reason: 'Stuck', message: r.failed }", "Stuck"},
	} {
		t.Run(name, func(t *testing.T) {
			config := newConfig(t)
			r := launch(t, config, "wf_1", "const r = await agent('Move.', { label: 'move', schema })\nif (r.failed) "+c.ending+"\nawait agent('Sum up.')", "")
			r.answer(`{"failed":"cart"}`)
			if r.engine.Ending().Result != nil {
				r.complete()
			} else {
				r.End("failed", claudetest.Row{"script": r.script, "workflowProgress": r.progress, "error": "Error: " + c.want})
			}
			var lit []string
			for _, node := range viewWithTokens(t, coldHub(t, config), r.ID).Graph.Nodes {
				if node.Terminal && node.Status != "skipped" {
					lit = append(lit, node.Label)
				}
			}
			is.New(t).Equal(lit, []string{c.want})
		})
	}
}

func TestStepsKnowTheirLinesWhateverTheGraphFileSays(t *testing.T) {
	is, config := is.New(t), newConfig(t)
	r := launch(t, config, "wf_1", "await agent('A.', { label: 'a' })\n\nawait agent('B.', { label: 'b' })", "")
	r.answer(`"one"`, `"two"`)
	r.Append(r.Session+".jsonl", claudetest.Row{"cwd": r.Cwd})
	is.NoErr(os.MkdirAll(filepath.Join(r.Cwd, ".git"), 0o700))
	file := graphs.ProjectFile(r.Cwd, "jobs")
	r.Write(file, "name: jobs\nentry: a\nnodes:\n- {id: a, label: A, line: 9, step_key: a, on_pass: end}\n- {id: end, label: End, terminal: true}\n")
	shown := viewWithTokens(t, coldHub(t, config), r.ID)
	is.Equal([]any{shown.GraphSource, shown.Steps[0].Line, shown.Steps[1].Line}, []any{graphs.SourceConfig, 3, 5})

	r.Write(file, "name: jobs\nentry: a\nnodes:\n- {id: a, lable: A, on_pass: nowhere}\n- {id: end, label: End, terminal: true}\n")
	shown = viewWithTokens(t, coldHub(t, config), r.ID)
	is.Equal(shown.GraphSource, graphs.SourceScript)
	is.True(len(shown.Findings) >= 2) // every fault is listed, though the script's graph is shown
	for _, fault := range shown.Findings {
		is.Equal([]any{fault.File, fault.Line}, []any{file, 4})
	}
}
