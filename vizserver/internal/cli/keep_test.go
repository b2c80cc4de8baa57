package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
	"github.com/cwviz/cwviz/vizserver/internal/source/kept"
	"github.com/cwviz/cwviz/vizserver/replay"
)

func (m *machine) state() string { return os.Getenv("CWVIZ_STATE_DIR") }

func (m *machine) remove(paths ...string) {
	for _, path := range paths {
		is.New(m.t).NoErr(os.RemoveAll(path))
	}
}

func (m *machine) cleanUpAsClaudeCodeDoes() { m.remove(filepath.Join(m.config, "projects")) }

func (m *machine) listed() []api.Summary {
	var list api.List
	is.New(m.t).NoErr(json.Unmarshal([]byte(m.run("runs", "--json").stdout), &list))
	return list.Runs
}

// aboutTheCopy matches all that may differ: that the run is kept, when it was looked at, and how it is resumed.
var aboutTheCopy = regexp.MustCompile(`,"kept":true|,"revision":\d+|"exported_at":\d+|,"resume":"(\\.|[^"\\])*"|,"resume_steps":\[(\{("\w+":"(\\.|[^"\\])*",?)+\},?)+\]`)

// everyView returns what each command says of a run.
func (m *machine) everyView(id string) map[string]string {
	views := map[string]string{}
	for _, line := range []string{
		"runs --json", "show ID --json", "profile ID --json", "results ID --format json", "files ID --diff --json", "search e --run ID --limit 500 --json",
		"export ID --format json --transcripts --output -", "export ID --format mermaid --output -", "export ID --format otlp --output -",
		"export ID --format md --results --output -",
	} {
		got := m.run(strings.Fields(strings.ReplaceAll(line, "ID", id))...)
		if got.stdout == "" {
			m.t.Errorf("%s printed nothing: %s", line, got.stderr)
		}
		views[line] = aboutTheCopy.ReplaceAllString(got.stdout, "")
	}
	return views
}

func (m *machine) expectViews(id string, want map[string]string) {
	m.t.Helper()
	for line, got := range m.everyView(id) {
		at := 0
		for at < min(len(got), len(want[line])) && got[at] == want[line][at] {
			at++
		}
		if from := max(0, at-80); got != want[line] {
			m.t.Errorf("%s differs:\n got …%.300s\nwant …%.300s", line, got[from:], want[line][from:])
		}
	}
}

func TestAKeptRunEqualsTheOriginal(t *testing.T) {
	folder, err := filepath.Abs("../../testdata/recordings")
	is.New(t).NoErr(err)
	cases, err := replay.Cases(folder)
	is.New(t).NoErr(err)
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			is, m := is.New(t), newMachine(t)
			recording, err := replay.Open(c.Path)
			is.NoErr(err)
			home := filepath.Dir(m.config)
			player := replay.NewPlayer(recording, home, replay.Options{Start: time.Now().Add(-time.Hour)})
			defer player.Close()
			is.NoErr(player.End(t.Context()))
			ageFiles(t, m.config, time.Minute)

			want := map[string]map[string]string{}
			for _, row := range m.listed() {
				want[row.ID] = m.everyView(row.ID)
			}
			is.Equal(len(want), len(c.Moments[len(c.Moments)-1].Runs))
			for id := range want {
				m.run("keep", id).expect(t, 0, "Kept "+id)
			}
			is.Equal(len(m.listed()), len(want))
			// The project goes too, with its saved scripts and graph files.
			left, err := os.ReadDir(home)
			is.NoErr(err)
			t.Chdir(home)
			for _, entry := range left {
				if entry.Name() != "state" {
					m.remove(filepath.Join(home, entry.Name()))
				}
			}
			for id := range want {
				m.expectViews(id, want[id])
			}
		})
	}
}

// ageFiles makes all files in a folder older, so that no reader waits for more rows.
func ageFiles(t *testing.T, folder string, by time.Duration) {
	is.New(t).NoErr(filepath.Walk(folder, func(path string, info os.FileInfo, err error) error {
		if err != nil || info.Mode()&os.ModeSymlink != 0 {
			return err
		}
		return os.Chtimes(path, time.Time{}, info.ModTime().Add(-by))
	}))
}

