package graphs_test

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/wfparse"
)

func script(name, body string) string {
	return fmt.Sprintf("export const meta = {name: %q, description: 'About it', phases: [{title: 'Work'}]}\n%s\n", name, body)
}

func agent(label string) string { return fmt.Sprintf("await agent('Do it.', {label: %q})", label) }

func graphText(node string) string {
	return fmt.Sprintf("name: ship\nentry: %s\nverdicts: {pass: [shipped]}\nnodes:\n"+
		"  - {id: %[1]s, label: One, on_pass: done}\n  - {id: done, label: Done, terminal: true}\n", node)
}

func write(t testing.TB, path, text string) string {
	is := is.New(t)
	is.NoErr(os.MkdirAll(filepath.Dir(path), 0o700))
	is.NoErr(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// A world is a project, a state folder and a chooser for them.
type world struct {
	*graphs.Chooser
	subject  graphs.Subject
	stateDir string
	log      bytes.Buffer
}

func newWorld(t testing.TB, flagFile string) *world {
	root, config := t.TempDir(), t.TempDir()
	t.Setenv("CLAUDE_CONFIG_DIR", config)
	write(t, filepath.Join(root, ".git", "HEAD"), "")
	w := &world{subject: graphs.Subject{Name: "ship", Project: root, Cwd: filepath.Join(root, "app"), ConfigDir: config}, stateDir: t.TempDir()}
	var err error
	w.Chooser, err = graphs.NewChooser(graphs.Options{File: flagFile, StateDir: w.stateDir, Log: slog.New(slog.NewTextHandler(&w.log, nil))})
	is.New(t).NoErr(err)
	return w
}

func (w *world) path(path string) string {
	return filepath.Join(w.subject.Project, filepath.FromSlash(path))
}

func hasLabel(g *vizgraph.Graph, label string) bool {
	return vizgraph.NewMatcher(g).Match(vizgraph.Step{Label: label}).Node != ""
}

func TestConfigThenScriptThenLinear(t *testing.T) {
	is := is.New(t)
	w := newWorld(t, "")
	source := script("ship", agent("build"))

	linear := w.Choose(w.subject, "")
	is.Equal(linear.Source, graphs.SourceLinear)
	is.True(linear.Graph == nil && strings.Contains(linear.Note, "not found"))

	scripted := w.Choose(w.subject, source)
	is.Equal(scripted.Source, graphs.SourceScript)
	is.Equal(scripted.Phases, []string{"Work"})
	is.True(scripted.Graph == w.Choose(w.subject, strings.Clone(source)).Graph)
	is.True(w.Rules(w.subject) == verdict.Default())

	file := write(t, w.path(".claude-local/viz/ship.viz.yaml"), graphText("aaa"))
	configured := w.Choose(w.subject, source)
	is.Equal([]string{configured.Source, configured.File, configured.Description}, []string{graphs.SourceConfig, file, "About it"})
	is.Equal(w.Rules(w.subject).Verdicts["shipped"], string(verdict.Pass))
	write(t, file, graphText("aaa"))
	is.True(configured.Graph == w.Choose(w.subject, source).Graph) // saved again unchanged

	info, err := os.Stat(file)
	is.NoErr(err)
	write(t, file, graphText("bbb"))
	is.NoErr(os.Chtimes(file, info.ModTime(), info.ModTime()))
	is.Equal(w.Choose(w.subject, source).Graph.Entry, "bbb") // an edit within one tick of the file's clock

	is.NoErr(os.Remove(file))
	is.True(w.Choose(w.subject, source).Graph == scripted.Graph)
}

func TestVizDir(t *testing.T) {
	w := newWorld(t, "")
	write(t, w.path(".claude/commands/viz.md"), "---\nviz-dir: charts\n---\n")
	write(t, w.path("charts/ship.viz.yaml"), graphText("aaa"))
	write(t, w.path("outside.viz.yaml"), graphText("bbb"))
	is := is.New(t)
	is.Equal(w.Choose(w.subject, "").Graph.Entry, "aaa")
	w.subject.Name = "../outside"
	is.True(w.Choose(w.subject, "").Graph == nil)
}

func TestFaultsAreToldAndLoggedOnce(t *testing.T) {
	is := is.New(t)
	w := newWorld(t, "")
	file := write(t, w.path(".claude-local/viz/ship.viz.yaml"), "name: ship\nentri: a\n")
	for range 3 {
		choice := w.Choose(w.subject, script("ship", agent("build")))
		is.Equal(choice.Source, graphs.SourceScript)
		is.True(strings.Contains(choice.Note, file))

		choice = w.Choose(w.subject, script("ship", "await agent('a'"))
		is.Equal(choice.Source, graphs.SourceLinear)
		is.True(strings.Contains(choice.Note, "could not be drawn: line"))
		is.Equal(choice.Findings[0].File, file)
		is.Equal(choice.Findings[len(choice.Findings)-1].Code, string(wfparse.CodeSyntaxError))
	}
	is.Equal(strings.Count(w.log.String(), "\n"), 2)
}

func TestGraphFlag(t *testing.T) {
	is := is.New(t)
	file := write(t, filepath.Join(t.TempDir(), "any.yaml"), "nodes: 1")
	_, err := graphs.NewChooser(graphs.Options{File: file})
	is.True(errors.As(err, new(vizgraph.Errors)))

	w := newWorld(t, write(t, file, graphText("aaa")))
	write(t, w.path(".claude-local/viz/ship.viz.yaml"), graphText("bbb"))
	is.Equal(w.Choose(w.subject, "").Graph.Entry, "aaa")
	is.Equal(w.Named("").Graph.Entry, "aaa")
	is.Equal(w.Named("other").Source, graphs.SourceLinear)
	is.True(w.Choose(graphs.Subject{}, "").Graph == nil) // only a posted run takes it with no name

	write(t, file, "nodes: 1")
	choice := w.Choose(w.subject, "")
	is.Equal(choice.Graph.Entry, "bbb")
	is.True(strings.Contains(choice.Note, file))
}

func TestSave(t *testing.T) {
	is := is.New(t)
	w := newWorld(t, "")
	save := func(name, label string) { is.NoErr(w.Save(w.Choose(w.subject, script(name, agent(label))))) }
	file := filepath.Join(w.stateDir, "graphs", "ship.viz.yaml")

	save("ship", "first")
	before, err := os.Stat(file)
	is.NoErr(err)
	save("ship", "first")
	after, err := os.Stat(file)
	is.NoErr(err)
	is.True(os.SameFile(before, after)) // an equal graph is not written again

	save("ship", "second")
	is.Equal(w.Named("ship").Source, graphs.SourceScript)
	is.True(hasLabel(w.Named("ship").Graph, "second"))

	generated, err := os.ReadFile(file)
	is.NoErr(err)
	for _, own := range []string{graphText("aaa"), string(generated) + "max_rounds: 2\n", ""} {
		write(t, file, own)
		save("ship", "third")
		text, err := os.ReadFile(file)
		is.NoErr(err)
		is.Equal(string(text), own)
	}
	write(t, file, graphText("aaa"))
	is.Equal(w.Choose(graphs.Subject{Name: "ship", Posted: true}, "").Source, graphs.SourceConfig)
}

func TestAnyNameIsOneFile(t *testing.T) {
	is := is.New(t)
	w := newWorld(t, "")
	names := []string{"../up", "a/b", "a%2Fb", `a\b`, "..", "CON", "c:x", "権限", strings.Repeat("é", 300), strings.Repeat("é", 301)}
	for _, name := range names {
		is.NoErr(w.Save(w.Choose(w.subject, script(name, agent("build")))))
	}
	for _, name := range names {
		is.Equal(w.Named(name).Graph.Name, name)
	}
	files, err := filepath.Glob(filepath.Join(w.stateDir, "*", "*"))
	is.NoErr(err)
	is.Equal(len(files), len(names))
}

func TestSavedWorkflows(t *testing.T) {
	w := newWorld(t, "")
	near := write(t, w.path("app/.claude/workflows/near.js"), script("deploy", agent("a")))
	write(t, w.path(".claude/workflows/far.js"), script("deploy", agent("b")))
	bare := write(t, w.path(".claude/workflows/bare.mjs"), agent("c"))
	write(t, w.path(".claude/workflows/notes.md"), script("notes", agent("d")))
	write(t, w.path("../.claude/workflows/above.js"), script("above", agent("e")))
	mine := write(t, filepath.Join(w.subject.ConfigDir, "workflows", "mine.js"), script("mine", agent("f")))
	is.New(t).Equal(graphs.SavedWorkflows(w.subject.Cwd, w.subject.ConfigDir), []graphs.Saved{
		{Name: "deploy", Description: "About it", Path: near}, {Name: "bare", Path: bare}, {Name: "mine", Description: "About it", Path: mine},
	})
}

func TestChildWorkflows(t *testing.T) {
	is := is.New(t)
	w := newWorld(t, "")
	child := write(t, w.path(".claude/workflows/file-name.js"), script("child", agent("inner")))
	write(t, w.path("app/child.txt"), script("child", agent("inner")))
	for ref, found := range map[string]bool{
		`'child'`: true, `'file-name'`: true, `{scriptPath: '../.claude/workflows/file-name.js'}`: true,
		`'missing'`: false, `{scriptPath: 'child.txt'}`: false,
	} {
		g := w.Choose(w.subject, script("ship", "await workflow("+ref+")")).Graph
		is.Equal(g.Node(g.Entry).Kind != vizgraph.KindWorkflow, found)
	}

	parent := script("ship", "await workflow('child')")
	w.subject.LaunchedAt = time.Now().Add(time.Hour)
	first := w.Choose(w.subject, parent)
	is.Equal(first.Note, "")
	write(t, child, script("child", agent("edited")))
	is.True(w.Choose(w.subject, parent).Graph == first.Graph) // a launch keeps its picture

	w.subject.LaunchedAt = time.Now().Add(-time.Hour)
	is.True(strings.Contains(w.Choose(w.subject, parent).Note, child))
}

func TestFromFile(t *testing.T) {
	is := is.New(t)
	dir := t.TempDir()
	for name, want := range map[string]struct{ text, source string }{
		"good.js": {script("ship", agent("a")), graphs.SourceScript}, "good.viz.YAML": {graphText("a"), graphs.SourceConfig},
		"bad.js": {"await (", graphs.SourceLinear}, "bad.viz.yaml": {"name: a", graphs.SourceLinear},
	} {
		path := write(t, filepath.Join(dir, name), want.text)
		choice, text, err := graphs.FromFile(path, "")
		is.NoErr(err)
		is.Equal([]string{text, choice.Source, choice.File}, []string{want.text, want.source, path})
		is.True(choice.Graph != nil || len(choice.Findings) > 0)
	}
	huge := write(t, filepath.Join(dir, "huge.js"), strings.Repeat(" ", wfparse.MaxScriptBytes+1))
	for _, path := range []string{huge, dir, filepath.Join(dir, "missing.js")} {
		_, _, err := graphs.FromFile(path, "")
		is.True(err != nil)
	}
}

func TestCallersShareOneGraph(t *testing.T) {
	w := newWorld(t, "")
	write(t, w.path(".claude-local/viz/ship.viz.yaml"), graphText("aaa"))
	var wait sync.WaitGroup
	got := make([][2]*vizgraph.Graph, 8)
	for i := range got {
		wait.Go(func() {
			got[i] = [2]*vizgraph.Graph{w.Choose(w.subject, "").Graph, w.Choose(graphs.Subject{}, script("other", agent("a"))).Graph}
		})
	}
	wait.Wait()
	for _, pair := range got {
		is.New(t).True(pair == got[0] && pair[0] != nil && pair[1] != nil)
	}
}

func BenchmarkChoose(b *testing.B) {
	w := newWorld(b, "")
	source := script("ship", strings.Repeat("// A comment.\n", 1000)+agent("build"))
	for b.Loop() {
		w.Choose(w.subject, source)
	}
}
