package hub

import (
	"context"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/changes"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

// Files returns the files that the run changed.
func (r *Run) Files(ctx context.Context, query transcript.ChangesQuery) (files api.Files, err error) {
	var agents []source.AgentFiles
	var authors *changes.Authors
	err = r.readCounted(func(m *model) { agents, authors = m.source.AgentFiles(), changes.AuthorsOf(m.run, r.view(m)) })
	if err != nil {
		return files, err
	}
	read, err := transcript.Walk(ctx, agents, query.Read)
	var all []changes.Change
	for i, found := range read {
		all = append(all, found.Made...)
		// An agent that has only just started has no transcript yet.
		if found.Damaged || found.Missing && !authors.IsAtWork(agents[i].WorksFor) {
			files.Unread++
		}
	}
	files.Files = authors.Files(all)
	return files, err
}
