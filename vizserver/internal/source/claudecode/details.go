package claudecode

import (
	"cmp"
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/rewound"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

// scriptCache keeps a script that was read from a file, so that a later edit does not redraw the run.
type scriptCache struct {
	taskID string
	script source.Script
}

// Script returns the workflow's source. Of a rewind that is the script within the one that was launched.
func (r *Reader) Script() source.Script {
	script := r.launchedScript(r.state.recordIsCurrent)
	if r.state.rewound != nil {
		script.Source = r.rewind.original
	}
	return script
}

// launchedScript returns the source as the run launched it. It prefers the current record's copy, then the one in the launch's
// call, and last a file, which may have been edited since.
func (r *Reader) launchedScript(recordIsCurrent bool) source.Script {
	launched := r.currentLaunch()
	switch {
	case r.kept != nil:
		return source.Script{Source: string(r.kept.Script), Doubt: r.kept.ScriptDoubt}
	case recordIsCurrent && r.record.script != "":
		return source.Script{Source: r.record.script}
	case launched.script != "":
		return source.Script{Source: launched.script}
	case r.script.script.Source != "" && r.script.taskID == launched.taskID:
		return r.script.script
	}
	if path := r.scriptPath(launched.scriptPath); path != "" {
		r.script = scriptCache{launched.taskID, readScript(path, cmp.Or(launched.at, r.state.startedAt))}
	}
	if r.script.script.Source == "" && r.record != nil && r.record.script != "" {
		return source.Script{Source: r.record.script, Doubt: "This is the script from before the run was resumed; the resumed one was not found."}
	}
	return r.script.script
}

// scriptPath returns the path that the launch named, or the session's saved copy if that path is gone, as after a move.
func (r *Reader) scriptPath(named string) string {
	// In a kept run the path is of another time, and perhaps of another machine.
	if r.kept != nil {
		return ""
	}
	if named != "" && exists(named) {
		return named
	}
	saved, _ := savedCopy(r.sessions, r.id)
	return cmp.Or(saved, named)
}

// Details returns the run's large texts.
func (r *Reader) Details() api.Details {
	launched := r.currentLaunch()
	details := api.Details{Script: r.Script().Source, Logs: []string{}}
	if r.state.recordIsCurrent {
		document, _ := readJSON(r.record.path, MaxRecordBytes)
		launched.scriptPath, launched.args = document.Get("scriptPath").Str, document.Get("args").Raw
		if result := document.Get("result"); result.Type != gjson.Null {
			details.Result, details.ResultCut = shorten(result.Raw)
		}
		if r.record.end.Status == run.Failed {
			details.Error, details.ErrorLine = document.Get("error").String(), r.record.end.Line
		}
		for _, line := range document.Get("logs").Array() {
			if !rewound.IsAboutPart(line.Str) {
				details.Logs = append(details.Logs, line.String())
			}
		}
	}
	details.ScriptPath = r.scriptPath(launched.scriptPath)
	if jsonl.Valid(launched.args) {
		details.Args = json.RawMessage(launched.args)
	}
	if r.state.ended() && details.ScriptPath != "" && (!r.state.recordIsCurrent || r.record.end.Status != run.Completed) {
		details.Resume = resumeCall(details.ScriptPath, r.id, string(details.Args))
		details.ResumeSteps = r.resumeSteps(details.Resume)
	}
	if from := r.state.rewound; from != nil {
		// The file that was launched is not the script that is shown.
		details.Args, details.ScriptPath = from.Args, ""
	}
	return details
}

func quote(text string) string { return string(gjson.AppendJSONString(nil, text)) }

func shorten(value string) (json.RawMessage, bool) {
	short, cut := run.Shorten(value, transcript.MaxTextBytes)
	return json.RawMessage(short), cut
}

// Result returns an agent's whole result as JSON, or nothing if it has none.
func (r *Reader) Result(agentID string) string {
	if step := r.state.rewound.Step(agentID); step != nil {
		return string(step.Value)
	}
	if known := r.agents.byID[agentID]; known != nil && known.stopped {
		return known.resultRow.field("result")
	}
	return ""
}

// StepDetails returns the large texts of one agent.
func (r *Reader) StepDetails(agentID string) (details api.StepDetails) {
	if step := r.state.rewound.Step(agentID); step != nil {
		details.Prompt, details.Reused = step.Prompt, &api.ReusedStep{Run: step.Origin.Run, Step: step.Origin.Step, Given: step.Given}
		details.Result, details.ResultCut = shorten(string(step.Value))
		return details
	}
	if r.agents.byID[agentID] == nil || !isID(agentID) {
		return details
	}
	details.Result, details.ResultCut = shorten(r.Result(agentID))
	details.Prompt = transcript.Prompt(r.transcriptPaths(agentID))
	for _, session := range r.sessions {
		if meta, err := readJSON(session.agent(r.id, agentID, ".meta.json"), transcript.MaxTextBytes); err == nil {
			details.Worktree, details.AgentType = meta.Get("worktreePath").Str, meta.Get("agentType").Str
		}
	}
	return details
}
