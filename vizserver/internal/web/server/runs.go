package server

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

// The sizes of a page.
const (
	defaultRuns    = 50
	defaultEntries = 50
	largestPage    = 500
)

func limitOf(r *http.Request, usual int) (int, error) {
	given := r.URL.Query().Get("limit")
	if given == "" {
		return usual, nil
	}
	limit, err := strconv.Atoi(given)
	if err != nil || limit < 1 || limit > largestPage {
		return 0, &api.Fault{Code: "bad_limit", Field: "limit", Message: fmt.Sprintf("limit must be a number from 1 to %d", largestPage)}
	}
	return limit, nil
}

func (s *Server) listRuns(w http.ResponseWriter, r *http.Request) {
	limit, err := limitOf(r, defaultRuns)
	if err != nil {
		answerError(w, err)
		return
	}
	q := r.URL.Query()
	list, err := s.Hub.Catalog.List(catalog.Query{
		Words: q.Get("q"), Status: q.Get("status"), Outcome: q.Get("outcome"), Project: q.Get("project"), Name: q.Get("name"),
		Cursor: q.Get("cursor"), Limit: limit,
	})
	if err == nil && q.Get("totals") == "true" {
		err = s.Hub.AddTotals(r.Context(), list.Runs)
	}
	answer(w, list, err)
}

func (s *Server) listProjects(w http.ResponseWriter, _ *http.Request) {
	reply(w, map[string][]string{"projects": s.Hub.Catalog.Projects()})
}

func (s *Server) namedGraph(w http.ResponseWriter, r *http.Request) {
	reply(w, s.Hub.NamedGraph(r.URL.Query().Get("workflow")))
}

// onRun answers with what a function makes of the run in the path.
func (s *Server) onRun(get func(*hub.Run, *http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		found, err := s.Hub.Find(param(r, "id"))
		var value any
		if err == nil {
			value, err = get(found, r)
		}
		answer(w, value, err)
	}
}

func wholeRun(found *hub.Run, r *http.Request) (any, error) {
	if r.URL.Query().Get("wait") == "false" {
		return found.View()
	}
	return found.ViewWithTokens()
}

func runDetails(found *hub.Run, _ *http.Request) (any, error) { return found.Details() }

func runGraph(found *hub.Run, r *http.Request) (any, error) {
	return found.Graph(r.URL.Query().Get("slice"))
}

func stepDetails(found *hub.Run, r *http.Request) (any, error) {
	return stepAt(found, param(r, "index"))
}

func stepAt(found *hub.Run, given string) (api.StepDetails, error) {
	index, err := strconv.Atoi(given)
	if err != nil {
		return api.StepDetails{}, fmt.Errorf("step %q: %w", given, api.ErrNotFound)
	}
	return found.Step(index)
}

func transcriptPage(found *hub.Run, r *http.Request) (any, error) {
	limit, err := limitOf(r, defaultEntries)
	if err != nil {
		return nil, err
	}
	pages, err := found.Transcript(param(r, "agent"))
	if err != nil {
		return nil, err
	}
	if after := r.URL.Query().Get("after"); after != "" {
		return pages.After(after, limit)
	}
	return pages.Before(r.URL.Query().Get("before"), limit)
}

func failedCalls(found *hub.Run, r *http.Request) (any, error) {
	pages, err := found.Transcript(param(r, "agent"))
	if err != nil {
		return nil, err
	}
	return pages.FailedCalls(), nil
}

func transcriptEntry(found *hub.Run, r *http.Request) (any, error) {
	pages, err := found.Transcript(param(r, "agent"))
	if err != nil {
		return nil, err
	}
	return pages.Entry(param(r, "entry"))
}
