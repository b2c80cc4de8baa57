package hub

import "time"

// A follower is woken by file events. Events can be lost, so it also polls: soon after a change, then ever more slowly.
const (
	shortestPause = 20 * time.Millisecond
	// A live run that is on a page is polled at least every briskPause until it has been silent for briskPeriod.
	briskPause, briskPeriod = 250 * time.Millisecond, 5 * time.Second
	longestPause            = time.Second
	longestEndedPause       = 3 * time.Second
	// countDelay leaves the processor to a page that is drawing for the first time.
	countDelay = 300 * time.Millisecond
	// afterEnd is how long a run is followed after its end, as the last rows come after the record.
	afterEnd = 2 * time.Second
	// clockTick is how often what depends on the time, such as the rate of tokens, is worked out again.
	clockTick = 5 * time.Second
)

// follower keeps one run up to date while it is live or on some page.
type follower struct {
	run *Run
	// wake carries the time from which shared readings are fresh enough, as for source.Source.Poll.
	wake  chan time.Time
	pause time.Duration
	// liveAt is when the run was last seen to be running, and zero if it never was.
	startedAt, liveAt, tickedAt, changedAt time.Time
	// recounted tells that the transcripts have had their last look since the run ended.
	recounted bool
	saved     savedGraph
}

func (f *follower) loop(done <-chan struct{}) {
	r, h := f.run, f.run.hub
	defer r.closeIfUnused()
	defer h.watcher.Set(f.wake, nil)
	timer := time.NewTimer(0)
	defer timer.Stop()
	for since := f.startedAt; ; {
		moreToCount := false
		_ = r.with(func(m *model) { moreToCount = f.poll(m, since) })
		if h.followers.retire(f, func() bool { return f.isNeeded(moreToCount) }) {
			return
		}
		timer.Reset(f.nextPause(moreToCount))
		select {
		case <-done:
			return
		case since = <-f.wake:
		case now := <-timer.C:
			since = now.Add(-briskPause)
		}
	}
}

// poll reads the run once, and reports whether transcripts are still to be counted.
func (f *follower) poll(m *model, since time.Time) (moreToCount bool) {
	r, h := f.run, f.run.hub
	before := r.entry.State()
	if !r.refresh(m, since) {
		return false
	}
	now, watched := r.entry.State(), h.subscribers.watches(r.ID())
	f.pause *= 2
	if now.Revision != before.Revision || f.pause == 0 {
		f.pause, f.changedAt = shortestPause, time.Now()
	}
	if now.Live && watched && time.Since(f.tickedAt) > clockTick {
		f.tickedAt = time.Now()
		m.invalidate()
		h.changed(r.entry)
	}
	if now.Live {
		f.liveAt, f.recounted = time.Now(), false
	}
	if !r.traits.Stored {
		h.watcher.Set(f.wake, m.source.Watched())
		return false
	}
	f.publish(m)
	f.saveGraph(m)
	if now.Live {
		h.watcher.Set(f.wake, m.source.Watched())
		r.startRetrace(m)
	}
	return (watched || !f.liveAt.IsZero()) && f.startCounting(m)
}

// startCounting has the next polls count the run's transcripts, and reports whether any are left.
func (f *follower) startCounting(m *model) (moreToCount bool) {
	if !f.recounted && !f.liveAt.IsZero() && time.Since(f.liveAt) > afterEnd {
		f.recounted = true
		m.source.Recount()
	}
	if !m.counting && m.source.Uncounted() > countBatch && time.Since(f.startedAt) < countDelay {
		f.pause = countDelay / 4
		return false
	}
	m.counting = true
	return m.source.Uncounted() > 0
}

// mayStillGrow reports whether the run is live, or ended so recently that rows may still be written.
func (f *follower) mayStillGrow() bool {
	return f.run.traits.Stored && (f.run.entry.State().Live || !f.liveAt.IsZero() && !f.recounted)
}

func (f *follower) isNeeded(moreToCount bool) bool {
	r := f.run
	return !r.entry.State().Removed && (moreToCount || len(f.wake) > 0 || f.mayStillGrow() || r.hub.subscribers.watches(r.ID()))
}

func (f *follower) nextPause(moreToCount bool) time.Duration {
	r := f.run
	f.pause = min(max(f.pause, shortestPause), longestEndedPause)
	busyOnPage := r.entry.State().Live && time.Since(f.changedAt) < briskPeriod && r.hub.subscribers.watches(r.ID())
	switch {
	case moreToCount:
		return 0
	// A preview is not listed, and should follow each save at once.
	case busyOnPage, !r.entry.Listed():
		return min(f.pause, briskPause)
	case f.mayStillGrow():
		return min(f.pause, longestPause)
	default:
		return f.pause
	}
}
