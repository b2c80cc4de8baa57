package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/parallel"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// ErrBadCursor tells that a cursor did not come from a list.
var ErrBadCursor = errors.New("not a cursor of this list")

// rank is a run's place in the list.
type rank struct {
	running   bool
	startedAt run.Millis
	id        string
}

// top comes before every run.
var top = rank{running: true, startedAt: math.MaxInt64}

func rankOf(row *api.Summary) rank { return rank{row.Status == run.Running, row.StartedAt, row.ID} }

func (a rank) compare(b rank) int {
	switch {
	case a.running == b.running:
		return cmp.Or(cmp.Compare(b.startedAt, a.startedAt), cmp.Compare(a.id, b.id))
	case a.running:
		return -1
	default:
		return 1
	}
}

func (a rank) String() string { return fmt.Sprintf("%t_%d_%s", a.running, a.startedAt, a.id) }

func parseRank(cursor string) (rank, error) {
	parts := strings.SplitN(cursor, "_", 3)
	if len(parts) != 3 {
		return top, ErrBadCursor
	}
	startedAt, err := strconv.ParseInt(parts[1], 10, 64)
	if err != nil {
		return top, ErrBadCursor
	}
	return rank{parts[0] == "true", run.Millis(startedAt), parts[2]}, nil
}

// candidate is a run with the best rank that it can turn out to have once it is read.
type candidate struct {
	entry *Entry
	best  rank
	// files is set while best rests only on when the files were written: a run began no later than that.
	files *claudecode.RunFiles
}

// candidates returns the listed runs, the best first. since is as for Options.ReadRow.
func (c *Catalog) candidates(pauseFactor int, since time.Time) []candidate {
	c.scan(pauseFactor)
	clients := c.clientsSince(since)
	c.mu.Lock()
	all := make([]candidate, 0, len(c.entries))
	for _, e := range c.entries {
		switch {
		case !e.listed:
		case e.hasCurrentRow():
			all = append(all, candidate{e, rankOf(e.row), nil})
		case !e.onDisk, e.live, e.files.LastWrite == 0, e.files.MayBeRunning(clients[e.files.Sessions[0].Config()]):
			all = append(all, candidate{e, top, nil})
		default:
			all = append(all, candidate{e, rank{startedAt: e.files.LastWrite}, new(e.files)})
		}
	}
	c.mu.Unlock()
	sortCandidates(all)
	return all
}

func sortCandidates(all []candidate) {
	slices.SortFunc(all, func(a, b candidate) int { return a.best.compare(b.best) })
}

// rankByStarts makes sure that the first few candidates are first by the start times in their files. File times
// say too little in a folder that was copied, and such a start costs far less to read than its run.
func rankByStarts(all []candidate, few int, startOf func(*claudecode.RunFiles) run.Millis) {
	for size := 4 * few; slices.ContainsFunc(all[:few], func(c candidate) bool { return c.files != nil }); size *= 4 {
		parallel.Each(min(size, len(all)), func(i int) {
			if c := &all[i]; c.files != nil {
				c.best.startedAt, c.files = run.Earliest(c.best.startedAt, startOf(c.files)), nil
			}
		})
		sortCandidates(all)
	}
}
