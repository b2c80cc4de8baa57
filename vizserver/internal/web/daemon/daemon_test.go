package daemon

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

// optionsIn are those of a server on any port, as a hook would start it.
func optionsIn(t *testing.T, stateDir string) Options {
	t.Helper()
	log := slog.New(slog.DiscardHandler)
	chooser, err := graphs.NewChooser(graphs.Options{StateDir: stateDir, Log: log})
	is.New(t).NoErr(err)
	runs := hub.New(hub.Options{Config: filepath.Join(t.TempDir(), ".claude"), Graphs: chooser, Log: log})
	return Options{Hub: runs, StateDir: stateDir, Log: log, Port: AnyPort, OnDemand: true}
}

// start runs a server until stop is called or the test ends.
func start(t *testing.T, options Options) (d *Daemon, stop func()) {
	t.Helper()
	is := is.New(t)
	d, err := Listen(options)
	is.NoErr(err)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- d.Serve(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		is.NoErr(<-ended)
	})
	t.Cleanup(stop)
	return d, stop
}

// openStream does what a tab does, until the server or the test ends.
func openStream(t *testing.T, d *Daemon) {
	t.Helper()
	is := is.New(t)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+d.Server.Address()+"/api/live?token="+d.Server.Token, nil)
	is.NoErr(err)
	response, err := new(http.Transport).RoundTrip(request)
	is.NoErr(err)
	t.Cleanup(func() { _ = response.Body.Close() })
	is.Equal(response.StatusCode, http.StatusOK)
}

func TestOneServerForAStateFolder(t *testing.T) {
	is, dir := is.New(t), t.TempDir()
	first, stop := start(t, optionsIn(t, dir))
	_, err := Listen(optionsIn(t, dir))
	running, ok := errors.AsType[*RunningError](err)
	is.True(ok)
	is.Equal(running.Server, first.Server)

	beside := optionsIn(t, dir)
	beside.Beside = true
	second, stopSecond := start(t, beside)
	named, _ := state.ReadServer(dir)
	is.Equal(named, second.Server)
	stopSecond()
	first.restoreServerFile()
	named, _ = state.ReadServer(dir)
	is.Equal(named, first.Server)

	stop()
	_, ok = state.ReadServer(dir)
	is.True(!ok)
}

func TestTheNextServerWaitsWhereTabsWereLeft(t *testing.T) {
	is, dir := is.New(t), t.TempDir()
	first, stop := start(t, optionsIn(t, dir))
	secret := state.ReadRenewalSecret(dir)
	openStream(t, first)
	stop()

	second, stop := start(t, optionsIn(t, dir))
	is.Equal(second.Server.Port, first.Server.Port)
	is.True(second.expectsTabs)
	is.True(second.Server.Token != first.Server.Token)
	is.Equal(second.handler.Renewal.Secret, secret)
	stop()

	third, _ := start(t, optionsIn(t, dir))
	is.True(!third.expectsTabs) // so a launch opens its tab at once
}

func TestACrashedServersPortAndTokenAreKept(t *testing.T) {
	is, dir := is.New(t), t.TempDir()
	first, stop := start(t, optionsIn(t, dir))
	stop()
	crashed := first.Server
	crashed.PID = 1 << 30
	is.NoErr(state.WriteServer(dir, crashed))
	second, _ := start(t, optionsIn(t, dir))
	is.Equal(second.Server, first.Server)
	is.True(second.expectsTabs)
}

func TestADamagedSecretIsReplaced(t *testing.T) {
	for _, damaged := range []string{"", "{", `{"format": 1, "secret": "short"}`} {
		is, dir := is.New(t), t.TempDir()
		path := filepath.Join(dir, "renewal.json")
		is.NoErr(os.WriteFile(path, []byte(damaged), 0o600))
		d, _ := start(t, optionsIn(t, dir))
		is.Equal(len(d.handler.Renewal.Secret), 64)
		is.Equal(state.ReadRenewalSecret(dir), d.handler.Renewal.Secret)
		info, err := os.Stat(path)
		is.NoErr(err)
		is.True(runtime.GOOS == "windows" || info.Mode().Perm() == 0o600)
	}
}

func TestNoRenewalBehindAnotherProgramOnLocalhost(t *testing.T) {
	is := is.New(t)
	other, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "[::1]:0")
	if err != nil {
		t.Skip("this machine has no IPv6")
	}
	defer other.Close()
	options := optionsIn(t, t.TempDir())
	_, port, _ := net.SplitHostPort(other.Addr().String())
	options.Port, err = strconv.Atoi(port)
	is.NoErr(err)
	d, _ := start(t, options)
	is.Equal(d.handler.Renewal.Secret, "")
}

func TestABusyPortThatWasAskedForIsAnError(t *testing.T) {
	first, _ := start(t, optionsIn(t, t.TempDir()))
	options := optionsIn(t, t.TempDir())
	options.Port = first.Server.Port
	_, err := Listen(options)
	is.New(t).True(err != nil)
}

func TestWhenAServerStopsByItself(t *testing.T) {
	longAgo := time.Now().Add(-time.Hour)
	for name, c := range map[string]struct {
		prepare func(*Daemon)
		want    string
	}{
		"recently used":       {func(d *Daemon) { d.IdleAfter = time.Minute }, ""},
		"idle":                {func(d *Daemon) { d.IdleAfter = time.Nanosecond }, "it was idle"},
		"started by hand":     {func(d *Daemon) { d.IdleAfter, d.OnDemand = time.Nanosecond, false }, ""},
		"session ended":       {func(d *Daemon) { d.sessionEnded = true }, "its session ended"},
		"session just ended":  {func(d *Daemon) { d.sessionEnded, d.neededAt = true, time.Now() }, ""},
		"a tab is on its way": {func(d *Daemon) { d.sessionEnded, d.tabOpenedAt = true, time.Now() }, ""},
		"a tab is open":       {func(d *Daemon) { d.sessionEnded = true; d.Hub.Subscribe() }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			is := is.New(t)
			d, err := Listen(optionsIn(t, t.TempDir()))
			is.NoErr(err)
			defer d.closeListeners()
			d.neededAt = longAgo
			c.prepare(d)
			time.Sleep(time.Millisecond)
			is.Equal(d.stopIfUnneeded(), c.want)
			is.Equal(d.stopping, c.want != "")
		})
	}
}
