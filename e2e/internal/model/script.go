// Package model is a scripted stand-in for the Messages API, on loopback, so that the real Claude Code runs
// workflows offline. A [Script] says what the main session and the agents answer.
package model

import (
	"net/http"
	"time"
)

// Script decides every reply. Its functions are called concurrently, and may block to hold an agent.
type Script struct {
	// Main answers the main session.
	Main func(Request) Reply
	// Agent answers workflow agents and ordinary subagents. Nil has each say "Finished."
	Agent func(Request) Reply
}

// Request is what the client asked.
type Request struct {
	// Turn counts the model's earlier messages in this conversation.
	Turn int
	// Prompt is an agent's task or the user's first words, without the client's header and reminders.
	Prompt string
	// Seen is all the text of the conversation, tool results included. Last is the part after the model's last message.
	Seen, Last string
	// AgentID is empty for the main session.
	AgentID string
	// Tools names the tools on offer.
	Tools []string
	// Gone is closed when the client stops waiting for the reply.
	Gone <-chan struct{}
}

// Reply is one message of the model, or an API failure.
type Reply struct {
	// Delay passes before the reply begins.
	Delay time.Duration
	Text  string
	Calls []Call
	// Usage defaults to 100 tokens in, 50 out, 1,000 written to the cache and 2,000 read for each earlier turn.
	Usage *Usage
	// Status, if set, is the HTTP status of a failure that the client does not retry. Text is its message.
	Status int
}

// Call is a tool call.
type Call struct {
	Tool  string
	Input any
}

// Usage is the token figures of one message.
type Usage struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	// The rest changes what the tokens cost. Speed can be "fast", and Geo "us".
	Speed  string      `json:"speed,omitempty"`
	Geo    string      `json:"inference_geo,omitempty"`
	Writes CacheWrites `json:"cache_creation,omitzero"`
	Tools  ServerTools `json:"server_tool_use,omitzero"`
}

// CacheWrites splits Usage.CacheWrite by how long it is kept.
type CacheWrites struct {
	FiveMinutes int `json:"ephemeral_5m_input_tokens"`
	Hour        int `json:"ephemeral_1h_input_tokens"`
}

// ServerTools counts the calls of tools that ran at the API.
type ServerTools struct {
	Searches int `json:"web_search_requests"`
}

// Object is a JSON object.
type Object = map[string]any

// Say ends a turn with text.
func Say(text string) Reply { return Reply{Text: text} }

// Use calls one tool.
func Use(tool string, input any) Reply { return Reply{Calls: []Call{{tool, input}}} }

// Output gives the result of an agent that has a schema.
func Output(result any) Reply { return Use("StructuredOutput", result) }

// Launch starts a workflow from its source. args may be nil.
func Launch(script string, args any) Reply {
	input := Object{"script": script}
	if args != nil {
		input["args"] = args
	}
	return Use("Workflow", input)
}

// Die fails the request, which kills the agent.
func Die(message string) Reply { return Reply{Status: http.StatusBadRequest, Text: message} }

// After returns the reply with a delay.
func (r Reply) After(delay time.Duration) Reply {
	r.Delay = delay
	return r
}

// Turns gives one reply a turn, and "Done." ever after.
func Turns(replies ...Reply) func(Request) Reply {
	return func(req Request) Reply {
		if req.Turn < len(replies) {
			return replies[req.Turn]
		}
		return Say("Done.")
	}
}

// Hold blocks until release is closed or the client goes away.
func (r Request) Hold(release <-chan struct{}) {
	select {
	case <-release:
	case <-r.Gone:
	}
}
