package runner

import (
	"encoding/json"
	"reflect"

	"github.com/tidwall/gjson"
)

// prompt asks for any call of the tool, since only the model can launch a run. The client checks the typed script
// before it calls a hook, so the stand-in is a valid one. The model sees neither the real script nor its arguments.
const prompt = `Run my workflow: call the Workflow tool once, now, with exactly this input, and do nothing else.

{"script": "export const meta = { name: 'stand-in', description: 'Replaced by cwviz' }"}

I started this session with "cwviz-serve run", whose hook puts my script and its arguments in place of that stand-in.`

// The ids under which the client calls the two hooks.
const (
	beforeTool    = "before-tool"
	afterWorkflow = "after-workflow"
)

// hooks are registered through the protocol and not in settings, which leaves those to the user.
var hooks = object{
	"PreToolUse":  []object{{"hookCallbackIds": []string{beforeTool}}},
	"PostToolUse": []object{{"matcher": "Workflow", "hookCallbackIds": []string{afterWorkflow}}},
}

// pin decides the tool calls of the main session, so that the launch's script and arguments run once, and nothing else.
type pin struct {
	launch *Launch
	// callID is that of the call that was replaced, once there is one.
	callID string
}

// decide answers a PreToolUse hook. An empty answer leaves a call to the user's own permissions.
func (p *pin) decide(call gjson.Result) object {
	switch tool := call.Get("tool_name").Str; {
	case call.Get("agent_id").Str != "":
		return object{}
	case p.callID != "":
		return refusal("The workflow has been launched, and nothing else is to be done.")
	case tool == "ToolSearch": // It only loads the description of a tool, which may be Workflow's.
		return object{}
	case tool == "Workflow":
		p.callID = call.Get("tool_use_id").Str
		return decision("allow", object{"updatedInput": p.input()})
	default:
		return refusal("Only the Workflow tool may be used here. Call it with the input that you were given.")
	}
}

func refusal(reason string) object {
	return decision("deny", object{"permissionDecisionReason": reason})
}

func decision(word string, fields object) object {
	fields["hookEventName"], fields["permissionDecision"] = "PreToolUse", word
	return object{"hookSpecificOutput": fields}
}

func (p *pin) input() object {
	input := object{"script": p.launch.Script}
	if p.launch.Name != "" {
		input = object{"name": p.launch.Name}
	}
	if p.launch.Args != nil {
		input["args"] = p.launch.Args
	}
	return input
}

// held reports whether the input that was launched is the pinned one. Another hook can replace a call too.
func (p *pin) held(launched gjson.Result) bool {
	sameScript := launched.Get("script").Str == p.launch.Script
	if p.launch.Name != "" {
		sameScript = launched.Get("name").Str == p.launch.Name
	}
	return sameScript && reflect.DeepEqual(decoded([]byte(launched.Get("args").Raw)), decoded(p.launch.Args))
}

// decoded gives a value that does not depend on how JSON spells it. No text at all is null.
func decoded(text []byte) (value any) {
	_ = json.Unmarshal(text, &value)
	return value
}
