package claudecode_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

// story writes a live run whose times are given in seconds from its launch, an hour ago.
type story struct {
	*claudetest.Run
	t        *testing.T
	follower *folded
}

func newStory(t *testing.T) *story {
	t.Helper()
	s := &story{Run: claudetest.NewRun(t, t.TempDir(), "wf_1"), t: t}
	s.StartedAt = time.Now().Add(-time.Hour).Truncate(time.Second)
	s.Own(nil)
	s.follower = read(s.Config)
	return s
}

func (s *story) at(second int) run.Millis { return run.MillisOf(s.StartedAt) + run.Millis(1000*second) }

func (s *story) write(path string, second int, message row, fields ...row) {
	message["timestamp"] = s.at(second).Time().UTC().Format(time.RFC3339)
	for _, more := range fields {
		maps.Copy(message, more)
	}
	s.Append(path, message)
}

func (s *story) journal(kind, key, agent string, fields ...row) {
	entry := row{"type": kind, "key": key, "agentId": agent}
	if kind == "started" {
		entry["label"] = key
	}
	for _, more := range fields {
		maps.Copy(entry, more)
	}
	s.Append(s.Journal(), entry)
}

func (s *story) user(agent string, second int, content any, fields ...row) {
	s.write(s.Transcript(agent), second, claudetest.Message("user", "", content), fields...)
}

func (s *story) start(key, agent string, second int) {
	s.user(agent, second, "Do "+key+".")
	s.journal("started", key, agent)
}

func (s *story) say(agent string, second int, content any, fields ...row) {
	s.write(s.Transcript(agent), second, claudetest.Message("assistant", "m"+s.at(second).Time().String(), content), fields...)
}

func (s *story) call(agent string, second int, tool string) {
	s.say(agent, second, []row{{"type": "tool_use", "id": "t", "name": tool, "input": row{}}})
}

func (s *story) useTool(agent string, second int) {
	s.call(agent, second, "Bash")
	s.user(agent, second, []row{{"type": "tool_result", "tool_use_id": "t", "content": "ok"}})
}

func (s *story) interrupt(agent string, second int, fields ...row) {
	s.user(agent, second, "[Request interrupted by user]", fields...)
}

func (s *story) continueAgent(key, agent string, second int) {
	s.journal("started", key, agent)
	s.Append(s.Transcript(agent), `{"agentId":"a","attachment":{"type":"critical_system_reminder","content":"You were paused."},"type":"attachment","timestamp":"`+
		s.at(second).Time().UTC().Format(time.RFC3339)+"\"}\n")
}

func (s *story) end(status string, from, to int, agents ...row) {
	s.End(status, row{"startTime": s.at(from), "durationMs": 1000 * (to - from), "workflowProgress": agents})
}

func (s *story) listed(agent, state string, from, to int, fields ...row) row {
	entry := row{"type": "workflow_agent", "agentId": agent, "state": state, "startedAt": s.at(from)}
	if state != "start" {
		entry["durationMs"] = 1000 * (to - from)
	}
	for _, more := range fields {
		maps.Copy(entry, more)
	}
	return entry
}

// shown returns the run as it is shown, having checked that following it and reading it afresh give the same.
func (s *story) shown() *api.Run {
	s.t.Helper()
	s.follower.Recount()
	s.follower.readAll()
	cold := show(read(s.Config))
	is.New(s.t).Equal(claudetest.JSON(show(s.follower).Steps), claudetest.JSON(cold.Steps))
	return cold
}

func show(f *folded) *api.Run {
	placements := make([]overlay.Placement, len(f.run.Steps))
	for i := range placements {
		placements[i].Node = "node"
	}
	in := &view.Input{Run: f.run, Rules: verdict.Default(), Placements: func() []overlay.Placement { return placements }}
	in.Source = view.FromClaude
	return view.Run(in, api.Graph{Nodes: []api.Node{{ID: "node"}}}, 0)
}

