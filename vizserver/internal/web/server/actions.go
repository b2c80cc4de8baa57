package server

import (
	"net/http"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

// Actor carries out an action on a run, and has stored it by the time that it returns.
type Actor func(*hub.Run, api.ActionRequest) (api.Action, error)

func (s *Server) act(w http.ResponseWriter, r *http.Request) {
	var asked api.ActionRequest
	switch origin := r.Header.Get("Origin"); {
	case origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host:
		refuse(w, http.StatusForbidden, &api.Fault{Code: "bad_origin", Field: "Origin", Message: "only cwviz's own page can control a run"})
	case s.Act == nil:
		refuse(w, http.StatusForbidden, &api.Fault{Code: "controls_off", Message: "controls are off while the server listens on a network"})
	case readJSON(w, r, &asked):
		s.onRun(func(found *hub.Run, _ *http.Request) (any, error) { return s.Act(found, asked) })(w, r)
	}
}
