package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/source"
)

// writeTimeout is how long a client may leave an answer unread before it is cut off.
const writeTimeout = 30 * time.Second

// readBody returns a body of at most limit bytes. If it cannot, it has refused the request.
func readBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, bool) {
	var body bytes.Buffer
	var err error = &http.MaxBytesError{Limit: limit}
	if r.ContentLength <= limit {
		body.Grow(int(r.ContentLength) + bytes.MinRead)
		_, err = body.ReadFrom(http.MaxBytesReader(w, r.Body, limit))
	}
	if err == nil {
		return body.Bytes(), true
	}
	w.Header().Set("Connection", "close")
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuse(w, http.StatusRequestEntityTooLarge, &api.Fault{Code: "too_large", Message: fmt.Sprintf("the body is over %d KiB", limit>>10)})
	} else {
		refuse(w, http.StatusRequestTimeout, &api.Fault{Code: "incomplete_body", Message: "the body did not arrive whole"})
	}
	return nil, false
}

// readJSON decodes a small body, which may be empty. If it cannot, it has refused the request.
func readJSON(w http.ResponseWriter, r *http.Request, into any) bool {
	const limit = 64 << 10
	body, ok := readBody(w, r, limit)
	if !ok || len(body) == 0 {
		return ok
	}
	if err := json.Unmarshal(body, into); err != nil {
		refuse(w, http.StatusBadRequest, &api.Fault{Code: "bad_json", Message: err.Error()})
		return false
	}
	return true
}

func setPrivate(w http.ResponseWriter, contentType string) {
	header := w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
}

func send(w http.ResponseWriter, status int, value any) {
	body, err := json.Marshal(value)
	if err != nil {
		answerError(w, err)
		return
	}
	setPrivate(w, "application/json")
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n'))
}

func reply(w http.ResponseWriter, value any) { send(w, http.StatusOK, value) }

func refuse(w http.ResponseWriter, status int, fault *api.Fault) {
	send(w, status, map[string]*api.Fault{"error": fault})
}

func answer(w http.ResponseWriter, value any, err error) {
	if err != nil {
		answerError(w, err)
	} else {
		reply(w, value)
	}
}

func answerError(w http.ResponseWriter, err error) {
	fault, isFault := errors.AsType[*api.Fault](err)
	switch {
	case isFault:
		refuse(w, cmp.Or(fault.Status, http.StatusBadRequest), fault)
	case errors.Is(err, api.ErrNotFound):
		refuse(w, http.StatusNotFound, &api.Fault{Code: "not_found", Message: err.Error()})
	case errors.Is(err, api.ErrAmbiguous):
		refuse(w, http.StatusBadRequest, &api.Fault{Code: "ambiguous", Field: "id", Message: err.Error()})
	case errors.Is(err, catalog.ErrBadCursor), errors.Is(err, source.ErrBadCursor):
		refuse(w, http.StatusBadRequest, &api.Fault{Code: "bad_cursor", Message: err.Error()})
	default:
		refuse(w, http.StatusInternalServerError, &api.Fault{Code: "internal", Message: err.Error()})
	}
}
