package control_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/vizserver/internal/control"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/pricefile"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

// pricedModel takes a dollar for a million tokens of input.
const pricedModel = "claude-haiku-4-5"

func capAt(usd float64) api.ActionRequest { return api.ActionRequest{Kind: api.ActionCap, USD: usd} }

// spending is a message that uses so many dollars of pricedModel, and makes the call that the scene's hooks are for.
func spending(model, tool string, usd float64) row {
	message := claudetest.Message("assistant", "", []row{{"type": "tool_use", "id": "t1", "name": tool, "input": row{}}})
	message["message"].(row)["model"], message["message"].(row)["usage"] = model, row{"input_tokens": usd * 1e6}
	return message
}

func (s *scene) spend(agent string, usd float64) {
	s.Append(s.Transcript(agent), spending(pricedModel, "Bash", usd))
}

func (s *scene) installCap(args string) {
	s.Write(filepath.Join(s.Config, "settings.json"), `{"hooks":{"PreToolUse":[{"hooks":[{"command":"/bin/cwviz-hook","args":["--control"`+args+`]}]}]}}`)
}

func TestACapHoldsEveryAgentUntilItIsRaised(t *testing.T) {
	s := newScene(t)
	s.Start("a1", "x/job:r2")
	s.is.Equal(s.act(capAt(5)), s.act(capAt(5)))
	s.spend("a0", 3)
	s.is.True(!s.call("a0").Hold)
	s.spend("a1", 2)
	s.is.True(s.call("a1").Hold && s.call("a0").Hold)

	shown := s.shown()
	s.is.Equal(*shown.Cap, api.Cap{USD: 5, Reached: true})
	s.is.Equal(shown.USD(), 5.0)
	s.is.Equal(shown.Cause, "2 agents wait for a decision on the cap of $5.00, which the run has reached")
	s.is.True(shown.Steps[0].Hold.AtCap && shown.Steps[0].Hold.Calls[0].Tool == "Bash")
	_, err := s.store.Act(s.found(), api.ActionRequest{Kind: api.ActionApprove, AgentID: "a0"})
	s.is.True(strings.Contains(err.Error(), "cap"))

	s.act(api.ActionRequest{Kind: api.ActionNote, AgentID: "a0", Text: "Be brief."})
	s.act(capAt(4))
	s.is.True(s.ask("PreToolUse", "a0", true).Hold)
	s.act(capAt(5.01))
	s.is.True(strings.Contains(string(s.ask("PreToolUse", "a0", true).Output), "Be brief."))
	s.is.Equal(s.ask("PreToolUse", "a1", true), control.Decision{})
	s.is.Equal(s.shown().Outcome, run.Running)
}

func TestRaisingTheCapOpensNoGate(t *testing.T) {
	s := newScene(t)
	s.act(gate)
	s.act(capAt(1))
	s.spend("a0", 2)
	s.is.True(s.call("a0").Hold && s.shown().Steps[0].Hold.AtCap)
	s.act(api.ActionRequest{Kind: api.ActionUncap})
	s.is.True(s.ask("PreToolUse", "a0", true).Hold && s.shown().Steps[0].Hold.AtGate)
	// Nor does an approval lift the cap.
	s.act(capAt(1))
	s.is.True(s.ask("PreToolUse", "a0", true).Hold)
	s.act(api.ActionRequest{Kind: api.ActionApprove, AgentID: "a0"})
	s.is.True(s.ask("PreToolUse", "a0", true).Hold && s.shown().Steps[0].Hold.AtCap)
}

