// Package export writes a run as one file that outlives Claude Code's own. The command and the route share it.
package export

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Options say what to export.
type Options struct {
	// Format is one of Formats; empty is HTML.
	Format string
	// Transcripts adds them, and the tool calls that steps are in, to HTML and JSON.
	Transcripts bool
	// Results adds them, and the labels and errors that the run computed, to Markdown.
	Results bool
	// Tokens are the server's, which are taken out wherever an agent repeated one.
	Tokens []string
}

// File is a finished export.
type File struct {
	// Name is safe as a file's name on any system, and in a header.
	Name, ContentType string
	Data              []byte
}

// The formats, and the content type of those that are JSON.
const (
	HTML     = "html"
	Mermaid  = "mermaid"
	Markdown = "md"
	Formats  = "html|md|mermaid|json|otlp"
	JSONType = "application/json"
)

type format struct {
	name, suffix, contentType string
	parts                     hub.Parts
	// Each format but Markdown has one of these. With encodeOutline it never sees the run's texts.
	encodeWhole   func(*hub.Snapshot) ([]byte, error)
	encodeOutline func(*outline) ([]byte, error)
}

// formats lists ".otlp.json" before ".json", since FormatOf takes the first suffix that fits.
var formats = []format{
	{HTML, ".html", "text/html; charset=utf-8", hub.Parts{Texts: true, Slices: true, Profile: true}, encodeHTML, nil},
	{Markdown, ".md", "text/markdown; charset=utf-8", hub.Parts{}, nil, nil},
	{Mermaid, ".mmd", "text/plain; charset=utf-8", hub.Parts{}, nil, encodeMermaid},
	{"otlp", ".otlp.json", JSONType, hub.Parts{}, nil, encodeOTLP},
	{"json", ".json", JSONType, hub.Parts{Texts: true}, encodeJSON, nil},
}

// FormatOf returns the format that a file's name stands for, or else HTML.
func FormatOf(path string) string {
	i := slices.IndexFunc(formats, func(f format) bool { return strings.HasSuffix(strings.ToLower(path), f.suffix) })
	return formats[max(0, i)].name
}

// Run exports a run. A request that cannot be met is an *api.Fault.
func Run(found *hub.Run, options Options) (*File, error) {
	i := slices.IndexFunc(formats, func(f format) bool { return f.name == cmp.Or(options.Format, HTML) })
	if i < 0 {
		return nil, &api.Fault{Code: "bad_format", Field: "format", Message: "format must be one of " + Formats}
	}
	f := formats[i]
	f.parts.Transcripts = f.parts.Texts && options.Transcripts
	f.parts.Texts = f.parts.Texts || f.name == Markdown && options.Results
	snapshot, err := found.Snapshot(f.parts)
	if err != nil {
		return nil, err
	}
	if f.name == HTML {
		snapshot.Files, err = found.Files(context.Background(), transcript.ChangesQuery{Diffs: options.Transcripts})
		if err != nil {
			return nil, err
		}
	}
	var data []byte
	switch {
	case f.name == Markdown:
		data, err = exportMarkdown(found, snapshot, options.Results)
	case f.encodeOutline != nil:
		data, err = exportOutline(found, snapshot, f)
	default:
		data, err = exportWhole(snapshot, f)
	}
	if err != nil {
		return nil, fmt.Errorf("export as %s: %w", f.name, err)
	}
	return &File{fileName(&snapshot.Run.Summary) + f.suffix, f.contentType, digest.Redact(data, options.Tokens...)}, nil
}

func exportOutline(found *hub.Run, s *hub.Snapshot, f format) ([]byte, error) {
	if s.Plan == nil {
		return nil, &api.Fault{Code: "no_graph", Message: "this file could not be drawn"}
	}
	var script string
	if s.Run.GraphSource != graphs.SourceScript {
		details, err := found.Details()
		if err != nil {
			return nil, err
		}
		script = details.Script
	}
	return f.encodeOutline(newOutline(&s.Run, s.Plan, script))
}

func exportWhole(s *hub.Snapshot, f format) ([]byte, error) {
	// A file takes no actions.
	s.Run.Controls = false
	if !f.parts.Transcripts {
		s.Run = digest.RunWithoutToolCalls(s.Run)
		for i := range s.Steps {
			s.Steps[i].Step = s.Run.Steps[i]
		}
	}
	return f.encodeWhole(s)
}

// fileName returns "NAME-ID", with only letters, digits and underscores between the hyphens.
func fileName(row *api.Summary) string {
	const longest = 60
	unsafe := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	return strings.Join(strings.FieldsFunc(textutil.FirstBytes(row.Name, longest)+" "+textutil.FirstBytes(row.ID, longest), unsafe), "-")
}
