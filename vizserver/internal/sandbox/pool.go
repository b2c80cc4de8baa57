package sandbox

import (
	"context"
	"sync"
	"time"
)

const (
	maxProcesses = 3
	// patience is how long a retrace waits for a busy process before it takes another, where it has to start over.
	patience = 100 * time.Millisecond
	// linger is how long a process outlives its last retrace, ready for the next.
	linger = 5 * time.Second
)

// A pool holds the processes for retraces. All share the first for as long as it answers promptly.
type pool struct {
	slots [maxProcesses]slot
	// mu guards what the slots say it does.
	mu sync.Mutex
	// released is closed and replaced whenever a slot is released.
	released chan struct{}
}

var workers = &pool{released: make(chan struct{})}

// A slot is a place for a process.
type slot struct {
	// process belongs to whoever has taken the slot.
	process *retraceProcess

	// The pool's mutex guards the rest.
	takenAt time.Time // zero while the slot is free
	// residents holds the ids of the retraces that were last fed here, and forgotten those that the process can drop.
	residents map[uint64]bool
	forgotten []uint64
	retire    *time.Timer
}

func (s *slot) start() (err error) {
	if s.process == nil {
		s.process, err = startProcess[retraceRequest, traceChanges](retraceWork)
	}
	return err
}

func (s *slot) stop() {
	if s.process != nil {
		s.process.stop()
		s.process = nil
	}
}

// take waits for a slot: the retrace's own or the first, or any other once that one has been busy too long.
func (p *pool) take(ctx context.Context, own *slot) (*slot, error) {
	for ctx.Err() == nil {
		p.mu.Lock()
		s, wait := p.choose(own)
		if s != nil {
			s.takenAt = time.Now()
		}
		released := p.released
		p.mu.Unlock()
		if s != nil {
			return s, nil
		}
		select {
		case <-released:
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

// choose returns a free slot, or else how long to wait before choosing again.
func (p *pool) choose(own *slot) (*slot, time.Duration) {
	for i := -1; i < len(p.slots); i++ {
		s := own
		if i >= 0 {
			s = &p.slots[i]
		}
		if s == nil {
			continue
		}
		if s.takenAt.IsZero() {
			return s, 0
		}
		if left := patience - time.Since(s.takenAt); left > 0 {
			return nil, left
		}
	}
	return nil, retraceTime
}

func (p *pool) release(s *slot) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s.takenAt = time.Time{}
	close(p.released)
	p.released = make(chan struct{})
	p.retireIfEmpty(s)
}

// settle notes that a retrace lives in a slot.
func (p *pool) settle(s *slot, id uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.residents == nil {
		s.residents = map[uint64]bool{}
	}
	s.residents[id] = true
}

// forget notes that a retrace has left a slot.
func (p *pool) forget(s *slot, id uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(s.residents, id)
	s.forgotten = append(s.forgotten, id)
	p.retireIfEmpty(s)
}

func (p *pool) takeForgotten(s *slot) []uint64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	ids := s.forgotten
	s.forgotten = nil
	return ids
}

// retireIfEmpty stops a slot's process after a while, unless a retrace comes first.
func (p *pool) retireIfEmpty(s *slot) {
	if len(s.residents) > 0 {
		return
	}
	if s.retire != nil {
		s.retire.Stop()
	}
	s.retire = time.AfterFunc(linger, func() {
		var idle slot
		p.mu.Lock()
		if len(s.residents) == 0 && s.takenAt.IsZero() {
			idle.process, s.process, s.forgotten = s.process, nil, nil
		}
		p.mu.Unlock()
		idle.stop()
	})
}
