package claudecode

// Scout tells which sessions can have new runs, so that finding those needs no scan of all.
type Scout struct {
	known map[scouted]scouting
}

type scouted struct{ config, sessionID string }

type scouting struct {
	client   Client
	sessions []Session
}

// Sessions returns the sessions of the clients that are at work, or have been since the last call.
func (s *Scout) Sessions(clientsByConfig map[string][]Client) (sessions []Session) {
	known := map[scouted]scouting{}
	for config, clients := range clientsByConfig {
		for _, client := range clients {
			key := scouted{config, client.SessionID}
			last := s.known[key]
			if client != last.client || client.Alive && !client.idle {
				if len(last.sessions) == 0 || !last.sessions[0].Exists() {
					last.sessions = FindSessions(config, client.SessionID)
				}
				sessions = append(sessions, last.sessions...)
			}
			if _, shared := known[key]; !shared || client.Alive {
				known[key] = scouting{client, last.sessions}
			}
		}
	}
	s.known = known
	return sessions
}
