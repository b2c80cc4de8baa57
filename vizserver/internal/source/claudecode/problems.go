package claudecode

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Problems says what could not be read, or be known.
func (r *Reader) Problems() (problems []string) {
	say := func(format string, values ...any) { problems = append(problems, fmt.Sprintf(format, values...)) }
	switch j := &r.journal; {
	case j.err != nil:
		say("The journal could not be read (%s), so steps may be missing.", reason(j.err))
	case j.skipped > 0:
		say("%s of the journal could not be read, so steps may be missing or out of date.", textutil.Count(j.skipped, "row"))
	case j.lastWrite() == 0 && r.ranAgents():
		say("The journal is missing, so steps, results and tokens may be missing too.")
	}
	if r.rewind.err != nil {
		say("The results that this rewind reused could not be read (%v), so those steps are missing.", r.rewind.err)
	}
	// A record is often caught half written while its client lives.
	if r.recordErr != nil && (r.owner == nil || !errors.Is(r.recordErr, errNotJSON)) {
		say("The record could not be read (%s), so how the run ended is not known.", reason(r.recordErr))
	}
	if r.owner != nil && r.owner.foreign {
		say("Its Claude Code runs in another container or on another machine, so its end cannot be seen unless it leaves a record.")
	}
	if r.owner != nil && r.owner.sessionUnknown {
		say("A teammate's Claude Code is running and may be this run's, so whether the run still goes on is not known.")
	}
	if r.owner != nil && r.owner.unreadable != nil {
		say("Claude Code's session files could not be read (%s), so whether the run still goes on is not known.", reason(r.owner.unreadable))
	}
	var unreadable, missing, skipped int
	var cause error
	quiet := r.isQuiet()
	for _, known := range r.agents.all {
		skipped += known.facts.DamagedRows
		if err := known.facts.Err; err != nil {
			unreadable, cause = unreadable+1, cmp.Or(cause, err)
		} else if known.transcriptMissing && quiet {
			missing++
		}
	}
	if unreadable > 0 {
		say("%s could not be read (%s), so tokens are incomplete.", textutil.Count(unreadable, "transcript"), reason(cause))
	}
	if missing > 0 {
		say("No transcript was found for %s, so tokens are incomplete.", textutil.Count(missing, "agent"))
	}
	if skipped > 0 {
		say("%s of transcripts could not be read, so tokens may be incomplete.", textutil.Count(skipped, "row"))
	}
	return problems
}

func (r *Reader) ranAgents() bool {
	return r.record != nil && len(r.record.agents) > 0 ||
		slices.ContainsFunc(namesIn(r.Session().run(r.id)), func(name string) bool { return strings.HasPrefix(name, "agent-") && strings.HasSuffix(name, ".jsonl") })
}

// isQuiet tells that whatever was going to be flushed has been.
func (r *Reader) isQuiet() bool { return time.Since(r.journal.lastWrite().Time()) > flushLinger }

func reason(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return err.Error()
}
