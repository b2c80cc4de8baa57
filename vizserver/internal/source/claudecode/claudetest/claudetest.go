// Package claudetest writes runs in Claude Code's layout, for tests of what no recording holds.
package claudetest

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/cwviz/cwviz/hookfwd/proc"
	"github.com/cwviz/cwviz/vizserver/replay"
)

// Row is a JSON object.
type Row = map[string]any

// Run is one run in a session of its own.
type Run struct {
	t          testing.TB
	ID, Config string
	// Session is the session's folder, and Cwd its working folder.
	Session, Cwd string
	StartedAt    time.Time
	agents       []Row
}

// NewRun launches a run in a config folder. It has no client until Own.
func NewRun(t testing.TB, config, id string) *Run {
	t.Helper()
	r := &Run{t: t, ID: id, Config: config, Cwd: filepath.Join(filepath.Dir(config), "shop"), StartedAt: time.Now().Add(-time.Second)}
	r.Session = filepath.Join(config, "projects", "-shop", "session-"+id)
	r.Append(r.Session+".jsonl", Row{"type": "user", "cwd": r.Cwd})
	r.Append(r.Journal(), Row{"type": "launched"})
	return r
}

// Journal returns the journal's path.
func (r *Run) Journal() string {
	return filepath.Join(r.Session, "subagents", "workflows", r.ID, "journal.jsonl")
}

// Record returns the record's path.
func (r *Run) Record() string { return filepath.Join(r.Session, "workflows", r.ID+".json") }

// SavedScript returns the path of the copy of the script, which also names the workflow.
func (r *Run) SavedScript(name string) string {
	return filepath.Join(r.Session, "workflows", "scripts", name+"-"+r.ID+".js")
}

// Transcript returns the path of an agent's transcript.
func (r *Run) Transcript(agent string) string {
	return filepath.Join(filepath.Dir(r.Journal()), "agent-"+agent+".jsonl")
}

// ClientFile returns the path of the session file that Own writes.
func (r *Run) ClientFile() string { return filepath.Join(r.Config, "sessions", r.ID+".json") }

// Own makes this process the run's client, with some fields of its session file changed.
func (r *Run) Own(changes Row) {
	r.t.Helper()
	file := Row{
		"pid": os.Getpid(), "procStart": proc.Start(os.Getpid()), "pidDomain": proc.Domain(), "status": "busy",
		"sessionId": filepath.Base(r.Session), "cwd": r.Cwd, "startedAt": r.StartedAt.Add(-time.Second).UnixMilli(),
		"statusUpdatedAt": time.Now().UnixMilli(),
	}
	maps.Copy(file, changes)
	r.Write(r.ClientFile(), JSON(file))
}

// Start starts an agent whose call is named like its label.
func (r *Run) Start(agent, label string) {
	r.t.Helper()
	r.Append(r.Transcript(agent), Message("user", "", "[Workflow harness — computed task] It follows:\n  Do "+label+"."))
	r.Append(r.Journal(), Row{"type": "started", "key": "key-" + label, "agentId": agent, "label": label, "phase": "Work"})
	r.agents = append(r.agents, Row{"type": "workflow_agent", "agentId": agent, "label": label, "phaseTitle": "Work", "state": "start", "startedAt": time.Now().UnixMilli()})
}

// Finish has an agent answer with one message and return a result.
func (r *Run) Finish(agent, label string, result any) {
	r.t.Helper()
	r.Append(r.Transcript(agent), Message("assistant", "msg-"+agent, []Row{{"type": "text", "text": "Finished."}}))
	r.Append(r.Journal(), Row{"type": "result", "key": "key-" + label, "agentId": agent, "result": result})
}

// Do runs agents, numbered on from those so far, that return the given results.
func (r *Run) Do(results ...any) {
	r.t.Helper()
	for _, result := range results {
		number := strconv.Itoa(len(r.agents))
		r.Start("a"+number, "job:"+number)
		r.Finish("a"+number, "job:"+number, result)
	}
}

// End writes the record, with some of its fields changed.
func (r *Run) End(status string, changes Row) {
	r.t.Helper()
	record := Row{
		"runId": r.ID, "workflowName": "jobs", "status": status, "startTime": r.StartedAt.UnixMilli(),
		"durationMs": time.Since(r.StartedAt).Milliseconds() + 1, "workflowProgress": r.agents,
	}
	maps.Copy(record, changes)
	r.Write(r.Record(), JSON(record))
}

// Hook returns a hook's payload from the run's session.
func (r *Run) Hook(event string, fields Row) []byte {
	fields["hook_event_name"], fields["transcript_path"], fields["cwd"] = event, r.Session+".jsonl", r.Cwd
	return []byte(JSON(fields))
}

// Message is a transcript row. An assistant's uses 100 tokens in and 10 out.
func Message(role, id string, content any) Row {
	message := Row{"role": role, "content": content}
	if role == "assistant" {
		message["id"], message["model"], message["usage"] = id, "model-a", Row{"input_tokens": 100, "output_tokens": 10}
		message["stop_reason"] = "end_turn"
	}
	return Row{"type": role, "message": message, "timestamp": time.Now().UTC().Format("2006-01-02T15:04:05.000Z")}
}

// JSON encodes a value.
func JSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Append adds rows to a file; a string is added as it is.
func (r *Run) Append(path string, rows ...any) {
	r.t.Helper()
	for _, row := range rows {
		text, isRaw := row.(string)
		if !isRaw {
			text = JSON(row) + "\n"
		}
		r.write(path, text, true)
	}
}

// Write replaces a file.
func (r *Run) Write(path, text string) {
	r.t.Helper()
	r.write(path, text, false)
}

func (r *Run) write(path, text string, appending bool) {
	r.t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		r.t.Fatal(err)
	}
	if err := replay.WriteFile(path, []byte(text), appending); err != nil {
		r.t.Fatal(err)
	}
}
