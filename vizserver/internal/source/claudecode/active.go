package claudecode

// ActiveSessions tells which sessions can have new runs, so that new runs are found without scanning every session.
// Only a client that is at work can launch one.
type ActiveSessions struct {
	known map[sessionKey]sessionState
}

type sessionKey struct{ config, sessionID string }

// sessionState is a session's client as it was at the last call, and the folders that the session was found in.
type sessionState struct {
	client   Client
	sessions []Session
}

// Sessions returns the sessions of the clients that are at work, or have been since the last call.
func (s *ActiveSessions) Sessions(clientsByConfig map[string][]Client) (sessions []Session) {
	known := map[sessionKey]sessionState{}
	for config, clients := range clientsByConfig {
		for _, client := range clients {
			key := sessionKey{config, client.SessionID}
			last := s.known[key]
			if client != last.client || client.Alive && !client.idle {
				if len(last.sessions) == 0 || !last.sessions[0].Exists() {
					last.sessions = FindSessions(config, client.SessionID)
				}
				sessions = append(sessions, last.sessions...)
			}
			// A dead client's file can name the same session as a living one's.
			if _, shared := known[key]; !shared || client.Alive {
				known[key] = sessionState{client, last.sessions}
			}
		}
	}
	s.known = known
	return sessions
}