func TestACapForAllRunsGivesWayToTheSettingsAndThePage(t *testing.T) {
	s := newScene(t)
	s.installCap(`,"--max-usd=1"`)
	s.is.Equal(*s.shown().Cap, api.Cap{USD: 1, ForAllRuns: true})
	s.spend("a0", 2)
	s.maxUSD = 1
	s.is.True(s.call("a0").Hold)
	// The hook of another install has no cap, and must not let the agent go.
	s.maxUSD = 0
	s.is.True(s.call("a0").Hold)
	s.maxUSD = 1
	s.installCap(`,"--max-usd=3"`)
	s.is.True(!s.ask("PreToolUse", "a0", true).Hold)
	s.spend("a0", 2)
	s.is.True(s.call("a0").Hold)
	s.act(api.ActionRequest{Kind: api.ActionUncap})
	s.is.True(!s.ask("PreToolUse", "a0", true).Hold && s.shown().Cap == nil)
}

func TestStoppingAllEndsLaterAgentsButNotAResume(t *testing.T) {
	for name, resume := range map[string]func(*scene){
		"after a record": func(s *scene) {
			s.End("killed", nil)
			s.is.NoErr(os.Chtimes(s.Record(), time.Time{}, time.Now().Add(time.Second)))
		},
		"in another client": func(s *scene) { s.clientPID++ },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.clientPID = 7
			s.act(capAt(1))
			s.spend("a0", 2)
			s.is.True(s.call("a0").Hold)
			s.act(api.ActionRequest{Kind: api.ActionStopAll})
			s.Start("a1", "x/job:r2")
			for _, agent := range []string{"a0", "a1"} {
				s.is.True(strings.Contains(string(s.call(agent).Output), `"continue":false`))
			}
			s.Finish("a0", "x/job:r1", "")
			shown := s.shown()
			s.is.True(shown.Steps[0].ByUser && shown.Actions[1].Reached == 2)

			resume(s)
			s.Start("a2", "x/job:r3")
			s.spend("a2", 1)
			s.is.True(s.call("a2").Hold)
		})
	}
}

func TestWhatCannotBeCountedHolds(t *testing.T) {
	for cause, fault := range map[string]func(*scene){
		"no price for my-model": func(s *scene) { s.Append(s.Transcript("a1"), spending("my-model", "Bash", 0.001)) },
		"cannot be read":        func(s *scene) { s.Append(s.Transcript("a1"), `{"type":"assistant","mess`+"\n") },
		"cannot be used":        func(s *scene) { s.Write(filepath.Join(s.stateDir, pricefile.Name), "{") },
		"in no transcript":      func(s *scene) { s.is.NoErr(os.Truncate(s.Transcript("a0"), 0)) },
		"record was lost":       func(s *scene) { s.is.NoErr(os.Remove(s.log())) },
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			s.Start("a1", "x/job:r2")
			s.act(capAt(100))
			s.spend("a0", 1)
			fault(s)
			s.is.True(s.call("a0").Hold)
			s.is.True(strings.Contains(s.shown().Cap.Uncounted, cause))
			s.act(api.ActionRequest{Kind: api.ActionUncap})
			s.is.Equal(s.ask("PreToolUse", "a0", true), control.Decision{})
		})
	}
}

func TestACapHoldsThoughTheLogCannotBeRead(t *testing.T) {
	s := newScene(t)
	s.act(capAt(100))
	s.Write(s.log(), `{"version":99}`+"\n")
	decision := s.call("a0")
	s.is.True(decision.Hold && decision.Fault != nil)
}

