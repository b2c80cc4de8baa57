package server

import (
	"net/http"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/output/export"
	"github.com/cwviz/cwviz/vizserver/internal/output/sheet"
)

func (s *Server) runResults(w http.ResponseWriter, r *http.Request) {
	format := r.URL.Query().Get("format")
	if format != "" && format != "json" && format != "csv" && format != "md" {
		answerError(w, &api.Fault{Code: "bad_format", Field: "format", Message: "format must be one of json|csv|md"})
		return
	}
	found, err := s.Hub.Find(param(r, "id"))
	var results api.Results
	if err == nil {
		results, err = found.Results(r.URL.Query().Get("node"))
	}
	switch {
	case err == nil && format == "csv":
		sendFile(w, &export.File{Name: "results.csv", ContentType: "text/csv; charset=utf-8", Data: digest.Redact(sheet.CSV(results.Tables), s.secrets()...)})
	case err == nil && format == "md":
		sendFile(w, &export.File{Name: "results.md", ContentType: "text/markdown; charset=utf-8", Data: digest.Redact(sheet.Markdown(results.Tables), s.secrets()...)})
	default:
		answer(w, results, err)
	}
}
