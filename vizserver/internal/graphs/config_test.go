package graphs_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"
)

func TestEitherSuffixLoads(t *testing.T) {
	is, w := is.New(t), newWorld(t, "")
	w.subject.Name = "team/review"
	stem := filepath.Join(w.subject.Project, ".claude-local", "viz", "team%2Freview")
	short := write(t, stem+".viz.yml", graphText("short"))
	is.Equal(w.Choose(w.subject, "").File, short)

	long := write(t, stem+".viz.yaml", graphText("long"))
	both := w.Choose(w.subject, "")
	is.Equal(both.File, long)
	is.True(strings.HasPrefix(both.Note, short+" is not used"))

	posted := write(t, filepath.Join(w.stateDir, "graphs", "ship.viz.yml"), graphText("posted"))
	is.Equal(w.Named("ship").File, posted)
}

func TestAFileThatDoesNotLoadLeavesFallbackRules(t *testing.T) {
	is, w := is.New(t), newWorld(t, "")
	is.True(!w.Rules(w.subject).IsFallback())
	write(t, filepath.Join(w.subject.Project, ".claude-local", "viz", "ship.viz.yml"), "nodes: [")
	is.True(w.Rules(w.subject).IsFallback())
}
