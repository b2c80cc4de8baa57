package server

import (
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

const hostAdvice = "this server does not answer to that host; to reach it under a forwarded name or port, " +
	"start it with --allow-host NAME or NAME:PORT, or set CWVIZ_ALLOW_HOST"

// Hosts are the values of the Host header that a server answers to, each "name:port" or, for any port, "name".
// The first is the one to advertise.
// Refusing all others keeps a web page from reaching the server through a name that it controls.
type Hosts []string

func (hosts Hosts) admits(host string) bool {
	name, _, err := net.SplitHostPort(host)
	if err != nil {
		name = host
	}
	return slices.ContainsFunc(hosts, func(allowed string) bool {
		return strings.EqualFold(allowed, host) || strings.EqualFold(strings.Trim(allowed, "[]"), strings.Trim(name, "[]"))
	})
}

func fromLoopback(r *http.Request) bool {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	return err == nil && peer.Addr().Unmap().IsLoopback()
}

func loopbackOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !fromLoopback(r) {
			refuse(w, http.StatusForbidden, &api.Fault{Code: "not_loopback", Message: "this route is only for the server's own machine"})
			return
		}
		next.ServeHTTP(w, r)
	})
}
