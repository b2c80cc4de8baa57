package demo

import (
	"context"
	"errors"
	"path/filepath"
	"testing"

	"github.com/matryer/is"
)

func TestPlayEndsEveryRun(t *testing.T) {
	is := is.New(t)
	home := t.TempDir()
	is.NoErr(play(t.Context(), home, 1000))
	records, _ := filepath.Glob(home + "/.claude/projects/*/*/workflows/wf_*.json")
	is.Equal(len(records), 4)
	clients, _ := filepath.Glob(home + "/.claude/sessions/*")
	is.Equal(len(clients), 0)
}

func TestPlayStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	is.New(t).True(errors.Is(Play(ctx, t.TempDir()), context.Canceled))
}
