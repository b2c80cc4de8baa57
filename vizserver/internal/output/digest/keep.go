package digest

import (
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// Keeping says in a few words whether cwviz has a copy of a run, or nothing if it has none.
func Keeping(r *api.Summary) string {
	switch {
	case r.Kept:
		return "kept"
	case r.KeptEarlier:
		return "kept as it was before it went on"
	default:
		return ""
	}
}

// Expiry says that Claude Code is about to delete a run, and how to keep it. It is nothing for any other run.
func Expiry(r *api.Run, now time.Time) string {
	if r.ExpiresAt == 0 {
		return ""
	}
	when := "at any time now"
	if at := r.ExpiresAt.Time(); at.After(now) {
		when = "from " + at.Format("2 Jan 15:04")
	}
	return "About to expire: Claude Code may delete this run " + when + `. "cwviz-serve keep ` + r.ID + `" keeps it.`
}
