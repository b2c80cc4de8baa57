package server

import (
	"net/http"

	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

func runProfile(found *hub.Run, r *http.Request) (any, error) { return found.Profile(r.Context()) }

func criticalPath(found *hub.Run, _ *http.Request) (any, error) { return found.CriticalPath() }
