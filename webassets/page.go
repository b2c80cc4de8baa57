// Package webassets holds the cwviz page: Handler serves it, and Export writes it with one run's data as an offline file.
//
// The page is the ES modules and style sheets under static, which need no build step. They are joined into three scripts and
// one style sheet on first use, so that a browser makes few requests and an export can hold them inline.
package webassets

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"sync"
)

//go:embed static
var files embed.FS

// basePolicy is the part of the Content-Security-Policy that the served page and an export share.
// The data: images are the tab's icon, which shows the run's status, and the pictures in transcripts.
const basePolicy = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'"

// documentStart is the page's HTML up to the end of its body, with room for what its head loads.
const documentStart = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="x-dns-prefetch-control" content="off">
<title>cwviz</title>
%s
<link rel="icon" href="data:,">
</head>
<body>
<div id="app"></div>
<noscript>cwviz needs JavaScript to draw a run.</noscript>
`

const documentEnd = "</body>\n</html>\n"

var (
	scripts = sync.OnceValues(func() ([][]byte, error) {
		return link(files, "static/early.js", "static/main.js", "static/late.js")
	})
	worker = sync.OnceValues(func() ([]byte, error) {
		linked, err := link(files, "static/worker/main.js")
		return bytes.Join(linked, nil), err
	})
	styles = sync.OnceValues(func() ([]byte, error) { return join("static/styles/*.css") })
)

// script returns the nth script: the small one that asks for the run, the page, or what can wait until the page is drawn.
func script(n int) ([]byte, error) {
	linked, err := scripts()
	if err != nil {
		return nil, err
	}
	return linked[n], nil
}

// join joins the files that match a pattern in name order, so base.css comes before the sheets that build on it.
func join(pattern string) ([]byte, error) {
	names, err := fs.Glob(files, pattern)
	if err != nil {
		return nil, fmt.Errorf("list page files: %w", err)
	}
	parts := make([][]byte, len(names))
	for i, name := range names {
		parts[i], err = files.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("read page file: %w", err)
		}
	}
	return bytes.Join(parts, []byte("\n")), nil
}
