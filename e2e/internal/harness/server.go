package harness

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/cwviz/cwviz/hookfwd/state"
)

// Server is a running cwviz-serve, as server.json describes it.
type Server struct {
	state.Server
	// URL is http://127.0.0.1:PORT.
	URL string
	// Process is nil for a server that the test did not start itself.
	Process *Process

	t T
}

// Response is a whole HTTP response.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Serve starts cwviz-serve by hand and waits until it listens.
func (w *World) Serve(args ...string) *Server {
	w.t.Helper()
	process := w.Start("cwviz-serve", args...)
	server := w.awaitServer(func(found state.Server) bool {
		if process.Exited() {
			w.t.Fatalf("cwviz-serve ended: %+v", process.Wait())
		}
		return found.PID == process.PID()
	})
	server.Process = process
	w.t.Cleanup(func() {
		if w.t.Failed() && process.Stderr() != "" {
			w.t.Logf("cwviz-serve said:\n%s", process.Stderr())
		}
	})
	return server
}

// Server waits until server.json names a live server, such as one that a hook started.
func (w *World) Server() *Server {
	w.t.Helper()
	return w.awaitServer(state.Server.Alive)
}

func (w *World) awaitServer(wanted func(state.Server) bool) *Server {
	w.t.Helper()
	var found state.Server
	Eventually(w.t, func() error {
		var ok bool
		found, ok = state.ReadServer(w.StateDir())
		if !wanted(found) || !ok {
			return errors.New("server.json names no such server")
		}
		return nil
	})
	return &Server{Server: found, URL: "http://" + found.Address(), t: w.t}
}

// ServerAt returns a server that is in no world's server.json. Set its Token.
func ServerAt(t T, url string) *Server {
	return &Server{URL: url, t: t}
}

// PageURL returns the address of the page with the token, at a run unless runID is empty.
func (s *Server) PageURL(runID string) string {
	address := s.URL + "/?token=" + url.QueryEscape(s.Token)
	if runID != "" {
		address += "&run=" + url.QueryEscape(runID)
	}
	return address
}

// Request returns a request with the bearer token, for a test to change before [Server.Send].
func (s *Server) Request(method, path, body string) *http.Request {
	s.t.Helper()
	req, err := http.NewRequest(method, s.URL+path, strings.NewReader(body))
	Must(s.t, err)
	req.Header.Set("Authorization", "Bearer "+s.Token)
	if body != "" {
		req.Header.Set("Content-Type", "application/json")
	}
	return req
}

// Send sends a request and reads the response, whatever its status.
func (s *Server) Send(req *http.Request) Response {
	s.t.Helper()
	resp, err := (&http.Client{Timeout: Patience}).Do(req)
	Must(s.t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	Must(s.t, err)
	return Response{resp.StatusCode, resp.Header, body}
}

// Do sends a request with the bearer token and reads the response, whatever its status.
func (s *Server) Do(method, path, body string) Response {
	s.t.Helper()
	return s.Send(s.Request(method, path, body))
}

// Get returns the body of a GET that must give 200.
func (s *Server) Get(path string) []byte {
	s.t.Helper()
	resp := s.Do(http.MethodGet, path, "")
	if resp.Status != http.StatusOK {
		s.t.Fatalf("GET %s: %d %s", path, resp.Status, resp.Body)
	}
	return resp.Body
}

// GetJSON decodes the body of a GET that must give 200.
func (s *Server) GetJSON(path string, into any) {
	s.t.Helper()
	Must(s.t, json.Unmarshal(s.Get(path), into))
}

// Kill crashes the server, as kill -9 does, and waits until it is gone.
func (s *Server) Kill() {
	s.t.Helper()
	kill(s.t, s.Server)
}

// Stop shuts the server down through its API, and waits until it is gone.
func (s *Server) Stop() {
	s.t.Helper()
	if resp := s.Do(http.MethodPost, "/shutdown", ""); resp.Status != http.StatusNoContent {
		s.t.Fatalf("POST /shutdown: %d %s", resp.Status, resp.Body)
	}
	s.WaitForExit()
}

// WaitForExit waits until the server's process is gone.
func (s *Server) WaitForExit() {
	s.t.Helper()
	waitForExit(s.t, s.Server)
}
