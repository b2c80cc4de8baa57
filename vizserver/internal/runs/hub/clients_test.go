package hub_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

func TestWhoOwnsARun(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells when a process started")
	}
	const farAhead = 4e12
	for name, c := range map[string]struct {
		client row
		want   run.Status
	}{
		"its client":                  {nil, run.Running},
		"a reused pid":                {row{"procStart": "1"}, run.Interrupted},
		"another pid namespace":       {row{"pid": 1 << 30, "pidDomain": "linux:other:pid:[1]"}, run.Running},
		"the clock was set back":      {row{"startedAt": time.Now().Add(time.Hour).UnixMilli()}, run.Running},
		"another session":             {row{"sessionId": "other"}, run.Interrupted},
		"cleared since the launch":    {row{"sessionId": "other", "sessionSince": farAhead}, run.Running},
		"cleared before the launch":   {row{"sessionId": "other", "sessionSince": 1}, run.Interrupted},
		"cleared in another folder":   {row{"sessionId": "other", "sessionSince": farAhead, "cwd": "/elsewhere"}, run.Interrupted},
		"an old client with no state": {row{"status": nil, "pidDomain": nil}, run.Running},
	} {
		t.Run(name, func(t *testing.T) {
			r := claudetest.NewRun(t, newConfig(t), "wf_1")
			r.Start("a0", "x")
			r.Own(c.client)
			is.New(t).Equal(viewWithTokens(t, coldHub(t, r.Config), r.ID).Status, c.want)
		})
	}
}

func TestAgentThatStartedAsTheRunWasStopped(t *testing.T) {
	r, h, _ := ownedRun(t)
	r.Start("a0", "x")
	r.End("killed", row{"workflowProgress": []row{}})
	is.New(t).Equal(statuses(viewWithTokens(t, h, r.ID)), "stopped: interrupted")
}

func TestResumeWithAnEditedScript(t *testing.T) {
	r, h, p := ownedRun(t)
	is := is.New(t)
	r.Start("a0", "old")
	r.End("killed", nil)
	p.shows(t, "stopped: interrupted")
	time.Sleep(time.Until(p.run.EndedAt.Time()) + 2*time.Millisecond)
	r.Start("a1", "new")
	p.shows(t, "running: interrupted running")
	is.Equal(p.run.Counts, api.Counts{run.Running: 1})
	r.Finish("a1", "new", "PASS")
	r.End("completed", row{"startTime": viewWithTokens(t, h, r.ID).Steps[1].StartedAt, "workflowProgress": []row{{"type": "workflow_agent", "agentId": "a1", "state": "done"}}})
	p.shows(t, "completed: interrupted pass")
	is.True(p.run.Steps[0].Superseded)
	is.Equal(p.run.Cause, "")
	is.Equal(p.run.Counts, api.Counts{run.Pass: 1})
}

func TestOnlyTheAskingAgentWaits(t *testing.T) {
	r, h, p := ownedRun(t)
	is := is.New(t)
	call := func(agent, command string) []byte {
		r.Start(agent, agent)
		r.Append(r.Transcript(agent), claudetest.Message("assistant", agent, []row{{"type": "tool_use", "id": "t" + agent, "name": "Bash", "input": row{"command": command}}}))
		return r.Hook("PermissionRequest", row{"agent_id": agent, "tool_name": "Bash", "tool_input": row{"command": command}})
	}
	answer := func(agent string) {
		r.Append(r.Transcript(agent), claudetest.Message("user", "", []row{{"type": "tool_result", "tool_use_id": "t" + agent}}))
	}
	refusedAtOnce, asking := call("a0", "rm -r /"), call("a1", "touch x")
	call("a2", "sleep 100")
	answer("a0")
	r.Own(row{"status": "waiting", "waitingFor": "permission prompt"})
	is.Equal(viewWithTokens(t, h, r.ID).Waiting, "permission prompt")
	sendHook(t, h, refusedAtOnce, 0)
	sendHook(t, h, asking, 0)
	p.shows(t, "running: running waiting running")
	is.Equal(p.run.Cause, "a1 waits for permission for Bash: touch x")
	answer("a1")
	p.shows(t, "running: running running running")
}

func TestAnotherClientsClearRevivesNoRun(t *testing.T) {
	is, r := is.New(t), claudetest.NewRun(t, newConfig(t), "wf_1")
	r.Start("a0", "x")
	r.Append(r.Session+".jsonl", row{"type": "cost-state"})
	r.Own(row{"sessionId": "other", "sessionSince": time.Now().Add(time.Hour).UnixMilli()})
	is.Equal(viewWithTokens(t, coldHub(t, r.Config), r.ID).Status, run.Interrupted)
	// A session that began just then shows that this one was cleared, perhaps more than once.
	r.Append(filepath.Join(filepath.Dir(r.Session), "between.jsonl"), claudetest.Message("user", "", "/clear"))
	is.Equal(viewWithTokens(t, coldHub(t, r.Config), r.ID).Status, run.Running)
}

func TestClientsThatCannotBeListedAreNotProvedDead(t *testing.T) {
	is, r := is.New(t), claudetest.NewRun(t, newConfig(t), "wf_1")
	is.NoErr(os.WriteFile(filepath.Dir(r.ClientFile()), nil, 0o600))
	shown := viewWithTokens(t, coldHub(t, r.Config), r.ID)
	is.Equal(shown.Status, run.Running)
	is.True(strings.Contains(shown.Problems[0], "session files could not be read"))
}

func TestAnAgentWithAnEmptyLabelIsAStep(t *testing.T) {
	r, _, p := ownedRun(t)
	r.Do("PASS")
	r.Append(r.Journal(), row{"type": "started", "key": "k", "agentId": "blank"})
	p.shows(t, "running: pass")
	r.Append(r.Transcript("blank"), claudetest.Message("user", "", "Go."))
	p.shows(t, "running: pass running")
}

func TestASessionMovedToTheBackgroundIsReadOnce(t *testing.T) {
	is, r := is.New(t), claudetest.NewRun(t, newConfig(t), "wf_1")
	r.Do("PASS")
	linked := filepath.Join(filepath.Dir(r.Session), "a-background", "subagents", "workflows")
	is.NoErr(os.MkdirAll(linked, 0o700))
	is.NoErr(os.Symlink(filepath.Dir(r.Journal()), filepath.Join(linked, r.ID)))
	r.Own(row{"sessionId": "a-background"})
	h := coldHub(t, r.Config)
	shown := viewWithTokens(t, h, r.ID)
	is.Equal([]string{statuses(shown), shown.SessionID}, []string{"running: pass", filepath.Base(r.Session)})
	found, _ := h.Find(r.ID)
	pages, _ := found.Transcript("a0")
	page, err := pages.Before("", 10)
	is.NoErr(err)
	is.Equal(len(page.Entries), 2)
}
