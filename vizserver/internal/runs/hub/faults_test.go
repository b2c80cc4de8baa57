package hub_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

type row = claudetest.Row

func ownedRun(t *testing.T) (*claudetest.Run, *hub.Hub, *page) {
	t.Helper()
	t.Parallel()
	config := newConfig(t)
	r := claudetest.NewRun(t, config, "wf_1")
	r.Own(nil)
	h := liveHub(t, config)
	return r, h, openPage(t, h, r.ID)
}

func TestRowSplitInsideACharacter(t *testing.T) {
	r, h, _ := ownedRun(t)
	is := is.New(t)
	line := `{"type":"started","key":"k","agentId":"a0","label":"権限` + "\u2028" + `x"}` + "\n"
	cut := strings.Index(line, "権") + 1
	r.Append(r.Journal(), line[:cut])
	is.Equal(len(viewWithTokens(t, h, r.ID).Steps), 0)
	r.Append(r.Journal(), line[cut:])
	shown := viewWithTokens(t, h, r.ID)
	is.Equal(shown.Steps[0].Label, "権限\u2028x")
	is.Equal(shown.Problems, nil)
}

func TestHugeRowsAndLateVerdict(t *testing.T) {
	r, h, _ := ownedRun(t)
	is := is.New(t)
	r.Start("a0", "gate")
	r.Append(r.Transcript("a0"), claudetest.Message("assistant", "big", []row{{"type": "text", "text": strings.Repeat("x", 15<<20)}}))
	r.Finish("a0", "gate", row{"notes": strings.Repeat("n", 300<<10), "verdict": "FAIL"})
	shown := viewWithTokens(t, h, r.ID)
	is.Equal(statuses(shown), "running: fail")
	is.Equal(*shown.Tokens, run.Tokens{Input: 200, Output: 20})
}

func TestUnknownAndBrokenRows(t *testing.T) {
	r, h, _ := ownedRun(t)
	is := is.New(t)
	r.Append(r.Journal(), row{"type": "weather", "key": "k"}, "[1]\n", "\r\n", `{"type":"result","key":"k","agentId":"lost","res`)
	r.Append(r.Journal(), `{"type":"started","key":"k","agentId":"a0","label":"x","mood":{"a":[]}}`+"\r\n")
	r.Append(r.Journal(), row{"type": "result", "key": "no-start", "agentId": "a1", "result": "PASS"})
	shown := viewWithTokens(t, h, r.ID)
	is.Equal(statuses(shown), "running: running pass")
	is.True(strings.HasPrefix(shown.Problems[0], "1 row of the journal"))
}

func TestJournalTruncatedReplacedAndDeleted(t *testing.T) {
	r, h, p := ownedRun(t)
	is := is.New(t)
	r.Do("PASS", "PASS")
	p.shows(t, "running: pass pass")
	journal, err := os.ReadFile(r.Journal())
	is.NoErr(err)
	r.Write(r.Journal(), strings.Join(strings.SplitAfter(string(journal), "\n")[:2], ""))
	p.shows(t, "running: running")
	r.Write(r.Journal()+".new", strings.NewReplacer("PASS", "FAIL", "launched", "launchee").Replace(string(journal)))
	is.NoErr(os.Rename(r.Journal()+".new", r.Journal()))
	p.shows(t, "running: fail fail")
	is.NoErr(os.RemoveAll(r.Session))
	p.shows(t, "gone")
	is.Equal(len(list(t, h, catalog.Query{}).Runs), 0)
}

