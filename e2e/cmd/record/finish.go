package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/vizserver/replay"
)

var (
	diagnostics = regexp.MustCompile(`<diagnostics>.*?</diagnostics>`)
	pidDomain   = regexp.MustCompile(`"pidDomain":"[^"]*"`)
	notInSlug   = regexp.MustCompile(`[^a-zA-Z0-9]`)
)

// trimRows drops the client's own prompts and request logs, which are most of a transcript and which no viewer reads.
func trimRows(rows []byte) []byte {
	var kept []byte
	for line := range bytes.Lines(rows) {
		var row struct {
			Type       string
			Attachment struct{ Type string }
		}
		_ = json.Unmarshal(line, &row) // A row of another shape is kept.
		isBulk := row.Type == "attachment" || strings.HasPrefix(row.Type, "api-request")
		if !isBulk || slices.Contains([]string{"queued_command", "structured_output", "critical_system_reminder"}, row.Attachment.Type) {
			kept = append(kept, diagnostics.ReplaceAll(line, []byte("<diagnostics>[cut]</diagnostics>"))...)
		}
	}
	return kept
}

// finish puts the ops in order, counts their times from the first, and takes this machine out of them.
func finish(ops []replay.Op, w *harness.World, project string) *replay.Recording {
	slices.SortStableFunc(ops, func(a, b replay.Op) int { return cmp.Compare(a.T, b.T) })
	slug := func(dir string) string { return notInSlug.ReplaceAllString(dir, "-") }
	project = replay.Home + "/" + project
	paths := strings.NewReplacer(w.Project, project, slug(w.Project), slug(project), w.Home, replay.Home)

	rec := &replay.Recording{Client: harness.ClaudeVersion, StartedAt: ops[0].T, Ops: ops}
	for i, op := range ops {
		data := pidDomain.ReplaceAllString(paths.Replace(op.Data), `"pidDomain":"`+replay.PIDDomain+`"`)
		ops[i] = replay.Op{T: op.T - rec.StartedAt, Op: op.Op, Path: paths.Replace(op.Path), Data: data}
	}
	return rec
}
