package catalog

import (
	"math"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/parallel"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// List returns a page of runs: the running ones, then the newest. It reads only the runs that can be on that page.
// A bad filter gives an *api.Fault that names it.
func (c *Catalog) List(q Query) (api.List, error) {
	if err := q.normalize(); err != nil {
		return api.List{}, err
	}
	after := top
	if q.Cursor != "" {
		var err error
		after, err = parseRank(q.Cursor)
		if err != nil {
			return api.List{}, err
		}
	}
	rows := c.rows(q, after)
	list := api.List{Runs: []api.Summary{}}
	for i, row := range rows {
		if i == q.Limit && q.Limit > 0 {
			list.Next = new(rankOf(rows[i-1].Summary).String())
			break
		}
		list.Runs = append(list.Runs, *row.Summary)
		c.options.Listed(row.entry, row.Summary)
	}
	return list, nil
}

// Newest returns the run with a name, or in a project, that started last, whether it is running or not.
// Either may be empty. It returns nil if there is none.
func (c *Catalog) Newest(name, project string) *Entry {
	q := Query{Name: name, Project: project, Limit: 1, onlyToFind: true}
	rows := c.rows(q, top)
	if len(rows) == 0 {
		return nil
	}
	if rows[0].Status == run.Running {
		if ended := c.rows(q, rank{startedAt: math.MaxInt64}); len(ended) > 0 && ended[0].StartedAt > rows[0].StartedAt {
			return ended[0].entry
		}
	}
	return rows[0].entry
}

// MayBeRunning returns the runs on disk that a living client could be running. It reads none of them.
func (c *Catalog) MayBeRunning() (entries []*Entry) {
	for _, candidate := range c.candidates(lookupPauseFactor, time.Now()) {
		if candidate.best.running && candidate.entry.onDisk {
			entries = append(entries, candidate.entry)
		}
	}
	return entries
}

type listedRow struct {
	*api.Summary
	entry *Entry
}

// rows returns, in order, the matching rows after a rank: at least one more than the limit, if there are that many.
//
// It reads candidates in batches that double, best first, and stops when no unread one could enter the page.
func (c *Catalog) rows(q Query, after rank) (rows []listedRow) {
	since := time.Now()
	candidates := c.candidates(listPauseFactor, since)
	isInProject := c.projectFilter(q.Project, since)
	for size := q.Limit + 1; len(candidates) > 0; size *= 2 {
		size = min(size, len(candidates))
		if size < len(candidates) && q.Limit > 0 && q.Words == "" {
			rankByStarts(candidates, size, (*claudecode.RunFiles).RecordedStart)
		}
		if q.Limit > 0 && len(rows) > q.Limit && rankOf(rows[q.Limit].Summary).compare(candidates[0].best) < 0 {
			break
		}
		batch := make([]listedRow, size)
		parallel.Each(len(batch), func(i int) {
			if entry := candidates[i].entry; isInProject(entry) {
				batch[i] = listedRow{c.row(entry, since), entry}
			}
		})
		parallel.Each(len(batch), func(i int) {
			if row := batch[i]; row.Summary != nil && q.mayDependOnRetrace(row.Summary) && after.compare(rankOf(row.Summary)) < 0 {
				c.options.Retrace(row.entry, row.Summary, since)
				batch[i].Summary = c.row(row.entry, since)
			}
		})
		for _, row := range batch {
			if row.Summary != nil && after.compare(rankOf(row.Summary)) < 0 && q.matches(row.Summary) {
				rows = append(rows, row)
			}
		}
		slices.SortFunc(rows, func(a, b listedRow) int { return rankOf(a.Summary).compare(rankOf(b.Summary)) })
		candidates = candidates[len(batch):]
	}
	return rows
}

// row returns a run's current row, or nil if the run is gone.
func (c *Catalog) row(entry *Entry, since time.Time) *api.Summary {
	c.mu.Lock()
	row, current := entry.row, entry.hasCurrentRow()
	c.mu.Unlock()
	if current {
		return row
	}
	return c.options.ReadRow(entry, since)
}
