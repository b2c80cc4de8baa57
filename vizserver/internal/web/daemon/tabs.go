package daemon

// This file holds what lets open tabs find and trust the next server. server.Renewal explains the exchange.

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/cwviz/cwviz/hookfwd/atomicfile"
	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/web/server"
)

const waitingFormat = 1

// waitingTabs is the content of tabs.json, which a server leaves if it stops while tabs are open. The next one removes it.
type waitingTabs struct {
	Format int `json:"format"`
	// Port is where the tabs keep asking.
	Port int `json:"port"`
}

// renewal returns the state folder's secret, which it makes if need be. With an error, the server must renew no token.
func (d *Daemon) renewal() (server.Renewal, error) {
	if !d.holdLocalhost() {
		return server.Renewal{}, fmt.Errorf("another program has port %d on ::1", d.Server.Port)
	}
	secret := state.ReadRenewalSecret(d.StateDir)
	if secret == "" {
		secret = newToken()
		if err := state.WriteRenewalSecret(d.StateDir, secret); err != nil {
			return server.Renewal{}, err
		}
	}
	return server.Renewal{Secret: secret, Port: d.Server.Port}, nil
}

// noteWaitingTabs tells the next server of the tabs that this one is leaving, if there are any.
func (d *Daemon) noteWaitingTabs() {
	// Stopping ends the tabs' streams, so they may have gone a moment ago.
	const moment = 250 * time.Millisecond
	if !d.Hub.Watched() && time.Since(d.handler.TabLeftAt()) > moment {
		return
	}
	data, err := json.Marshal(waitingTabs{Format: waitingFormat, Port: d.Server.Port})
	if err == nil {
		err = atomicfile.Write(d.waitingPath(), append(data, '\n'), 0o600)
	}
	if err != nil {
		d.Log.Warn("open tabs may not find the next server", "error", err)
	}
}

// waitingTabsPort returns the port at which the last server left tabs, or zero.
func (d *Daemon) waitingTabsPort() int {
	var tabs waitingTabs
	data, err := os.ReadFile(d.waitingPath())
	if err != nil || json.Unmarshal(data, &tabs) != nil || tabs.Format != waitingFormat {
		return 0
	}
	return tabs.Port
}

func (d *Daemon) forgetWaitingTabs() { _ = os.Remove(d.waitingPath()) }

func (d *Daemon) waitingPath() string { return filepath.Join(d.StateDir, "tabs.json") }
