// Command record runs the real Claude Code against a scripted model and saves what it wrote and sent.
//
//	go run ./e2e/cmd/record SCENE…
//
// With no argument it lists the scenes. A scene is a workflow script and a project, in scenes/NAME.txtar, and the
// model's part, in Go.
package main

import (
	"bytes"
	"compress/gzip"
	"embed"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
	"github.com/cwviz/cwviz/vizserver/replay"
)

const demoDir = "vizserver/internal/cli/demo/recordings/"

//go:embed scenes
var sceneFiles embed.FS

// scene is one recording that can be made.
type scene struct {
	// dir is where in the checkout the recording goes. The demo's are gzipped, and have no hooks.
	dir string
	// project is the name that the recording gives the project's folder.
	project string
	// direct returns the model's part, given the world and the workflow script.
	direct func(w *harness.World, script string) model.Script
}

var scenes = map[string]scene{
	"worktree-move": {path.Join(harness.RecordingsDir, harness.ClaudeVersion), "shop", worktreeMove},
	"left-queued":   {path.Join(harness.RecordingsDir, harness.ClaudeVersion), "shop", leftQueued},
	"stopped-early": {path.Join(harness.RecordingsDir, harness.ClaudeVersion), "shop", stoppedEarly},
	"continued":     {path.Join(harness.RecordingsDir, harness.ClaudeVersion), "shop", continued},
	"rate-limited":  {path.Join(harness.RecordingsDir, harness.ClaudeVersion), "shop", rateLimited},
	"ship-feature":  {demoDir + "live", "shop", shipFeature},
	"audit-routes":  {demoDir + "live", "shop", auditRoutes},
	"cut-release":   {demoDir + "past", "shop", cutRelease},
	"translate":     {demoDir + "past", "handbook", translate},
}

func main() {
	harness.Program(func(t harness.T) {
		names := os.Args[1:]
		if len(names) == 2 && names[0] == hookFlag {
			harness.Must(t, saveHook(names[1]))
			return
		}
		if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return scenes[name].direct == nil }) {
			t.Fatalf("usage: record SCENE…\nscenes: %s", strings.Join(slices.Sorted(maps.Keys(scenes)), " "))
		}
		for _, name := range names {
			save(t, name, record(t, name))
		}
	})
}

func (s scene) isDemo() bool { return strings.HasPrefix(s.dir, demoDir) }

func record(t harness.T, name string) *replay.Recording {
	s := scenes[name]
	data, err := sceneFiles.ReadFile("scenes/" + name + ".txtar")
	harness.Must(t, err)
	archive := txtar.Parse(data)

	w := harness.NewEmptyWorld(t)
	w.Setenv("CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS", "16")
	for _, file := range archive.Files {
		w.WriteFile("shop/"+file.Name, string(file.Data))
	}
	script := s.direct(w, string(archive.Comment))
	w.Git("add", "--all")
	w.Git("commit", "--quiet", "--allow-empty", "--message=Add the sources")
	if !s.isDemo() {
		registerHooks(t, w)
	}

	tape := newTape(w.Home)
	client := w.StartClaude(script, "--allowedTools", "Bash", "Edit", "Write", "EnterWorktree", "TaskStop")
	tape.follow(client.Exited)
	client.Succeed()
	return finish(append(tape.ops, savedHooks(t, w)...), w, s.project)
}

func save(t harness.T, name string, rec *replay.Recording) {
	var data bytes.Buffer
	file := path.Join(scenes[name].dir, name+".jsonl")
	if scenes[name].isDemo() {
		file += ".gz"
		harness.Must(t, writeGzip(&data, rec))
	} else {
		harness.Must(t, rec.Write(&data))
	}
	harness.Must(t, os.WriteFile(harness.Checkout(t, file), data.Bytes(), 0o644))
	t.Logf("%s: %.1f s, %d KB", file, float64(rec.Length())/1000, data.Len()/1000)
}

func writeGzip(w io.Writer, rec *replay.Recording) error {
	zipped, _ := gzip.NewWriterLevel(w, gzip.BestCompression)
	if err := rec.Write(zipped); err != nil {
		return err
	}
	return zipped.Close()
}
