package server

import (
	"net/http"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/phrase"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

const (
	defaultHits = 50
	// progressPause is how often a search that finds nothing new says how far it is.
	progressPause = 200 * time.Millisecond
)

// search streams "found" events, and ends with "done". It stops when the client goes.
func (s *Server) search(w http.ResponseWriter, r *http.Request) {
	search, err := s.searchOf(r)
	if err != nil {
		answerError(w, err)
		return
	}
	out := openStream(w, r)
	var last api.Found
	sentAt := time.Now()
	err = s.Hub.Search(r.Context(), search, func(found api.Found) error {
		last = found
		if len(found.Hits) == 0 && time.Since(sentAt) < progressPause {
			return nil
		}
		sentAt = time.Now()
		out.send("found", found)
		if out.err != nil {
			return out.err
		}
		return out.control.Flush()
	})
	if err == nil {
		last.Hits = []api.Hit{}
		out.send("done", last)
	}
}

func (s *Server) searchOf(r *http.Request) (search hub.Search, err error) {
	query := r.URL.Query()
	search.Project, search.Labelled = query.Get("project"), query.Get("labels") == "true"
	switch query.Get("order") {
	case "", "newest":
	case "oldest":
		search.Oldest = true
	default:
		return search, &api.Fault{Code: "bad_order", Field: "order", Message: "order must be newest or oldest"}
	}
	search.Limit, err = limitOf(r, defaultHits)
	if err != nil {
		return search, err
	}
	search.Phrase, err = phrase.New(query.Get("q"))
	if name := query.Get("run"); err == nil && name != "" {
		search.Run, err = s.Hub.Find(name)
	}
	return search, err
}
