package watch

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/matryer/is"
)

// busySystem behaves as fsnotify does on Windows: a call returns only when the events before it have been read.
type busySystem struct {
	events chan fsnotify.Event
	calls  []string
}

func (s *busySystem) call(name string) error {
	s.calls = append(s.calls, name)
	for range 3 {
		s.events <- fsnotify.Event{Name: "other", Op: fsnotify.Remove}
	}
	return nil
}

func (s *busySystem) Add(path string) error    { return s.call("add " + path) }
func (s *busySystem) Remove(path string) error { return s.call("remove " + path) }
func (s *busySystem) Close() error             { close(s.events); return nil }

func TestEventsAreReadDuringCallsToTheSystem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		is, system := is.New(t), &busySystem{events: make(chan fsnotify.Event)}
		w := Watcher{Backdate: time.Second}
		w.start(system, system.events)
		defer w.Close()
		first, second := make(chan time.Time, 1), make(chan time.Time, 1)
		w.Set(first, []string{"a"})
		w.Set(second, []string{"a"})

		system.events <- fsnotify.Event{Name: filepath.Join("a", "file"), Op: fsnotify.Write}
		is.Equal([]time.Duration{time.Since(<-first), time.Since(<-second)}, []time.Duration{0, 0})
		system.events <- fsnotify.Event{Name: "a", Op: fsnotify.Rename}
		is.Equal(time.Since(<-first), time.Second)

		w.Set(first, []string{"a"})
		w.Set(first, nil)
		is.Equal(system.calls, []string{"add a", "remove a", "add a"}) // the second channel still needs it
		w.Set(second, nil)
		is.Equal(system.calls[3:], []string{"remove a"})
		is.Equal(len(w.channels)+len(w.active)+len(w.pathsOf), 0)
	})
}

func TestAFileIsWatchedOnceItExists(t *testing.T) {
	is, path, wake := is.New(t), filepath.Join(t.TempDir(), "journal"), make(chan time.Time, 1)
	var w Watcher
	defer w.Close()
	w.Set(wake, []string{path})
	is.NoErr(os.WriteFile(path, nil, 0o600))
	w.Set(wake, []string{path})
	is.NoErr(os.WriteFile(path, []byte("row\n"), 0o600))
	select {
	case <-wake:
	case <-time.After(10 * time.Second):
		t.Fatal("the write woke nobody")
	}
}
