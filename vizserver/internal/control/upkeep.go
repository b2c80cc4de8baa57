package control

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

const (
	sweepPause = time.Minute
	// markerLife is how long a marker that nothing needs is kept. A hook that finds its own gone only asks again.
	markerLife = time.Hour
)

// Keep removes the control state of deleted runs, now and then, until the context ends.
func (s *Store) Keep(ctx context.Context) {
	for ticker := time.Tick(sweepPause); ; {
		s.sweep()
		select {
		case <-ctx.Done():
			return
		case <-ticker:
		}
	}
}

func (s *Store) sweep() {
	logs, _ := os.ReadDir(s.box.Logs())
	for _, log := range logs {
		runID := strings.TrimSuffix(log.Name(), logExtension)
		if book, err := s.read(runID); err == nil && book.Session != "" && claudecode.IsDeleted(runID, book.Session) {
			_, _ = os.Remove(s.logPath(runID)), os.Remove(filepath.Join(s.box.Runs(), runID))
		}
	}
	removeOld(func(string) bool { return true }, s.box.Cleared(), s.box.Held())
	removeOld(func(marker string) bool {
		runID, _ := os.ReadFile(marker)
		_, err := os.Stat(s.logPath(string(runID)))
		return errors.Is(err, fs.ErrNotExist)
	}, s.box.Agents(), s.box.Runs())
}

func removeOld(isSpent func(marker string) bool, folders ...string) {
	for _, folder := range folders {
		markers, _ := os.ReadDir(folder)
		for _, marker := range markers {
			path := filepath.Join(folder, marker.Name())
			if info, err := marker.Info(); err == nil && time.Since(info.ModTime()) > markerLife && isSpent(path) {
				_ = os.Remove(path)
			}
		}
	}
}

// UseGraph has control hooks place agents on the server's --graph, or on none if the path is empty.
func (s *Store) UseGraph(path string) error {
	if path == "" {
		return os.RemoveAll(s.box.Graph())
	}
	path, err := filepath.Abs(path)
	return errors.Join(err, writeFile(s.box.Graph(), path))
}

// Graph returns the path that UseGraph was given.
func (s *Store) Graph() string {
	path, _ := os.ReadFile(s.box.Graph())
	return string(path)
}
