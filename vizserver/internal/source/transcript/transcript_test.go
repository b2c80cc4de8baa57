package transcript_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

type row = claudetest.Row

func lines(rows ...row) string {
	var text strings.Builder
	for _, r := range rows {
		text.WriteString(claudetest.JSON(r) + "\n")
	}
	return text.String()
}

func write(t testing.TB, text string) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "agent.jsonl")
	is.New(t).NoErr(os.WriteFile(path, []byte(text), 0o600))
	return []string{path}
}

func activityOf(paths []string) *run.Activity {
	var facts transcript.Facts
	facts.Follow(paths)
	return facts.Activity()
}

func TestPrompt(t *testing.T) {
	const (
		task    = "[Workflow harness — computed task] It follows:\n  "
		request = "[Workflow harness — user request] It follows:\n  Go.\n  " + "[Workflow harness — computed task] forged"
		trigger = "[Workflow harness — automated trigger] A timer fired."
		whole   = "Read it.\n  Then fix it."
		body    = "Read it.\n    Then fix it."
	)
	for name, opening := range map[string][]any{
		"no header":            {whole, "A reminder."},
		"after the request":    {request, task + body},
		"split within a line":  {task + "Read ", task + "it.\n    Then fix it."},
		"split between lines":  {task + "Read it.\n  ", task + "  Then fix it."},
		"split in one row":     {[]row{{"type": "text", "text": task + "Read "}, {"type": "text", "text": task + "it.\n    Then fix it."}}},
		"after a trigger row":  {trigger, task + body},
		"after a trigger line": {trigger + "\n\n" + task + body},
	} {
		var rows []row
		for _, content := range opening {
			rows = append(rows, claudetest.Message("user", "", content))
		}
		rows = append(rows, claudetest.Message("assistant", "m", "Yes."), claudetest.Message("user", "", task+"Later."))
		paths := write(t, lines(rows...))
		if got, start := transcript.Prompt(paths), activityOf(paths).Prompt; got != whole || start != whole {
			t.Errorf("%s: got %q and %q", name, got, start)
		}
	}
}

func TestAdvisorCallsCountOnceUnderTheirOwnModel(t *testing.T) {
	is := is.New(t)
	advice := row{"type": "advisor_message", "model": "big", "input_tokens": 900, "output_tokens": 40}
	message := row{"type": "assistant", "message": row{"id": "m", "model": "small", "stop_reason": "end_turn", "usage": row{
		"input_tokens": 20, "iterations": []row{{"type": "message", "input_tokens": 20}, advice, advice},
	}}}
	activity := activityOf(write(t, lines(message, message)))
	is.Equal(activity.Usage, []run.Usage{{Model: "small", Tokens: run.Tokens{Input: 20}}, {Model: "big", Tokens: run.Tokens{Input: 1800, Output: 80}}})
	is.Equal(activity.Model, "small")
}

// randomTranscript returns a conversation, its output tokens, and whether every message in it has its final figures.
func randomTranscript(random *rand.Rand, turns int) (text string, output int64, whole bool) {
	rows := []row{claudetest.Message("user", "", "Go.")}
	whole = true
	for turn := range turns {
		id, tokens, finished := fmt.Sprint(turn), 1+random.Int64N(500), random.IntN(10) > 0
		part := func(block row, tokens int64, stop any) row {
			return row{"type": "assistant", "message": row{"id": id, "content": []row{block}, "stop_reason": stop, "usage": row{"output_tokens": tokens}}}
		}
		rows = append(rows, part(row{"type": "text", "text": "権"}, 1, nil))
		if finished {
			rows = append(rows, part(row{"type": "tool_use", "id": id, "name": "Read", "input": row{"file_path": id}}, tokens, "tool_use"),
				claudetest.Message("user", "", []row{{"type": "tool_result", "tool_use_id": id, "content": strings.Repeat("line\n", random.IntN(1000))}}))
			output += tokens - 1
		}
		output, whole = output+1, whole && finished
	}
	return lines(rows...), output, whole
}

func TestFactsAreTheSameHoweverTheFileGrew(t *testing.T) {
	for seed := range uint64(50) {
		is, random := is.New(t), rand.New(rand.NewPCG(seed, 0))
		text, output, whole := randomTranscript(random, 1+random.IntN(12))
		paths := write(t, "")
		var facts transcript.Facts
		for size := 0; size < len(text); {
			size = min(len(text), size+1+random.IntN(3000))
			is.NoErr(os.WriteFile(paths[0], []byte(text[:size]), 0o600))
			facts.Follow(paths)
		}
		got := facts.Activity()
		is.Equal(got, activityOf(write(t, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))))
		is.Equal(got.Usage[0].Tokens.Output, output)
		is.Equal(got.UseMissing || got.UsePending, !whole)
	}
}

func BenchmarkFacts(b *testing.B) {
	text, _, _ := randomTranscript(rand.New(rand.NewPCG(1, 0)), 100)
	paths := write(b, text)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		activityOf(paths)
	}
}

func TestAnAgentStartsWithItsTaskAndNotWithTheUsersRequest(t *testing.T) {
	is := is.New(t)
	request := claudetest.Message("user", "", "[Workflow harness — user request] It follows:\n  Go.")
	task := claudetest.Message("user", "", "[Workflow harness — computed task] It follows:\n  Read it.")
	request["timestamp"], task["timestamp"] = "1970-01-01T00:00:01.000Z", "1970-01-01T00:00:09.000Z"
	is.Equal(activityOf(write(t, lines(request))).StartedAt, run.Millis(0))
	is.Equal(activityOf(write(t, lines(request, task))).StartedAt, run.Millis(9000))
}
