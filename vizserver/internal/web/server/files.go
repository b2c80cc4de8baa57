package server

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

func runFiles(found *hub.Run, r *http.Request) (any, error) {
	query := r.URL.Query()
	diffs, err := strconv.ParseBool(cmp.Or(query.Get("diff"), "false"))
	if err != nil {
		return nil, &api.Fault{Code: "bad_diff", Field: "diff", Message: "diff must be true or false"}
	}
	return found.Files(r.Context(), transcript.ChangesQuery{Path: query.Get("path"), Diffs: diffs})
}
