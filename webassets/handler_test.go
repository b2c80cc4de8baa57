package webassets

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/matryer/is"
)

func fetch(method, target, etag string) *httptest.ResponseRecorder {
	req := httptest.NewRequest(method, target, nil)
	req.Header.Set("If-None-Match", etag)
	response := httptest.NewRecorder()
	Handler().ServeHTTP(response, req)
	return response
}

func TestHandlerServesThePage(t *testing.T) {
	for target, kind := range map[string]string{
		"/":                                      "text/html",
		"/static/first.js":                       "text/javascript",
		"/static/page.js":                        "text/javascript",
		"/static/page.css":                       "text/css",
		"/static/stream-worker.js":               "text/javascript",
		"/static/third_party/preact.LICENSE.txt": "text/plain",
	} {
		t.Run(target, func(t *testing.T) {
			is := is.New(t)
			response := fetch(http.MethodGet, target, "")
			header := response.Header()
			is.Equal(response.Code, http.StatusOK)
			is.True(response.Body.Len() > 0)
			is.Equal(header.Get("Content-Type"), kind+"; charset=utf-8")
			is.Equal(header.Get("Referrer-Policy"), "no-referrer")
			is.Equal(header.Get("X-Content-Type-Options"), "nosniff")
			is.True(strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none'"))
			is.True(!strings.Contains(header.Get("Content-Security-Policy"), "unsafe"))
			is.Equal(fetch(http.MethodGet, target, header.Get("ETag")).Code, http.StatusNotModified)
			is.Equal(fetch(http.MethodPost, target, "").Code, http.StatusMethodNotAllowed)
		})
	}
}

func TestHandlerServesNothingElse(t *testing.T) {
	for _, target := range []string{"/index.html", "/static", "/static/", "/static/ui", "/static/../go.mod", "//static/main.js", "/page.go"} {
		if code := fetch(http.MethodGet, target, "").Code; code != http.StatusNotFound {
			t.Errorf("%s gives %d", target, code)
		}
	}
}

func TestAnAddressWithATokenIsNotCached(t *testing.T) {
	is.New(t).Equal(fetch(http.MethodGet, "/?token=secret", "").Header().Get("Cache-Control"), "no-store")
}
