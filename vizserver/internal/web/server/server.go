// Package server is cwviz's HTTP interface: the page, the API, the event routes and the hook's route.
package server

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/webassets"
)

// Options set up a Server.
type Options struct {
	Hub     *hub.Hub
	Token   string
	Hosts   Hosts
	Renewal Renewal
	// Hook is given each hook's payload. It returns false when the server is stopping and cannot take it.
	Hook func(*claudecode.Hook) bool
	// Shutdown asks for the server to be stopped. It must not wait for that.
	Shutdown func()
	// Act carries out a control. With none, the route refuses.
	Act Actor
}

// Server is an http.Handler.
type Server struct {
	Options
	router   chi.Router
	access   access
	instance string
	// usedAt is the time of the last request with a token, in Unix nanoseconds.
	usedAt atomic.Int64
	// tabLeftAt is when a live stream last ended, likewise.
	tabLeftAt atomic.Int64
	// listeners counts the open requests of GET /stream.
	listeners atomic.Int64
}

// New returns a server.
func New(options Options) *Server {
	s := &Server{Options: options, router: chi.NewRouter(), access: newAccess(options.Token), instance: rand.Text()}
	s.markUsed()
	page := webassets.Handler()
	s.router.Use(routeOnEscapedPath)
	s.router.NotFound(func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, http.StatusNotFound, &api.Fault{Code: "not_found", Message: "no such route"})
	})
	s.router.Handle("GET /", page)
	s.router.Handle("HEAD /", page)
	s.router.Handle("GET /static/*", page)
	s.router.Post("/api/session", s.startSession)
	s.router.Post("/api/renewal", s.renewToken)
	s.router.Group(func(read chi.Router) {
		read.Use(s.require(mayRead))
		read.Get("/stream", s.streamEvents)
		read.Get("/graph", s.namedGraph)
		read.Get("/api/live", s.streamLive)
		read.Get("/api/runs", s.listRuns)
		read.Get("/api/projects", s.listProjects)
		read.Get("/api/search", s.search)
		read.Get("/api/runs/{id}", s.onRun(wholeRun))
		read.Get("/api/runs/{id}/graph", s.onRun(runGraph))
		read.Get("/api/runs/{id}/moment", s.onRun(runMoment))
		read.Get("/api/runs/{id}/replay", s.onRun(runReplay))
		read.Get("/api/runs/{id}/details", s.onRun(runDetails))
		read.Get("/api/runs/{id}/results", s.runResults)
		read.Get("/api/runs/{id}/profile", s.onRun(runProfile))
		read.Get("/api/runs/{id}/critical-path", s.onRun(criticalPath))
		read.Get("/api/runs/{id}/files", s.onRun(runFiles))
		read.Get("/api/runs/{id}/rewind", s.onRun(runRewind))
		read.Get("/api/runs/{id}/compare/{other}", s.onRun(s.compareRuns))
		read.Get("/api/runs/{id}/compare/{other}/steps/{index}/{otherIndex}", s.onRun(s.compareSteps))
		read.Get("/api/runs/{id}/export", s.exportRun)
		read.Get("/api/runs/{id}/steps/{index}", s.onRun(stepDetails))
		read.Get("/api/runs/{id}/agents/{agent}/transcript", s.onRun(transcriptPage))
		read.Get("/api/runs/{id}/agents/{agent}/transcript/{entry}", s.onRun(transcriptEntry))
		read.Get("/api/runs/{id}/agents/{agent}/failed-calls", s.onRun(failedCalls))
	})
	s.router.Group(func(write chi.Router) {
		write.Use(s.require(mayWrite))
		write.Post("/ingest", s.ingest)
		write.Post("/api/tickets", s.issueTicket)
		write.Post("/api/runs/{id}/keep", s.onRun(keepRun))
		local := write.With(loopbackOnly)
		local.Post("/api/previews", s.addPreview)
		local.Post("/api/runs/{id}/actions", s.act)
		local.Post("/hook", s.hook)
		local.Post("/shutdown", s.shutdown)
	})
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !s.Hosts.admits(r.Host) {
		refuse(w, http.StatusMisdirectedRequest, &api.Fault{Code: "bad_host", Field: "Host", Message: hostAdvice})
		return
	}
	s.router.ServeHTTP(w, r)
}

// UsedAt returns when a request with a valid token last came, or a tab last left.
func (s *Server) UsedAt() time.Time { return time.Unix(0, s.usedAt.Load()) }

func (s *Server) markUsed() { s.usedAt.Store(time.Now().UnixNano()) }

// TabLeftAt returns when a tab's live stream last ended.
func (s *Server) TabLeftAt() time.Time { return time.Unix(0, s.tabLeftAt.Load()) }

// HasListeners reports whether GET /stream is open.
func (s *Server) HasListeners() bool { return s.listeners.Load() > 0 }

// routeOnEscapedPath makes every parameter arrive escaped, as a posted run's id can hold any character.
func routeOnEscapedPath(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		chi.RouteContext(r.Context()).RoutePath = r.URL.EscapedPath()
		next.ServeHTTP(w, r)
	})
}

func param(r *http.Request, name string) string {
	value, _ := url.PathUnescape(chi.URLParam(r, name))
	return value
}
