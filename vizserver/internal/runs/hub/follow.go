package hub

import (
	"time"
)

// A follower is woken by file events, and polls behind them: soon after a change, then ever more slowly.
const (
	shortestPause = 20 * time.Millisecond
	// A page's run is polled at briskPause until it has been silent for briskSpell.
	briskPause, briskSpell = 250 * time.Millisecond, 5 * time.Second
	longestPause           = time.Second
	longestEndedPause      = 3 * time.Second
	// countDelay leaves the processor to a page that is drawing for the first time.
	countDelay = 300 * time.Millisecond
	// endLinger is how long a run is followed after its end, as the last rows come after the record.
	endLinger = 2 * time.Second
	// clockTick is how often what depends on the time, such as the rate of tokens, is worked out again.
	clockTick = 5 * time.Second
)

// follow wakes the run's follower, or starts one. The caller holds hub.mu.
func (r *Run) follow() {
	h, now := r.hub, time.Now()
	if h.done == nil || h.stopped() || r.removed {
		return
	}
	if r.wake == nil {
		f := &follower{run: r, wake: make(chan time.Time, 1), startedAt: now, tickedAt: now}
		r.wake = f.wake
		h.workers.Go(func() { f.loop(now) })
		return
	}
	select {
	case r.wake <- now:
	default:
	}
}

// follower keeps one run up to date while it is live or on some page.
type follower struct {
	run       *Run
	wake      chan time.Time
	pause     time.Duration
	startedAt time.Time
	liveAt    time.Time
	tickedAt  time.Time
	changedAt time.Time
	// recounted tells that the transcripts have had their last look since the run ended.
	recounted bool
}

func (f *follower) loop(since time.Time) {
	r, h := f.run, f.run.hub
	defer r.closeIfUnused()
	defer h.watcher.watch(f, nil)
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		behind := false
		_ = r.with(func(m *model) { behind = f.step(m, since) })
		pause, wanted := f.next(behind)
		if !wanted {
			return
		}
		timer.Reset(pause)
		select {
		case <-h.done:
			return
		case since = <-f.wake:
		case now := <-timer.C:
			since = now.Add(-briskPause)
		}
	}
}

// step reads once, and reports whether transcripts are still to be counted.
func (f *follower) step(m *model, since time.Time) (behind bool) {
	r, h := f.run, f.run.hub
	source, isFiles := m.source.(*files)
	before := r.lastRevision()
	if !r.refresh(m, since) {
		return false
	}
	h.mu.Lock()
	live, watched := r.live, h.watchers[r.id] > 0
	if f.pause *= 2; r.revision != before || f.pause == 0 {
		f.pause, f.changedAt = shortestPause, time.Now()
	}
	if live && watched && time.Since(f.tickedAt) > clockTick {
		f.tickedAt = time.Now()
		m.invalidate()
		h.changed(r)
	}
	h.mu.Unlock()
	if live {
		f.liveAt, f.recounted = time.Now(), false
	}
	if isFiles && source.fed {
		// This saves the graph, and logs why there is none, even if no page ever asks.
		m.chosen()
	}
	if !isFiles || !watched && f.liveAt.IsZero() {
		return false
	}
	if live {
		h.watcher.watch(f, source.reader.Watched())
	} else if !f.recounted && !f.liveAt.IsZero() && time.Since(f.liveAt) > endLinger {
		f.recounted = true
		source.reader.Recount()
	}
	if !source.counting && source.reader.Uncounted() > countBatch && time.Since(f.startedAt) < countDelay {
		f.pause = countDelay / 4
		return false
	}
	source.counting = true
	return source.reader.Uncounted() > 0
}

// next returns how long to wait before the next step. Once there is no reason for one, it gives the run up.
func (f *follower) next(behind bool) (pause time.Duration, wanted bool) {
	r, h := f.run, f.run.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	watched := h.watchers[r.id] > 0
	unsettled := r.fromFiles && (r.live || !f.liveAt.IsZero() && !f.recounted)
	if r.removed || !watched && !unsettled && !behind && len(f.wake) == 0 {
		r.wake = nil
		return 0, false
	}
	f.pause = min(max(f.pause, shortestPause), longestEndedPause)
	switch {
	case behind:
		return 0, true
	case !r.listed, watched && r.live && time.Since(f.changedAt) < briskSpell:
		return min(f.pause, briskPause), true
	case unsettled:
		return min(f.pause, longestPause), true
	default:
		return f.pause, true
	}
}
