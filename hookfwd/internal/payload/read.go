// Package payload reads what Claude Code writes to a hook, and parses no more of it than it must.
package payload

import (
	"bytes"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cwviz/cwviz/hookfwd/state"
)

const (
	// maxInputBytes is the most that is read in order to trim it.
	maxInputBytes = 8 * state.MaxHookBytes
	// maxKeptBytes is the size of the largest field that trimming keeps.
	maxKeptBytes = 64 << 10
)

// Payload is the JSON object that describes one hook event.
type Payload []byte

// Read returns what r gives until it ends, or until wait is over. A payload larger
// than [state.MaxHookBytes] loses its large fields. The result is empty when
// there is nothing to send.
func Read(r io.Reader, wait time.Duration) Payload {
	var received atomic.Value
	done := make(chan struct{})
	go func() {
		defer close(done)
		fill(r, &received)
	}()
	select {
	case <-done:
	case <-time.After(wait):
	}

	p, _ := received.Load().(Payload)
	switch {
	case len(p) > maxInputBytes || !bytes.HasPrefix(bytes.TrimSpace(p), []byte("{")):
		return nil
	case len(p) > state.MaxHookBytes:
		return p.trimmed()
	}
	return p
}

// fill reads r to its end or past the limit, and stores all that it has after each read.
func fill(r io.Reader, received *atomic.Value) {
	// A large buffer spares most payloads a copy, and the pages that are never written cost nothing.
	p := make(Payload, 0, 256<<10)
	for err := error(nil); err == nil && len(p) <= maxInputBytes; {
		if len(p) == cap(p) {
			p = slices.Grow(p, len(p))
		}
		var n int
		n, err = r.Read(p[len(p):cap(p)])
		p = p[:len(p)+n]
		received.Store(p)
	}
}
