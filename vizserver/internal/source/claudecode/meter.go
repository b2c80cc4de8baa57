package claudecode

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/parallel"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

// A Meter adds up what a run's agents have used, for a process that lives for one tool call. It is kept as JSON from
// one such process to the next, and reads only the transcripts that have changed since. It holds no text of theirs.
// The zero value has read nothing.
type Meter struct {
	// Sessions are those that hold the run's files: after /clear there are several.
	Sessions []Session `json:"sessions"`
	// Agents is by id, and has the subagents that they started too. One whose transcript is deleted stays.
	Agents map[string]*Metered `json:"agents"`
}

// Metered is what one agent has used.
type Metered struct {
	// Bytes and Modified are sums over its transcript's files, as they were before they were read.
	Bytes    int64       `json:"bytes"`
	Modified int64       `json:"modified"`
	Usage    []run.Usage `json:"usage,omitempty"`
	// Damaged tells that a row or a file could not be read.
	Damaged bool `json:"damaged,omitempty"`
	// Starts and Subagents are MayHaveSubagents and Subagents of transcript.Facts.
	Starts    bool     `json:"starts,omitempty"`
	Subagents []string `json:"subagents,omitempty"`
}

// The hook of a tool call comes before the message that makes the call is flushed, which takes about 100 ms.
const (
	callPatience = 300 * time.Millisecond
	// firstCallPatience is for an agent of which no use at all is on disk yet.
	firstCallPatience = 3 * time.Second
	flushPoll         = 10 * time.Millisecond
)

// RunOfAgent returns the run that has a file of the hook's agent in the hook's session, or nothing.
func (h *Hook) RunOfAgent() (runID string) {
	for _, id := range namesIn(h.Session.runs()) {
		if isID(id) && (exists(h.Session.agent(id, h.AgentID, ".meta.json")) || exists(h.Session.AgentTranscript(id, h.AgentID))) {
			return id
		}
	}
	return ""
}

// HasEndedSince reports whether a launch of a run has left its record in the session after a time.
func (s Session) HasEndedSince(runID string, since time.Time) bool {
	info, err := os.Lstat(s.record(runID))
	return err == nil && info.ModTime().After(since)
}

// Update brings the meter up to date for a hook of one of the run's agents. Given the id of the hook's tool call,
// it first waits briefly for the message that makes it. It returns how many transcripts it read.
func (m *Meter) Update(runID string, hook *Hook, callID string) (read int, err error) {
	if m.Agents == nil {
		m.Agents = map[string]*Metered{}
	}
	maps.DeleteFunc(m.Agents, func(_ string, agent *Metered) bool { return agent == nil })
	if !slices.Contains(m.Sessions, hook.Session) {
		m.Sessions = append(search(runID, append(m.Sessions, hook.Session)), hook.Session)
		slices.Sort(m.Sessions)
		m.Sessions = slices.Compact(m.Sessions)
	}
	writers := slices.DeleteFunc(slices.Clone(m.Sessions), func(s Session) bool {
		// The folder that a link leads to is read once, under the first of its names.
		target, _ := filepath.EvalSymlinks(s.run(runID))
		return s.linksTo(runID) && slices.ContainsFunc(m.Sessions, func(other Session) bool { return other.run(runID) == target })
	})
	pathsOf := func(agentID string) (paths []string) {
		for _, session := range writers {
			paths = append(paths, session.AgentTranscript(runID, agentID))
		}
		return paths
	}
	if callID != "" {
		m.Agents[hook.AgentID], read = awaitCall(pathsOf(hook.AgentID), callID), 1
	}
	var ids []string
	for _, session := range writers {
		files, err := os.ReadDir(session.run(runID))
		if err != nil && !os.IsNotExist(err) {
			return read, err
		}
		for _, file := range files {
			if id, ok := strings.CutSuffix(strings.TrimPrefix(file.Name(), "agent-"), ".jsonl"); ok && strings.HasPrefix(file.Name(), "agent-") {
				ids = append(ids, id)
			}
		}
	}
	return read + m.readChanged(ids, pathsOf) + m.readSubagents(ids), nil
}

// readSubagents reads the descendants of some agents, as followSubagents does for a view.
func (m *Meter) readSubagents(parents []string) (read int) {
	var index subagentIndex
	seen := map[string]bool{}
	for _, id := range parents {
		seen[id] = true
	}
	for len(parents) > 0 {
		var children []string
		for _, id := range parents {
			if parent := m.Agents[id]; parent != nil && parent.Starts {
				if index.parents == nil {
					index.scan(m.Sessions)
				}
				children = slices.Concat(children, parent.Subagents, index.children[id])
			}
		}
		parents = slices.DeleteFunc(children, func(id string) bool {
			known := seen[id]
			seen[id] = true
			return known || !isID(id)
		})
		read += m.readChanged(parents, func(id string) (paths []string) {
			for _, session := range m.Sessions {
				paths = append(paths, filepath.Join(session.subagents(), "agent-"+id+".jsonl"))
			}
			return paths
		})
	}
	return read
}

func (m *Meter) readChanged(ids []string, pathsOf func(agentID string) []string) (read int) {
	changed := make([]*Metered, len(ids))
	parallel.Each(len(ids), func(i int) {
		paths := pathsOf(ids[i])
		now, last := stampAll(paths), m.Agents[ids[i]]
		if last == nil || last.Damaged || now.Bytes >= last.Bytes && (now.Bytes != last.Bytes || now.Modified != last.Modified) {
			var facts transcript.Facts
			facts.Follow(paths)
			changed[i] = now.with(&facts)
		}
	})
	for i, now := range changed {
		if now != nil {
			m.Agents[ids[i]] = now
			read++
		}
	}
	return read
}

// awaitCall reads a transcript until it has a tool call, or patience ends.
func awaitCall(paths []string, callID string) *Metered {
	var facts transcript.Facts
	for began := time.Now(); ; time.Sleep(flushPoll) {
		now := stampAll(paths)
		facts.Follow(paths)
		now, patience := now.with(&facts), callPatience
		if len(now.Usage) == 0 {
			patience = firstCallPatience
		}
		if time.Since(began) > patience || slices.ContainsFunc(facts.OpenCalls, func(call transcript.Call) bool { return call.ID == callID }) {
			return now
		}
	}
}

func stampAll(paths []string) *Metered {
	var stamped Metered
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil {
			stamped.Bytes, stamped.Modified = stamped.Bytes+info.Size(), stamped.Modified+info.ModTime().UnixMicro()
		}
	}
	return &stamped
}

func (m *Metered) with(facts *transcript.Facts) *Metered {
	m.Usage, m.Damaged = facts.Activity().Usage, facts.DamagedRows > 0 || facts.Err != nil
	m.Starts, m.Subagents = facts.MayHaveSubagents, facts.Subagents
	return m
}
