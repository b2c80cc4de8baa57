package graphs

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse"
)

// Kept is all that a run's graph rests on besides its script, as it is stored with a kept run. Its paths are shown,
// and never opened. Texts are bytes, as JSON would alter those that are not UTF-8.
type Kept struct {
	// File is the run's graph file, if it had one. Fault says why there is no Text of it.
	File  string `json:"file,omitempty"`
	Text  []byte `json:"text,omitempty"`
	Fault string `json:"fault,omitempty"`

	Children []KeptChild `json:"children,omitempty"`
	// Edited are the files of children that had changed since the launch.
	Edited []string `json:"edited,omitempty"`
}

// KeptChild is the script that workflow() ran for a name or a path.
type KeptChild struct {
	Name string `json:"name,omitempty"`
	Path string `json:"path,omitempty"`
	Text []byte `json:"text"`
}

// Keep returns what has to be stored for a run to get the same graph elsewhere. children are those of its Choice,
// which has all of them only once the run has been retraced.
func (c *Chooser) Keep(s Subject, children *Children) *Kept {
	kept := &Kept{File: c.configured(s).File}
	if kept.File == "" && s.Name != "" && s.Project != "" {
		// A file that does not load is kept too, since it decides the run's verdict rules.
		stem := strings.TrimSuffix(ProjectFile(s.Project, s.Name), project.GraphSuffixes[0])
		for _, suffix := range project.GraphSuffixes {
			if StampOf(stem+suffix) != (Stamp{}) {
				kept.File = cmp.Or(kept.File, stem+suffix)
			}
		}
	}
	if kept.File != "" {
		text, err := readText(kept.File, vizgraph.MaxFileBytes, os.Open)
		if kept.Text = []byte(text); err != nil {
			kept.Fault = unreadableGraph(err).Note
		}
	}
	if children == nil {
		return kept
	}
	children.mu.Lock()
	defer children.mu.Unlock()
	for ref, text := range children.texts {
		kept.Children = append(kept.Children, KeptChild{ref.Name, ref.ScriptPath, []byte(text)})
	}
	slices.SortFunc(kept.Children, func(a, b KeptChild) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path)) })
	kept.Edited = slices.Clone(children.finder.edited)
	return kept
}

// loadKept returns the graph of the file that was kept with a run, or no graph.
func (c *Chooser) loadKept(kept *Kept) Choice {
	switch {
	case kept.File == "":
		return noGraph("")
	case kept.Fault != "":
		return unusableGraph(kept.Fault).withFaultsOf(kept.File)
	}
	// No path has a zero byte, so no real file has this key.
	key := kept.File + "\x00" + string(kept.Text)
	if known, ok := c.files.get(key); ok {
		return known.choice
	}
	parsed := &graphFile{choice: parseGraph(kept.File, string(kept.Text)).withFaultsOf(kept.File)}
	return c.files.put(key, parsed, len(key), func(*graphFile) bool { return true }).choice
}

func (k *Kept) children() *Children {
	children := &Children{finder: &childFinder{findsNone: true, edited: k.Edited}, texts: map[wfparse.Ref]string{}}
	for _, child := range k.Children {
		children.texts[wfparse.Ref{Name: child.Name, ScriptPath: child.Path}] = string(child.Text)
	}
	return children
}
