package hub

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/graphs/scriptfile"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// MaxPreviews is how many previews a server remembers.
const MaxPreviews = 32

// preview is the source of a script or graph file that is shown with no run.
type preview struct {
	path, config string
	seen         os.FileInfo
	text         string
	choice       graphs.Choice
}

// Preview makes a file readable as a run with no steps, and returns that run's id.
func (h *Hub) Preview(path string) (string, error) {
	source := &preview{path: filepath.Clean(path), config: h.Config}
	if err := source.load(); err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(source.path))
	id := "preview-" + hex.EncodeToString(sum[:6])
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.runs[id] != nil {
		return id, nil
	}
	r := &Run{hub: h, id: id, model: newModel(id, source)}
	r.model.isPreview, r.model.Source, r.model.Project = true, string(api.Preview), h.projectOf(filepath.Dir(path))
	h.runs[id], h.previews = r, append(h.previews, r)
	if len(h.previews) > MaxPreviews {
		h.remove(h.previews[0])
		h.previews = slices.Delete(h.previews, 0, 1)
	}
	h.changed(r)
	return id, nil
}

func (p *preview) load() error {
	info, err := os.Stat(p.path)
	if err != nil || p.seen != nil && info.Size() == p.seen.Size() && info.ModTime().Equal(p.seen.ModTime()) {
		return err
	}
	file, err := scriptfile.Read(p.path, p.config)
	if err == nil {
		// The page shows the text, so no other kind of file may take the script's place.
		err = file.Check()
	}
	if err == nil {
		p.seen, p.choice, p.text = info, file.Choice, file.Text
	}
	return err
}

// refresh keeps the last picture while the file is unreadable, as editors remove a file to save it.
func (p *preview) refresh(m *model, _ time.Time) (changed, exists bool) {
	var problems []string
	seen := p.seen
	if err := p.load(); err != nil {
		problems = []string{"The file could not be read again: " + err.Error() + "."}
	}
	changed = p.seen != seen || !slices.Equal(problems, m.problems)
	m.problems, m.run.Name = problems, cmp.Or(m.run.Name, filepath.Base(p.path))
	if p.choice.Graph != nil {
		m.run.Name = p.choice.Graph.Name
	}
	return changed, true
}

func (p *preview) choose(*model) graphs.Choice { return p.choice }
func (p *preview) rules(*model) *verdict.Rules { return p.choice.Rules }

func (p *preview) details(*run.Run) api.Details {
	return api.Details{Script: p.text, ScriptPath: p.path, Logs: []string{}}
}
