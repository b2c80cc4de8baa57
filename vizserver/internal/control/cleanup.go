package control

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

const (
	cleanupPause = time.Minute
	// markerLife is how long a marker that nothing needs is kept. A hook that finds its own gone only asks again.
	markerLife = time.Hour
)

// CleanUp removes the control state of deleted runs, now and then, until the context ends.
func (s *Store) CleanUp(ctx context.Context) {
	for ticker := time.Tick(cleanupPause); ; {
		s.removeLogsOfDeletedRuns()
		removeOld(func(string) bool { return true }, s.folders.Cleared(), s.folders.Held(), s.folders.Faults())
		removeOld(s.namesNoLog, s.folders.Agents(), s.folders.Armed())
		select {
		case <-ctx.Done():
			return
		case <-ticker:
		}
	}
}

// Remove removes the log, the count of use and the markers of a run that Claude Code no longer has.
func (s *Store) Remove(runID string) error {
	// Most runs have none of them.
	_ = errors.Join(s.markCapped(runID, false), os.Remove(s.meterFile(runID)))
	err := os.Remove(s.folders.Log(runID))
	_ = s.markRun(runID, false)
	if controldir.IsAbsent(err) {
		return nil
	}
	return err
}

func (s *Store) removeLogsOfDeletedRuns() {
	files, _ := os.ReadDir(s.folders.Logs())
	for _, file := range files {
		runID := strings.TrimSuffix(file.Name(), filepath.Ext(file.Name()))
		if log, err := s.read(runID); err == nil && log.Session != "" && claudecode.IsDeleted(runID, log.Session) {
			_ = s.Remove(runID)
		}
	}
}

// namesNoLog tells whether the run that a marker names has no log.
func (s *Store) namesNoLog(marker string) bool {
	runID, _ := os.ReadFile(marker)
	_, err := os.Stat(s.folders.Log(string(runID)))
	return errors.Is(err, fs.ErrNotExist)
}

func removeOld(isUnneeded func(marker string) bool, folders ...string) {
	for _, folder := range folders {
		markers, _ := os.ReadDir(folder)
		for _, marker := range markers {
			path := filepath.Join(folder, marker.Name())
			if info, err := marker.Info(); err == nil && time.Since(info.ModTime()) > markerLife && isUnneeded(path) {
				_ = os.Remove(path)
			}
		}
	}
}
