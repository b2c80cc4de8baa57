package hub

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/parallel"
	"github.com/cwviz/cwviz/vizserver/internal/runs/catalog"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
	"github.com/cwviz/cwviz/vizserver/internal/source/kept"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

// Search says what to look for, and where.
type Search struct {
	transcript.Query
	// Run is the one run to search. With none, it is all runs of Project, or all runs.
	Run     *Run
	Project string
	// Labelled gives every hit its step's label. Where it has none of its own, that takes reading the whole run.
	Labelled bool
}

// Search looks through the runs in the list's order, and calls report after each few with the hits that are new.
func (h *Hub) Search(ctx context.Context, search Search, report func(api.Found) error) error {
	batches := h.Catalog.Batches(search.Project, search.Oldest)
	if search.Run != nil {
		batches = slices.Values([][]*catalog.Entry{{search.Run.entry}})
	}
	var found api.Found
	room := search.Limit
	for batch := range batches {
		matches := make([]transcript.Matches, len(batch))
		parallel.Each(len(batch), func(i int) { matches[i] = h.runOf(batch[i]).search(ctx, search) })
		found.Hits = []api.Hit{}
		for i := 0; i < len(batch) && !found.More; i++ {
			hits := matches[i].Hits
			if search.Limit > 0 && len(hits) > room {
				hits, found.More = hits[:room], true
			}
			if search.Labelled {
				h.runOf(batch[i]).label(hits)
			}
			found.Hits, room = append(found.Hits, hits...), room-len(hits)
			found.Runs, found.Unreadable = found.Runs+1, found.Unreadable+matches[i].Unreadable
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := report(found); err != nil || found.More {
			return err
		}
	}
	return nil
}

// SearchAll is Search with one answer, whose hits are in the order of their times also where runs went on side by side.
func (h *Hub) SearchAll(ctx context.Context, search Search) (api.Found, error) {
	all := api.Found{Hits: []api.Hit{}}
	err := h.Search(ctx, search, func(found api.Found) error {
		found.Hits = append(all.Hits, found.Hits...)
		all = found
		return nil
	})
	slices.SortStableFunc(all.Hits, func(a, b api.Hit) int { return search.CompareTimes(a.At, b.At) })
	return all, err
}

// search scans one run. It does not count as having looked at the run, so it pushes none out of those kept open.
func (r *Run) search(ctx context.Context, search Search) transcript.Matches {
	if !r.isOnlyOnDisk() {
		defer r.keepOpen()()
		return r.scan(ctx, search, nil, func(m *model) bool { return r.refresh(m, time.Now()) })
	}
	// Most runs have no hit, and scanning their files takes less than opening them.
	ruledOut, all := search.RuleOut(ctx, claudecode.TextFiles(r.ID(), r.entry.Sessions()))
	if all {
		return transcript.Matches{}
	}
	// A hit has no status, so the run is opened without judging its results, in a handle that the hub never hears of.
	files := r.hub.filesOf(r.entry)
	files.Unjudged = true
	return newRun(r.hub, r.entry, files).scan(ctx, search, ruledOut, func(m *model) bool {
		_, exists := m.refresh(time.Now())
		return exists
	})
}

// isOnlyOnDisk reports whether the run is closed, and Claude Code's files hold all that there is of it.
func (r *Run) isOnlyOnDisk() bool {
	closed := false
	_ = r.locked(func() { closed = r.model == nil })
	// A kept copy can hold what the files no longer do.
	_, err := os.Lstat(kept.Path(r.hub.StateDir, r.ID()))
	return closed && err != nil && r.handleHook != nil && len(r.entry.Sessions()) > 0
}

// scan searches the transcripts that are not ruled out, once update has reported that the run exists.
func (r *Run) scan(ctx context.Context, search Search, ruledOut map[string]bool, update func(m *model) (exists bool)) (matches transcript.Matches) {
	var agents []source.AgentFiles
	exists := false
	err := r.with(func(m *model) {
		if exists = update(m); exists {
			agents = m.source.AgentFiles()
		}
	})
	if err == nil && exists {
		left := slices.DeleteFunc(slices.Clone(agents), func(agent source.AgentFiles) bool { return len(agent.Paths) == 1 && ruledOut[agent.Paths[0]] })
		matches, _ = transcript.Search(ctx, left, search.Query)
		err = r.with(func(m *model) { matches.Hits = m.completeHits(agents, matches, search.Query) })
	}
	if err != nil {
		return transcript.Matches{Unreadable: max(1, len(agents))}
	}
	return matches
}

// completeHits says which run and step each hit is of, and adds those in results that no transcript holds.
func (m *model) completeHits(agents []source.AgentFiles, matches transcript.Matches, query transcript.Query) []api.Hit {
	worksFor := make(map[string]string, len(agents))
	for _, agent := range agents {
		worksFor[agent.AgentID] = agent.WorksFor
	}
	hits := matches.Hits
	for i := range hits {
		if step, _ := m.run.Find(worksFor[hits[i].AgentID]); step != nil {
			hits[i].Step, hits[i].Label = new(step.Index), step.Label
		}
	}
	for _, agentID := range matches.Missing {
		delete(worksFor, agentID)
	}
	for _, step := range m.run.Steps {
		if worksFor[step.Latest().AgentID] == "" {
			hits = append(hits, m.hitsInResult(step, query)...)
		}
	}
	// A run's result mostly repeats those of its agents.
	if len(hits) == 0 && m.run.End != nil && m.run.End.Result != nil {
		if excerpt, found := query.Phrase.InValues(query.Redacted(string(m.source.Details().Result))); found {
			hits = append(hits, api.Hit{Kind: api.HitResult, At: m.run.EndedAt(), Text: excerpt})
		}
	}
	for i := range hits {
		hits[i].Run, hits[i].Workflow = m.id, m.run.Name
	}
	slices.SortStableFunc(hits, func(a, b api.Hit) int { return query.CompareTimes(a.At, b.At) })
	return hits
}

func (m *model) hitsInResult(step *run.Step, query transcript.Query) []api.Hit {
	latest := step.Latest()
	excerpt, found := query.Phrase.InValues(query.Redacted(m.source.Result(step)))
	if !found {
		excerpt, found = query.Phrase.In(query.Redacted(latest.Summary))
	}
	if !found {
		return nil
	}
	_, endedAt := step.Span(latest)
	at := cmp.Or(endedAt, m.run.StartedAt)
	return []api.Hit{{AgentID: latest.AgentID, Step: new(step.Index), Label: step.Label, Kind: api.HitResult, At: at, Text: excerpt}}
}

// label gives the hits the name that their step is shown with. That takes reading the whole run, which short labels
// spare: only one that is missing, or is the start of a long prompt, gives way to a name.
func (r *Run) label(hits []api.Hit) {
	const short = 30
	if !slices.ContainsFunc(hits, func(hit api.Hit) bool { return hit.Step != nil && (hit.Label == "" || len(hit.Label) > short) }) {
		return
	}
	shown, err := r.ViewWithTokens()
	for i := range hits {
		if step := hits[i].Step; err == nil && step != nil && *step < len(shown.Steps) {
			hits[i].Label = cmp.Or(shown.Steps[*step].Name, shown.Steps[*step].Label)
		}
	}
}
