package claudecode

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

// Pages returns the transcript of an agent of this run, or of an agent that one of them forked.
func (r *Reader) Pages(agentID string) (transcript.Pages, bool) {
	if !isID(agentID) {
		return transcript.Pages{}, false
	}
	r.subagents.scan(r.sessions)
	var pages transcript.Pages
	switch {
	case r.agents.byID[agentID] != nil:
		pages = transcript.NewPages(r.transcriptPaths(agentID))
	case slices.ContainsFunc(r.agents.all, func(root *agent) bool { return slices.Contains(r.forksOf(root), agentID) }):
		pages = transcript.NewPages(subagentPaths(r.sessions, agentID))
	default:
		return pages, false
	}
	for _, session := range r.sessions {
		pages.Sessions = append(pages.Sessions, string(session))
	}
	for _, id := range r.subagents.children[agentID] {
		if isID(id) && r.agents.byID[id] == nil {
			pages.Forks = append(pages.Forks, source.AgentFiles{AgentID: id, Paths: subagentPaths(r.sessions, id)})
		}
	}
	return pages, true
}
