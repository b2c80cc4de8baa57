package control

import (
	"cmp"
	"errors"
	"os"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/hookfwd/project"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
)

// A cap is decided before anything else, and without placing the agent on the graph, as it is asked about at every call.

// capState is what a log says of its run's cap.
type capState struct {
	// chosen is the latest cap or uncap action. It beats standing, the cap for all runs that the hook last met.
	chosen   *api.Action
	standing float64
	// reached tells that the run has spent the cap that is in force.
	reached bool
	// stopAll is the action that ends every agent, while it is in force, and stoppedIn the Claude Code that it reached.
	stopAll   *api.Action
	stoppedIn int
}

// limit returns the cap in dollars, or zero.
func (c *capState) limit() float64 {
	if c.chosen != nil {
		return c.chosen.USD
	}
	return c.standing
}

func (c *capState) apply(e entry) {
	switch e.Kind {
	case entryStandingCap:
		c.standing, c.reached = e.USD, c.reached && c.chosen != nil
	case entryCapReached:
		c.reached = true
	case entryCapUnreached:
		c.reached = false
	case entryStoppedIn:
		c.stoppedIn = e.Client
	default:
		c.stopAll, c.stoppedIn = nil, 0
	}
}

// decideByCap holds or ends an agent because of its run's cap. With a nil decision the cap lets it go on.
func (s *Store) decideByCap(q *Question) (*Decision, error) {
	if markers, _ := os.ReadDir(s.folders.Capped()); q.MaxUSD == 0 && len(markers) == 0 {
		return nil, nil
	}
	runID := q.Hook.RunOfAgent()
	if runID == "" {
		at, err := s.locate(q)
		if at == nil {
			return &Decision{}, err
		}
		runID = at.Run.ID
	}
	if q.MaxUSD == 0 && !s.isMarkedCapped(runID) {
		return nil, nil
	}
	log, err := s.read(runID)
	if err != nil {
		return &Decision{Hold: !q.Hook.IsFinish(), Fault: err}, nil
	}
	// The settings come before the hook's own argument, which is out of date in a hook that has been holding a call.
	dir := cmp.Or(q.ProjectDir, q.Cwd)
	standing := cmp.Or(standingCap(controlHooks(q.Hook.Session.Config(), project.Root(dir), dir)), q.MaxUSD)
	log.updateCap(q, runID, standing)
	var spent spending
	if log.cap.limit() > 0 && log.cap.stopAll == nil {
		spent = s.countSpending(q, runID)
	}
	// A damaged line may have lowered the cap, and holds every agent when it is decided on in full.
	q.CapOnly = q.CapOnly && log.damaged == 0
	// Most calls change nothing, and need no lock.
	decision := log.decideByCap(q, spent)
	if decision == nil && len(log.unsaved) == 0 {
		return nil, nil
	}
	err = s.update(runID, q.Hook.Session, func(locked *runLog) error {
		locked.updateCap(q, runID, standing)
		decision = locked.decideByCap(q, spent)
		return nil
	}, func(locked *runLog) error {
		var err error
		if decision != nil && decision.Hold {
			err = errors.Join(s.markHeld(q.Hook.AgentID, q.Call), s.markPending(runID, q.Hook.AgentID))
		} else if decision != nil {
			err = s.wake(q.Hook.AgentID)
		}
		return errors.Join(err, s.markCapped(runID, locked.cap.chosen == nil || locked.cap.limit() > 0))
	})
	if decision != nil {
		decision.Fault = err
	}
	return decision, nil
}

// updateCap notes a new cap for all runs, and the end of the launch whose agents were all to be stopped.
func (l *runLog) updateCap(q *Question, runID string, standing float64) {
	if standing > 0 && standing != l.cap.standing {
		l.add(entry{ActionRequest: api.ActionRequest{Kind: entryStandingCap, USD: standing}})
	}
	stop := l.cap.stopAll
	if stop == nil {
		return
	}
	inOtherClient := l.cap.stoppedIn != 0 && q.ClientPID != 0 && q.ClientPID != l.cap.stoppedIn
	if inOtherClient || q.Hook.Session.HasEndedSince(runID, stop.At.Time()) {
		l.add(agentEntry(entryStopOver, "", ""))
	}
}

func (l *runLog) decideByCap(q *Question, spent spending) *Decision {
	agentID, limit := q.Hook.AgentID, l.cap.limit()
	agent, reason := l.agents[agentID], ""
	switch {
	case l.cap.chosen == nil && limit == 0:
		// The run is marked as having a cap, and its log has none.
		spent.uncounted = "its record was lost"
		reason = view.ForCap + ", as " + spent.uncounted
	case limit == 0:
	case spent.usd >= limit:
		reason, spent.uncounted = view.ForCap+" of "+api.CapWords(limit)+", which the run has reached", ""
		if !l.cap.reached {
			l.add(agentEntry(entryCapReached, "", ""))
		}
	case spent.uncounted != "":
		reason = view.ForCap + " of " + api.CapWords(limit) + ", as " + spent.uncounted
	}
	switch {
	case q.Hook.IsFinish(), agent.stop != nil:
		return nil
	case l.cap.stopAll != nil:
		if l.deliver(agentID, l.cap.stopAll) && l.cap.stoppedIn != q.ClientPID {
			l.add(entry{ActionRequest: api.ActionRequest{Kind: entryStoppedIn}, Client: q.ClientPID})
		}
		return &Decision{Output: q.Hook.Halt(stopCause(l.cap.stopAll, agentID))}
	case reason == "":
		// Only an agent that the cap held knows that its count is not just older than another hook's.
		if l.cap.reached && agent.capHold != "" && agent.uncounted == "" && spent.usd > 0 {
			l.add(agentEntry(entryCapUnreached, "", ""))
		}
		return nil
	case reason != agent.capHold:
		held := agentEntry(entryCapHeld, agentID, reason)
		held.Uncounted = spent.uncounted
		l.add(held)
	}
	return &Decision{Hold: true}
}

// standingCap returns the lowest cap for all runs among the arguments of some control hooks, or zero.
func standingCap(hooks [][]string) (lowest float64) {
	for _, args := range hooks {
		text, _ := controldir.CapIn(args)
		if usd, err := controldir.ParseCap(text); err == nil && (lowest == 0 || usd < lowest) {
			lowest = usd
		}
	}
	return lowest
}

func (s *Store) isMarkedCapped(runID string) bool { return hasMarker(s.folders.Capped(), runID) }

// markCapped has the hook ask before every call of a run, or stop doing so.
func (s *Store) markCapped(runID string, capped bool) error {
	return setMarker(s.folders.Capped(), runID, capped)
}

// shownCap returns the cap for a view, given the one in the settings, which counts until a hook has met it.
func (l *runLog) shownCap(inSettings float64) *api.Cap {
	shown := api.Cap{USD: l.cap.limit(), ForAllRuns: l.cap.chosen == nil, Reached: l.cap.reached, Stopped: l.cap.stopAll != nil}
	if shown.ForAllRuns {
		shown.USD = cmp.Or(shown.USD, inSettings)
	}
	for _, agent := range l.agents {
		if agent.waitsAtCap() {
			// The greatest is only a choice that does not depend on the order of the map.
			shown.Uncounted = max(shown.Uncounted, agent.uncounted)
		}
	}
	if shown.USD == 0 && (shown.Uncounted == "" || !shown.ForAllRuns) {
		return nil
	}
	return &shown
}
