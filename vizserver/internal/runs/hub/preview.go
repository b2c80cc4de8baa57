package hub

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/source/preview"
)

// MaxPreviews is how many previews a server remembers.
const MaxPreviews = 32

// Preview makes a script or graph file readable as a run with no steps, and returns that run's id.
func (h *Hub) Preview(path string) (string, error) {
	file, err := preview.Open(path, h.Config)
	if err != nil {
		return "", err
	}
	h.postMu.Lock()
	defer h.postMu.Unlock()
	r := h.add(file.ID(), false, file)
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
