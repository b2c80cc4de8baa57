// Package launch starts cwviz-serve on demand, once however many ask at the same time.
package launch

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/cwviz/cwviz/hookfwd/notifycmd"
	"github.com/cwviz/cwviz/hookfwd/proc"
	"github.com/cwviz/cwviz/hookfwd/state"
)

const poll = 2 * time.Millisecond

// Sibling returns the path of the program called name beside the running one.
func Sibling(name string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	self, err = filepath.EvalSymlinks(self)
	if err != nil {
		return "", err
	}
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(filepath.Dir(self), name), nil
}

// Ensure returns the live server of the state folder. When there is none it
// starts serveBinary, an absolute path, and waits for it at most wait.
//
// A crashed server's server.json stays in place, for the new server to take
// over its port and token.
func Ensure(stateDir, serveBinary string, wait time.Duration) (state.Server, error) {
	if server, ok := Running(stateDir); ok {
		return server, nil
	}
	deadline := time.Now().Add(wait)
	unlock, err := state.Lock(stateDir, "start", wait)
	if err != nil {
		return state.Server{}, err
	}
	defer unlock()

	// Whoever held the lock may have started one.
	if server, ok := Running(stateDir); ok {
		return server, nil
	}
	exited, err := start(stateDir, serveBinary)
	if err != nil {
		return state.Server{}, err
	}
	for failure := ""; ; {
		// A child that has exited may have done so because another server came first.
		if server, ok := Running(stateDir); ok {
			return server, nil
		}
		if failure != "" {
			return state.Server{}, errors.New(serveBinary + " " + failure + "; see " + state.LogPath(stateDir))
		}
		select {
		case how := <-exited:
			failure = "ended as it started (" + how + ")"
		case <-time.After(poll):
			if time.Now().After(deadline) {
				failure = "was not ready in time"
			}
		}
	}
}

// Running returns the server of the state folder, if it has a live one.
func Running(stateDir string) (state.Server, bool) {
	server, ok := state.ReadServer(stateDir)
	return server, ok && server.Alive()
}

// start starts the server and returns a channel that says how it ended.
func start(stateDir, serveBinary string) (exited <-chan string, err error) {
	log, err := state.OpenLog(stateDir)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, err
	}
	defer null.Close()

	// The server runs in another folder, where it cannot tell what a project's settings have put into its environment.
	notifyCommand, ignored := notifycmd.Inherited()
	if ignored != nil {
		_, _ = log.WriteString(time.Now().Format(time.RFC3339) + " " + strconv.Quote(ignored.Error()) + "\n")
	}
	child, err := os.StartProcess(serveBinary, []string{serveBinary}, &os.ProcAttr{
		// The caller's folder may be a worktree or a drive that the user wants to remove.
		Dir:   stateDir,
		Env:   append(serverEnv(os.Environ(), stateDir), notifycmd.Variable+"="+notifyCommand),
		Files: []*os.File{null, log, log},
		Sys:   proc.Detached(),
	})
	if err != nil {
		return nil, err
	}
	ended := make(chan string, 1)
	go func() {
		status, _ := child.Wait()
		ended <- status.String()
	}()
	return ended, nil
}