const (
	parentScript = "export const meta = {name: 'jobs', description: 'Jobs'}\nawait agent('Do job:0.', {label: 'job:0'})\nawait workflow('helper')\n"
	helperScript = "export const meta = {name: 'helper', description: 'Helps'}\nawait agent('Help out.', {label: 'from the helper'})\n"
)

// richRun has one of everything that lies outside a run's own folder, and beside each something that is not the run's.
func (m *machine) richRun(id string) *claudetest.Run {
	r := m.finishedRun(id, row{"script": parentScript, "args": row{"topic": "tides"}})
	saved := filepath.Join(r.Session, "tool-results", "big.txt")
	r.Write(saved, "all of the large output")
	r.Write(filepath.Join(r.Session, "tool-results", "chat.txt"), "PRIVATE output")
	r.Write(filepath.Join(r.Session, "subagents", "agent-fork.meta.json"), `{"parentAgentId":"a0"}`)
	r.Append(filepath.Join(r.Session, "subagents", "agent-fork.jsonl"), claudetest.Message("assistant", "forked", []row{{"type": "text", "text": "said by the fork"}}))
	r.Append(filepath.Join(r.Session, "subagents", "agent-other.jsonl"), claudetest.Message("user", "", "PRIVATE task"))
	notice := func(path string) row {
		return row{"type": "tool_result", "tool_use_id": "t1", "content": "<persisted-output>\nFull output saved to: " + path + "\n\nPreview:\nall\n</persisted-output>"}
	}
	r.Append(r.Transcript("a0"), claudetest.Message("user", "", []row{notice(saved), notice(r.Session + "/../" + filepath.Base(r.Session) + ".jsonl")}))
	answer := claudetest.Message("user", "", []row{{"type": "tool_result", "tool_use_id": "call"}, {"type": "text", "text": "PRIVATE reminder"}})
	answer["toolUseResult"] = row{"runId": id, "taskId": "task", "workflowName": "jobs"}
	r.Append(r.Session+".jsonl", claudetest.Message("user", "", "PRIVATE question about "+id), claudetest.Message("assistant", "m", []row{
		{"type": "text", "text": "PRIVATE answer"}, {"type": "tool_use", "id": "call", "name": "Workflow", "input": row{"args": row{"topic": "launch row"}}},
	}), answer)
	r.Write(filepath.Join(m.project, ".claude", "workflows", "helper.js"), helperScript)
	r.Write(controldir.In(m.state()).Log(id), `{"version":1}`+"\n"+`{"at":5,"kind":"note","agent_id":"a0","text":"mind the tides"}`+"\n")
	return r
}

func contentOf(t *testing.T, path string) (content string) {
	archive, err := kept.Open(path)
	is.New(t).NoErr(err)
	for _, entry := range archive.Entries() {
		text, err := archive.ReadFile(entry.Name, kept.MaxContentBytes)
		is.New(t).NoErr(err)
		content += string(text)
	}
	return content
}

func TestAFileCarriesTheWholeRunAndNothingElse(t *testing.T) {
	for name, graphFile := range map[string]string{
		"the script's graph": "", "a graph file": "name: jobs\nnodes:\n  - {id: mine, label: My own node}\n", "a broken graph file": "nodes: [",
	} {
		t.Run(name, func(t *testing.T) {
			is, m := is.New(t), newMachine(t)
			r := m.richRun("wf_rich")
			if graphFile != "" {
				r.Write(m.graphFile(), graphFile)
			}
			want, file := m.everyView(r.ID), filepath.Join(t.TempDir(), "run.cwviz")
			for _, text := range []string{"all of the large output", "said by the fork", "mind the tides"} {
				is.True(strings.Contains(want["export ID --format json --transcripts --output -"], text))
			}
			m.run("keep", "last", "--output", file).expect(t, 0, "Wrote wf_rich")
			is.True(!m.listed()[0].Kept)
			is.True(!strings.Contains(contentOf(t, file), "PRIVATE"))
			is.True(strings.Contains(contentOf(t, file), "launch row"))

			m.remove(m.config, m.state(), m.graphFile())
			r.Write(filepath.Join(m.project, ".claude", "workflows", "helper.js"), strings.ReplaceAll(helperScript, "from the helper", "of this machine"))
			m.run("import", file).expect(t, 0, "Imported wf_rich")
			m.expectViews(r.ID, want)
			for _, path := range []string{file, kept.Path(m.state(), r.ID)} {
				info, err := os.Stat(path)
				is.NoErr(err)
				is.True(info.Mode().Perm() == 0o600 || runtime.GOOS == "windows")
			}
		})
	}
}

