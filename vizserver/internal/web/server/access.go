package server

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

const (
	// TicketLife is how long a ticket can be used.
	TicketLife  = 10 * time.Minute
	mostTickets = 256
)

type right int

const (
	mayNothing right = iota
	mayRead
	mayWrite
)

type ticket struct {
	secret   string
	readOnly bool
	issuedAt time.Time
}

// access holds the secrets. A ticket stands in for a token wherever others could see it, such as a command line.
type access struct {
	token, readToken string

	mu      sync.Mutex
	tickets []ticket
}

func newAccess(token string) access {
	// The read-only token is derived from the full one, so that a server which keeps that after a crash keeps both.
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte("read only"))
	return access{token: token, readToken: hex.EncodeToString(mac.Sum(nil))}
}

func (a *access) tokenFor(readOnly bool) string {
	if readOnly {
		return a.readToken
	}
	return a.token
}

func equalSecrets(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// rightOf reads a request's token. One from the query can only read, so that no link or form can change anything.
func (a *access) rightOf(r *http.Request) (granted right, readOnlyToken bool) {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	granted = mayWrite
	if !strings.EqualFold(scheme, "Bearer") {
		given, granted = r.URL.Query().Get("token"), mayRead
	}
	switch {
	case equalSecrets(given, a.token):
		return granted, false
	case equalSecrets(given, a.readToken):
		return mayRead, true
	default:
		return mayNothing, false
	}
}

func (s *Server) require(needed right) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch granted, readOnly := s.access.rightOf(r); {
			case granted >= needed:
				s.markUsed()
				next.ServeHTTP(w, r)
			case readOnly:
				refuse(w, http.StatusForbidden, &api.Fault{Code: "read_only", Message: "this token can only read"})
			default:
				w.Header().Set("WWW-Authenticate", "Bearer")
				refuse(w, http.StatusUnauthorized, &api.Fault{Code: "unauthorized", Message: "send the token from server.json as a bearer header, or run cwviz-serve open"})
			}
		})
	}
}

// Ticket returns a secret that a page can trade, once, for a token.
func (s *Server) Ticket(readOnly bool) string {
	a := &s.access
	a.mu.Lock()
	defer a.mu.Unlock()
	issued := ticket{rand.Text(), readOnly, time.Now()}
	a.tickets = append(a.tickets[max(0, len(a.tickets)+1-mostTickets):], issued)
	return issued.secret
}

func (a *access) redeem(secret string) (ticket, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	i := slices.IndexFunc(a.tickets, func(t ticket) bool { return equalSecrets(t.secret, secret) })
	if i < 0 {
		return ticket{}, false
	}
	redeemed := a.tickets[i]
	a.tickets = slices.Delete(a.tickets, i, i+1)
	return redeemed, time.Since(redeemed.issuedAt) < TicketLife
}

func (s *Server) issueTicket(w http.ResponseWriter, r *http.Request) {
	var asked api.Access
	if readJSON(w, r, &asked) {
		reply(w, api.Access{Ticket: s.Ticket(asked.ReadOnly), ReadOnly: asked.ReadOnly, Address: s.Hosts[0]})
	}
}

func (s *Server) startSession(w http.ResponseWriter, r *http.Request) {
	var asked api.Access
	if !readJSON(w, r, &asked) {
		return
	}
	redeemed, ok := s.access.redeem(asked.Ticket)
	if !ok {
		refuse(w, http.StatusUnauthorized, &api.Fault{Code: "bad_ticket", Field: "ticket", Message: "this link has been used or has run out; cwviz-serve open makes a new one"})
		return
	}
	reply(w, api.Access{Token: s.access.tokenFor(redeemed.readOnly), ReadOnly: redeemed.readOnly})
}
