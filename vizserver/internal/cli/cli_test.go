package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

type row = claudetest.Row

// A machine is a temporary home whose project "shop" is the working folder.
type machine struct {
	t               *testing.T
	config, project string
}

func newMachine(t *testing.T) *machine {
	home, err := filepath.EvalSymlinks(t.TempDir())
	is.New(t).NoErr(err)
	m := &machine{t: t, config: filepath.Join(home, ".claude"), project: filepath.Join(home, "shop")}
	for name, value := range map[string]string{"HOME": home, "USERPROFILE": home, "CLAUDE_CONFIG_DIR": m.config, "CWVIZ_STATE_DIR": filepath.Join(home, "state")} {
		t.Setenv(name, value)
	}
	m.enter(m.project)
	return m
}

func (m *machine) enter(folder string) {
	is.New(m.t).NoErr(os.MkdirAll(folder, 0o700))
	m.t.Chdir(folder)
}

// finishedRun writes a run of the workflow "jobs" that ended an hour ago, so that a watch has nothing to wait for.
func (m *machine) finishedRun(id string, record row, results ...any) *claudetest.Run {
	r := claudetest.NewRun(m.t, m.config, id)
	r.StartedAt = time.Now().Add(-time.Hour)
	r.Do(append([]any{"Moved the file."}, results...)...)
	record["durationMs"] = 1000
	r.End("completed", record)
	return r
}

func (m *machine) graphFile() string {
	return filepath.Join(project.VizDir(m.project), "jobs.viz.yaml")
}

type outcome struct {
	code           int
	stdout, stderr string
}

func (m *machine) run(args ...string) outcome {
	ctx, cancel := context.WithTimeout(m.t.Context(), 20*time.Second)
	defer cancel()
	var stdout, stderr strings.Builder
	code := execute(ctx, args, &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

func (o outcome) expect(t *testing.T, code int, texts ...string) {
	t.Helper()
	if o.code != code {
		t.Errorf("exit code %d, want %d\n%s%s", o.code, code, o.stdout, o.stderr)
	}
	for _, text := range texts {
		if !strings.Contains(o.stdout+o.stderr, text) {
			t.Errorf("no %q in:\n%s%s", text, o.stdout, o.stderr)
		}
	}
}

func TestMistakesInTheCommandLine(t *testing.T) {
	m := newMachine(t)
	for line, want := range map[string]string{
		"show":                         "missing RUN",
		"show a b":                     "unexpected argument b",
		"show last -json":              "flags have two dashes",
		"show last --graph":            "--graph needs a value",
		"runs --limit many":            "give a whole number",
		"runs --status good":           "--status is one of",
		"export last --format pdf":     "the formats are",
		"validate":                     "missing FILE",
		"show last --unseen-timeout x": "invalid duration",
	} {
		m.run(strings.Fields(line)...).expect(t, exitUsage, want)
	}
}

func TestAFlagBeatsItsVariable(t *testing.T) {
	m := newMachine(t)
	m.finishedRun("wf_1", row{})
	t.Setenv("CWVIZ_NAME", "other")
	m.run("runs").expect(t, 0, "no run matches")
	m.run("runs", "--name", "jobs").expect(t, 0, "wf_1")
}

func TestLastIsThisProjectsNewest(t *testing.T) {
	m := newMachine(t)
	m.run("show", "last").expect(t, exitFailure, "no workflow runs were found")
	m.finishedRun("wf_ours", row{"result": "FAIL"})
	theirs := claudetest.NewRun(t, m.config, "wf_theirs")
	theirs.Cwd = filepath.Join(filepath.Dir(m.project), "blog")
	theirs.Write(theirs.Session+".jsonl", claudetest.JSON(row{"type": "user", "cwd": theirs.Cwd})+"\n")
	theirs.End("completed", row{"result": "PASS"})

	m.run("show", "last", "--watch").expect(t, exitFlawed, "wf_ours")
	m.run("export", "last", "--format", "json").expect(t, 0, "wf_ours")

	m.enter(filepath.Join(filepath.Dir(m.project), "empty"))
	m.run("show", "last").expect(t, 0, "has no run", "wf_theirs, of "+theirs.Cwd)
	refused := m.run("show", "last", "--watch")
	refused.expect(t, exitFailure, "wf_theirs, of "+theirs.Cwd, "give its id")
	is.New(t).Equal(refused.stdout, "")
}

func TestSearchFindsEveryCauseAndTheResultsReason(t *testing.T) {
	m := newMachine(t)
	long := strings.Repeat("The tax is left out. ", 40)
	m.finishedRun("wf_1", row{
		"result": row{"status": "BLOCKED", "reason": long + "walrus"},
		"logs":   []string{"parallel[0] failed: a", "parallel[1] failed: b", "parallel[2] failed: c", "parallel[3] failed: " + long + "narwhal"},
	})
	m.run("runs", "WALRUS", "narwhal").expect(t, 0, "wf_1", "1 more parallel job threw")
	m.run("runs", "dugong").expect(t, 0, "no run matches")
}

func TestValidateFailsAScriptThatWouldNotLaunch(t *testing.T) {
	m := newMachine(t)
	const script = "export const meta = { name: 'a', description: 'b' }\nawait agent('Work ' + Date.now())\n"
	is.New(t).NoErr(os.WriteFile("clock.js", []byte(script), 0o600))
	m.run("validate", "clock.js").expect(t, exitFailure, "clock.js:2: not-deterministic")
	m.run("graph", "clock.js").expect(t, 0, "nodes:")
}
