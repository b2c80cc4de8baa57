package claudecode

import "slices"

// respawns holds the restarts that the journal hides. Some clients restart an agent under a new key, often with no
// start row, so that the first agent seems to run for ever while a second step finishes.
type respawns struct {
	// calls maps the key of a restart to that of the call which it belongs to.
	calls map[string]string
	// replaced are the agents that were found to have been restarted so.
	replaced map[string]bool
	// searchedAgents and searchedRecord are what the last search had to go on.
	searchedAgents int
	searchedRecord *record
}

// joinRespawns makes each hidden restart a further attempt of the call that it restarted.
func (r *Reader) joinRespawns() {
	seen := &r.journal.respawns
	if seen.searchedRecord != r.record {
		seen.searchedAgents, seen.searchedRecord = 0, r.record
	}
	for i := seen.searchedAgents; i < len(r.agents.all); i++ {
		later := r.agents.all[i]
		if later.started && (r.record == nil || !r.record.restarted[later.id]) {
			continue
		}
		if earlier := r.restartedBy(later, r.agents.all[:i]); earlier != nil {
			r.join(earlier, later)
		}
	}
	seen.searchedAgents = len(r.agents.all)
}

// restartedBy returns the agent that a later one took over from, or nil. That is an agent which never ended, had the
// same prompt, and wrote nothing after the later one began.
func (r *Reader) restartedBy(later *agent, before []*agent) (earlier *agent) {
	if slices.ContainsFunc(before, func(a *agent) bool { return a.call == later.call }) {
		return nil
	}
	candidates := slices.DeleteFunc(slices.Clone(r.agents.open), func(open *agent) bool {
		return !slices.Contains(before, open) || r.record != nil && r.record.lists(open.id)
	})
	if len(candidates) == 0 {
		return nil
	}
	r.readAgents(append(candidates, later)...)
	if later.activity.Prompt == "" {
		// With no transcript to compare, only the record can prove a restart, and only if one agent is left over.
		if len(candidates) == 1 && r.record != nil && r.record.restarted[later.id] {
			return candidates[0]
		}
		return nil
	}
	for _, candidate := range candidates {
		fits := candidate.activity.Prompt == later.activity.Prompt && candidate.activity.LastAt <= later.activity.StartedAt
		if fits && (earlier == nil || candidate.activity.LastAt < earlier.activity.LastAt) {
			earlier = candidate
		}
	}
	return earlier
}

func (r *Reader) join(earlier, later *agent) {
	seen, key, call := &r.journal.respawns, later.call, earlier.call
	if seen.calls == nil {
		seen.calls, seen.replaced = map[string]string{}, map[string]bool{}
	}
	seen.calls[key], seen.replaced[earlier.id] = call, true
	for i := range r.journal.events {
		if event := &r.journal.events[i]; event.Call == key {
			event.Call = call
		}
	}
	for _, known := range r.agents.all {
		if known.call == key {
			known.call, r.agents.byCall[call] = call, known
		}
	}
	delete(r.agents.byCall, key)
	r.agents.close(earlier)
	r.pending.Reset = true
}
