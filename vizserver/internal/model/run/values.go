package run

import (
	"strconv"
	"time"
)

// Status is the state of a run, a step or a node.
type Status string

// Statuses of a run. Running and Interrupted are also statuses of a step.
const (
	Running     Status = "running"
	Completed   Status = "completed"
	Failed      Status = "failed"
	Stopped     Status = "stopped"
	Interrupted Status = "interrupted"
)

// Statuses of a step, and so of a node.
const (
	Waiting Status = "waiting"
	Pass    Status = "pass"
	Fail    Status = "fail"
	Done    Status = "done"
	Error   Status = "error"
)

// Statuses that only a node has.
const (
	Retry   Status = "retry"
	Pending Status = "pending"
	Skipped Status = "skipped"
)

// Open reports whether work in this status is still going on.
func (s Status) Open() bool { return s == Running || s == Waiting || s == Retry }

// Millis is a time in milliseconds since the epoch. Zero means unknown, and is null in JSON.
type Millis int64

// MillisOf converts a time.
func MillisOf(t time.Time) Millis { return Millis(t.UnixMilli()) }

// Time converts back.
func (m Millis) Time() time.Time { return time.UnixMilli(int64(m)) }

// MarshalJSON writes an unknown time as null.
func (m Millis) MarshalJSON() ([]byte, error) {
	if m == 0 {
		return []byte("null"), nil
	}
	return strconv.AppendInt(nil, int64(m), 10), nil
}

// Earliest returns the earliest of the times that are known.
func Earliest(times ...Millis) Millis {
	var first Millis
	for _, t := range times {
		if t != 0 && (first == 0 || t < first) {
			first = t
		}
	}
	return first
}

// Tokens counts what model messages used.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
	// CacheWrite1h is the part of CacheWrite that is kept for an hour, and so costs more. Only prices need it.
	CacheWrite1h int64 `json:"-"`
}

// Plus returns the sum of two counts.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.Output + u.Output, t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite, t.CacheWrite1h + u.CacheWrite1h}
}

// Total is the sum of all four kinds.
func (t Tokens) Total() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// Minus returns the difference of two counts.
func (t Tokens) Minus(u Tokens) Tokens {
	return Tokens{t.Input - u.Input, t.Output - u.Output, t.CacheRead - u.CacheRead, t.CacheWrite - u.CacheWrite, t.CacheWrite1h - u.CacheWrite1h}
}