var (
	bySystem  = row{"interruptedBySystem": true, "version": "2.1.358"}
	byUser    = row{"version": "2.1.358"}
	oldClient = row{"version": "2.1.250"}
	rateLimit = row{"isApiErrorMessage": true, "error": "rate_limit", "apiErrorStatus": 429}
)

func TestCauses(t *testing.T) {
	for name, test := range map[string]struct {
		tell   func(s *story)
		cause  string
		byUser bool
	}{
		"a stall":                   {tell: func(s *story) { s.interrupt("a", 2, bySystem) }, cause: "stalled"},
		"a stall in an old client":  {tell: func(s *story) { s.interrupt("a", 181, oldClient) }, cause: "stalled"},
		"a skip":                    {tell: func(s *story) { s.interrupt("a", 2, byUser) }, cause: "skipped", byUser: true},
		"an interruption by anyone": {tell: func(s *story) { s.interrupt("a", 2, oldClient) }, cause: "does not write which"},
		"no structured output": {tell: func(s *story) {
			s.say("a", 2, "No.")
			s.user("a", 3, "[structured-output-enforce] Call it.")
			s.say("a", 4, "No.")
		}, cause: "no structured output"},
		"refused output": {tell: func(s *story) {
			s.call("a", 2, "StructuredOutput")
			s.user("a", 2, []row{{"type": "tool_result", "tool_use_id": "t", "is_error": true, "content": "/a: must be number"}})
		}, cause: "refused: /a: must be number"},
		"a turn limit with a schema": {tell: func(s *story) {
			s.useTool("a", 2)
			s.end("completed", 0, 3, s.listed("a", "done", 1, 2))
		}, cause: "turn limit"},
	} {
		t.Run(name, func(t *testing.T) {
			is, s := is.New(t), newStory(t)
			s.start("job", "a", 1)
			test.tell(s)
			s.journal("failed", "job", "a")
			step := s.shown().Steps[0]
			is.Equal(step.Status, run.Error)
			is.True(strings.Contains(step.Cause, test.cause))
			is.Equal(step.ByUser, test.byUser)
		})
	}
}

func TestAnEmptyResultIsAnErrorOnlyIfTheAgentWasCutShort(t *testing.T) {
	is, s := is.New(t), newStory(t)
	for _, agent := range []string{"cut", "silent"} {
		s.start(agent, agent, 1)
		s.useTool(agent, 2)
		s.journal("result", agent, agent, row{"result": ""})
	}
	s.say("silent", 3, "")
	steps := s.shown().Steps
	is.Equal([]run.Status{steps[0].Status, steps[1].Status}, []run.Status{run.Error, run.Done})
	is.True(strings.Contains(steps[0].Cause, "turn limit"))
}

func TestALongCauseIsKeptForSearch(t *testing.T) {
	is, s := is.New(t), newStory(t)
	s.start("job", "a", 1)
	s.say("a", 2, strings.Repeat("words ", 500)+"needle", rateLimit)
	shown := s.shown()
	is.Equal(shown.Steps[0].Status, run.Error) // the journal has no row for it
	is.True(len(shown.Steps[0].Cause) < 400 && strings.Contains(shown.SearchText, "needle"))
}

func TestAUsageLimitIsAWait(t *testing.T) {
	is, s := is.New(t), newStory(t)
	s.start("job", "a", 1)
	s.say("a", 3, "You have hit your limit", rateLimit, row{"quotaLimits": row{"resetsAt": s.at(600) / 1000}})
	shown := s.shown()
	is.Equal([]run.Status{shown.Outcome, shown.Steps[0].Status}, []run.Status{run.Waiting, run.Waiting})
	is.Equal(shown.Steps[0].WaitsUntil, s.at(600))

	s.continueAgent("job", "a", 600)
	is.Equal(s.shown().Steps[0].Status, run.Running)
	s.say("a", 605, "Done.")
	s.journal("result", "job", "a", row{"result": "Done."})
	s.end("completed", 0, 606, s.listed("a", "done", 1, 605))
	shown = s.shown()
	is.Equal(shown.Status, run.Completed)
	is.Equal(shown.Steps[0].DurationMS, int64(7000))
}

