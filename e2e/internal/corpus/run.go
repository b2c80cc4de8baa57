package corpus

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

// atOnce is how many agents the client runs at a time.
const atOnce = 16

// Run is a run on disk, with what is true of it so far.
type Run struct {
	ID, Name string
	// Status is the one that cwviz should give it.
	Status string
	// Folder holds the journal and the transcripts.
	Folder     string
	ScriptPath string
	// Agents are in the order of their starts.
	Agents []*Agent
	Tokens Tokens
	// Rows are those of the journal, as a retrace takes them.
	Rows []retrace.Row
	// Bytes is the size of its own whole transcripts.
	Bytes int

	*session
	spec   Spec
	taskID string
	now    func() time.Time
	began  time.Time
	open   []*Agent
	// script runs beside the agents, and gives their prompts and keys. It is nil in a run that is unscripted or has ended.
	script *scriptRun
	// wroteAt is when the last journal row was about to be written.
	wroteAt time.Time
}

// Row is a journal row that was written.
type Row struct {
	Agent *Agent
	// Ends tells an agent's result or failure from its start.
	Ends bool
	At   time.Time
}

func (s *session) launch(spec Spec, now func() time.Time) *Run {
	id := "wf_" + s.hex(8) + "-" + s.hex(3)
	// Most runs have a script of their own, so nothing that is kept by script may get a free ride.
	spec.Script += fmt.Sprintf("\n/* %s */\n", s.sentence(400+s.rng.IntN(1200)))
	r := &Run{
		ID: id, Name: spec.Name, Status: "running", Folder: filepath.Join(s.folder, "subagents", "workflows", id),
		ScriptPath: filepath.Join(s.folder, "workflows", "scripts", spec.Name+"-"+id+".js"),
		session:    s, spec: spec, taskID: "w" + s.hex(8), now: now, began: now(),
	}
	r.startScript()
	s.write(r.ScriptPath, []byte(spec.Script), r.began)
	main, call := s.newTranscript("", r.began), "toolu_"+s.hex(24)
	main.message(fmt.Sprintf(`{"id":%q,"input":%s,"name":"Workflow","type":"tool_use"}`, call, encode(object{"script": spec.Script})))
	main.row(`"type":"user","message":{"role":"user","content":[{"tool_use_id":%q,"type":"tool_result","content":"Run ID: %s"}]},"toolUseResult":%s`,
		call, id, encode(r.launchResponse()))
	s.write(s.transcriptPath(), main.take(), r.began)
	r.journal(`{"type":"launched","inputSha256":%q}`, s.hex(64))
	return r
}

func (r *Run) launchResponse() object {
	return object{
		"status": "async_launched", "taskId": r.taskID, "taskType": "local_workflow", "workflowName": r.Name,
		"runId": r.ID, "transcriptDir": r.Folder, "scriptPath": r.ScriptPath,
	}
}

func (r *Run) journal(format string, args ...any) {
	r.wroteAt = r.now()
	r.write(filepath.Join(r.Folder, "journal.jsonl"), fmt.Appendf(nil, format+"\n", args...), r.wroteAt)
}

// Advance starts or finishes one agent, as the client would next. When none is left it ends the run and returns false.
func (r *Run) Advance() (row Row, more bool) {
	queued := r.spec.Calls[len(r.Agents):]
	cutShort := r.spec.Ending == Stopped || r.spec.Ending == Interrupted
	switch {
	case r.Status != "running":
		return row, false
	case len(queued) == 0 && (len(r.open) == 0 || cutShort):
		r.end()
		return row, false
	case len(queued) > 0 && (len(r.open) == 0 || len(r.open) < atOnce && r.open[0].Phase == queued[0].Phase):
		row.Agent = r.start(queued[0])
		r.Agents, r.open = append(r.Agents, row.Agent), append(r.open, row.Agent)
	default:
		i := r.rng.IntN(len(r.open))
		row.Agent, row.Ends = r.open[i], true
		r.open = slices.Delete(r.open, i, i+1)
		r.finish(row.Agent)
	}
	row.At = r.wroteAt
	return row, true
}

// Source returns the text of the script.
func (r *Run) Source() string { return r.spec.Script }

// Counts returns how many steps have each status.
func (r *Run) Counts() map[string]int {
	counts := map[string]int{}
	for _, a := range r.Agents {
		counts[a.Status]++
	}
	return counts
}

