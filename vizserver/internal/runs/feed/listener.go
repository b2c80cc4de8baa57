package feed

// Listener gets every event after its snapshot.
type Listener struct {
	feed    *Feed
	ready   chan struct{}
	backlog [][]byte
	bytes   int
}

// Listen returns the present state and a listener for what follows. An event is in one or the other, never both.
func (f *Feed) Listen() (Snapshot, *Listener) {
	f.mu.Lock()
	defer f.mu.Unlock()
	snapshot := Snapshot{Sessions: make(map[string]Session, len(f.sessions))}
	for _, s := range f.sessions {
		snapshot.Sessions[s.id] = s.snapshot()
	}
	listener := &Listener{feed: f, ready: make(chan struct{}, 1)}
	if f.listeners == nil {
		f.listeners = map[*Listener]struct{}{}
	}
	f.listeners[listener] = struct{}{}
	return snapshot, listener
}

func (l *Listener) push(event []byte) {
	l.backlog, l.bytes = append(l.backlog, event), l.bytes+len(event)
	if l.bytes > maxBacklog {
		l.backlog = nil
		delete(l.feed.listeners, l)
	}
	select {
	case l.ready <- struct{}{}:
	default:
	}
}

// Ready signals that Take has something to say.
func (l *Listener) Ready() <-chan struct{} { return l.ready }

// Take returns the encoded events since the last call. It is not ok once the listener has fallen too far behind;
// its client must then start again from a snapshot.
func (l *Listener) Take() (events [][]byte, ok bool) {
	l.feed.mu.Lock()
	defer l.feed.mu.Unlock()
	_, ok = l.feed.listeners[l]
	events, l.backlog, l.bytes = l.backlog, nil, 0
	return events, ok
}

// Close ends the listening.
func (l *Listener) Close() {
	l.feed.mu.Lock()
	defer l.feed.mu.Unlock()
	delete(l.feed.listeners, l)
}