func TestTheClientsPromptsAreWaits(t *testing.T) {
	s := newStory(t)
	s.start("job", "a", 1)
	s.call("a", 2, "Bash")
	for waitingFor, want := range map[string]string{
		"sandbox request": "sandbox prompt", "input needed": "prompt for input", "worker request": "prompt from a worker", "dialog open": "",
	} {
		s.Own(row{"status": "waiting", "waitingFor": waitingFor})
		is.New(t).Equal(s.shown().Waiting, want)
	}
}

func TestAnAgentThatIsContinuedByTwoResumes(t *testing.T) {
	is, s := is.New(t), newStory(t)
	s.start("job", "a", 1)
	s.useTool("a", 2)
	s.start("quick", "q", 1)
	s.say("q", 3, "Done.")
	s.journal("result", "quick", "q", row{"result": "Done."})
	s.interrupt("a", 10, bySystem)
	s.end("killed", 0, 10, s.listed("a", "start", 1, 0), s.listed("q", "done", 1, 3))
	is.Equal(s.shown().Status, run.Stopped)

	s.journal("started", "job", "a")
	shown := s.shown() // the transcript still ends with the stop
	is.Equal([]run.Status{shown.Status, shown.Steps[0].Status}, []run.Status{run.Running, run.Running})
	is.True(shown.Steps[1].Cached && !shown.Steps[0].Replaced)

	s.useTool("a", 100)
	s.interrupt("a", 105, bySystem)
	cached := s.listed("q", "done", 99, 99, row{"cached": true})
	s.end("killed", 99, 105, s.listed("a", "start", 99, 0), cached)
	is.Equal(s.shown().Status, run.Stopped)

	s.continueAgent("job", "a", 200)
	is.Equal(s.shown().Steps[0].Status, run.Running)
	s.say("a", 202, "API Error: 400", row{"isApiErrorMessage": true})
	s.journal("failed", "job", "a")
	shown = s.shown()
	is.Equal([]run.Status{shown.Status, shown.Steps[0].Status}, []run.Status{run.Running, run.Error})
	is.True(!shown.Steps[0].Replaced)

	s.end("completed", 200, 203, s.listed("a", "error", 200, 202), cached)
	shown = s.shown()
	is.Equal([]run.Millis{shown.StartedAt, shown.Steps[0].StartedAt}, []run.Millis{s.at(1), s.at(1)})
	is.Equal([]int64{shown.Steps[0].DurationMS, shown.Steps[1].DurationMS}, []int64{9000 + 5000 + 2000, 2000})
}

func TestEveryEarlierAttemptHasItsCauseAndItsTime(t *testing.T) {
	is, s := is.New(t), newStory(t)
	s.start("job", "a", 0)
	s.interrupt("a", 180, bySystem)
	s.start("job", "b", 180)
	s.interrupt("b", 200, bySystem)
	s.start("job", "c", 1000)
	s.interrupt("c", 1010, byUser)
	s.start("job", "d", 1010)
	s.say("d", 1015, "Done.")
	s.journal("result", "job", "d", row{"result": "Done."})
	s.end("completed", 1000, 1016, s.listed("d", "done", 1000, 1015, row{"attempt": 2}))
	step := s.shown().Steps[0]
	for i, want := range []string{"stalled", "resumed", "restarted by the user"} {
		is.True(strings.Contains(step.Earlier[i].Cause, want))
	}
	is.Equal(step.DurationMS, int64(215_000))
}

func TestARestartUnderAnotherKeyIsAnAttempt(t *testing.T) {
	for _, hasStartRow := range []bool{false, true} {
		is, s := is.New(t), newStory(t)
		s.start("other", "o", 1)
		s.start("job", "a", 1)
		s.shown()
		s.user("b", 5, "Do job.")
		if hasStartRow {
			s.journal("started", "new-key", "b")
		}
		s.journal("result", "new-key", "b", row{"result": "Done."})
		is.True(hasStartRow || len(s.shown().Steps) == 2) // with a start row, only the record tells
		s.end("killed", 0, 7, s.listed("o", "start", 1, 0), s.listed("b", "done", 1, 6, row{"attempt": 2}))
		is.Equal(s.shown().Status, run.Stopped)
		steps := s.shown().Steps
		is.Equal(len(steps), 2)
		is.True(steps[1].Status == run.Done && steps[1].Attempts == 2 && steps[1].Earlier[0].Cause != "")
	}
}