func TestAnImportReadsNoFileOfThisMachine(t *testing.T) {
	is, m := is.New(t), newMachine(t)
	local := filepath.Join(m.project, "local.js")
	withChild := m.finishedRun("wf_child", row{"script": parentScript + "await workflow({scriptPath: " + claudetest.JSON(local) + "})\n"})
	withPath := m.finishedRun("wf_path", row{"scriptPath": local})
	withPath.Append(withPath.Session+".jsonl", row{"toolUseResult": row{"runId": withPath.ID, "scriptPath": local}})
	for _, r := range []*claudetest.Run{withChild, withPath} {
		r.Append(r.Transcript("a0"), claudetest.Message("user", "", []row{{"type": "tool_result", "content": "<persisted-output>\nIt was saved to: " +
			r.Session + "/../../../../shop/local.js\n</persisted-output>"}}))
		m.run("keep", r.ID, "--output", r.ID).expect(t, 0)
	}
	m.cleanUpAsClaudeCodeDoes()
	for _, path := range []string{local, filepath.Join(m.project, ".claude", "workflows", "helper.js")} {
		withPath.Write(path, strings.ReplaceAll(helperScript, "from the helper", "LOCAL"))
	}
	withPath.Write(m.graphFile(), "name: jobs\nnodes:\n  - {id: mine, label: LOCAL}\n")
	for _, id := range []string{withChild.ID, withPath.ID} {
		m.run("import", id).expect(t, 0)
		for _, view := range m.everyView(id) {
			is.True(!strings.Contains(view, "LOCAL"))
		}
	}
}

func TestACopyFollowsItsRun(t *testing.T) {
	is, m := is.New(t), newMachine(t)
	r := m.finishedRun("wf_one", row{})
	ageFiles(t, m.config, time.Minute)
	m.run("keep", "one").expect(t, 0, "Kept wf_one")
	m.run("keep", "one").expect(t, 0, "Already kept")

	r.Own(nil)
	r.Start("a1", "job:1")
	resumed := m.listed()
	is.True(len(resumed) == 1 && resumed[0].Status == "running" && resumed[0].KeptEarlier && !resumed[0].Kept)
	m.run("keep", "one").expect(t, 1, "still running")
	m.run("keep", "one", "--output", "early").expect(t, 1, "still running")
	is.Equal(kept.StampOf("early"), kept.Stamp{})

	r.Finish("a1", "job:1", "Done.")
	r.End("completed", row{"durationMs": 2000})
	is.True(m.listed()[0].KeptEarlier)
	m.run("keep", "one").expect(t, 0, "Kept wf_one")

	// A cleanup can take some files before the others, and a client can live on in the session.
	want := m.everyView(r.ID)
	for _, path := range []string{r.Transcript("a0"), r.Record(), r.Session} {
		m.remove(path)
		m.expectViews(r.ID, want)
	}
}

func TestACopyIsReadOnceTheMainTranscriptIsGone(t *testing.T) {
	m := newMachine(t)
	r := m.richRun("wf_rich")
	m.remove(r.Record())
	ageFiles(t, m.config, time.Hour)
	want := m.everyView(r.ID)
	is.New(t).True(strings.Contains(want["export ID --format json --transcripts --output -"], "launch row"))
	m.run("keep", "rich").expect(t, 0)
	m.remove(r.Session + ".jsonl")
	m.expectViews(r.ID, want)
}

func TestKeepDoesNotReplaceACopyWithLess(t *testing.T) {
	is, m := is.New(t), newMachine(t)
	r := m.finishedRun("wf_one", row{})
	ageFiles(t, m.config, time.Minute)
	m.run("keep", "one").expect(t, 0)
	r.Do("Resumed.")
	r.End("completed", row{"durationMs": 2000})
	m.remove(r.Transcript("a0"))
	m.run("keep", "one").expect(t, 1, "1 transcript that Claude Code has since deleted")
	is.True(strings.Contains(contentOf(t, kept.Path(m.state(), r.ID)), "It follows"))
	m.run("keep", "one", "--output", "now").expect(t, 0)
	m.run("forget", "one").expect(t, 0)
	m.run("keep", "one").expect(t, 0, "Kept wf_one")
}

