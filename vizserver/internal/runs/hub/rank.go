package hub

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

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
	run  *Run
	best rank
	// loose is set while best rests only on the time of the files.
	loose *claudecode.Sighting
}

func (h *Hub) candidates(clients map[string][]claudecode.Client) []candidate {
	h.mu.Lock()
	all := make([]candidate, 0, len(h.runs))
	for _, r := range h.runs {
		switch {
		case !r.listed:
		case r.row != nil && r.row.Revision == r.revision && !r.live:
			all = append(all, candidate{r, rankOf(r.row), nil})
		case !r.fromFiles, r.live, r.sighting.LastWrite == 0, r.sighting.MayRun(clients[r.sighting.Sessions[0].Config()]):
			all = append(all, candidate{r, top, nil})
		default:
			all = append(all, candidate{r, rank{startedAt: r.sighting.LastWrite}, new(r.sighting)})
		}
	}
	h.mu.Unlock()
	sortCandidates(all)
	return all
}

func sortCandidates(all []candidate) {
	slices.SortFunc(all, func(a, b candidate) int { return a.best.compare(b.best) })
}

// tighten makes sure that the first few candidates are first by their records, which cost far less than their runs to read.
func tighten(all []candidate, few int) {
	for size := 4 * few; slices.ContainsFunc(all[:few], func(c candidate) bool { return c.loose != nil }); size *= 4 {
		parallel.Each(min(size, len(all)), func(i int) {
			if c := &all[i]; c.loose != nil {
				c.best.startedAt, c.loose = run.Earliest(c.best.startedAt, c.loose.RecordedStart()), nil
			}
		})
		sortCandidates(all)
	}
}
