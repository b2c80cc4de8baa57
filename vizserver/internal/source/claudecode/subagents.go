package claudecode

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

// subagent is an agent that one of the run's agents started, directly or through others, as a forked skill does.
// It is in no journal and its transcript lies beside the run's folder, but what it uses belongs to the calling step.
type subagent struct {
	id    string
	facts transcript.Facts
	// returned tells that its caller has its result, so that its transcript should be complete.
	returned bool
}

// subagentIndex holds who started whom in the run's sessions. A caller's transcript names a subagent only when that
// returns, so the subagents' meta files are what finds one that is still at work.
type subagentIndex struct {
	// parents has an entry for every meta file that has been read, also when it names no parent.
	parents  map[string]string
	children map[string][]string
}

func (s Session) subagents() string { return filepath.Dir(s.runs()) }

// scan reads the meta files that are new.
func (index *subagentIndex) scan(sessions []Session) {
	const largest = 1 << 20
	if index.parents == nil {
		index.parents, index.children = map[string]string{}, map[string][]string{}
	}
	for _, session := range sessions {
		for _, name := range namesIn(session.subagents()) {
			id, isMeta := strings.CutSuffix(strings.TrimPrefix(name, "agent-"), ".meta.json")
			if _, known := index.parents[id]; known || !isMeta {
				continue
			}
			if meta, err := readJSON(filepath.Join(session.subagents(), name), largest); err == nil {
				parent := strings.Clone(meta.Get("parentAgentId").Str)
				index.parents[id], index.children[parent] = parent, append(index.children[parent], id)
			}
		}
	}
}

// followSubagents finds and reads all descendants of an agent, and reports whether anything of them has changed.
// It writes to nothing but the agent, so it can run for several at once.
func (r *Reader) followSubagents(root *agent) (changed bool) {
	addChildren := func(parentID string, returned []string) {
		for _, id := range slices.Concat(returned, r.subagents.children[parentID]) {
			if !isID(id) || r.agents.byID[id] != nil {
				continue
			}
			i := slices.IndexFunc(root.subagents, func(sub *subagent) bool { return sub.id == id })
			if i < 0 {
				i, root.subagents, changed = len(root.subagents), append(root.subagents, &subagent{id: id}), true
			}
			root.subagents[i].returned = root.subagents[i].returned || slices.Contains(returned, id)
		}
	}
	addChildren(root.id, root.facts.Subagents)
	for i := 0; i < len(root.subagents); i++ { //nolint:intrange // The list grows as it is walked.
		sub := root.subagents[i]
		changed = sub.facts.Follow(subagentPaths(r.sessions, sub.id)) || changed
		addChildren(sub.id, sub.facts.Subagents)
	}
	return changed
}

func subagentPaths(sessions []Session, id string) (paths []string) {
	for _, session := range sessions {
		paths = append(paths, filepath.Join(session.subagents(), "agent-"+id+".jsonl"))
	}
	return paths
}

// addTo adds what the subagent used to the activity of the run's agent that it works for.
func (sub *subagent) addTo(caller *run.Activity) {
	own := sub.facts.Activity()
	for _, usage := range own.Usage {
		caller.Usage = run.AddUsage(caller.Usage, usage)
	}
	caller.Recent = append(caller.Recent, own.Recent...)
	caller.Edited = append(caller.Edited, own.Edited...)
	caller.UseMissing = caller.UseMissing || own.UseMissing
	caller.UsePending = caller.UsePending || own.UsePending || sub.facts.IsEmpty()
	if caller.Tool != nil && !sub.returned {
		// The caller writes nothing while it waits, and should not seem quiet for that.
		caller.LastAt = max(caller.LastAt, own.LastAt)
	}
}
