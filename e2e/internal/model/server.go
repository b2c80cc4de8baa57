package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"time"
)

// Server is a running model.
type Server struct {
	// URL is the value for ANTHROPIC_BASE_URL.
	URL string

	script Script
	http   *httptest.Server
	serial atomic.Int64
}

// Start serves a script on loopback.
func Start(script Script) *Server {
	s := &Server{script: script}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/messages", s.message)
	routes.HandleFunc("POST /v1/messages/count_tokens", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(Object{"input_tokens": 10})
	})
	s.http = httptest.NewServer(routes)
	s.URL = s.http.URL
	return s
}

// Close drops the open requests and stops the server.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

func (s *Server) message(w http.ResponseWriter, r *http.Request) {
	var asked body
	// Only a body that was read to its end lets net/http notice a client that goes away.
	data, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(data, &asked)
	}
	if err != nil {
		fail(w, Die(err.Error()))
		return
	}
	req := asked.request()
	req.AgentID, req.Gone = r.Header.Get("X-Claude-Code-Agent-Id"), r.Context().Done()
	reply := s.answer(req)
	select {
	case <-time.After(reply.Delay):
	case <-req.Gone:
		return
	}
	if reply.Status != 0 {
		fail(w, reply)
		return
	}
	if reply.Usage == nil {
		reply.Usage = &Usage{Input: 100, Output: 50, CacheWrite: 1000, CacheRead: 2000 * req.Turn}
	}
	stream(w, s.serial.Add(1), asked.Model, reply)
}

func (s *Server) answer(req Request) Reply {
	switch {
	case len(req.Tools) == 0: // The client's own small questions, such as a title for the session.
		return Say("ok")
	case req.AgentID == "" && slices.Contains(req.Tools, "Workflow"):
		return s.script.Main(req)
	case s.script.Agent == nil:
		return Say("Finished.")
	}
	return s.script.Agent(req)
}

func fail(w http.ResponseWriter, reply Reply) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Should-Retry", "false")
	w.WriteHeader(reply.Status)
	_ = json.NewEncoder(w).Encode(Object{"type": "error", "error": Object{"type": "invalid_request_error", "message": reply.Text}})
}

// stream writes a reply as the API's server-sent events.
func stream(w http.ResponseWriter, serial int64, model string, reply Reply) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind string, event Object) {
		event["type"] = kind
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, encode(event))
	}
	blocks := 0
	block := func(start, delta Object) {
		send("content_block_start", Object{"index": blocks, "content_block": start})
		send("content_block_delta", Object{"index": blocks, "delta": delta})
		send("content_block_stop", Object{"index": blocks})
		blocks++
	}

	// As with the real API, the output figure is final only in the last event.
	opening := *reply.Usage
	opening.Output, opening.Tools = 1, ServerTools{}
	send("message_start", Object{"message": Object{
		"id": fmt.Sprint("msg_", serial), "type": "message", "role": "assistant", "model": model, "content": []any{}, "usage": opening,
	}})
	if reply.Text != "" {
		block(Object{"type": "text", "text": ""}, Object{"type": "text_delta", "text": reply.Text})
	}
	stop := "end_turn"
	for i, call := range reply.Calls {
		stop = "tool_use"
		block(Object{"type": "tool_use", "id": fmt.Sprintf("toolu_%d_%d", serial, i), "name": call.Tool, "input": Object{}},
			Object{"type": "input_json_delta", "partial_json": encode(call.Input)})
	}
	closing := Object{"output_tokens": reply.Usage.Output}
	if reply.Usage.Tools != opening.Tools {
		closing["server_tool_use"] = reply.Usage.Tools
	}
	send("message_delta", Object{"delta": Object{"stop_reason": stop}, "usage": closing})
	send("message_stop", Object{})
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("a scripted reply is not JSON: %v", err))
	}
	return string(data)
}
