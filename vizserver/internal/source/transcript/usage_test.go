package transcript_test

import (
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

func used(id string, usage row) row {
	return row{"type": "assistant", "message": row{"id": id, "model": "m", "stop_reason": "end_turn", "content": []row{}, "usage": usage}}
}

func TestUseIsKeptApartByItsTerms(t *testing.T) {
	activity := activityOf(write(t, lines(
		used("at the threshold", row{"input_tokens": 1, "cache_read_input_tokens": 99_999, "speed": "standard", "inference_geo": "global"}),
		used("past it", row{"input_tokens": 1, "cache_read_input_tokens": 99_999, "cache_creation_input_tokens": 1}),
		used("terms come late", row{"input_tokens": 7, "output_tokens": 1}),
		used("terms come late", row{"input_tokens": 7, "output_tokens": 9, "speed": "fast", "inference_geo": "us", "server_tool_use": row{"web_search_requests": 2}}),
		used("terms come late", row{"input_tokens": 7, "output_tokens": 9, "speed": "fast", "inference_geo": "us", "server_tool_use": row{"web_search_requests": 2}}),
	)))
	is.New(t).Equal(activity.Usage, []run.Usage{
		{Model: "m", Tokens: run.Tokens{Input: 1, CacheRead: 99_999}},
		{Model: "m", Tokens: run.Tokens{Input: 1, CacheRead: 99_999, CacheWrite: 1}, Terms: run.Terms{PromptOver: 100_000}},
		{Model: "m", Tokens: run.Tokens{Input: 7, Output: 9}, Terms: run.Terms{Fast: true, USOnly: true}, Searches: 2},
	})
}

func TestTheWebToolsUseMoreThanTheTranscriptShows(t *testing.T) {
	is := is.New(t)
	after := func(tool, result string, failed bool) *run.Activity {
		call := row{"type": "assistant"}
		call["message"] = row{"id": "call", "model": "m", "stop_reason": "tool_use", "usage": row{"input_tokens": 1}, "content": []row{{"type": "tool_use", "id": "t", "name": tool}}}
		return activityOf(write(t, lines(call, claudetest.Message("user", "", []row{{"type": "tool_result", "tool_use_id": "t", "content": result, "is_error": failed}}))))
	}
	const found = "Results\n\nLinks: [{}]\n\nLinks: [{}]\n"
	searched := after("WebSearch", found, false)
	is.True(searched.UseMissing)
	is.Equal(searched.Usage, []run.Usage{{Model: "m", Tokens: run.Tokens{Input: 1}, Searches: 2}})
	fetched := after("WebFetch", found, false)
	is.True(fetched.UseMissing && fetched.Usage[0].Searches == 0)
	is.True(!after("WebSearch", "denied", true).UseMissing && !after("Read", found, false).UseMissing)
}
