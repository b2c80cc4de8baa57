package claudecode

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

// Call is a tool call that an agent is about to make.
type Call struct {
	// Session is where the agent's transcript is being written.
	Session Session `json:"session"`
	ID      string  `json:"id"`
	Tool    string  `json:"tool"`
	// Input is JSON. It is empty when it was too large for the hook.
	Input string `json:"input"`
}

// ReadCall returns the tool call in the payload that the hook was parsed from, and the folder that it is made in.
func (h *Hook) ReadCall(payload []byte) (call Call, cwd string) {
	fields := gjson.GetManyBytes(payload, "tool_use_id", "tool_input", "cwd")
	return Call{Session: h.Session, ID: fields[0].Str, Tool: h.Tool, Input: fields[1].Raw}, fields[2].Str
}

// AgentTranscript returns the path of an agent's transcript.
func (s Session) AgentTranscript(runID, agentID string) string {
	return s.agent(runID, agentID, ".jsonl")
}

// PendingCalls returns in full the calls of a transcript's last message that have no result, and then those of the
// calls that hooks reported which the transcript lacks.
func PendingCalls(path string, reported []Call) []api.PendingCall {
	var calls []Call
	var messageID string
	answered := map[string]bool{}
	for message := range transcript.Messages(jsonl.Rows(path, 0)) {
		for block := range message.Blocks() {
			if block.Kind == transcript.ToolResult {
				answered[strings.Clone(block.ToolID())] = true
			}
			if block.Kind != transcript.ToolCall {
				continue
			}
			// A call that a stop cut off never gets a result, and is not made after a resume either.
			if message.ID != messageID {
				calls, messageID = nil, strings.Clone(message.ID)
			}
			calls = append(calls, Call{ID: strings.Clone(block.ToolID()), Tool: block.Tool(), Input: strings.Clone(block.Input().Raw)})
		}
	}
	for _, call := range reported {
		if !slices.ContainsFunc(calls, func(known Call) bool { return known.ID == call.ID }) {
			calls = append(calls, call)
		}
	}
	var pending []api.PendingCall
	for _, call := range calls {
		if !answered[call.ID] {
			pending = append(pending, api.PendingCall{Tool: call.Tool, Input: fieldsOf(call.Input), Unknown: call.Input == ""})
		}
	}
	return pending
}

func fieldsOf(input string) (fields []api.InputField) {
	if input == "" {
		return nil
	}
	for name, value := range gjson.Parse(input).ForEach {
		text := value.Raw
		if value.Type == gjson.String {
			text = value.Str
		}
		fields = append(fields, api.InputField{Name: name.Str, Value: text})
	}
	return fields
}
