package server

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

const (
	testHost  = "127.0.0.1:8322"
	testToken = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	testEvent = `{"session_id": "s", "run_id": "a/b %", "ts": 1, "kind": "step_start", "status": "running", "step_key": "build", "summary": ""}`
)

// newServer returns a server with no runs. Each change is applied to its options first.
func newServer(t *testing.T, changes ...func(*Options)) *Server {
	t.Helper()
	home, log := t.TempDir(), slog.New(slog.DiscardHandler)
	chooser, err := graphs.NewChooser(graphs.Options{StateDir: filepath.Join(home, "state"), Log: log})
	is.New(t).NoErr(err)
	options := Options{
		Hub:   hub.New(hub.Options{Config: filepath.Join(home, ".claude"), Graphs: chooser, Log: log}),
		Token: testToken, Hosts: Hosts{testHost, "localhost:8322", "viz.example"}, Renewal: Renewal{Secret: "secret", Port: 8322},
		Hook: func(*claudecode.Hook) bool { return true }, Shutdown: func() {},
	}
	for _, change := range changes {
		change(&options)
	}
	return New(options)
}

type requestChange func(*http.Request)

func bearer(token string) requestChange {
	return func(r *http.Request) { r.Header.Set("Authorization", "Bearer "+token) }
}

func toHost(host string) requestChange { return func(r *http.Request) { r.Host = host } }

func fromAnotherMachine(r *http.Request) { r.RemoteAddr = "192.0.2.1:50000" }

// call sends a route such as "GET /api/runs" from loopback, with the full token. A stream ends after its opening events.
func call(s *Server, route, body string, changes ...requestChange) *httptest.ResponseRecorder {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	method, target, _ := strings.Cut(route, " ")
	r := httptest.NewRequestWithContext(ctx, method, target, strings.NewReader(body))
	r.Host, r.RemoteAddr = testHost, "127.0.0.1:50000"
	bearer(s.Token)(r)
	for _, change := range changes {
		change(r)
	}
	response := httptest.NewRecorder()
	s.ServeHTTP(response, r)
	return response
}

func decode[T any](t *testing.T, response *httptest.ResponseRecorder) (value T) {
	t.Helper()
	is.New(t).NoErr(json.Unmarshal(response.Body.Bytes(), &value))
	return value
}

func TestBadRequestsNameTheirFault(t *testing.T) {
	s := newServer(t)
	is.New(t).Equal(call(s, "POST /ingest", testEvent).Code, http.StatusNoContent)
	for _, c := range []struct {
		route, body string
		status      int
		code        string
	}{
		{"GET /nothing", "", 404, "not_found"},
		{"GET /api/runs/nothing", "", 404, "not_found"},
		{"GET /api/runs/s:a/steps/x", "", 404, "not_found"},
		{"GET /api/runs/s:a/steps/1", "", 404, "not_found"},
		{"GET /api/runs?limit=0", "", 400, "bad_limit"},
		{"GET /api/runs?limit=501", "", 400, "bad_limit"},
		{"GET /api/runs?status=x", "", 400, "bad_filter"},
		{"GET /api/runs?cursor=x", "", 400, "bad_cursor"},
		{"GET /api/runs/s:a/export?transcripts=x", "", 400, "bad_transcripts"},
		{"GET /api/live?" + strings.Repeat("run=x&", mostFollowed+1), "", 400, "too_many_runs"},
		{"POST /api/tickets", "{", 400, "bad_json"},
		{"POST /api/renewal", strings.Repeat(" ", 65<<10), 413, "too_large"},
		{"POST /api/previews", `{"path": "a.js"}`, 400, "bad_path"},
	} {
		response := call(s, c.route, c.body)
		if fault := decode[map[string]api.Fault](t, response)["error"]; response.Code != c.status || fault.Code != c.code {
			t.Errorf("%s gives %d %q, want %d %q", c.route, response.Code, fault.Code, c.status, c.code)
		}
	}
}

func TestAnIDMayHoldAnyCharacter(t *testing.T) {
	is, s := is.New(t), newServer(t)
	call(s, "POST /ingest", testEvent)
	response := call(s, "GET /api/runs/s:a%2Fb%20%25", "")
	is.Equal(decode[api.Summary](t, response).ID, "s:a/b %")
	is.Equal(response.Header().Get("Cache-Control"), "no-store")
}
