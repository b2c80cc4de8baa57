package server

import (
	"net/http"
	"runtime"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

// runRewind tells what a rewind would do. It writes and starts nothing.
func runRewind(found *hub.Run, r *http.Request) (any, error) {
	query := r.URL.Query()
	request := api.RewindRequest{From: query["from"], Failed: query.Get("failed") == "true", Note: query.Get("note")}
	planned, err := found.PlanRewind(r.Context(), &request)
	if err != nil {
		return nil, err
	}
	planned.Plan.Command = planned.Old.Command(&request, runtime.GOOS)
	return planned.Plan, nil
}
