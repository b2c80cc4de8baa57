package server

import (
	"cmp"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/export"
)

func (s *Server) exportRun(w http.ResponseWriter, r *http.Request) {
	file, err := s.exportFile(r)
	if err != nil {
		answerError(w, err)
		return
	}
	sendFile(w, file)
}

func sendFile(w http.ResponseWriter, file *export.File) {
	setPrivate(w, file.ContentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
	w.Header().Set("Content-Length", strconv.Itoa(len(file.Data)))
	// Each piece has its own deadline, so that a large file can cross a slow link.
	const piece = 256 << 10
	for data := range slices.Chunk(file.Data, piece) {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
		if _, err := w.Write(data); err != nil {
			return
		}
	}
}

func (s *Server) exportFile(r *http.Request) (*export.File, error) {
	query := r.URL.Query()
	options := export.Options{Format: query.Get("format"), Tokens: s.secrets()}
	for name, option := range map[string]*bool{"transcripts": &options.Transcripts, "results": &options.Results} {
		var err error
		if *option, err = strconv.ParseBool(cmp.Or(query.Get(name), "false")); err != nil {
			return nil, &api.Fault{Code: "bad_" + name, Field: name, Message: name + " must be true or false"}
		}
	}
	found, err := s.Hub.Find(param(r, "id"))
	if err != nil {
		return nil, err
	}
	return export.Run(found, options)
}

// secrets are what no file may hold, should an agent have repeated one.
func (s *Server) secrets() []string {
	return []string{s.access.token, s.access.readToken, s.Renewal.Secret}
}