func TestAllOfARunsUseCounts(t *testing.T) {
	for name, use := range map[string]func(*scene){
		"of an agent whose transcript was since deleted": func(s *scene) {
			s.spend("a1", 3)
			s.is.True(!s.call("a0").Hold)
			s.is.NoErr(os.Remove(s.Transcript("a1")))
			s.spend("a0", 1)
		},
		"of a forked skill that is still at work": func(s *scene) {
			s.Append(s.Transcript("a1"), spending(pricedModel, "Skill", 1))
			s.Write(filepath.Join(s.Session, "subagents", "agent-f1.meta.json"), `{"parentAgentId":"a1"}`)
			s.Append(filepath.Join(s.Session, "subagents", "agent-f1.jsonl"), spending(pricedModel, "Bash", 3))
		},
		"before a /clear": func(s *scene) {
			s.is.True(!s.call("a0").Hold)
			s.Session += "-cleared"
			s.spend("a0", 4)
		},
		"after the meter was damaged": func(s *scene) {
			s.spend("a1", 4)
			s.Write(filepath.Join(controldir.In(s.stateDir).Spend(), s.ID+".json"), `{"format":1,"agents":{"a1":null}}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.Start("a1", "x/job:r2")
			s.act(capAt(5))
			s.spend("a0", 1)
			use(s)
			s.is.True(s.call("a0").Hold)
			log, _ := os.ReadFile(s.log())
			s.is.True(strings.Contains(string(log), "cap_reached"))
		})
	}
}

func TestAnAgentThatEndsWithNoCallCanReachTheCap(t *testing.T) {
	s := newScene(t)
	s.act(capAt(1))
	s.Start("a1", "x/job:r2")
	s.spend("a1", 1)
	s.finish("a1", "x/job:r2")
	s.is.True(s.shown().Cap.Reached)
}

func TestACallUnderTheCapReadsNoOldTranscriptAndOpensNoRun(t *testing.T) {
	s := newScene(t)
	s.act(capAt(5))
	s.Start("a1", "x/job:r2")
	s.spend("a1", 1)
	s.spend("a0", 1)
	s.capOnly, s.wrap = true, func(control.Run) control.Run {
		t.Error("the run was opened")
		return nil
	}
	s.is.True(!s.call("a0").Hold)
	// With its size and time as they were, only reading this transcript would show that it costs more.
	path := s.Transcript("a1")
	info, statErr := os.Stat(path)
	text, readErr := os.ReadFile(path)
	s.Write(path, strings.Replace(string(text), ":1000000", ":9000000", 1))
	s.is.NoErr(errors.Join(statErr, readErr, os.Chtimes(path, time.Time{}, info.ModTime())))
	s.is.True(!s.call("a0").Hold)
	s.is.NoErr(os.Chtimes(path, time.Time{}, time.Now().Add(time.Second)))
	s.is.True(s.call("a0").Hold)
}

func TestABadCapIsRefused(t *testing.T) {
	s := newScene(t)
	for _, asked := range []api.ActionRequest{
		capAt(0), capAt(-1), capAt(1e7), capAt(math.NaN()), {Kind: api.ActionCap, USD: 1, AgentID: "a0"},
		{Kind: api.ActionGate, Node: "job", USD: 1}, {Kind: api.ActionStopAll},
	} {
		_, err := s.store.Act(s.found(), asked)
		_, isRefusal := errors.AsType[*api.Fault](err)
		s.is.True(isRefusal)
	}
	s.is.Equal(len(s.shown().Actions), 0)
}

func TestACapIsAddedToALogOfAnEarlierVersion(t *testing.T) {
	for version := 1; version <= 2; version++ {
		s := newScene(t)
		s.Write(s.log(), `{"version":`+strconv.Itoa(version)+`,"session":""}`+"\n"+`{"at":1,"kind":"gate","node":"job"}`+"\n")
		s.is.Equal(s.act(capAt(1)).Index, 1)
		log, _ := os.ReadFile(s.log())
		s.is.True(strings.HasPrefix(string(log), `{"version":3,`) && s.shown().Actions[0].Kind == api.ActionGate)
	}
}

// BenchmarkACallUnderTheCap is the decision alone, in a run of 1,000 agents whose transcripts have been counted.
func BenchmarkACallUnderTheCap(b *testing.B) {
	s := newScene(b)
	for i := range 1000 {
		agent := "b" + strconv.Itoa(i)
		s.Start(agent, "x/job:"+agent)
		s.spend(agent, 0.01)
	}
	s.spend("a0", 0.01)
	s.maxUSD, s.capOnly = 100, true
	for b.Loop() {
		s.is.True(!s.call("a0").Hold)
	}
}
