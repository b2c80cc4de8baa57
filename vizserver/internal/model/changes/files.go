// Package changes tells which files a run changed, who changed each, and where agents got in each other's way.
package changes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// Change is one change that a transcript shows. It does not yet say anything of its step.
type Change struct {
	api.FileChange
	Path     string
	Inferred bool
	// WorksFor is the attempt that the change counts for.
	WorksFor string
}

// Authors is what the list of files needs to know of a run. It shares nothing with the run, which may go on.
type Authors struct {
	project     string
	byAgent     map[string]author
	overlapping map[string]map[string]bool
}

type author struct {
	step   int
	label  string
	status run.Status
}

// AuthorsOf takes a run whose transcripts have been counted, and its view.
func AuthorsOf(r *run.Run, shown *api.Run) *Authors {
	a := &Authors{project: shown.Project, byAgent: make(map[string]author, len(shown.Steps)), overlapping: overlapping(r)}
	for i := range shown.Steps {
		step := &shown.Steps[i]
		label := cmp.Or(step.Name, step.Label)
		for _, earlier := range step.Earlier {
			a.byAgent[earlier.AgentID] = author{step.Index, label, earlier.Status}
		}
		a.byAgent[step.AgentID] = author{step.Index, label, step.Status}
	}
	return a
}

// IsAtWork reports whether an attempt has not ended.
func (a *Authors) IsAtWork(agentID string) bool { return a.byAgent[agentID].status.Open() }

// Files groups changes by their files.
func (a *Authors) Files(all []Change) []api.ChangedFile {
	type key struct {
		path     string
		inferred bool
	}
	files, places := []api.ChangedFile{}, map[key]int{}
	slices.SortStableFunc(all, func(x, y Change) int { return cmp.Compare(x.At, y.At) })
	for i := range all {
		change := &all[i]
		place, known := places[key{change.Path, change.Inferred}]
		if !known {
			place = len(files)
			places[key{change.Path, change.Inferred}] = place
			files = append(files, api.ChangedFile{
				Path: change.Path, Name: NameIn(a.project, change.Path), Inferred: change.Inferred, Created: change.Action == api.FileCreated,
				LineCounts: api.LineCounts{Added: new(0), Removed: new(0)},
			})
		}
		a.add(&files[place], change)
	}
	slices.SortFunc(files, func(x, y api.ChangedFile) int {
		return cmp.Or(cmp.Compare(group(&x), group(&y)), cmp.Compare(x.Path, y.Path))
	})
	return files
}

// group puts edits before inferred changes, and within each the project's files before the others.
func group(file *api.ChangedFile) (place int) {
	if file.Inferred {
		place += 2
	}
	if file.Name == file.Path {
		place++
	}
	return place
}

func (a *Authors) add(file *api.ChangedFile, change *Change) {
	by, made := a.byAgent[change.WorksFor], change.FileChange
	made.Step, made.Label, made.Dead = by.step, by.label, by.status == run.Error || by.status == run.Interrupted
	made.Overlap = !change.Inferred && a.overlapping[change.Path][change.WorksFor]
	file.Changes, file.LineCounts = append(file.Changes, made), Sum(file.LineCounts, made.LineCounts)
	file.Dead, file.Overlap = file.Dead || made.Dead, file.Overlap || made.Overlap
	if !slices.Contains(file.Agents, change.WorksFor) {
		file.Agents = append(file.Agents, change.WorksFor)
	}
}

// Sum adds up lines. A sum with a part that is not known is not known.
func Sum(a, b api.LineCounts) api.LineCounts {
	add := func(x, y *int) *int {
		if x == nil || y == nil {
			return nil
		}
		return new(*x + *y)
	}
	return api.LineCounts{Added: add(a.Added, b.Added), Removed: add(a.Removed, b.Removed), AtLeast: a.AtLeast || b.AtLeast}
}

// NameIn returns a path from a project's folder on, or as it is if it lies elsewhere.
func NameIn(project, path string) string {
	if rest, inside := strings.CutPrefix(path, project); inside && project != "" && len(rest) > 1 && (rest[0] == '/' || rest[0] == '\\') {
		return rest[1:]
	}
	return path
}
