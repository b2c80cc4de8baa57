package webassets

import (
	"bytes"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"
)

const servedPolicy = basePolicy + "; script-src 'self'; style-src 'self'; connect-src 'self'; worker-src 'self'; frame-ancestors 'none'"

// The first script is a classic one, which waits for neither the style sheet nor the rest of the page.
const servedHead = `<script src="/static/first.js"></script>
<link rel="stylesheet" href="/static/page.css">
<script type="module" src="/static/page.js"></script>`

// Handler serves the page at / and its files under /static/. Neither holds run data, so neither needs the token.
func Handler() http.Handler {
	return http.HandlerFunc(serve)
}

func serve(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", servedPolicy)
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")

	body, err := content(r.URL.Path)
	switch {
	case errors.Is(err, errNoRoute):
		http.NotFound(w, r)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "method not allowed", http.StatusMethodNotAllowed)
	default:
		sum := fnv.New64a()
		_, _ = sum.Write(body) // A hash never fails.
		header.Set("ETag", fmt.Sprintf(`"%x"`, sum.Sum64()))
		header.Set("Cache-Control", cacheControl(r))
		header.Set("Content-Type", contentType(r.URL.Path))
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
	}
}

var errNoRoute = errors.New("no such page file")

func content(route string) ([]byte, error) {
	switch route {
	case "/":
		return fmt.Appendf(nil, documentStart+documentEnd, servedHead), nil
	case "/static/first.js":
		return firstScript()
	case "/static/page.js":
		return script(1)
	case "/static/last.js":
		return script(2)
	case "/static/stream-worker.js":
		return worker()
	case "/static/page.css":
		return styles()
	}
	body, err := fs.ReadFile(files, strings.TrimPrefix(route, "/"))
	if err != nil {
		return nil, errNoRoute
	}
	return body, nil
}

// firstScript also tells the page the hash of the last one. In the HTML, that would make the server's first answer wait
// until the scripts are joined.
func firstScript() ([]byte, error) {
	linked, err := scripts()
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, "%s\ndocument.documentElement.dataset.lastScript = %q;\n", linked[0], hashOf(linked[2])), nil
}

// cacheControl keeps an address with a query, which may hold the token, out of the browser's disk cache.
func cacheControl(r *http.Request) string {
	if r.URL.RawQuery != "" {
		return "no-store"
	}
	return "no-cache"
}

// contentType does not ask package mime, which reads system tables that can be wrong about JavaScript on Windows.
func contentType(route string) string {
	switch path.Ext(route) {
	case "":
		return "text/html; charset=utf-8"
	case ".js":
		return "text/javascript; charset=utf-8"
	case ".css":
		return "text/css; charset=utf-8"
	default:
		return "text/plain; charset=utf-8"
	}
}
