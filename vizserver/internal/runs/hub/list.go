package hub

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/parallel"
)

// Query picks runs. Empty fields match all.
type Query struct {
	// Words must each be in the run's name, id, project or cause.
	Words                          string
	Status, Outcome, Project, Name string
	Cursor                         string
	// Limit is the size of a page; zero is no limit.
	Limit int
}

func (q *Query) matches(row *api.Summary) bool {
	is := func(want, got string) bool { return want == "" || want == got }
	if !is(q.Status, string(row.Status)) || !is(q.Outcome, string(row.Outcome)) || !is(q.Project, row.Project) || !is(q.Name, row.Name) {
		return false
	}
	if q.Words == "" {
		return true
	}
	text := strings.ToLower(strings.Join([]string{row.Name, row.ID, row.Project, row.Cause}, " "))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(q.Words)), func(word string) bool { return !strings.Contains(text, word) })
}

// List returns a page of runs: the running ones, then the newest. It reads only the runs that can be on that page.
func (h *Hub) List(q Query) (api.List, error) {
	after := top
	if q.Cursor != "" {
		var err error
		if after, err = parseRank(q.Cursor); err != nil {
			return api.List{}, err
		}
	}
	rows := h.rows(q, after)
	list := api.List{Runs: []api.Summary{}}
	for i, row := range rows {
		if i == q.Limit && q.Limit > 0 {
			list.Next = new(rankOf(rows[i-1].Summary).String())
			break
		}
		list.Runs = append(list.Runs, *row.Summary)
		row.run.queueCount(row.Summary)
	}
	return list, nil
}

type listed struct {
	*api.Summary
	run *Run
}

// rows returns, in order, the matching rows after a rank: at least one more than the limit, if there are that many.
func (h *Hub) rows(q Query, after rank) (rows []listed) {
	since := time.Now()
	h.scan(listPatience)
	candidates := h.candidates(h.clientsSince(since))
	for size := q.Limit + 1; len(candidates) > 0; size *= 2 {
		if size = min(size, len(candidates)); size < len(candidates) && q.Limit > 0 && q.Words == "" {
			tighten(candidates, size)
		}
		if q.Limit > 0 && len(rows) > q.Limit && rankOf(rows[q.Limit].Summary).compare(candidates[0].best) < 0 {
			break
		}
		batch := make([]listed, size)
		parallel.Each(len(batch), func(i int) {
			if r := candidates[i].run; q.Project == "" || r.project(since) == q.Project {
				batch[i] = listed{r.summary(since), r}
			}
		})
		for _, row := range batch {
			if row.Summary != nil && after.compare(rankOf(row.Summary)) < 0 && q.matches(row.Summary) {
				rows = append(rows, row)
			}
		}
		slices.SortFunc(rows, func(a, b listed) int { return rankOf(a.Summary).compare(rankOf(b.Summary)) })
		candidates = candidates[len(batch):]
	}
	return rows
}

// newestOf returns the matching run that started last, running or not, or nil.
func (h *Hub) newestOf(q Query) *Run {
	q.Limit = 1
	rows := h.rows(q, top)
	if len(rows) == 0 {
		return nil
	}
	if rows[0].Status == run.Running {
		if ended := h.rows(q, rank{startedAt: math.MaxInt64}); len(ended) > 0 && ended[0].StartedAt > rows[0].StartedAt {
			return ended[0].run
		}
	}
	return rows[0].run
}

func (h *Hub) newest() (*Run, error) {
	if newest := h.newestOf(Query{}); newest != nil {
		return newest, nil
	}
	return nil, fmt.Errorf("last run: %w", ErrNotFound)
}
