package mcp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

// fail has an agent make a call that fails, with a secret in its input and its output.
func (s session) fail(agent, id string) {
	s.Append(s.Transcript(agent),
		claudetest.Message("assistant", id, []object{{"type": "tool_use", "id": id, "name": "Bash", "input": object{"command": "push secret"}}}),
		claudetest.Message("user", "", []object{{"type": "tool_result", "tool_use_id": id, "is_error": true, "content": "Exit code 1\nsecret\nfatal: bad key secret-4711"}}))
}

func TestAProfileIsBoundedAndQuotesOnlyTheErrorsPattern(t *testing.T) {
	s := newSession(t)
	for i := range 300 {
		agent, label := fmt.Sprint("a", i), fmt.Sprint(strings.Repeat("long ", 100), i)
		s.Start(agent, label)
		s.fail(agent, "call")
		s.Finish(agent, label, "ok")
	}
	s.End("completed", nil)
	s.call("profile_run", nil, `"code":"repeated-error"`, "All 300 agents hit the same Bash error: “fatal: bad key …”", `"more_steps":290`, "290 more agents")
}

func TestAProfileGivesTheTotalAndNamesWhatHasNoPrice(t *testing.T) {
	s := newSession(t)
	for i, model := range []string{"claude-haiku-4-5", "my-model"} {
		agent := fmt.Sprint("a", i)
		s.Start(agent, model)
		s.Append(s.Transcript(agent), object{"type": "assistant", "message": object{
			"id": agent, "model": model, "stop_reason": "end_turn", "usage": object{"input_tokens": 1_500_000},
		}})
		s.Finish(agent, model, "ok")
	}
	s.End("completed", nil)
	s.call("profile_run", nil, `"cost_usd":1.5,"cost_at_least":true,"unpriced":[`, `"my-model"]`, `"cost_by_kind":"≥$1.50 in"`)
}

func TestAnAgentThatRepeatsAFailingCallComesFirst(t *testing.T) {
	s := newSession(t)
	s.Own(nil)
	s.Start("a0", "calm")
	s.Start("a1", "stuck")
	for i := range 25 {
		s.fail("a1", fmt.Sprint("call", i))
	}
	s.call("inspect_run", nil, `"steps":[{"step":1,`, "the same Bash call has failed 25 times")
}
