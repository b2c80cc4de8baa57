// Package demo replays embedded recordings of the real Claude Code, so that cwviz can be seen without it.
// "go run ./e2e/cmd/record" makes them.
package demo

import (
	"compress/gzip"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"github.com/cwviz/cwviz/vizserver/replay"
)

const (
	// pastGap is how far apart the past runs lie.
	pastGap = 50 * time.Minute
	// liveGap is how long after one live run the next starts. It is short because the page follows each launch.
	liveGap = 300 * time.Millisecond
)

//go:embed recordings
var recordings embed.FS

// Play writes the past runs into home at once, then replays the live ones at their own pace, and returns when they have
// ended. Claude Code's config folder is home/.claude. No hook is called.
func Play(ctx context.Context, home string) error {
	return play(ctx, home, 1)
}

func play(ctx context.Context, home string, speed float64) error {
	past, _ := fs.Glob(recordings, "recordings/past/*")
	for i, name := range past {
		start := time.Now().Add(-time.Duration(len(past)-i) * pastGap)
		if err := playFile(ctx, name, home, replay.Options{Start: start}); err != nil {
			return err
		}
	}
	live, _ := fs.Glob(recordings, "recordings/live/*")
	faults := make([]error, len(live))
	var playing sync.WaitGroup
	for i, name := range live {
		playing.Go(func() {
			select {
			case <-time.After(time.Duration(float64(i) * float64(liveGap) / speed)):
			case <-ctx.Done():
			}
			faults[i] = playFile(ctx, name, home, replay.Options{Speed: speed})
		})
	}
	playing.Wait()
	return errors.Join(faults...)
}

func playFile(ctx context.Context, name, home string, opts replay.Options) error {
	rec, err := read(name)
	if err == nil {
		err = replay.NewPlayer(rec, home, opts).End(ctx)
	}
	if err != nil {
		return fmt.Errorf("play %s: %w", name, err)
	}
	return nil
}

func read(name string) (*replay.Recording, error) {
	file, err := recordings.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return replay.Read(text)
}
