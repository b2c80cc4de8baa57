package claudecode

import (
	"cmp"
	"slices"

	"github.com/cwviz/cwviz/hookfwd/proc"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// evidence is what the files of a run say about which client could be running it. No file names that client.
type evidence struct {
	sessions   []Session
	cwd        string
	launchedAt run.Millis
	lastWrite  run.Millis
	// resumed tells that more than one client may have worked on the run.
	resumed bool
	// launcher is the process that a hook named, if one did.
	launcher *Client
	// transcripts answers the questions that cost a read, which are asked only when the rest leaves a doubt.
	transcripts interface {
		lastActivity() run.Millis
		endNoticedAt() run.Millis
		wasLeft() bool
		mayHaveSurvivedClear(changedAt run.Millis) bool
	}
}

// owner returns the client that runs the run, or nil if none can. In order of preference it is:
//
//  1. the process that launched the run, if it lives;
//  2. a living client in one of the run's sessions;
//  3. a client that cannot be proved dead, and is or may be in one of those sessions;
//  4. a client in the run's working folder that has run /clear since the launch, which a run survives;
//  5. a teammate whose session is unknown.
func (e *evidence) owner(clients []Client) *Client {
	if launcher := e.livingLauncher(clients); launcher != nil {
		return launcher
	}
	var unseen, cleared, teammate *Client
	ownerDied := e.launcher != nil
	for i := range clients {
		client := &clients[i]
		switch {
		case client.unreadable != nil:
			unseen = cmp.Or(unseen, client)
		case client.startedAfter(e.lastWrite):
			// At most it continued the session of a dead client, which does not continue the run.
		case client.sessionUnknown:
			teammate = client
		case !holdsSession(e.sessions, client):
			if client.Alive && client.startedAt != 0 && client.cwd == e.cwd && client.sessionSince > e.launchedAt {
				cleared = client
			}
		case !client.Alive:
			ownerDied = true
		case client.clockSetBack && e.transcripts.endNoticedAt() != 0:
			// Times cannot show that it came after the run, but the transcript does.
		case client.isSeen():
			return client
		default:
			unseen = client
		}
	}
	mayLive := !ownerDied || e.resumed
	switch {
	case unseen != nil && !e.endWasNoticed():
		return unseen
	case cleared != nil && mayLive && (cleared.isSeen() || !e.endWasNoticed()) && e.transcripts.mayHaveSurvivedClear(cleared.sessionSince):
		return cleared
	case teammate != nil && mayLive && !e.endWasNoticed() && !e.transcripts.wasLeft():
		return teammate
	default:
		return nil
	}
}

// endWasNoticed reports whether a client has found the run ended, and the run has written nothing since.
func (e *evidence) endWasNoticed() bool {
	noticedAt := e.transcripts.endNoticedAt()
	return noticedAt != 0 && e.transcripts.lastActivity() <= noticedAt
}

// livingLauncher returns the launcher if it lives, with the details from its session file if it has one.
func (e *evidence) livingLauncher(clients []Client) *Client {
	if e.launcher == nil || !proc.Alive(e.launcher.PID, e.launcher.procStart) {
		return nil
	}
	i := slices.IndexFunc(clients, func(client Client) bool {
		return client.PID == e.launcher.PID && !client.foreign && !client.sessionUnknown
	})
	switch {
	case i < 0:
		return e.launcher
	case clients[i].Alive:
		return &clients[i]
	default:
		return nil
	}
}

// startedAfter reports whether the client started after a file was written. File times can be a tick behind the clock.
func (c *Client) startedAfter(written run.Millis) bool {
	const tick = 20
	return c.startedAt > written+tick
}

func holdsSession(sessions []Session, client *Client) bool {
	return slices.ContainsFunc(sessions, func(s Session) bool { return s.ID() == client.SessionID })
}

// MayBeRunning reports, without reading the run, whether one of the clients could be running it.
func (s *RunFiles) MayBeRunning(clients []Client) bool {
	return slices.ContainsFunc(clients, func(client Client) bool {
		mayBeInAnySession := client.sessionSince != 0 || client.sessionUnknown || client.unreadable != nil
		return client.Alive && !client.startedAfter(s.LastWrite) && (mayBeInAnySession || holdsSession(s.Sessions, &client))
	})
}
