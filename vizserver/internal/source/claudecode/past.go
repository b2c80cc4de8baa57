package claudecode

import (
	"cmp"
	"html"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

// Activities implements source.Remembering.
func (s *Source) Activities(agentID string) []*run.Activity {
	all := transcript.Activities(s.reader.transcriptPaths(agentID))
	for _, activity := range all {
		s.reader.markUnreported(activity)
	}
	return all
}

// Launches implements source.Remembering. Each launch overwrites the record of the one before, so only the main
// transcript still has the earlier ones: the answer to a Workflow call, then a notification or the answer to a TaskStop.
func (s *Source) Launches() (launches []run.Launch) {
	var task string
	for _, session := range s.reader.sessions {
		for row := range jsonl.Rows(session.transcript(), 0) {
			if !strings.Contains(row.Text, s.reader.id) && (task == "" || !strings.Contains(row.Text, task)) {
				continue
			}
			at, answer := transcript.ParseTime(gjson.Get(row.Text, "timestamp").Str), gjson.Get(row.Text, "toolUseResult")
			switch text := gjson.Get(row.Text, "content").Str; {
			case at == 0:
			case answer.Get("runId").Str == s.reader.id:
				task, launches = strings.Clone(answer.Get("taskId").Str), append(launches, run.Launch{At: at})
			case task == "":
			case element(text, "task-id") == task:
				task, launches[len(launches)-1].End = "", notifiedEnd(text, at)
			case answer.Get("task_id").Str == task && answer.Get("task_type").Exists():
				task, launches[len(launches)-1].End = "", &run.End{Status: run.Stopped, At: at}
			}
		}
	}
	// A forked session repeats the rows of the one that it came from.
	slices.SortStableFunc(launches, func(a, b run.Launch) int { return cmp.Compare(a.At, b.At) })
	return slices.CompactFunc(launches, func(a, b run.Launch) bool { return a.At == b.At })
}

// notifiedEnd reads a task's notification. That of a paused run has no status.
func notifiedEnd(text string, at run.Millis) *run.End {
	switch element(text, "status") {
	case "completed":
		end := &run.End{Status: run.Completed, At: at, Result: &run.Result{}}
		if result := element(text, "result"); gjson.Valid(result) {
			end.Result = run.NewResult(result)
		}
		return end
	case "failed":
		_, failure, _ := strings.Cut(element(text, "summary"), `" failed: `)
		return &run.End{Status: run.Failed, At: at, Cause: strings.Clone(headline(failure))}
	default:
		return &run.End{Status: run.Stopped, At: at}
	}
}

// element returns the text of the first element with a name.
func element(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name+">")
	content, _, _ := strings.Cut(rest, "</"+name+">")
	return html.UnescapeString(content)
}
