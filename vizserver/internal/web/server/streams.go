package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/cwviz/cwviz/hookfwd/version"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

const (
	keepAlive = 15 * time.Second
	// mostFollowed is how many runs one live stream can follow.
	mostFollowed = 32
	// shortestGap gathers changes that come faster than a screen can show them.
	shortestGap = 8 * time.Millisecond
	longestGap  = 250 * time.Millisecond
	// pauseFactor spaces a stream's updates by this many times what the last one took to make, so that a large run
	// cannot keep a processor busy.
	pauseFactor = 8
)

// stream writes server-sent events. After a write has failed it writes nothing more, and wait returns false.
type stream struct {
	w       http.ResponseWriter
	control *http.ResponseController
	done    <-chan struct{}
	err     error
}

func openStream(w http.ResponseWriter, r *http.Request) *stream {
	setPrivate(w, "text/event-stream")
	return &stream{w: w, control: http.NewResponseController(w), done: r.Context().Done()}
}

func (s *stream) write(format string, values ...any) {
	if s.err == nil {
		_ = s.control.SetWriteDeadline(time.Now().Add(writeTimeout))
		_, s.err = fmt.Fprintf(s.w, format, values...)
	}
}

func (s *stream) sendEncoded(event string, data []byte) {
	s.write("event: %s\ndata: %s\n\n", event, data)
}

func (s *stream) send(event string, value any) {
	data, err := json.Marshal(value)
	if err != nil {
		s.err = err
	}
	s.sendEncoded(event, data)
}

// wait flushes, then blocks until there is more to send. It is false once the client has gone.
func (s *stream) wait(ready <-chan struct{}) bool {
	for s.err == nil && s.control.Flush() == nil {
		select {
		case <-s.done:
			return false
		case <-ready:
			return true
		case <-time.After(keepAlive):
			s.write(": keep-alive\n\n")
		}
	}
	return false
}

func (s *Server) streamEvents(w http.ResponseWriter, r *http.Request) {
	s.listeners.Add(1)
	defer s.listeners.Add(-1)
	snapshot, listener := s.Hub.Feed.Listen()
	defer listener.Close()
	out := openStream(w, r)
	out.send("snapshot", snapshot)
	for out.wait(listener.Ready()) {
		events, ok := listener.Take()
		if !ok {
			return
		}
		for _, event := range events {
			out.sendEncoded("event", event)
		}
	}
}

func (s *Server) streamLive(w http.ResponseWriter, r *http.Request) {
	ids := r.URL.Query()["run"]
	if len(ids) > mostFollowed {
		refuse(w, http.StatusBadRequest, &api.Fault{Code: "too_many_runs", Field: "run", Message: fmt.Sprintf("a stream follows at most %d runs", mostFollowed)})
		return
	}
	subscription := s.Hub.Subscribe(ids...)
	defer subscription.Close()
	defer func() {
		s.markUsed()
		s.tabLeftAt.Store(time.Now().UnixNano())
	}()
	_, readOnly := s.access.rightOf(r)
	out := openStream(w, r)
	if key := s.Renewal.key(r, readOnly); key != nil && r.URL.Query().Get("renewable") == "true" {
		out.send("key", api.RenewalKey{Key: key, ReadOnly: readOnly})
	}
	out.send("hello", api.Hello{Version: version.String(), Instance: s.instance, Now: run.MillisOf(time.Now()), ReadOnly: readOnly})
	for next := time.Now(); out.wait(subscription.Ready()); {
		time.Sleep(time.Until(next))
		subscription.Gather()
		began := time.Now()
		for _, message := range subscription.Next() {
			out.send(message.Event, message.Data)
		}
		next = began.Add(min(max(shortestGap, pauseFactor*time.Since(began)), longestGap))
	}
}
