package catalog

import (
	"maps"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// Entry is what the catalog keeps of one run. It is small, so that memory does not grow with the runs that were opened.
type Entry struct {
	catalog        *Catalog
	id             string
	listed, onDisk bool

	// The rest is guarded by catalog.mu.
	removed bool
	files   claudecode.RunFiles
	// launchedAt is when a hook last announced a launch of the run.
	launchedAt time.Time
	live       bool
	// revision is that of the last change. The row is current while it has the same one.
	revision int64
	row      *api.Summary
	// unread tells that a scan has found the files changed since a reading of them last began.
	unread bool
	// sessionProject stands in for the row's project until there is a row.
	sessionProject string
}

// ID returns the run's id.
func (e *Entry) ID() string { return e.id }

// Listed reports whether the run belongs in the list. A preview does not.
func (e *Entry) Listed() bool { return e.listed }

// Sessions returns the sessions in which files of the run have been seen. The caller must not change them.
func (e *Entry) Sessions() []claudecode.Session {
	e.catalog.mu.Lock()
	defer e.catalog.mu.Unlock()
	return e.files.Sessions
}

// State is the part of an entry that changes, at one moment.
type State struct {
	// Revision rises with every change of the run.
	Revision int64
	// Row is the row that was last kept, or nil. It is out of date if it has an earlier revision.
	Row           *api.Summary
	Live, Removed bool
}

// State returns the entry as it is now.
func (e *Entry) State() State {
	e.catalog.mu.Lock()
	defer e.catalog.mu.Unlock()
	return State{e.revision, e.row, e.live, e.removed}
}

// MarkChanged gives the run a new revision, which puts its row out of date.
func (e *Entry) MarkChanged() {
	e.catalog.mu.Lock()
	defer e.catalog.mu.Unlock()
	e.markChanged()
}

func (e *Entry) markChanged() {
	e.catalog.revision++
	e.revision = e.catalog.revision
}

// SetLive notes whether the run is running. The row of a live run is read again for each list.
func (e *Entry) SetLive(live bool) {
	e.catalog.mu.Lock()
	defer e.catalog.mu.Unlock()
	e.live = live && !e.removed
}

// BeginRead notes that the run's files are about to be read, so that the next row has all that scans have seen so far.
func (e *Entry) BeginRead() {
	e.catalog.mu.Lock()
	defer e.catalog.mu.Unlock()
	e.unread = false
}

// KeepRow stores the run's row, and returns what was stored. If the files have changed since BeginRead, the row is
// out of date from the start.
func (e *Entry) KeepRow(row api.Summary) *api.Summary {
	e.catalog.mu.Lock()
	defer e.catalog.mu.Unlock()
	if last := e.row; last != nil && row.Tokens == nil && last.Status != run.Running && last.EndedAt == row.EndedAt {
		// A run that was closed and opened again has not lost its total.
		row.Tokens, row.TokensAtLeast, row.Cost, row.Unpriced = last.Tokens, last.TokensAtLeast, last.Cost, last.Unpriced
	}
	if last := e.row; last != nil && row.Provisional && !last.Provisional && isSameEnd(last, &row) {
		// It also keeps the outcome that its retrace gave. Without that it would show as failed until it was retraced again.
		row.Outcome, row.StatusText, row.Concerns, row.Provisional = last.Outcome, last.StatusText, last.Concerns, false
		row.Cause, row.SearchText = last.Cause, last.SearchText
	}
	e.row = &row
	if e.unread {
		e.markChanged()
	}
	return e.row
}

// ForgetTotals puts every row out of date, for a change of prices. It returns the runs whose rows had a total.
func (c *Catalog) ForgetTotals() (counted []*Entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, entry := range c.entries {
		entry.markChanged()
		if entry.row != nil && entry.row.Tokens != nil {
			row := *entry.row
			row.Tokens, row.TokensAtLeast, row.Cost, row.Unpriced = nil, false, api.Cost{}, nil
			entry.row, counted = &row, append(counted, entry)
		}
	}
	return counted
}

// isSameEnd reports whether two rows are of a run that ended in the same way, apart from what a retrace decides.
func isSameEnd(a, b *api.Summary) bool {
	undecided := func(concerns []api.Concern) []api.Concern {
		return slices.DeleteFunc(slices.Clone(concerns), func(c api.Concern) bool {
			return slices.Contains([]api.Concern{api.AgentDied, api.AgentStopped, api.FailingStep, api.JobThrew, api.LogsFull}, c)
		})
	}
	return a.Status != run.Running && a.Status == b.Status && a.EndedAt == b.EndedAt && a.Verdict == b.Verdict &&
		maps.Equal(a.Counts, b.Counts) && slices.Equal(undecided(a.Concerns), undecided(b.Concerns))
}

// Remove takes the run out of the catalog, and reports whether it did. A run that a hook announced within the last
// second stays, as its files may not have been written yet.
func (e *Entry) Remove() bool {
	e.catalog.mu.Lock()
	defer e.catalog.mu.Unlock()
	if e.removed || time.Since(e.launchedAt) < time.Second {
		return false
	}
	delete(e.catalog.entries, e.id)
	e.removed, e.live = true, false
	e.markChanged()
	return true
}

// hasCurrentRow reports whether the row can be used without reading. The caller holds catalog.mu.
func (e *Entry) hasCurrentRow() bool { return e.row != nil && e.row.Revision == e.revision && !e.live }
