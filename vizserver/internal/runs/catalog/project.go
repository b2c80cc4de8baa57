package catalog

import (
	"cmp"
	"slices"
	"time"

	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// projectFilter returns a test for the runs of a project, under any spelling of its path. With no project all pass.
func (c *Catalog) projectFilter(root string, since time.Time) func(*Entry) bool {
	if root == "" {
		return func(*Entry) bool { return true }
	}
	isRoot := project.SameAs(root)
	return func(entry *Entry) bool { return isRoot(c.projectOf(entry, since)) }
}

// projectOf returns a run's project from the least reading that tells it: its row, its session, or else the run.
func (c *Catalog) projectOf(entry *Entry, since time.Time) string {
	c.mu.Lock()
	row, sessions, known := entry.row, entry.files.Sessions, entry.sessionProject
	c.mu.Unlock()
	if row != nil {
		return row.Project
	}
	if known == "" && len(sessions) > 0 {
		known = sessions[0].Repository()
		c.mu.Lock()
		entry.sessionProject = known
		c.mu.Unlock()
	}
	if known != "" {
		return known
	}
	return cmp.Or(c.row(entry, since), new(api.Summary)).Project
}

// Projects returns every project that has a run. It asks one run in each of Claude Code's project folders.
func (c *Catalog) Projects() []string {
	since := time.Now()
	c.scan(listPauseFactor)
	projects, samples := []string{}, map[string]*Entry{}
	c.mu.Lock()
	for _, entry := range c.entries {
		if entry.row != nil {
			projects = append(projects, entry.row.Project)
		} else if entry.onDisk {
			samples[entry.files.Sessions[0].Project()] = entry
		}
	}
	c.mu.Unlock()
	for _, entry := range samples {
		projects = append(projects, c.projectOf(entry, since))
	}
	slices.Sort(projects)
	return slices.DeleteFunc(slices.Compact(projects), func(root string) bool { return root == "" })
}

// RecentIn returns a project's running runs, then at most limit others that were written to since a time.
func (c *Catalog) RecentIn(root string, since time.Time, limit int) (rows []api.Summary) {
	asked := time.Now()
	isInProject := c.projectFilter(root, asked)
	for _, candidate := range c.candidates(listPauseFactor, asked) {
		best := candidate.best
		if !best.running && (limit == 0 || best.startedAt.Time().Before(since)) {
			break
		}
		if !isInProject(candidate.entry) {
			continue
		}
		row := c.row(candidate.entry, asked)
		if row == nil {
			continue
		}
		rows = append(rows, *row)
		if !best.running {
			limit--
		}
	}
	return rows
}
