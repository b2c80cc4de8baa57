package hub

import (
	"cmp"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// project returns the run's project from the least reading that tells it: its row, its session, or else the run.
func (r *Run) project(since time.Time) string {
	h := r.hub
	h.mu.Lock()
	row, sessions, known := r.row, r.sighting.Sessions, r.sessionProject
	h.mu.Unlock()
	if row == nil && known == "" && len(sessions) > 0 {
		known = h.projectOf(sessions[0].Cwd())
		h.mu.Lock()
		r.sessionProject = known
		h.mu.Unlock()
	}
	if row == nil && known != "" {
		return known
	}
	if row == nil {
		row = r.summary(since)
	}
	return cmp.Or(row, new(api.Summary)).Project
}

// Projects returns every project that has a run. It asks one run in each of Claude Code's project folders.
func (h *Hub) Projects() []string {
	since := time.Now()
	h.scan(listPatience)
	projects, samples := []string{}, map[string]*Run{}
	h.mu.Lock()
	for _, r := range h.runs {
		if r.row != nil {
			projects = append(projects, r.row.Project)
		} else if r.fromFiles {
			samples[r.sighting.Sessions[0].Project()] = r
		}
	}
	h.mu.Unlock()
	for _, r := range samples {
		projects = append(projects, r.project(since))
	}
	slices.Sort(projects)
	return slices.DeleteFunc(slices.Compact(projects), func(project string) bool { return project == "" })
}

// NewestIn returns the run of a project that started last, or nil.
func (h *Hub) NewestIn(project string) *Run { return h.newestOf(Query{Project: project}) }

// RecentIn returns a project's running runs, then at most limit others that were written to since a time.
func (h *Hub) RecentIn(project string, since time.Time, limit int) (rows []api.Summary) {
	asked := time.Now()
	h.scan(listPatience)
	for _, c := range h.candidates(h.clientsSince(asked)) {
		if !c.best.running && (limit == 0 || c.best.startedAt.Time().Before(since)) {
			break
		}
		if c.run.project(asked) != project {
			continue
		}
		if row := c.run.summary(asked); row != nil {
			if rows = append(rows, *row); !c.best.running {
				limit--
			}
		}
	}
	return rows
}