func TestImportDoesNotKeepLessThanItsFileHas(t *testing.T) {
	m := newMachine(t)
	r := m.finishedRun("wf_one", row{})
	m.run("keep", "one", "--output", "whole").expect(t, 0)
	m.remove(r.Transcript("a0"))
	m.run("import", "whole").expect(t, 1, "whole was not imported", "1 transcript")
	m.cleanUpAsClaudeCodeDoes()
	m.run("import", "whole").expect(t, 0, "Imported")
}

func TestForgetRemovesARewindsFilesWithTheLastRunThatNeedsThem(t *testing.T) {
	is, m := is.New(t), newMachine(t)
	shared, others := filepath.Join(m.state(), "rewinds", "00000000000000aa"), filepath.Join(m.state(), "rewinds", "00000000000000bb")
	for _, id := range []string{"wf_one", "wf_two"} {
		r := m.finishedRun(id, row{})
		r.Write(filepath.Join(shared, "run-"+id), "")
		r.Write(filepath.Join(others, "run-wf_elsewhere"), "")
		m.run("keep", id).expect(t, 0)
	}
	exists := func(path string) bool { return kept.StampOf(path) != kept.Stamp{} }
	m.cleanUpAsClaudeCodeDoes()
	m.run("forget", "one").expect(t, 0)
	is.True(exists(shared))
	m.run("forget", "two").expect(t, 0)
	is.True(!exists(shared) && exists(others))
}

func TestImportRefusesAndLosesNothing(t *testing.T) {
	is, m := is.New(t), newMachine(t)
	read := func(path string) []byte {
		data, err := os.ReadFile(path)
		is.NoErr(err)
		return data
	}
	r := m.finishedRun("wf_one", row{})
	m.run("keep", "one", "--output", "first").expect(t, 0)
	m.finishedRun("wf_on", row{})
	m.run("keep", "wf_on", "--output", "shorter").expect(t, 0)
	m.cleanUpAsClaudeCodeDoes()
	time.Sleep(2 * time.Millisecond)
	m.finishedRun("wf_one", row{}, "Another run.")
	m.run("import", "first", "--replace").expect(t, 1, "another run with the id wf_one")
	m.run("keep", "one", "--output", "second").expect(t, 0)
	m.run("import", "second").expect(t, 0)
	m.cleanUpAsClaudeCodeDoes()

	path, first := kept.Path(m.state(), r.ID), read("first")
	before, flipped := read(path), bytes.Clone(first)
	flipped[bytes.IndexByte(first, '\n')+20] ^= 1
	for want, data := range map[string][]byte{
		"damaged or cut short: its list": first[:len(first)-1], "damaged": flipped, "not a kept run": []byte("hello"),
		"newer cwviz: it has format 2": bytes.Replace(first, []byte(`"version":1`), []byte(`"version":2`), 1),
	} {
		r.Write(filepath.Join(m.project, "bad"), string(data))
		m.run("import", "bad", "--replace").expect(t, 1, "bad was not imported", want)
	}
	m.run("import", "missing").expect(t, 1, "missing was not imported")
	m.run("import", ".").expect(t, 1, "not a regular file")
	m.run("import", "shorter").expect(t, 1, "the start of another run's")
	m.run("import", "first").expect(t, 1, "--replace")
	m.run("import", "second").expect(t, 0, "Already kept")
	is.True(bytes.Equal(read(path), before))
	files, err := os.ReadDir(filepath.Dir(path))
	is.NoErr(err)
	is.Equal(len(files), 1)

	m.run("import", "first", "--replace").expect(t, 0, "Imported")
	is.Equal(m.listed()[0].Counts["done"], 1)
}

