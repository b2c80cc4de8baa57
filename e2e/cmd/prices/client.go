package main

import (
	"encoding/json"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/e2e/internal/model"
)

// A session is the real client on one model, which is told what each of its requests has used and says what that cost.
type session struct {
	t      harness.T
	input  io.WriteCloser
	events *json.Decoder
	next   atomic.Pointer[model.Usage]
	last   result
	close  func()
}

// result is the event that ends a turn. Its figures cover the whole session.
type result struct {
	Type    string  `json:"type"`
	IsError bool    `json:"is_error"`
	Text    string  `json:"result"`
	USD     float64 `json:"total_cost_usd"`
	Models  map[string]struct {
		Canonical string `json:"canonicalModel"`
		// Basis is "list" unless the client has guessed.
		Basis string `json:"costBasis"`
	} `json:"modelUsage"`
}

func openSession(t harness.T, w *harness.World, name string) *session {
	s := &session{t: t}
	answer := func(model.Request) model.Reply { return model.Reply{Text: "Done.", Usage: s.next.Load()} }
	api := model.Start(model.Script{Main: answer, Agent: answer})
	cmd := w.Command(harness.Claude(t), "--print", "--model", name, "--input-format=stream-json", "--output-format=stream-json", "--verbose")
	cmd.Env = append(append(cmd.Env, harness.ClaudeEnv(api)...), harness.AnyModelAndSize...)
	input, err := cmd.StdinPipe()
	harness.Must(t, err)
	output, err := cmd.StdoutPipe()
	harness.Must(t, err)
	client := w.StartCommand(cmd)
	s.input, s.events = input, json.NewDecoder(output)
	s.close = func() {
		client.Kill()
		api.Close()
	}
	return s
}

// usd returns what the client charges for one request.
func (s *session) usd(usage model.Usage) float64 {
	s.next.Store(&usage)
	_, err := fmt.Fprintln(s.input, `{"type": "user", "message": {"role": "user", "content": "Go on."}}`)
	harness.Must(s.t, err)
	var event result
	for event.Type != "result" {
		event = result{}
		harness.Must(s.t, s.events.Decode(&event))
	}
	if event.IsError {
		s.t.Fatalf("the client failed: %s", event.Text)
	}
	before := s.last.USD
	s.last = event
	return event.USD - before
}
