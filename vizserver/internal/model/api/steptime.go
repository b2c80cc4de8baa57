package api

import "time"

// TimeAtWork is a step's time at work over all its attempts and launches. An open step's runs on to now,
// unless it waits for a usage limit.
func (s *Step) TimeAtWork(now time.Time) (took time.Duration, known bool) {
	took = time.Duration(s.DurationMS) * time.Millisecond
	if since := max(s.ActiveAt, s.StartedAt); s.Status.Open() && s.WaitsUntil == 0 && since != 0 {
		return took + max(0, now.Sub(since.Time())), true
	}
	return took, took > 0
}
