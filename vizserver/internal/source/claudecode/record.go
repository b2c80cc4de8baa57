package claudecode

import (
	"cmp"
	"errors"
	"io/fs"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/rewound"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

const (
	// MaxRecordBytes is the largest record that is read.
	MaxRecordBytes = 256 << 20
)

var errNotJSON = errors.New("not valid JSON")

// record is what Claude Code writes when a launch ends, less the large values.
type record struct {
	path      string
	seen      stamp
	taskID    string
	name      string
	script    string
	phases    []string
	startedAt run.Millis
	end       run.Event
	agents    []recordedAgent
	// args is the JSON of the launch's arguments, and failure the start of the error of one that failed.
	args, failure string
	// listed holds the ids of agents, and restarted those among them that were not their call's first attempt.
	listed, restarted map[string]bool
	// leftQueued tells that the launch ended with agents that had not started.
	leftQueued bool
	// hasProgress is false of a record that has no list of agents, and so cannot be found stale.
	hasProgress bool
}

func (r *record) lists(agentID string) bool { return r.listed[agentID] }

type recordedAgent struct {
	id, label, phase, state string
	// preview is the start of the result.
	preview   string
	restarted bool
	report    run.Report
}

func readJSON(path string, limit int64) (gjson.Result, error) {
	text, err := readFile(path, limit)
	text = strings.TrimPrefix(text, "\ufeff")
	if err == nil && !jsonl.Valid(text) {
		err = &fs.PathError{Op: "read", Path: path, Err: errNotJSON}
	}
	return gjson.Parse(text), err
}

func readRecord(path string, seen stamp) (*record, error) {
	document, err := readJSON(path, MaxRecordBytes)
	if err != nil {
		return nil, err
	}
	rec := &record{path: path, seen: seen, end: run.Event{Kind: run.RunStop}}
	var status, failure string
	var logs []gjson.Result
	var written, duration run.Millis
	document.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "taskId":
			rec.taskID = shortCopy(value.Str)
		case "workflowName":
			rec.name = shortCopy(value.Str)
		case "script":
			rec.script = strings.Clone(value.Str)
		case "args":
			rec.args = strings.Clone(value.Raw)
		case "status":
			status = value.Str
		case "error":
			failure = value.String()
		case "result":
			rec.end.Result = run.NewResult(value.Raw)
		case "logs":
			logs = value.Array()
		case "startTime":
			rec.startedAt = run.Millis(value.Int())
		case "durationMs":
			duration = run.Millis(value.Int())
		case "timestamp":
			written = transcript.ParseTime(value.Str)
		case "phases":
			for _, title := range value.Get("#.title").Array() {
				if !rewound.IsAboutPart(title.Str) {
					rec.phases = append(rec.phases, shortCopy(title.Str))
				}
			}
		case "workflowProgress":
			rec.agents, rec.hasProgress = recordedAgents(value), value.IsArray()
		}
		return true
	})
	rec.listed, rec.restarted = make(map[string]bool, len(rec.agents)), map[string]bool{}
	for _, agent := range rec.agents {
		rec.listed[agent.id] = true
		if agent.restarted {
			rec.restarted[agent.id] = true
		}
		rec.leftQueued = rec.leftQueued || agent.id == "" && agent.state == "start"
	}
	rec.end.At = cmp.Or(written, run.Millis(seen.modified/1e6))
	if rec.startedAt != 0 && duration != 0 {
		rec.end.At = rec.startedAt + duration
	}
	if status == "failed" {
		rec.failure = cmp.Or(shortCopy(failure), status)
	}
	rec.describeEnd(status, failure, logs)
	return rec, nil
}

func recordedAgents(progress gjson.Result) (agents []recordedAgent) {
	progress.ForEach(func(_, item gjson.Result) bool {
		if agent, ok := recordedAgentOf(item); ok {
			agents = append(agents, agent)
		}
		return true
	})
	return agents
}

func recordedAgentOf(item gjson.Result) (agent recordedAgent, ok bool) {
	var duration gjson.Result
	var skipped bool
	ok = true
	item.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			ok = value.Str == "workflow_agent"
		case "agentId":
			agent.id = strings.Clone(value.Str)
		case "label":
			agent.label = shortCopy(withoutRetryMark(value.Str))
		case "attempt":
			agent.restarted = value.Int() > 1
		case "lastAttemptReason":
			agent.report.RestartCause = restartCause(value.Str)
		case "phaseTitle":
			agent.phase = shortCopy(value.Str)
		case "state":
			agent.state, agent.report.Finished = strings.Clone(value.Str), value.Str == "done"
		case "resultPreview":
			agent.preview = shortCopy(value.Str)
		case "model":
			agent.report.Model = shortCopy(value.Str)
		case "error":
			agent.report.Cause = textutil.OneLine(value.String(), run.MaxCause)
		case "skipped":
			skipped = value.Bool()
		case "cached":
			agent.report.Cached = value.Bool()
		case "queuedAt":
			agent.report.QueuedAt = run.Millis(value.Int())
		case "startedAt":
			agent.report.StartedAt = run.Millis(value.Int())
		case "durationMs":
			duration = value
		}
		return true
	})
	if duration.Exists() && agent.report.StartedAt != 0 {
		agent.report.EndedAt = agent.report.StartedAt + run.Millis(duration.Int())
	}
	if skipped {
		agent.report.Cause, agent.report.ByUser = run.CauseSkipped, true
	}
	return agent, ok
}

func restartCause(reason string) string {
	switch reason {
	case "":
		return ""
	case "stalled":
		return run.CauseStalled
	case "user-retry":
		return run.CauseUserRestart
	default:
		return "restarted: " + textutil.OneLine(reason, maxLabel)
	}
}

// withoutRetryMark takes " (retry N)" off a label: a restart is an attempt of the same step.
func withoutRetryMark(label string) string {
	start := strings.LastIndex(label, " (retry ")
	if start >= 0 && strings.TrimLeft(label[start+len(" (retry "):], "0123456789") == ")" {
		return label[:start]
	}
	return label
}
