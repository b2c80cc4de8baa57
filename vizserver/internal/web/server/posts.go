package server

import (
	"net/http"
	"path/filepath"
	"strconv"

	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/vizserver/internal/source/ingest"
)

func (s *Server) ingest(w http.ResponseWriter, r *http.Request) {
	body, ok := readBody(w, r, ingest.MaxBytes)
	if !ok {
		return
	}
	event, fault := ingest.Parse(body)
	if fault != nil {
		refuse(w, http.StatusBadRequest, fault)
		return
	}
	if err := s.Hub.Post(event); err != nil {
		answerError(w, err)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func (s *Server) hook(w http.ResponseWriter, r *http.Request) {
	body, ok := readBody(w, r, state.MaxHookBytes)
	if !ok {
		return
	}
	clientPID, _ := strconv.Atoi(r.Header.Get("X-Claude-Pid"))
	switch hook, err := claudecode.ParseHook(body, clientPID); {
	case err != nil:
		refuse(w, http.StatusBadRequest, &api.Fault{Code: "bad_json", Message: err.Error()})
	case !s.Hook(hook):
		refuse(w, http.StatusServiceUnavailable, &api.Fault{Code: "stopping", Message: "the server is stopping"})
	default:
		w.WriteHeader(http.StatusNoContent)
	}
}

func (s *Server) shutdown(w http.ResponseWriter, _ *http.Request) {
	s.Shutdown()
	w.WriteHeader(http.StatusNoContent)
}

func (s *Server) addPreview(w http.ResponseWriter, r *http.Request) {
	var asked api.PreviewFile
	if !readJSON(w, r, &asked) {
		return
	}
	if !filepath.IsAbs(asked.Path) {
		refuse(w, http.StatusBadRequest, &api.Fault{Code: "bad_path", Field: "path", Message: "path must be absolute"})
		return
	}
	id, err := s.Hub.Preview(asked.Path, asked.Args)
	if err != nil {
		err = &api.Fault{Code: "unreadable", Field: "path", Message: err.Error()}
	}
	answer(w, api.PreviewFile{ID: id}, err)
}
