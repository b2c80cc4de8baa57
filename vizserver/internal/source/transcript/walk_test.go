package transcript_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

func TestWalkReadsEveryPartOfEveryTranscript(t *testing.T) {
	is := is.New(t)
	saying := func(text string) string { return write(t, lines(claudetest.Message("assistant", text, text)))[0] }
	missing := filepath.Join(t.TempDir(), "none.jsonl")
	agents := []source.AgentFiles{{Paths: []string{saying("a"), missing, saying("b")}}, {Paths: []string{missing}}, {Paths: []string{t.TempDir()}}}
	read := func(reading *transcript.Reading) (said string) {
		for m := range reading.Messages() {
			said += strings.Clone(m.ID)
		}
		switch {
		case reading.Err != nil:
			return "unreadable"
		case !reading.Found:
			return "missing"
		}
		return said
	}
	said, err := transcript.Walk(t.Context(), agents, read)
	is.NoErr(err)
	is.Equal(said, []string{"ab", "missing", "unreadable"})

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = transcript.Walk(ctx, agents, read)
	is.True(errors.Is(err, context.Canceled))
}
