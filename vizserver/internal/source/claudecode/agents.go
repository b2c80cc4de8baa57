package claudecode

import (
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
)

// agent is what the journal and the transcript say of one attempt.
type agent struct {
	id, call string
	// started tells that the journal has a start row for the agent, and continued counts its further ones.
	started   bool
	continued int
	// stopped tells that the journal has a result or a failure for the agent, in the row at resultRow.
	stopped   bool
	succeeded bool
	noAnswer  bool
	resultRow place
	// addedAt and closedAt are when this reader saw the agent begin, and end or be replaced.
	addedAt, closedAt time.Time

	facts transcript.Facts
	// activity is what was last given out. It is nil until the transcript has been looked at.
	activity *run.Activity
	// transcriptMissing tells that there is no transcript, though there should be one by now.
	transcriptMissing bool
	subagents         []*subagent
	// wait is what the agent was last said to wait for.
	wait string
}

// agents is every agent that the journal names.
type agents struct {
	all  []*agent
	byID map[string]*agent
	// byCall holds the latest agent of each call.
	byCall      map[string]*agent
	lastStarted *agent
	// restarted tells that some call has been started more than once.
	restarted bool
	// latestStart is the latest time at which any transcript shows an agent to start, or to be continued.
	latestStart run.Millis

	// open are the agents that have not ended or been replaced. Those that have just done so are lingering.
	open, lingering []*agent
	polledAt        time.Time
	// counted is how many of all have been read since the last Recount.
	counted int
}

func (a *agents) add(id, call string) *agent {
	if a.byID == nil {
		a.byID, a.byCall = map[string]*agent{}, map[string]*agent{}
	}
	if earlier := a.byCall[call]; earlier != nil {
		a.restarted = true
		a.close(earlier)
	}
	added := &agent{id: id, call: call, addedAt: time.Now()}
	a.all, a.open, a.byID[id], a.byCall[call] = append(a.all, added), append(a.open, added), added, added
	return added
}

func (a *agents) close(closing *agent) {
	if i := slices.Index(a.open, closing); i >= 0 {
		closing.closedAt = time.Now()
		a.open = slices.Delete(a.open, i, i+1)
		a.lingering = append(a.lingering, closing)
	}
}

// isContinuation reports whether a journal row starts an agent for a second time. A resume writes such a row for an
// agent that had made a tool call, and goes on with it in the same transcript.
func (a *agents) isContinuation(event *run.Event) bool {
	known := a.byID[event.AgentID]
	return event.Kind == run.StepStart && known != nil && known.started && !known.succeeded && a.byCall[known.call] == known
}

// apply takes note of the event of a journal row.
func (a *agents) apply(event *run.Event, row place) {
	known := a.byID[event.AgentID]
	switch {
	case event.AgentID == "":
		known = a.byCall[event.Call]
	case known == nil:
		known = a.add(event.AgentID, event.Call)
		if event.Kind == run.StepStart {
			a.lastStarted = known
		}
	}
	switch {
	case known == nil:
	case event.Kind == run.StepStart:
		known.started = true
	case event.Kind == run.StepContinue:
		a.reopen(known)
	case event.Kind == run.StepStop:
		known.stopped, known.succeeded, known.noAnswer, known.resultRow = true, event.Status == run.Done, event.NoAnswer, row
		a.close(known)
	}
}

func (a *agents) reopen(continued *agent) {
	continued.continued++
	continued.stopped, continued.closedAt = false, time.Time{}
	a.lastStarted, a.restarted = continued, true
	a.lingering = slices.DeleteFunc(a.lingering, func(closed *agent) bool { return closed == continued })
	if !slices.Contains(a.open, continued) {
		a.open = append(a.open, continued)
	}
}

// startedAt returns when the agent's transcript begins, or zero while that is unknown.
func (a *agent) startedAt() run.Millis {
	if a.activity == nil {
		return 0
	}
	return a.activity.StartedAt
}
