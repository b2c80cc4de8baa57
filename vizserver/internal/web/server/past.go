package server

import (
	"net/http"
	"strconv"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

func runMoment(found *hub.Run, r *http.Request) (any, error) {
	// JavaScript's numbers are exact up to 2⁵³.
	at, err := strconv.ParseUint(r.URL.Query().Get("at"), 10, 53)
	if err != nil || at == 0 {
		return nil, &api.Fault{Code: "bad_time", Field: "at", Message: "at must be a time in milliseconds since 1970"}
	}
	return found.Moment(run.Millis(at), r.URL.Query().Get("slice"))
}

func runReplay(found *hub.Run, _ *http.Request) (any, error) { return found.Replay() }