func TestACopyThatCannotBeRead(t *testing.T) {
	is, m := is.New(t), newMachine(t)
	r := m.finishedRun("wf_one", row{})
	path := kept.Path(m.state(), r.ID)
	m.run("keep", "one").expect(t, 0)
	is.NoErr(os.Truncate(path, kept.StampOf(path).Size-1))
	m.run("keep", "one").expect(t, 0, "Kept wf_one")

	r.Write(path, `{"format":"cwviz kept run","version":9}`+"\n")
	is.True(!m.listed()[0].Kept)
	m.run("keep", "one").expect(t, 1, "newer cwviz")
	m.cleanUpAsClaudeCodeDoes()
	m.run("show", "one").expect(t, 0, "could not be read", "format 9")
	m.run("forget", "one").expect(t, 0)
	is.Equal(len(m.listed()), 0)
}

func TestForget(t *testing.T) {
	is, m := is.New(t), newMachine(t)
	r := m.richRun("wf_rich")
	want := m.everyView(r.ID)
	m.run("forget", "rich").expect(t, 1, "wf_rich is not kept")
	m.run("keep", "rich").expect(t, 0)
	m.run("forget", "rich").expect(t, 0, "still has the run")
	m.expectViews(r.ID, want)

	m.run("keep", "rich").expect(t, 0)
	m.cleanUpAsClaudeCodeDoes()
	m.run("forget", "last").expect(t, 0, "Forgot wf_rich.")
	is.NoErr(filepath.WalkDir(m.state(), func(path string, _ os.DirEntry, err error) error {
		is.True(!strings.Contains(path, r.ID))
		return err
	}))
}

func TestExpiry(t *testing.T) {
	const day = 24 * time.Hour
	inUTF16 := "\xff\xfe" + strings.Join(strings.Split(`{"cleanupPeriodDays":27}`, ""), "\x00") + "\x00"
	for name, c := range map[string]struct {
		user, shared, local string
		// days is the period that a notice should rest on, or zero for none. The run is 25 days old.
		days int
	}{
		"the default":           {days: 30},
		"far off":               {user: `{"cleanupPeriodDays": 33}`},
		"for ever":              {user: `{"cleanupPeriodDays": 1e300}`},
		"overdue":               {user: `{"cleanupPeriodDays": 7}`, days: 7},
		"BOM and CRLF":          {user: "\ufeff{\r\n\t\"cleanupPeriodDays\" : 28.0\r\n}\r\n", days: 28},
		"UTF-16":                {user: inUTF16, days: 27},
		"given twice":           {user: `{"cleanupPeriodDays": 90, "cleanupPeriodDays": 26}`, days: 26},
		"project beats user":    {user: `{"cleanupPeriodDays": 90}`, shared: `{"cleanupPeriodDays": 26}`, days: 26},
		"local beats project":   {shared: `{"cleanupPeriodDays": 26}`, local: `{"cleanupPeriodDays": 29}`, days: 29},
		"empty and other files": {user: `{"cleanupPeriodDays": 26}`, shared: " ", local: `{"env": {"cleanupPeriodDays": 90}}`, days: 26},
		"a text":                {user: `{"cleanupPeriodDays": "26"}`},
		"zero":                  {user: `{"cleanupPeriodDays": 0}`},
		"broken":                {user: `{"cleanupPeriodDays": 26,`},
	} {
		t.Run(name, func(t *testing.T) {
			is, m := is.New(t), newMachine(t)
			r, written := m.finishedRun("wf_old", row{}), time.Now().Add(-25*day).Truncate(time.Second)
			is.NoErr(os.Chtimes(r.Session+".jsonl", written, written))
			for path, text := range map[string]string{
				filepath.Join(m.config, "settings.json"): c.user, filepath.Join(m.project, ".claude", "settings.json"): c.shared,
				filepath.Join(m.project, ".claude", "settings.local.json"): c.local,
			} {
				if text != "" {
					r.Write(path, text)
				}
			}
			expiresAt := func() int64 {
				var shown api.Run
				is.NoErr(json.Unmarshal([]byte(m.run("show", "old", "--json").stdout), &shown))
				return int64(shown.ExpiresAt)
			}
			if c.days != 0 {
				is.Equal(expiresAt(), written.Add(time.Duration(c.days)*day).UnixMilli())
				m.run("show", "old").expect(t, 0, "About to expire")
				m.run("keep", "old").expect(t, 0)
			}
			is.Equal(expiresAt(), int64(0))
		})
	}
}
