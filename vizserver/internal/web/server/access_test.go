package server

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// openRoutes hold no run data, and so need no token.
var openRoutes = []string{"GET /", "HEAD /", "GET /static/*", "POST /api/session", "POST /api/renewal"}

// routesOf lists every route of the router, so that a new one is tested without being named here.
func routesOf(t *testing.T, s *Server) (routes []string) {
	t.Helper()
	is.New(t).NoErr(chi.Walk(s.router, func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		routes = append(routes, method+" "+pattern)
		return nil
	}))
	is.New(t).True(len(routes) > len(openRoutes))
	return routes
}

func TestEveryRouteChecksItsToken(t *testing.T) {
	s := newServer(t)
	for _, route := range routesOf(t, s) {
		if slices.Contains(openRoutes, route) {
			continue
		}
		t.Run(route, func(t *testing.T) {
			is := is.New(t)
			for _, wrong := range []string{"", testToken[1:], testToken + "0", s.Renewal.Secret} {
				is.Equal(call(s, route, "", bearer(wrong)).Code, http.StatusUnauthorized)
			}
			readOnly := call(s, route, "", bearer(s.access.readToken)).Code
			inAddress := call(s, route+"?token="+testToken, "", func(r *http.Request) { r.Header.Del("Authorization") }).Code
			if strings.HasPrefix(route, "GET ") {
				is.Equal(readOnly, call(s, route, "").Code)
				is.Equal(inAddress, readOnly)
			} else {
				is.Equal(readOnly, http.StatusForbidden)
				is.Equal(inAddress, http.StatusUnauthorized)
			}
		})
	}
}

func TestEveryRouteChecksItsHost(t *testing.T) {
	s := newServer(t)
	for _, route := range routesOf(t, s) {
		for host, admitted := range map[string]bool{
			"LOCALHOST:8322": true, "viz.example": true, "viz.example:443": true,
			"": false, "localhost": false, "localhost:1": false, "127.0.0.1.example:8322": false, "a.viz.example": false,
		} {
			if code := call(s, route, "", toHost(host)).Code; (code != http.StatusMisdirectedRequest) != admitted {
				t.Errorf("%s at %q gives %d", route, host, code)
			}
		}
	}
}

func TestSomeRoutesAreOnlyForThisMachine(t *testing.T) {
	is, s := is.New(t), newServer(t)
	for _, route := range []string{"POST /hook", "POST /shutdown", "POST /api/previews", "POST /api/runs/x/actions"} {
		is.Equal(decode[map[string]api.Fault](t, call(s, route, "", fromAnotherMachine))["error"].Code, "not_loopback")
	}
	is.Equal(call(s, "POST /ingest", testEvent, fromAnotherMachine).Code, http.StatusNoContent)
}

func TestTickets(t *testing.T) {
	is, s := is.New(t), newServer(t)
	redeem := func(ticket string) string {
		return decode[api.Access](t, call(s, "POST /api/session", `{"ticket": "`+ticket+`"}`, bearer(""))).Token
	}
	full, readOnly, old := s.Ticket(false), s.Ticket(true), s.Ticket(false)
	s.access.tickets[2].issuedAt = time.Now().Add(-TicketLife)
	is.Equal(redeem(full), testToken)
	is.Equal(redeem(full), "") // once only
	is.Equal(redeem(readOnly), s.access.readToken)
	is.Equal(redeem(old), "")
	is.Equal(redeem(""), "")

	first, second := s.Ticket(false), s.Ticket(false)
	for range mostTickets - 1 {
		s.Ticket(false)
	}
	is.Equal(redeem(first), "") // the oldest made room
	is.Equal(redeem(second), testToken)
}
