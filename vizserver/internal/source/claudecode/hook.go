package claudecode

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/hookfwd/proc"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

// HookKind tells what a hook means to an observer.
type HookKind int

// The kinds of hook. Any event that has no kind of its own only says "look now".
const (
	HookLook HookKind = iota
	HookWillLaunch
	HookLaunch
	HookPermission
	HookSessionEnd
)

// Hook is one call of cwviz-hook.
type Hook struct {
	Kind HookKind
	// Session is empty when the payload names no session in a config folder.
	Session Session
	// RunID and TaskID are set for a launch. Each resume of a run is a new task.
	RunID, TaskID string

	// Event, AgentID and Tool are as the payload names them.
	Event, AgentID, Tool string

	launch    launch
	agentType string
	client    *Client
	what      string
}

// ParseHook reads a hook's payload. clientPID is zero when the client gave none.
func ParseHook(payload []byte, clientPID int) (*Hook, error) {
	document := gjson.Parse(jsonl.AsString(payload))
	if !jsonl.Valid(jsonl.AsString(payload)) || !document.IsObject() {
		return nil, errors.New("the payload is not a JSON object")
	}
	text := func(path string) string { return strings.Clone(document.Get(path).Str) }
	hook := &Hook{Session: sessionOf(text("transcript_path")), Event: text("hook_event_name"), AgentID: text("agent_id"), Tool: text("tool_name")}
	hook.agentType = text("agent_type")
	switch event := hook.Event; {
	case event == "PreToolUse" && hook.Tool == "Workflow":
		hook.Kind = HookWillLaunch
	case event == "PostToolUse" && hook.Tool == "Workflow":
		response := document.Get("tool_response")
		if id := text("tool_response.runId"); isID(id) && isLocalLaunch(response) && hook.Session != "" {
			hook.launch = parseLaunch(response, document.Get("tool_input"))
			hook.Kind, hook.RunID, hook.TaskID = HookLaunch, id, hook.launch.taskID
			hook.launch.cwd = text("cwd")
		}
		if start := proc.Start(clientPID); clientPID > 0 && proc.Alive(clientPID, start) {
			hook.client = &Client{PID: clientPID, procStart: start, Alive: true}
		}
	case event == "PermissionRequest":
		hook.Kind, hook.what = HookPermission, transcript.DescribeInput(document.Get("tool_input"))
	case event == "SessionEnd" && text("reason") != "clear":
		hook.Kind = HookSessionEnd
	}
	return hook, nil
}

func isLocalLaunch(response gjson.Result) bool {
	return response.Get("status").Str != "remote_launched" && response.Get("error").String() == ""
}

// sessionOf accepts only a path of the form <config>/projects/<project>/<session>.jsonl.
func sessionOf(transcriptPath string) Session {
	folder, ok := strings.CutSuffix(filepath.Clean(transcriptPath), ".jsonl")
	session := Session(folder)
	if !ok || !filepath.IsAbs(folder) || !isID(session.ID()) || filepath.Dir(session.Project()) != projects(session.Config()) {
		return ""
	}
	project := filepath.Base(session.Project())
	return Session(filepath.Join(projects(CanonicalConfig(session.Config())), project, session.ID()))
}

// CanonicalConfig gives one spelling to a config folder that links lead to, so that its runs are not found twice.
func CanonicalConfig(config string) string {
	if absolute, err := filepath.Abs(config); err == nil {
		config = absolute
	}
	if resolved, err := filepath.EvalSymlinks(config); err == nil {
		return resolved
	}
	if parent := filepath.Dir(config); parent != config {
		return filepath.Join(CanonicalConfig(parent), filepath.Base(config))
	}
	return config
}