func TestOneBadRunHidesNoOther(t *testing.T) {
	is, config := is.New(t), newConfig(t)
	for _, id := range []string{"wf_good", "wf_journal", "wf_record", "wf_transcript"} {
		r := claudetest.NewRun(t, config, id)
		r.Do("PASS")
		r.End("completed", nil)
		// A folder in a file's place cannot be read even by root.
		for _, path := range map[string][]string{"wf_journal": {r.Journal()}, "wf_transcript": {r.Transcript("a0")}}[id] {
			is.NoErr(errors.Join(os.Remove(path), os.Mkdir(path, 0o700)))
		}
		if id == "wf_record" {
			r.Write(r.Record(), `{"status":"comple`)
		}
	}
	h := coldHub(t, config)
	is.Equal(len(list(t, h, catalog.Query{}).Runs), 4)
	is.Equal(viewWithTokens(t, h, "wf_good").Problems, nil)
	is.Equal(viewWithTokens(t, h, "wf_record").Status, run.Interrupted)
	for _, what := range []string{"journal", "record", "transcript"} {
		is.True(strings.Contains(viewWithTokens(t, h, "wf_"+what).Problems[0], what+" could not be read"))
	}
}

func TestLinkedFilesAreNotFollowedOutOfTheConfigFolder(t *testing.T) {
	r, h, _ := ownedRun(t)
	is := is.New(t)
	secret := filepath.Join(t.TempDir(), "secret.jsonl")
	r.Append(secret, claudetest.Message("user", "", "secret"))
	r.Start("a0", "x")
	r.Append(r.Journal(), row{"type": "started", "key": "k", "agentId": "/../../secret", "label": "y"})
	is.NoErr(errors.Join(os.Remove(r.Transcript("a0")), os.Symlink(secret, r.Transcript("a0"))))
	found, err := h.Find(r.ID)
	is.NoErr(err)
	for index := range 2 {
		step, err := found.Step(index)
		is.NoErr(err)
		is.Equal(step.Prompt, "")
	}
	_, err = found.Transcript("/../../secret")
	is.True(errors.Is(err, api.ErrNotFound))
}

func launchHook(r *claudetest.Run) []byte {
	return r.Hook("PostToolUse", row{"tool_name": "Workflow", "tool_response": row{"runId": r.ID, "taskId": "t1", "workflowName": "jobs"}})
}

func TestLinkedAndSecondConfigFolders(t *testing.T) {
	is, config, second := is.New(t), newConfig(t), newConfig(t)
	link := filepath.Join(t.TempDir(), "link")
	is.NoErr(errors.Join(os.MkdirAll(config, 0o700), os.Symlink(config, link)))
	h := liveHub(t, link)
	for id, folder := range map[string]string{"wf_linked": link, "wf_second": second} {
		r := claudetest.NewRun(t, folder, id)
		r.Own(nil)
		r.Do("PASS")
		sendHook(t, h, launchHook(r), 0)
		shown := viewWithTokens(t, h, id)
		is.Equal(statuses(shown), "running: pass")
		is.Equal(shown.Steps[0].Attempts, 1)
	}
	is.Equal(len(list(t, h, catalog.Query{}).Runs), 2)
}

func TestAMissingJournalIsSaid(t *testing.T) {
	r, h, _ := ownedRun(t)
	r.Do("PASS")
	is.New(t).NoErr(os.Remove(r.Journal()))
	is.New(t).True(strings.HasPrefix(viewWithTokens(t, h, r.ID).Problems[0], "The journal is missing"))
}

func TestOnlyAWorkflowIsPreviewed(t *testing.T) {
	r, h, _ := ownedRun(t)
	is, path := is.New(t), filepath.Join(r.Cwd, "flow.js")
	r.Write(path, "const password = 'secret'")
	_, err := h.Preview(path, nil)
	is.True(err != nil)
	script := "export const meta = {name: 'flow', description: ''}\nawait agent('Go.', {label: 'go'})"
	r.Write(path, script)
	id, err := h.Preview(path, nil)
	is.NoErr(err)
	p := openPage(t, h, id)
	p.shows(t, "preview:")
	script += "\n// An edit that changes no node is still told."
	r.Write(path, script)
	found, err := h.Find(id)
	is.NoErr(err)
	shown := func() string {
		details, err := found.Details()
		is.NoErr(err)
		return details.Script
	}
	is.Equal(shown(), script)
	p.catchUp()
	is.True(len(p.patches) > 0)
	r.Write(path, "const password = 'secret'")
	is.Equal(shown(), script)
}
