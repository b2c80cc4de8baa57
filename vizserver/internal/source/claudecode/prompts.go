package claudecode

import (
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// hookLag is how far apart a PermissionRequest and the prompt that it announces can be.
const hookLag = 2 * time.Second

// prompts works out who waits for permission. The session file says that someone does; only a hook says who.
type prompts struct {
	heard  []heardPrompt
	asking map[*agent][]*request
	// elsewhereAt is when the session last asked on behalf of someone outside this run.
	elsewhereAt time.Time
	runWait     string
}

type heardPrompt struct {
	*Hook
	at time.Time
}

type request struct {
	heardPrompt
	// callID is the tool call that the request is for, once the transcript shows it.
	callID string
	// answered is how many results the agent had when the hook came.
	answered int
	// suspect marks a hook that may have come after its call's result.
	suspect bool
}

func (r *Reader) updateWaits() {
	p := &r.prompts
	for _, heard := range p.heard {
		r.noteRequest(heard)
	}
	p.heard = nil
	prompting, anyStepWaits := r.owner != nil && r.owner.waitingFor == "permission prompt", false
	for asker, requests := range p.asking {
		requests = slices.DeleteFunc(requests, func(req *request) bool {
			answered := r.owner == nil || !prompting && r.owner.statusAt > run.MillisOf(req.at)
			return answered || !req.follow(&asker.transcript) || !slices.Contains(r.agents.open, asker)
		})
		if p.asking[asker] = requests; len(requests) == 0 {
			delete(p.asking, asker)
		}
		wait := ""
		if i := slices.IndexFunc(requests, func(req *request) bool { return !req.suspect }); prompting && i >= 0 {
			wait, anyStepWaits = "permission for "+requests[i].Tool+": "+requests[i].what, true
		}
		if wait != asker.wait {
			asker.wait = wait
			r.emit(run.Event{Kind: run.StepWait, AgentID: asker.id, Summary: wait})
		}
	}
	runWait := ""
	if prompting && !anyStepWaits && p.elsewhereAt.Before(r.owner.statusAt.Time().Add(-hookLag)) &&
		slices.ContainsFunc(r.agents.open, func(a *agent) bool { return len(a.transcript.calls) > 0 || a.transcript.isEmpty() }) {
		runWait = "permission prompt"
	}
	if runWait != p.runWait {
		p.runWait = runWait
		r.emit(run.Event{Kind: run.RunWait, Summary: runWait})
	}
}

func (r *Reader) noteRequest(heard heardPrompt) {
	p := &r.prompts
	asker := r.agents.byID[heard.AgentID]
	if asker == nil {
		if r.owner != nil && heard.Session.ID() == r.owner.SessionID {
			p.elsewhereAt = heard.at
		}
		return
	}
	if p.asking == nil {
		p.asking = map[*agent][]*request{}
	}
	last := asker.transcript.lastAnswered
	suspect := last.Name == heard.Tool && last.Input == heard.what
	p.asking[asker] = append(p.asking[asker], &request{heardPrompt: heard, answered: asker.transcript.answered, suspect: suspect})
}

// follow ties the request to its tool call, and reports whether that call still has no result.
func (req *request) follow(t *transcript) bool {
	if req.callID == "" && (t.answered == req.answered || time.Since(req.at) < hookLag) {
		for _, call := range t.calls {
			if call.Name == req.Tool && (call.Input == req.what || req.callID == "" && !req.suspect) {
				req.callID = call.id
			}
		}
	}
	if req.callID == "" {
		return t.answered == req.answered
	}
	req.suspect = false
	return slices.ContainsFunc(t.calls, func(call openCall) bool { return call.id == req.callID })
}
