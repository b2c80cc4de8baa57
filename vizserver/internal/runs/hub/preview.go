package hub

import (
	"encoding/json"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/source/preview"
)

// MaxPreviews is how many previews a server remembers.
const MaxPreviews = 32

// Preview makes a script or graph file readable as a run, and returns that run's id. A script is rehearsed when it is
// first read and after each save, with the given arguments or else with inferred ones.
func (h *Hub) Preview(path string, args json.RawMessage) (string, error) {
	// postMu guards r, which is set before anyone can read the preview and so start a rehearsal.
	var r *Run
	file, err := preview.Open(preview.Options{Path: path, ConfigDir: h.Config, Args: args, PastRuns: h.PastRuns, Rehearsed: func() {
		h.postMu.Lock()
		defer h.postMu.Unlock()
		h.followers.wake(r)
	}})
	if err != nil {
		return "", err
	}
	h.postMu.Lock()
	defer h.postMu.Unlock()
	r = h.add(file.ID(), false, file)
	if slices.Contains(h.previews, r) {
		return r.ID(), nil
	}
	h.previews = append(h.previews, r)
	if len(h.previews) > MaxPreviews {
		h.remove(h.previews[0].entry)
		h.previews = slices.Delete(h.previews, 0, 1)
	}
	h.changed(r.entry)
	return r.ID(), nil
}
