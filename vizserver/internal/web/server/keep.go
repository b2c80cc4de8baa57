package server

import (
	"net/http"

	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

func keepRun(found *hub.Run, r *http.Request) (any, error) { return found.Keep(r.Context()) }