func TestAnAgentThatWasTakenForRestartedCanStillFinish(t *testing.T) {
	s := newStory(t)
	s.start("job", "a", 1)
	s.user("b", 5, "Do job.")
	s.journal("result", "lost-start", "b", row{"result": "Done."})
	s.shown()
	s.journal("result", "job", "a", row{"result": "Done."})
	is.New(t).Equal(s.shown().Counts, api.Counts{run.Done: 2})
}

func TestForkedSkillsCountForTheirStep(t *testing.T) {
	is, s := is.New(t), newStory(t)
	fork := func(id, parent string, second int, content any) {
		path := filepath.Join(s.Session, "subagents", "agent-"+id)
		s.Write(path+".meta.json", claudetest.JSON(row{"parentAgentId": parent}))
		s.write(path+".jsonl", second, claudetest.Message("assistant", id, content))
	}
	s.start("job", "a", 1)
	s.call("a", 2, "Skill")
	fork("stranger", "someone-else", 3, "Hello.")
	fork("child", "a", 3, []row{{"type": "tool_use", "id": "t", "name": "Skill"}})
	is.Equal(s.shown().Tokens.Input, int64(200))
	fork("grandchild", "child", 400, "Found it.")
	shown := s.shown()
	is.True(shown.Steps[0].Tokens.Input == 300 && shown.Steps[0].ActiveAt == s.at(400) && !shown.TokensAtLeast)

	s.user("a", 401, []row{{"type": "tool_result", "tool_use_id": "t"}}, row{"toolUseResult": row{"agentId": "deleted"}})
	s.journal("result", "job", "a", row{"result": "Done."})
	is.True(s.shown().TokensAtLeast)
}

func TestMissingUseMakesEveryTotalALowerBound(t *testing.T) {
	unfinished := row{"message": row{"id": "m", "stop_reason": nil, "usage": row{"output_tokens": 1}}}
	for name, tell := range map[string]func(s *story){
		"nothing":           func(*story) {},
		"no final usage":    func(s *story) { s.say("a", 3, "", unfinished) },
		"compaction":        func(s *story) { s.Append(s.Transcript("a"), row{"type": "system", "subtype": "compact_boundary"}) },
		"a damaged row":     func(s *story) { s.Append(s.Transcript("a"), "{\"type\":\"assist\n") },
		"a cut-off request": func(s *story) { s.interrupt("a", 3, bySystem) },
		"no transcript":     func(s *story) { is.New(s.t).NoErr(os.Remove(s.Transcript("a"))) },
		"no journal":        func(s *story) { is.New(s.t).NoErr(os.RemoveAll(filepath.Dir(s.Journal()))) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t)
			s.start("job", "a", 1)
			s.say("a", 2, "Done.")
			s.journal("result", "job", "a", row{"result": "Done."})
			s.end("completed", 0, 4, s.listed("a", "done", 1, 3))
			tell(s)
			shown, want := s.shown(), name != "nothing"
			got := []bool{shown.Steps[0].TokensAtLeast, shown.Graph.Nodes[0].TokensAtLeast, shown.Phases[0].TokensAtLeast, shown.TokensAtLeast}
			is.New(t).Equal(got, []bool{want, want, want, want})
		})
	}
}

func TestTheUseOfAKilledRequestIsNotZero(t *testing.T) {
	is, s := is.New(t), newStory(t)
	s.start("job", "a", 1)
	is.True(!s.shown().TokensAtLeast)
	is.NoErr(os.Remove(s.ClientFile()))
	is.True(s.shown().TokensAtLeast)
}
