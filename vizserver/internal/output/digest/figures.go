package digest

import (
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Took is how long a run or step with this status took, or has taken so far. It is empty when that is not known.
func Took(status run.Status, startedAt, endedAt run.Millis, now time.Time) string {
	if status.Open() {
		endedAt = run.MillisOf(now)
	}
	// An agent that was cut off before its second row has left no record of when.
	if startedAt == 0 || endedAt == 0 || status == run.Interrupted && endedAt == startedAt {
		return ""
	}
	return textutil.Duration(endedAt.Time().Sub(startedAt.Time()))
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

// StepTook words a step's time at work. It is empty when that is not known.
func StepTook(step *api.Step, now time.Time) string {
	if took, known := step.TimeAtWork(now); known {
		return textutil.Duration(took)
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
		return "≥" + textutil.Compact(tokens.Total())
	default:
		return textutil.Compact(tokens.Total())
	}
}

var kindNames = [...]string{"in", "out", "cache read", "cache written"}

// TokensByKind spells a total out: "at least 2k in, 300 out, 1M cache read, 0 cache written".
func TokensByKind(tokens *run.Tokens, atLeast bool) string {
	if !TokensAreKnown(tokens, atLeast) {
		return "unknown"
	}
	var parts []string
	for i, count := range []int64{tokens.Input, tokens.Output, tokens.CacheRead, tokens.CacheWrite} {
		// Where use is missing, a zero says nothing.
		if count > 0 || !atLeast {
			parts = append(parts, textutil.Compact(count)+" "+kindNames[i])
		}
	}
	if atLeast {
		return "at least " + strings.Join(parts, ", ")
	}
	return strings.Join(parts, ", ")
}
