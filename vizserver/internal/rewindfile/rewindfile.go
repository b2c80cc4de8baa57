// Package rewindfile puts the script of a rewind on disk, with the results that do not fit in it.
package rewindfile

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/rewound"
)

// The files of a rewind's folder, and the starts of the names of those that there can be many of.
const (
	scriptName, ignoreName = "workflow.js", ".gitignore"
	partPrefix, runMark    = "results-", "run-"
)

var folderName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9a-f]{16}$`) })

// A Store is a folder with one folder for each rewind.
type Store struct{ base, name string }

// InState returns the store for rewinds that cwviz starts itself.
func InState(stateDir string) Store { return Store{stateDir, "rewinds"} }

// InProject returns the store for rewinds that a session starts, as a session loads no script from outside its folder.
func InProject(cwd string) Store { return Store{cwd, ".cwviz-rewinds"} }

// Files is the script of a rewind and its parts. Nothing is on disk until Save.
type Files struct {
	Script string
	Parts  []rewound.Part

	store Store
	// folder is named after the contents, so that the same rewind is stored once.
	folder string
}

// Make takes what rewound.Write does.
func (s Store) Make(original string, given *rewound.Run) (*Files, error) {
	hash := sha256.New()
	err := json.NewEncoder(hash).Encode([]any{original, given})
	if err != nil {
		return nil, err
	}
	f := &Files{store: s, folder: filepath.Join(s.name, fmt.Sprintf("%x", hash.Sum(nil)[:8]))}
	f.Script, f.Parts, err = rewound.Write(original, given, func(part int) string {
		return filepath.Join(f.Dir(), fmt.Sprintf("%s%d.js", partPrefix, part))
	})
	return f, err
}

// Dir is the folder that Save writes.
func (f *Files) Dir() string { return filepath.Join(f.store.base, f.folder) }

// Path is where Save puts the script.
func (f *Files) Path() string { return filepath.Join(f.Dir(), scriptName) }

// Save writes the files for their owner alone and out of git's sight, as they hold prompts and results.
func (f *Files) Save() error {
	if err := f.save(); err != nil {
		return fmt.Errorf("save the rewind's script: %w", err)
	}
	return nil
}

func (f *Files) save() error {
	if err := os.MkdirAll(f.store.base, 0o700); err != nil {
		return err
	}
	// A repository could bring a link with the store's name.
	root, err := os.OpenRoot(f.store.base)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(f.folder, 0o700); err != nil {
		return err
	}
	for _, file := range append([]rewound.Part{{Path: ignoreName, Text: "*\n"}, {Path: f.Path(), Text: f.Script}}, f.Parts...) {
		name := filepath.Join(f.folder, filepath.Base(file.Path))
		// An earlier run of the same rewind may be reading the file.
		if there, _ := root.ReadFile(name); string(there) == file.Text {
			continue
		}
		if err := root.WriteFile(name, []byte(file.Text), 0o600); err != nil {
			return err
		}
	}
	// Prune goes by the time of the latest use.
	return root.Chtimes(f.folder, time.Time{}, time.Now())
}

// NoteRun records that a run needs the saved files.
func (f *Files) NoteRun(runID string) error {
	return os.WriteFile(filepath.Join(f.Dir(), runMark+runID), nil, 0o600)
}

// Prune removes the folders that no run needs. One under a month old stays, as its run may be in another config folder.
// Without exists, nothing is known of the runs, and so a folder with results stays too.
func (s Store) Prune(exists func(runID string) bool) {
	const month = 30 * 24 * time.Hour
	// What cannot be removed is tried again the next time.
	_ = s.removeWhere(func(folder saved) bool {
		if time.Since(folder.usedAt) < month {
			return false
		}
		if exists == nil {
			return !folder.hasParts
		}
		return !slices.ContainsFunc(folder.runIDs, exists)
	})
}

// Forget removes the folders of a run that is gone, but for those that another run needs too.
func (s Store) Forget(runID string, exists func(runID string) bool) error {
	return s.removeWhere(func(folder saved) bool {
		return slices.Contains(folder.runIDs, runID) && !slices.ContainsFunc(folder.runIDs, func(other string) bool { return other != runID && exists(other) })
	})
}

// saved is a rewind's folder as it is on disk.
type saved struct {
	usedAt   time.Time
	runIDs   []string
	hasParts bool
}

// removeWhere removes folders, and the store itself with the last of them.
func (s Store) removeWhere(isUnneeded func(saved) bool) error {
	root, err := os.OpenRoot(s.base)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer root.Close()
	folders, _ := fs.ReadDir(root.FS(), s.name)
	removed := 0
	for _, entry := range folders {
		dir := s.name + "/" + entry.Name()
		if folder, isOurs := readSaved(root.FS(), dir); isOurs && isUnneeded(folder) {
			err = errors.Join(err, root.RemoveAll(dir))
			removed++
		}
	}
	if removed > 0 && removed == len(folders) {
		_ = root.Remove(s.name) // It stays if a rewind was saved meanwhile.
	}
	return err
}

// readSaved tells whether a folder holds only what Save and NoteRun write, as one in a project may not.
func readSaved(base fs.FS, dir string) (folder saved, isOurs bool) {
	info, undated := fs.Stat(base, dir)
	files, unread := fs.ReadDir(base, dir)
	if undated != nil || unread != nil || !folderName().MatchString(info.Name()) {
		return folder, false
	}
	folder.usedAt = info.ModTime()
	for _, file := range files {
		switch runID, isMark := strings.CutPrefix(file.Name(), runMark); {
		case isMark:
			folder.runIDs = append(folder.runIDs, runID)
		case strings.HasPrefix(file.Name(), partPrefix):
			folder.hasParts = true
		case file.Name() != scriptName && file.Name() != ignoreName:
			return folder, false
		}
	}
	return folder, true
}
