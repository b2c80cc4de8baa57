package state_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/state"
)

func TestDir(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Chdir(home)
	for _, c := range []struct{ own, xdg, want string }{
		{"", "", ".local/state/cwviz"},
		{"", "relative", ".local/state/cwviz"},
		{"", filepath.Join(home, "xdg"), "xdg/cwviz"},
		{"own", filepath.Join(home, "xdg"), "own"},
	} {
		is := is.New(t)
		t.Setenv("CWVIZ_STATE_DIR", c.own)
		t.Setenv("XDG_STATE_HOME", c.xdg)
		dir, err := state.Dir()
		is.NoErr(err)
		is.Equal(dir, filepath.Join(home, c.want))
	}
}

func TestServerFile(t *testing.T) {
	is := is.New(t)
	dir := filepath.Join(t.TempDir(), "state")
	server := state.Server{Port: 8322, Token: "new", PID: os.Getpid(), ProcStart: "7"}
	is.NoErr(state.WriteServer(dir, server))
	isPrivate(t, dir, 0o700)
	isPrivate(t, filepath.Join(dir, "server.json"), 0o600)

	is.NoErr(state.RemoveServer(dir, "old"))
	read, ok := state.ReadServer(dir)
	is.True(ok) // another server's token removes nothing
	is.Equal(read, server)
	is.Equal(read.Address(), "127.0.0.1:8322")

	is.NoErr(state.RemoveServer(dir, "new"))
	_, ok = state.ReadServer(dir)
	is.True(!ok)
}

func isPrivate(t *testing.T, path string, mode os.FileMode) {
	t.Helper()
	is := is.New(t)
	info, err := os.Stat(path)
	is.NoErr(err)
	is.True(runtime.GOOS == "windows" || info.Mode().Perm() == mode)
}

func TestMalformedServerFileMeansNoServer(t *testing.T) {
	for _, text := range []string{
		``, `null`, `[]`, `{"port":1,"token":"t","pid":1`,
		`{"port":"1","token":"t","pid":1}`, `{"port":65536,"token":"t","pid":1}`, `{"token":"t","pid":1}`,
		`{"port":1,"token":"t","pid":-1}`, `{"port":1,"pid":1}`, `{"port":1,"token":"t\r\nX: y","pid":1}`,
	} {
		dir := t.TempDir()
		is.New(t).NoErr(os.WriteFile(filepath.Join(dir, "server.json"), []byte(text), 0o600))
		if server, ok := state.ReadServer(dir); ok {
			t.Errorf("%s was read as %+v", text, server)
		}
	}
}

func TestLockHasOneHolder(t *testing.T) {
	is := is.New(t)
	dir := t.TempDir()
	unlock, err := state.Lock(dir, "start", 0)
	is.NoErr(err)
	_, err = state.Lock(dir, "start", 10*time.Millisecond)
	is.True(errors.Is(err, state.ErrLocked))
	unlockOther, err := state.Lock(dir, "other", 0)
	is.NoErr(err)
	unlockOther()

	var waiter sync.WaitGroup
	var waited error
	waiter.Go(func() {
		var unlock func()
		unlock, waited = state.Lock(dir, "start", time.Minute)
		if waited == nil {
			unlock()
		}
	})
	unlock()
	unlock() // a second call does nothing
	waiter.Wait()
	is.NoErr(waited)
}

func TestLogIsCappedWhileOpen(t *testing.T) {
	is := is.New(t)
	dir := t.TempDir()
	log, err := state.OpenLog(dir)
	is.NoErr(err)
	defer log.Close()
	isPrivate(t, state.LogPath(dir), 0o600)

	_, err = log.WriteString(strings.Repeat("an old line\n", state.MaxLogBytes/10) + "before\n")
	is.NoErr(err)
	state.CapLog(dir)
	_, err = log.WriteString("after\n")
	is.NoErr(err)

	text, err := os.ReadFile(state.LogPath(dir))
	is.NoErr(err)
	is.True(len(text) < state.MaxLogBytes)
	is.Equal(strings.ReplaceAll(string(text), "an old line\n", ""), "before\nafter\n")
}
