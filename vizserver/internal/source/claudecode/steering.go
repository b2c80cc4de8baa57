package claudecode

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// HookArguments returns the arguments of each hook in a session's settings that runs a program, with an argument,
// before each tool call.
func HookArguments(program, argument, config string, projects ...string) (hooks [][]string) {
	const largest = 8 << 20
	files := []string{filepath.Join(config, "settings.json")}
	for _, project := range slices.DeleteFunc(slices.Compact(projects), func(p string) bool { return p == "" }) {
		files = append(files, filepath.Join(project, ".claude", "settings.json"), filepath.Join(project, ".claude", "settings.local.json"))
	}
	for _, file := range files {
		target, _ := filepath.EvalSymlinks(file)
		settings, _ := readFile(target, largest)
		if gjson.Get(settings, "disableAllHooks").Bool() {
			return nil
		}
		for _, hook := range gjson.Get(settings, "hooks.PreToolUse.#.hooks|@flatten").Array() {
			var args []string
			for _, arg := range hook.Get("args").Array() {
				args = append(args, arg.Str)
			}
			if strings.HasPrefix(filepath.Base(hook.Get("command").Str), program) && slices.Contains(args, argument) {
				hooks = append(hooks, args)
			}
		}
	}
	return hooks
}

// IsOrdinary reports whether the hook is provably from a subagent that no workflow started.
func (h *Hook) IsOrdinary() bool {
	return exists(filepath.Join(string(h.Session), "subagents", "agent-"+h.AgentID+".meta.json"))
}

// IsOfWorkflow reports whether the hook is provably from a workflow's agent, though no journal may name it yet.
func (h *Hook) IsOfWorkflow() bool {
	return h.agentType == "workflow-subagent" || h.RunOfAgent() != ""
}

// IsFinish reports whether the hook comes as an agent ends, and not before one of its tool calls.
func (h *Hook) IsFinish() bool { return h.Event == "SubagentStop" }

// CanSteer reports whether an answer to the hook can reach an agent.
func (h *Hook) CanSteer() bool {
	return isID(h.AgentID) && (h.IsFinish() || h.Event == "PreToolUse")
}

type object = map[string]any

// Tell returns the hook output that has the agent read a text. No output here ever allows a tool call.
func (h *Hook) Tell(text string) []byte {
	switch {
	case h.IsFinish():
		// Whatever the agent says next becomes its result.
		return encode(object{"decision": "block", "reason": text + "\n\nThen give your complete final answer again, as it replaces the last one."})
	case h.Tool == "StructuredOutput":
		// That call would end the agent before it had read anything.
		return encode(object{"hookSpecificOutput": denial(text + "\n\nTake this into account, then call StructuredOutput again.")})
	default:
		return encode(object{"hookSpecificOutput": object{"hookEventName": "PreToolUse", "additionalContext": text}})
	}
}

// Halt returns the hook output that ends the agent before its tool call.
func (h *Hook) Halt(reason string) []byte {
	return encode(object{"continue": false, "stopReason": reason, "hookSpecificOutput": denial(reason)})
}

func denial(reason string) object {
	return object{"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
}

func encode(output object) []byte {
	text, _ := json.Marshal(output) //nolint:errchkjson // It holds only strings and booleans.
	return text
}

// IsDeleted reports whether a run that was in a session is in none now, though its config folder is still there.
func IsDeleted(runID string, session Session) bool {
	if session.holds(runID) || !exists(projects(session.Config())) {
		return false
	}
	// A session that is just moving can slip past one look, but not past two.
	return len(search(runID, []Session{session})) == 0 && Scan([]string{session.Config()})[runID] == nil
}
