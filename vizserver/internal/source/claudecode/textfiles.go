package claudecode

import (
	"path/filepath"
	"slices"
	"strings"
)

// TextFiles lists every file that can hold a text of a run, without reading the run: its journals, transcripts and
// records. Only its journal tells which transcripts count, so there can be some too many.
// It gives none if the run is no longer in all of the sessions.
func TextFiles(runID string, sessions []Session) (paths []string) {
	var agentIDs []string
	for _, session := range sessions {
		names := namesIn(session.run(runID))
		if len(names) == 0 && !session.holds(runID) {
			return nil
		}
		paths = append(paths, session.record(runID))
		for _, name := range names {
			if base, isLog := strings.CutSuffix(name, ".jsonl"); isLog {
				paths, agentIDs = append(paths, filepath.Join(session.run(runID), name)), append(agentIDs, strings.TrimPrefix(base, "agent-"))
			}
		}
	}
	var index subagentIndex
	index.scan(sessions)
	for i := 0; i < len(agentIDs); i++ { // The list grows as it is walked.
		for _, id := range index.children[agentIDs[i]] {
			if !slices.Contains(agentIDs, id) {
				agentIDs, paths = append(agentIDs, id), append(paths, subagentPaths(sessions, id)...)
			}
		}
	}
	return paths
}
