package hub_test

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

func TestRecentInKeepsLiveRunsAndTheLatestOthers(t *testing.T) {
	is := is.New(t)
	config := filepath.Join(t.TempDir(), ".claude")
	var project string
	for day := range 5 {
		r := claudetest.NewRun(t, config, fmt.Sprint("wf_", day))
		written := time.Now().Add(-time.Duration(day) * 24 * time.Hour)
		project, r.StartedAt = r.Cwd, written.Add(-time.Hour)
		if day == 4 {
			r.Own(nil)
		}
		is.NoErr(os.Chtimes(r.Journal(), written, written))
	}
	chooser, err := graphs.NewChooser(graphs.Options{})
	is.NoErr(err)
	recent := func(project string, within time.Duration, limit int) (ids []string) {
		h := hub.New(hub.Options{Config: config, Graphs: chooser, Log: slog.New(slog.DiscardHandler)})
		for _, row := range h.Catalog.RecentIn(project, time.Now().Add(-within), limit) {
			ids = append(ids, row.ID)
		}
		return ids
	}
	is.Equal(recent(project, 36*time.Hour, 50), []string{"wf_4", "wf_0", "wf_1"})
	is.Equal(recent(project, 36*time.Hour, 1), []string{"wf_4", "wf_0"})
	is.Equal(recent(filepath.Dir(project), 36*time.Hour, 50), nil)
}
