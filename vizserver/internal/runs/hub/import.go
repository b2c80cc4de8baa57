package hub

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/vizserver/internal/source/kept"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Import checks a kept run's file, which is not trusted, and copies it into the state folder. It replaces another copy
// of that run only if asked to, and never stands in for a run that Claude Code has here.
func (h *Hub) Import(ctx context.Context, path string, replace bool) (Stored, error) {
	archive, err := kept.Open(path)
	if err == nil {
		err = claudecode.CheckKept(archive)
	}
	if err != nil {
		return Stored{}, err
	}
	header := archive.Header
	header.Imported, header.Cwd, header.Project = true, localOnly(header.Cwd), localOnly(header.Project)
	write := func(to io.Writer) error { return archive.Copy(ctx, to, header) }

	known, err := h.Find(header.ID)
	switch {
	case errors.Is(err, api.ErrNotFound):
	case err != nil || known.ID() != header.ID:
		// "show" and the rest would find the import where they found the other run.
		return Stored{}, refusal("id_taken", "its run's id, %s, is the start of another run's", header.ID)
	case slices.ContainsFunc(known.entry.Sessions(), claudecode.Session.Exists):
		return known.keepInPlaceOf(ctx, archive)
	}
	unlock, err := h.lockKept()
	if err != nil {
		return Stored{}, err
	}
	defer unlock()
	target := kept.Path(h.StateDir, header.ID)
	if kept.StampOf(target) != (kept.Stamp{}) {
		earlier, err := kept.Open(target)
		switch isSame := err == nil && earlier.HasSameContent(archive); {
		case isSame && earlier.Copy(ctx, io.Discard, header) == nil:
			return h.stored(header.ID, true), write(io.Discard)
		case !isSame && !replace:
			return Stored{}, refusal("id_taken", "another copy of %s is kept already; --replace takes this one in its place", header.ID)
		}
	}
	err = h.store(header.ID, write)
	return h.stored(header.ID, false), err
}

// keepInPlaceOf answers the import of a run that Claude Code has here. If the file is of that very run, the run is kept
// from its own files, which need no trust.
func (r *Run) keepInPlaceOf(ctx context.Context, archive *kept.Archive) (Stored, error) {
	if err := archive.Copy(ctx, io.Discard, archive.Header); err != nil {
		return Stored{}, err
	}
	if row := r.Row(); row == nil || row.StartedAt != archive.StartedAt || row.Project != archive.Project {
		return Stored{}, refusal("id_taken", "Claude Code has another run with the id %s on this machine", r.ID())
	}
	// Whoever is told that the file was imported may delete it. A run that cannot be packed is left to Keep to explain.
	if packing, err := r.pack(); err == nil {
		if lost := packing.TranscriptsOnlyIn(archive); lost > 0 {
			return Stored{}, refusal("would_lose", "it has %s that Claude Code has since deleted, and can be imported once the rest of %s is gone too",
				textutil.Count(lost, "transcript"), r.ID())
		}
	}
	return r.Keep(ctx)
}

// localOnly drops the path of a network share. Lists compare a run's folder with this machine's, and on Windows a mere
// look at a share signs in to its host.
func localOnly(path string) string {
	if slashed := strings.ReplaceAll(path, `\`, "/"); strings.HasPrefix(slashed, "//") || strings.HasPrefix(slashed, "/??/") {
		return ""
	}
	return path
}
