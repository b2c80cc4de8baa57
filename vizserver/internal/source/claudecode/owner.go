package claudecode

import (
	"slices"

	"github.com/cwviz/cwviz/hookfwd/proc"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// claim is what the files of a run say about who could be running it.
type claim struct {
	sessions   []Session
	cwd        string
	launchedAt run.Millis
	lastWrite  run.Millis
	// resumed tells that more than one client may have worked on the run.
	resumed bool
	// launcher is the process that a hook named, if one did.
	launcher *Client
	// survivedLeaving tells whether the run can have gone on in a client that changed its session at the given time.
	survivedLeaving func(changedAt run.Millis) bool
}

// owner returns the living client that runs the run, or nil.
func (c *claim) owner(clients []Client) *Client {
	if owner := c.livingLauncher(clients); owner != nil {
		return owner
	}
	var cleared *Client
	ownerDied := c.launcher != nil
	for i := range clients {
		client := &clients[i]
		switch {
		case client.unreadable != nil:
			return client
		case client.startedAfter(c.lastWrite):
			// It only continued the session of a dead client.
		case !holdsSession(c.sessions, client):
			if client.Alive && client.cwd == c.cwd && client.sessionSince > c.launchedAt {
				cleared = client
			}
		case client.Alive:
			return client
		default:
			ownerDied = true
		}
	}
	// Any client in the same folder may have run /clear, so that is the weakest sign.
	if cleared == nil || ownerDied && !c.resumed || !c.survivedLeaving(cleared.sessionSince) {
		return nil
	}
	return cleared
}

func (c *claim) livingLauncher(clients []Client) *Client {
	if c.launcher == nil || !proc.Alive(c.launcher.PID, c.launcher.procStart) {
		return nil
	}
	i := slices.IndexFunc(clients, func(client Client) bool { return client.PID == c.launcher.PID && !client.foreign })
	switch {
	case i < 0:
		return c.launcher
	case clients[i].Alive:
		return &clients[i]
	default:
		return nil
	}
}

// startedAfter allows for the clock of file times, which runs up to a tick behind.
func (c *Client) startedAfter(written run.Millis) bool {
	const tick = 20
	return c.startedAt > written+tick
}

func holdsSession(sessions []Session, client *Client) bool {
	return slices.ContainsFunc(sessions, func(s Session) bool { return s.ID() == client.SessionID })
}

// MayRun reports, without reading the run, whether one of the clients could be running it.
func (s *Sighting) MayRun(clients []Client) bool {
	return slices.ContainsFunc(clients, func(client Client) bool {
		return client.Alive && !client.startedAfter(s.LastWrite) && (client.sessionSince != 0 || client.unreadable != nil || holdsSession(s.Sessions, &client))
	})
}