func (r *Run) end() {
	r.Status = string(r.spec.Ending)
	r.endScript()
	for _, a := range r.open {
		a.Status = "interrupted"
	}
	if r.spec.Ending == Interrupted {
		return
	}
	at := r.now()
	record := r.record(at)
	r.write(filepath.Join(r.folder, "workflows", r.ID+".json"), record, at)
	notice := fmt.Sprintf("<task-notification>\n<task-id>%s</task-id>\n<status>%s</status>\n</task-notification>", r.taskID, r.spec.Ending.recorded())
	r.write(r.transcriptPath(), fmt.Appendf(nil, `{"type":"queue-operation","operation":"enqueue","timestamp":%q,"sessionId":%q,"content":%s}`+"\n",
		stamp(at), r.id, encode(notice)), at)
}

func (r *Run) record(at time.Time) []byte {
	var phases, progress []object
	numbers := map[string]int{}
	for i, a := range r.Agents {
		if numbers[a.Phase] == 0 {
			phases = append(phases, object{"title": a.Phase})
			numbers[a.Phase] = len(phases)
			progress = append(progress, object{"type": "workflow_phase", "index": len(phases), "title": a.Phase})
		}
		row := object{
			"type": "workflow_agent", "index": i + 1, "label": a.Label, "phaseIndex": numbers[a.Phase], "phaseTitle": a.Phase,
			"agentId": a.ID, "model": modelName, "state": "progress", "startedAt": a.started.UnixMilli(), "queuedAt": a.started.UnixMilli() - 2,
			"attempt": 1, "lastToolName": "Read", "promptPreview": fmt.Sprintf("%.400s", a.prompt), "promptFramed": true, "tokens": 30_000, "toolCalls": 12,
		}
		if a.Status != "interrupted" {
			row["state"], row["durationMs"] = "done", a.ended.Sub(a.started).Milliseconds()
			row["resultPreview"] = fmt.Sprintf("%.400s", encode(a.result))
		}
		if a.Status == "error" {
			row["state"], row["error"] = "error", deathCause
		}
		progress = append(progress, row)
	}
	failure := ""
	if r.spec.Ending == Failed {
		failure = `"error":"Error: ` + failureCause + `\n    at workflow.js:9:3",`
	}
	return fmt.Appendf(nil, `{"runId":%q,"timestamp":%q,"taskId":%q,"script":%s,"scriptPath":%s,"result":%s,%s"agentCount":%d,"logs":%s,`+
		`"durationMs":%d,"workflowName":%q,"status":%q,"startTime":%d,"phases":%s,"defaultModel":%q,"workflowProgress":%s}`,
		r.ID, stamp(at), r.taskID, encode(r.spec.Script), encode(r.ScriptPath), encode(object{"report": r.sentence(300)}), failure, len(r.Agents),
		encode([]string{r.sentence(8)}), at.Sub(r.began).Milliseconds(), r.Name, r.spec.Ending.recorded(), r.began.UnixMilli(),
		encode(phases), modelName, encode(progress))
}

// LaunchHook returns the payload of the hook that tells of the run's launch.
func (r *Run) LaunchHook() []byte {
	return r.hook("PostToolUse", object{"tool_name": "Workflow", "tool_input": object{"script": r.spec.Script}, "tool_response": r.launchResponse()})
}

// StopHook returns the payload of the hook that tells of an agent's end.
func (r *Run) StopHook(a *Agent) []byte {
	return r.hook("SubagentStop", object{
		"agent_id": a.ID, "agent_type": "workflow-subagent", "agent_transcript_path": r.TranscriptPath(a), "last_assistant_message": LastWords,
	})
}

// ToolHook returns the payload of the hook before an agent writes a file of about size bytes.
func (r *Run) ToolHook(a *Agent, size int) []byte {
	return r.hook("PreToolUse", object{
		"agent_id": a.ID, "agent_type": "workflow-subagent", "tool_name": "Write",
		"tool_input": object{"file_path": "notes.md", "content": r.sentence(size / 6)},
	})
}

func (r *Run) hook(event string, fields object) []byte {
	payload := object{"session_id": r.id, "transcript_path": r.transcriptPath(), "cwd": r.cwd, "permission_mode": "default", "hook_event_name": event}
	maps.Copy(payload, fields)
	return append(encode(payload), '\n')
}
