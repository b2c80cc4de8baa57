// Package daemon is the life of a server process: one server for a state folder, its port and token,
// when it opens a tab, and when it stops.
package daemon

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/cwviz/cwviz/hookfwd/proc"
	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/keeper"
	"github.com/cwviz/cwviz/vizserver/internal/notify"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/web/server"
)

// AnyPort lets the system pick. NoPort prefers DefaultPort, and lets the system pick when that is busy.
const (
	AnyPort     = 0
	NoPort      = -1
	DefaultPort = 8322
)

// readTimeout is how long a request may take to arrive.
const readTimeout = 10 * time.Second

// Options set up a Daemon.
type Options struct {
	Hub      *hub.Hub
	StateDir string
	Log      *slog.Logger
	Port     int
	// Host is the address to listen on; empty is loopback.
	Host       string
	AllowHosts []string
	// OnDemand marks a server that nobody started by hand, which stops once it is of no use.
	OnDemand  bool
	IdleAfter time.Duration
	// Beside starts a server even if one runs.
	Beside bool
	// Act carries out controls, unless the server is on a network.
	Act server.Actor
	// Notifier, if set, runs for as long as the server does.
	Notifier *notify.Notifier
}

// RunningError tells that a server already runs for the state folder.
type RunningError struct{ state.Server }

func (e *RunningError) Error() string {
	return fmt.Sprintf("cwviz is already running at http://%s (pid %d)", e.Address(), e.PID)
}

// Daemon is a server that is listening.
type Daemon struct {
	Options
	// Server is what server.json says of it.
	Server state.Server
	// Advertised is where people reach it, which on a network is not where its own machine does.
	Advertised string
	// OnNetwork tells that other machines can reach it.
	OnNetwork bool

	listeners []net.Listener
	handler   *server.Server
	// keeper is nil until Serve.
	keeper *keeper.Keeper
	stop   context.CancelFunc
	// expectsTabs tells that tabs of the last server may be about to reconnect.
	expectsTabs bool
	startedAt   time.Time

	mu           sync.Mutex
	stopping     bool
	sessionEnded bool
	// neededAt is when the server last had a live run, an open tab, or a hook about a launch or a session's end.
	neededAt    time.Time
	tabOpenedAt time.Time
	// recentLaunches tell a new launch from a hook that came twice.
	recentLaunches []string
}

// Listen takes a port and announces it in server.json. Connections wait until Serve.
func Listen(options Options) (*Daemon, error) {
	if err := state.Create(options.StateDir); err != nil {
		return nil, fmt.Errorf("make the state folder: %w", err)
	}
	unlock, err := state.Lock(options.StateDir, "serve", readTimeout)
	if err != nil {
		return nil, fmt.Errorf("lock the state folder: %w", err)
	}
	defer unlock()
	last, known := state.ReadServer(options.StateDir)
	if known && last.Alive() {
		if !options.Beside {
			return nil, &RunningError{last}
		}
		last = state.Server{}
	}
	d := &Daemon{Options: options, startedAt: time.Now()}
	// A server.json that names a dead process is from a crash, which had no time to say whether tabs were open.
	tabsPort := cmp.Or(last.Port, d.waitingTabsPort())
	hosts, err := d.bind(tabsPort)
	if err != nil {
		return nil, err
	}
	d.forgetWaitingTabs()
	d.expectsTabs = d.Server.Port == tabsPort
	d.Server.PID, d.Server.ProcStart, d.Server.Token = os.Getpid(), proc.Start(os.Getpid()), newToken()
	if d.Server.Port == last.Port && len(last.Token) == len(d.Server.Token) {
		d.Server.Token = last.Token
	}
	if d.OnNetwork {
		d.Act = nil
	}
	renewal, err := d.renewal()
	if err != nil {
		d.Log.Warn("open tabs will not come back after a restart", "reason", err)
	}
	d.handler = server.New(server.Options{
		Act: d.Act, Hub: d.Hub, Token: d.Server.Token, Hosts: hosts, Renewal: renewal, Hook: d.handleHook, Shutdown: d.shutdown,
	})
	if err := state.WriteServer(options.StateDir, d.Server); err != nil {
		d.closeListeners()
		return nil, fmt.Errorf("write server.json: %w", err)
	}
	return d, nil
}

func newToken() string {
	secret := make([]byte, 32)
	_, _ = rand.Read(secret)
	return hex.EncodeToString(secret)
}

// Ticket returns a secret that a page can trade, once, for the token.
func (d *Daemon) Ticket() string { return d.handler.Ticket(false) }

// Serve answers requests until the context ends, the server is told to stop, or it is of no more use.
func (d *Daemon) Serve(ctx context.Context) error {
	const drainTimeout = time.Second
	ctx, d.stop = context.WithCancel(ctx)
	defer d.stop()
	d.keeper = keeper.New(d.Hub, d.Log)
	defer d.Hub.Start()()
	var keeping sync.WaitGroup
	keeping.Go(func() { d.keeper.Run(ctx) })
	defer keeping.Wait()
	if d.Notifier != nil {
		var notifying sync.WaitGroup
		notifying.Go(func() { d.Notifier.Run(ctx) })
		defer notifying.Wait()
	}
	httpServer := &http.Server{
		Handler: d.handler, ReadHeaderTimeout: readTimeout, ReadTimeout: readTimeout, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    slog.NewLogLogger(d.Log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, len(d.listeners))
	for _, listener := range d.listeners {
		go func() { failed <- httpServer.Serve(listener) }()
	}
	err := d.runUntilStopped(ctx, failed)
	d.shutdown()
	d.noteWaitingTabs()
	// The port is given up first, so that whoever finds no server.json can take it.
	d.closeListeners()
	err = errors.Join(err, state.RemoveServer(d.StateDir, d.Server.Token))
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	_ = httpServer.Shutdown(drain)
	_ = httpServer.Close()
	return err
}

func (d *Daemon) shutdown() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stopping = true
	d.stop()
}

func (d *Daemon) closeListeners() {
	for _, listener := range d.listeners {
		_ = listener.Close()
	}
}
