package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cwviz/cwviz/e2e/internal/harness"
)

// awaitText waits until what read returns matches a pattern.
func awaitText(t *testing.T, read func() string, pattern string) (text string) {
	t.Helper()
	wanted := regexp.MustCompile("(?m)" + pattern)
	harness.Eventually(t, func() error {
		text = read()
		if !wanted.MatchString(text) {
			return fmt.Errorf("no match for %#q in:\n%s", pattern, text)
		}
		return nil
	})
	return text
}

// writeRun writes a completed run whose steps have these labels and results, and returns its journal's path.
func writeRun(w *harness.World, id string, labels []string, results []any) (journalPath string) {
	session := ".claude/projects/-shop/session-" + id
	var journal strings.Builder
	var agents []any
	row := func(value map[string]any) string {
		text, _ := json.Marshal(value)
		return string(text) + "\n"
	}
	for i, label := range labels {
		agent := fmt.Sprint("a", i)
		journal.WriteString(row(map[string]any{"type": "started", "key": agent, "agentId": agent, "label": label, "phase": "Work"}))
		if i < len(results) {
			journal.WriteString(row(map[string]any{"type": "result", "key": agent, "agentId": agent, "result": results[i]}))
		}
		w.WriteFile(session+"/subagents/workflows/"+id+"/agent-"+agent+".jsonl",
			row(map[string]any{"type": "user", "cwd": w.Project, "message": map[string]any{"content": "Do " + label}}))
		agents = append(agents, map[string]any{"type": "workflow_agent", "agentId": agent, "label": label, "state": "start"})
	}
	w.WriteFile(session+".jsonl", row(map[string]any{"type": "user", "cwd": w.Project}))
	journalPath = w.WriteFile(session+"/subagents/workflows/"+id+"/journal.jsonl", journal.String())
	w.WriteFile(session+"/workflows/"+id+".json", row(map[string]any{
		"runId": id, "workflowName": labels[0], "status": "completed", "startTime": 1_700_000_000_000, "durationMs": 1000, "workflowProgress": agents,
	}))
	return journalPath
}

// writeLargeRun writes 1,000 steps, of which only job-777 fails.
func writeLargeRun(w *harness.World, id string) {
	labels, results := make([]string, 1000), slices.Repeat([]any{"PASS"}, 1000)
	for i := range labels {
		labels[i] = fmt.Sprint("job-", i)
	}
	results[777] = "FAIL"
	writeRun(w, id, labels, results)
}
