package digest

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// Duration gives "850ms", "4.2s", "3m 07s", "2h 05m" or "3d 4h".
func Duration(d time.Duration) string {
	seconds := int(d / time.Second)
	switch minutes, hours := seconds/60, seconds/3600; {
	case seconds < 1:
		return fmt.Sprintf("%dms", max(0, d.Milliseconds()))
	case seconds < 10:
		return d.Truncate(time.Second / 10).String()
	case minutes < 1:
		return fmt.Sprintf("%ds", seconds)
	case hours < 1:
		return fmt.Sprintf("%dm %02ds", minutes, seconds%60)
	case hours < 48:
		return fmt.Sprintf("%dh %02dm", hours, minutes%60)
	default:
		return fmt.Sprintf("%dd %dh", hours/24, hours%24)
	}
}

// Took is how long a run or step with this status took, or has taken so far. It is empty when that is not known.
func Took(status run.Status, startedAt, endedAt run.Millis, now time.Time) string {
	if status.Open() {
		endedAt = run.MillisOf(now)
	}
	// An agent that was cut off before its second row has left no record of when.
	if startedAt == 0 || endedAt == 0 || status == run.Interrupted && endedAt == startedAt {
		return ""
	}
	return Duration(endedAt.Time().Sub(startedAt.Time()))
}

// RunTook is Took for a run. The clock of one that cannot be seen stops at its last sign of life.
func RunTook(row *api.Summary, now time.Time) string {
	return Took(row.Status, row.StartedAt, row.EndedAt, LastSeen(row, now))
}

// LastSeen is the latest time at which a run is known to have been as it is shown: now, unless it cannot be seen.
func LastSeen(row *api.Summary, now time.Time) time.Time {
	if row.UnseenSince != 0 {
		return row.UnseenSince.Time()
	}
	return now
}

// StepTime is a step's time at work over all its attempts and launches. An open step's runs on to now,
// unless it waits for a usage limit.
func StepTime(step *api.Step, now time.Time) (took time.Duration, known bool) {
	took = time.Duration(step.DurationMS) * time.Millisecond
	if since := max(step.ActiveAt, step.StartedAt); step.Status.Open() && step.WaitsUntil == 0 && since != 0 {
		return took + max(0, now.Sub(since.Time())), true
	}
	return took, took > 0
}

// StepTook words StepTime. It is empty when that is not known.
func StepTook(step *api.Step, now time.Time) string {
	if took, known := StepTime(step, now); known {
		return Duration(took)
	}
	return ""
}

// Tokens gives a total such as "1.2k", or "≥1.2k" when some use is missing from the files.
// It is empty when nothing is known, which includes "at least 0".
func Tokens(tokens *run.Tokens, atLeast bool) string {
	switch {
	case !TokensAreKnown(tokens, atLeast):
		return ""
	case atLeast:
		return "≥" + Compact(tokens.Total())
	default:
		return Compact(tokens.Total())
	}
}

// TokensByKind spells a total out: "at least 2k in, 300 out, 1M cache read, 0 cache written".
func TokensByKind(tokens *run.Tokens, atLeast bool) string {
	if !TokensAreKnown(tokens, atLeast) {
		return "unknown"
	}
	var parts []string
	for i, count := range []int64{tokens.Input, tokens.Output, tokens.CacheRead, tokens.CacheWrite} {
		// Where use is missing, a zero says nothing.
		if count > 0 || !atLeast {
			parts = append(parts, Compact(count)+" "+[]string{"in", "out", "cache read", "cache written"}[i])
		}
	}
	if atLeast {
		return "at least " + strings.Join(parts, ", ")
	}
	return strings.Join(parts, ", ")
}

// Compact gives "999", "1.2k", "120k" or "3.4M".
func Compact(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	value, units := float64(n)/1000, "kMB"
	for value >= 999.5 && len(units) > 1 {
		value, units = value/1000, units[1:]
	}
	decimals := 1
	if value >= 100 {
		decimals = 0
	}
	return strings.TrimSuffix(strconv.FormatFloat(value, 'f', decimals, 64), ".0") + units[:1]
}
