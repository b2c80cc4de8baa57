package harness

import (
	"bufio"
	"context"
	"net/http"
	"strings"
	"time"
)

// Event is one server-sent event.
type Event struct {
	Name string
	Data []byte
}

// Stream is an open stream of server-sent events. It reads only as fast as the test does.
type Stream struct {
	// Events is closed when the stream ends.
	Events <-chan Event
	// Close lets go of the connection.
	Close func()

	t T
}

// Stream connects to a route that gives server-sent events.
func (s *Server) Stream(path string) *Stream {
	s.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	s.t.Cleanup(cancel)
	resp, err := http.DefaultClient.Do(s.Request(http.MethodGet, path, "").WithContext(ctx)) //nolint:bodyclose // The reader below does.
	Must(s.t, err)
	if resp.StatusCode != http.StatusOK {
		s.t.Fatalf("GET %s: %s", path, resp.Status)
	}
	events := make(chan Event)
	go func() {
		defer close(events)
		defer resp.Body.Close()
		readEvents(ctx, bufio.NewReader(resp.Body), events)
	}()
	return &Stream{Events: events, Close: cancel, t: s.t}
}

func readEvents(ctx context.Context, lines *bufio.Reader, events chan<- Event) {
	var name string
	var data []string
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			return
		}
		line = strings.TrimRight(line, "\r\n")
		field, value, _ := strings.Cut(line, ":")
		value = strings.TrimPrefix(value, " ")
		switch {
		case field == "event":
			name = value
		case field == "data":
			data = append(data, value)
		case line == "" && data != nil:
			select {
			case events <- Event{name, []byte(strings.Join(data, "\n"))}:
				name, data = "", nil
			case <-ctx.Done():
				return
			}
		}
	}
}

// Next returns the next event with a name, passing over others. The empty name matches any.
func (s *Stream) Next(name string) Event {
	s.t.Helper()
	timeout := time.After(Patience)
	for {
		select {
		case event, open := <-s.Events:
			if !open {
				s.t.Fatalf("the stream ended before a %q event", name)
			}
			if name == "" || event.Name == name {
				return event
			}
		case <-timeout:
			s.t.Fatalf("no %q event in %v", name, Patience)
		}
	}
}
