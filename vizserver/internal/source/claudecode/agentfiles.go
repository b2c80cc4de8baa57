package claudecode

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

// AgentFiles implements source.Source.
func (s *Source) AgentFiles() []source.AgentFiles { return s.reader.AgentFiles() }

// AgentFiles lists the transcripts of the journal's agents, each followed by those of the agents that it forked.
func (r *Reader) AgentFiles() []source.AgentFiles {
	r.subagents.scan(r.sessions)
	sessions := make([]string, len(r.sessions))
	for i, session := range r.sessions {
		sessions[i] = string(session)
	}
	all := make([]source.AgentFiles, 0, len(r.agents.all))
	for _, root := range r.agents.all {
		if !isID(root.id) {
			continue
		}
		all = append(all, source.AgentFiles{AgentID: root.id, WorksFor: root.id, Paths: r.transcriptPaths(root.id), Sessions: sessions})
		for _, id := range r.forksOf(root) {
			all = append(all, source.AgentFiles{AgentID: id, WorksFor: root.id, Paths: subagentPaths(r.sessions, id), Sessions: sessions})
		}
	}
	return all
}

// forksOf returns an agent's descendants: those that meta files name, and those that reading its transcript has found.
func (r *Reader) forksOf(root *agent) (ids []string) {
	add := func(more ...string) {
		for _, id := range more {
			if isID(id) && r.agents.byID[id] == nil && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	add(r.subagents.children[root.id]...)
	for _, sub := range root.subagents {
		add(sub.id)
	}
	for i := 0; i < len(ids); i++ { //nolint:intrange // The list grows as it is walked.
		add(r.subagents.children[ids[i]]...)
	}
	return ids
}

// FirstAgentStart returns when the transcript of the journal's first agent begins, or zero. It dates a run with no record.
func (s *RunFiles) FirstAgentStart() (start run.Millis) {
	for _, session := range s.Sessions {
		if id := firstText(session.journal(s.ID), "agentId"); isID(id) {
			start = run.Earliest(start, transcript.ParseTime(firstText(session.agent(s.ID, id, ".jsonl"), "timestamp")))
		}
	}
	return start
}
