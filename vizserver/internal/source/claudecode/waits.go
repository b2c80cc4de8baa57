package claudecode

import (
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

// hookLag is how far apart a PermissionRequest and the prompt that it announces can be.
const hookLag = 2 * time.Second

// permissions works out who waits for the user. The session file says that someone does; only a hook says who.
type permissions struct {
	// hooks are the PermissionRequest hooks that came since the last update.
	hooks []permissionHook
	// requests are the unanswered ones, by the agent that asks.
	requests map[*agent][]*request
	// elsewhereAt is when the session last asked on behalf of someone outside this run.
	elsewhereAt time.Time
	// runWait is what the run as a whole was last said to wait for.
	runWait string
}

type permissionHook struct {
	*Hook
	at time.Time
}

type request struct {
	permissionHook
	// callID is the tool call that the request is for, once the transcript shows it.
	callID string
	// answered is how many results the agent had when the hook came.
	answered int
	// mayBeLate marks a hook that may have come after its call's result.
	mayBeLate bool
}

// openPrompt names the prompt that the run's client shows, or gives nothing if it shows none that could hold an agent up.
func (r *Reader) openPrompt() string {
	if r.owner == nil {
		return ""
	}
	switch waitingFor := r.owner.waitingFor; waitingFor {
	case "", "dialog open":
		// A dialog is a view that the user opened, such as the list of workflows. Agents work on behind it.
		return ""
	case "permission prompt":
		return waitingFor
	case "sandbox request":
		return "sandbox prompt"
	case "worker request":
		return "prompt from a worker"
	case "input needed":
		return "prompt for input"
	default:
		return "prompt (" + shortCopy(waitingFor) + ")"
	}
}

// updateWaits emits the changes in what the agents wait for, and in what the run does when no agent can be named.
func (r *Reader) updateWaits() {
	p := &r.permissions
	for _, hook := range p.hooks {
		r.addRequest(hook)
	}
	p.hooks = nil
	prompt, anyStepWaits := r.openPrompt(), false
	for asker := range p.requests {
		wait := r.waitOf(asker, prompt != "")
		anyStepWaits = anyStepWaits || wait != ""
		if wait != asker.wait {
			asker.wait = wait
			r.emit(run.Event{Kind: run.StepWait, AgentID: asker.id, Summary: wait})
		}
	}
	runWait := ""
	if prompt != "" && !anyStepWaits && r.promptMayBeOurs() {
		runWait = prompt
	}
	if runWait != p.runWait {
		p.runWait = runWait
		r.emit(run.Event{Kind: run.RunWait, Summary: runWait})
	}
}

// waitOf drops an agent's requests that have been answered, and describes the first that is left.
func (r *Reader) waitOf(asker *agent, prompting bool) string {
	var open []*request
	for _, req := range r.permissions.requests[asker] {
		req.findCall(&asker.facts)
		promptClosed := r.owner == nil || !prompting && r.owner.statusAt > run.MillisOf(req.at)
		if !promptClosed && req.isOpen(&asker.facts) && slices.Contains(r.agents.open, asker) {
			open = append(open, req)
		}
	}
	r.permissions.requests[asker] = open
	if len(open) == 0 {
		delete(r.permissions.requests, asker)
	}
	if i := slices.IndexFunc(open, func(req *request) bool { return !req.mayBeLate }); prompting && i >= 0 {
		return "permission for " + open[i].Tool + ": " + open[i].what
	}
	return ""
}

// promptMayBeOurs is false if a hook showed the client's prompt to be someone else's, or if no agent is in a tool call.
func (r *Reader) promptMayBeOurs() bool {
	return r.permissions.elsewhereAt.Before(r.owner.statusAt.Time().Add(-hookLag)) &&
		slices.ContainsFunc(r.agents.open, func(a *agent) bool { return len(a.facts.OpenCalls) > 0 || a.facts.IsEmpty() })
}

func (r *Reader) addRequest(hook permissionHook) {
	p := &r.permissions
	asker := r.agents.byID[hook.AgentID]
	if asker == nil {
		if r.owner != nil && hook.Session.ID() == r.owner.SessionID && !r.isSubagent(hook.AgentID) {
			p.elsewhereAt = hook.at
		}
		return
	}
	if p.requests == nil {
		p.requests = map[*agent][]*request{}
	}
	last := asker.facts.LastAnswered
	mayBeLate := last.Name == hook.Tool && last.Input == hook.what
	p.requests[asker] = append(p.requests[asker], &request{permissionHook: hook, answered: asker.facts.Answered, mayBeLate: mayBeLate})
}

// isSubagent reports whether an agent works for one of the run's open agents.
func (r *Reader) isSubagent(agentID string) bool {
	return slices.ContainsFunc(r.agents.open, func(open *agent) bool {
		return slices.ContainsFunc(open.subagents, func(sub *subagent) bool { return sub.id == agentID })
	})
}

// findCall ties the request to an open call of its tool, as the hook does not give the call's id.
func (req *request) findCall(facts *transcript.Facts) {
	if req.callID != "" || facts.Answered != req.answered && time.Since(req.at) >= hookLag {
		return
	}
	for _, call := range facts.OpenCalls {
		if call.Name == req.Tool && (call.Input == req.what || req.callID == "" && !req.mayBeLate) {
			req.callID, req.mayBeLate = call.ID, false
		}
	}
}

// isOpen reports whether the request's call still has no result.
func (req *request) isOpen(facts *transcript.Facts) bool {
	if req.callID == "" {
		return facts.Answered == req.answered
	}
	return slices.ContainsFunc(facts.OpenCalls, func(call transcript.Call) bool { return call.ID == req.callID })
}
