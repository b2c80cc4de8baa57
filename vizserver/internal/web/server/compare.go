package server

import (
	"net/http"

	"github.com/cwviz/cwviz/vizserver/internal/model/compare"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

func (s *Server) compareRuns(before *hub.Run, r *http.Request) (any, error) {
	after, err := s.Hub.Find(param(r, "other"))
	if err != nil {
		return nil, err
	}
	return hub.Compare(before, after)
}

func (s *Server) compareSteps(before *hub.Run, r *http.Request) (any, error) {
	after, err := s.Hub.Find(param(r, "other"))
	if err != nil {
		return nil, err
	}
	first, err := stepAt(before, param(r, "index"))
	if err != nil {
		return nil, err
	}
	second, err := stepAt(after, param(r, "otherIndex"))
	return compare.Steps(&first, &second), err
}
