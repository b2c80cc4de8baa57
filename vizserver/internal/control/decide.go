package control

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// An agent's first tool call can come before its journal row, its prompt or the launch of its run is on disk.
const (
	journalPatience = 10 * time.Second
	detailsPatience = time.Second
	placingPause    = 40 * time.Millisecond
)

// Run is a run that can be controlled.
type Run interface {
	ViewWithPlacement(needsProof func(view.Placed) bool) (view.Placed, source.Site, error)
}

// Question is one call of the control hook.
type Question struct {
	Hook *claudecode.Hook
	Call claudecode.Call
	// WasHeld tells that the hook has been holding this call, and asks again.
	WasHeld bool
	// MaxUSD is the cap for all runs that the hook was given, or zero. CapOnly tells that the hook asks for no other
	// reason than a cap.
	MaxUSD  float64
	CapOnly bool
	// ClientPID is the process id of Claude Code, or zero.
	ClientPID int
	// ProjectDir is the folder that the session started in, Cwd the agent's, and GraphFile is --graph. Any may be empty.
	ProjectDir, Cwd, GraphFile string
	// FindRun returns the run of the hook's agent. Its view must be without controls, so that it has the graph's own gates.
	FindRun func() (Run, error)
}

// Decision is the answer to a control hook.
type Decision struct {
	// Output is what the hook prints, if anything.
	Output []byte
	// Hold has the hook wait, and then ask again.
	Hold bool
	// Fault is why the decision could not be recorded. It stands all the same.
	Fault error
}

// position is where an agent is in its run.
type position struct {
	view.Placed
	site    source.Site
	agentID string
	step    *api.Step
	// neededProof tells that a retrace was waited for.
	neededProof bool
}

// Decide answers a control hook from the files alone. On an error, the hook holds an agent that may be gated or capped.
func (s *Store) Decide(q *Question) (Decision, error) {
	began, agentID := time.Now(), q.Hook.AgentID
	if q.Hook.IsOrdinary() {
		return Decision{Fault: s.markCleared(agentID, began)}, nil
	}
	switch byCap, err := s.decideByCap(q); {
	case byCap != nil:
		return *byCap, err
	case q.CapOnly:
		return Decision{}, nil
	}
	at, err := s.locate(q)
	if at == nil {
		return Decision{}, err
	}
	var decision Decision
	cleared := false
	err = s.update(at.Run.ID, claudecode.Session(at.site.SessionDir), func(log *runLog) error {
		decision, cleared = log.decide(q, at)
		return nil
	}, func(*runLog) error {
		switch {
		case decision.Hold:
			return errors.Join(s.markHeld(agentID, q.Call), s.markPending(at.Run.ID, agentID))
		case cleared:
			return errors.Join(s.wake(agentID), s.markCleared(agentID, began))
		default:
			return s.wake(agentID)
		}
	})
	if err != nil && !errors.Is(err, errMarkers) {
		return s.decideUnrecorded(q, at, err)
	}
	decision.Fault = err
	return decision, nil
}

// decideUnrecorded is for a log that cannot be written. Holds and stops stand. Notes wait, as they would otherwise
// arrive at every call, and so does an agent whose approval came with one.
func (s *Store) decideUnrecorded(q *Question, at *position, fault error) (Decision, error) {
	log, err := s.read(at.Run.ID)
	if err != nil {
		if s.mayBeArmed(at.Run.ID, at.Run.StartedAt.Time()) {
			return Decision{Hold: !q.Hook.IsFinish(), Fault: err}, nil
		}
		log = newRunLog()
	}
	before := log.agents[at.agentID]
	decision, _ := log.decide(q, at)
	if log.agents[at.agentID].endedBy == nil {
		decision.Output = nil
		noteWaits := before.answer != nil && before.answer.Text != "" && !slices.Contains(before.got, before.answer.Index)
		decision.Hold = decision.Hold || noteWaits && !q.Hook.IsFinish()
	}
	decision.Fault = fault
	return decision, nil
}

// locate returns nil and no error for an agent that is in no run.
func (s *Store) locate(q *Question) (*position, error) {
	for began := time.Now(); ; time.Sleep(placingPause) {
		found, err := q.FindRun()
		switch {
		case err == nil:
		case !q.Hook.IsOfWorkflow():
			return nil, nil
		case time.Since(began) > journalPatience:
			return nil, err
		default:
			continue
		}
		at := &position{agentID: q.Hook.AgentID}
		at.Placed, at.site, err = found.ViewWithPlacement(func(placed view.Placed) bool {
			log, _ := s.read(placed.Run.ID) // Decide deals with a log that cannot be read.
			at.neededProof = log.needsProof(placed, at.agentID)
			return at.neededProof
		})
		if err != nil {
			return nil, err
		}
		at.step = stepOf(at.Run, at.agentID)
		if at.step == nil {
			return nil, fmt.Errorf("the step of agent %s: %w", at.agentID, api.ErrNotFound)
		}
		complete := at.Run.Name != "" && at.site.Project != "" && !slices.Contains(at.Overlay.WantsPrompts, at.step.Index)
		if complete || time.Since(began) > detailsPatience {
			return at, nil
		}
	}
}

// decide adds to the log what happens to the agent. cleared tells that nothing more is pending for it.
func (l *runLog) decide(q *Question, at *position) (decision Decision, cleared bool) {
	if l.agents[at.agentID].capHold != "" {
		// Otherwise the cap would have decided.
		l.add(agentEntry(entryCapReleased, at.agentID, ""))
	}
	l.rememberGatedFile(at.Run)
	l.recordProofs(at)
	l.addMissedPasses(at)
	agent, finishes := l.agents[at.agentID], q.Hook.IsFinish()

	// An agent's own answer settles its own gate, and also any that an earlier agent passed.
	var own hold
	var passReason string
	var passAnswers []*api.Action
	if agent.answer == nil {
		passReason, passAnswers = l.passesBefore(at.Run, at.step)
		own = l.ownHold(q, at)
	}
	reason, stop := cmp.Or(own.reason, passReason), cmp.Or(agent.stop, firstRefusal(passAnswers))
	switch {
	case stop != nil && finishes:
		// The agent finished before its stop could reach it, so the stop has no effect.
	case stop != nil:
		l.deliver(at.agentID, stop)
		return Decision{Output: q.Hook.Halt(stopCause(stop, at.agentID))}, false
	case reason != "" && !finishes:
		if reason != agent.heldFor || agent.passed != "" {
			held := own.entry(entryHeld, at.agentID, reason)
			held.AfterPass = own.reason == ""
			l.add(held)
		}
		return Decision{Hold: true}, false
	default:
		if agent.waits() && reason == "" {
			l.add(agentEntry(entryReleased, at.agentID, ""))
		}
		notes, withheld := l.deliverNotes(at, passAnswers)
		if notes != "" {
			// An agent that was finishing goes back to work, so it has not passed its gate yet.
			return Decision{Output: q.Hook.Tell(notes)}, reason == "" && !withheld
		}
		cleared = reason == "" && !withheld
	}
	if finishes && own.reason != "" && agent.passed == "" {
		l.addPass(at.agentID, own, passedWithNoCall, len(at.Run.Steps))
	}
	return Decision{}, cleared
}

// ownHold returns why an agent that has no answer must wait, apart from any pass. A hold stands though its gate is
// taken off; one that was in doubt gives way to the certain one.
func (l *runLog) ownHold(q *Question, at *position) hold {
	agent, now := l.agents[at.agentID], l.reasonToHold(q, at)
	if agent.heldFor == "" || agent.heldAfterPass || now.isCertain() {
		return now
	}
	return agent.lastHold()
}

func firstRefusal(answers []*api.Action) *api.Action {
	for _, answer := range answers {
		if answer.Kind == api.ActionRefuse {
			return answer
		}
	}
	return nil
}

// deliver records that an action reaches an agent, and reports whether that is the first time.
func (l *runLog) deliver(agentID string, action *api.Action) bool {
	if slices.Contains(l.agents[agentID].got, action.Index) {
		return false
	}
	delivered := agentEntry(entryDelivered, agentID, "")
	delivered.Action = action.Index
	l.add(delivered)
	return true
}

// deliverNotes returns what the agent has yet to read. withheld tells that a note for a node was kept from it,
// which it may still get once its node is proved.
func (l *runLog) deliverNotes(at *position, passAnswers []*api.Action) (text string, withheld bool) {
	var notes []string
	placement := l.placement(at.Placed, at.step)
	for _, action := range l.actions {
		forNode := action.Kind == api.ActionNote && mayBeOn(placement, action.Node)
		forAgent := action.AgentID == at.agentID && (action.Kind == api.ActionNote || action.Kind == api.ActionApprove)
		switch {
		case forNode && !placement.Proved:
			withheld = true
			l.withhold(at.agentID, action)
		case forNode, forAgent, slices.Contains(passAnswers, action):
			isNew := l.deliver(at.agentID, action)
			if isNew && action.Text != "" {
				notes = append(notes, "This hook, which the user installed to steer this workflow, asks you to follow this instruction:\n"+action.Text)
			}
		}
	}
	return strings.Join(notes, "\n\n"), withheld
}

func (l *runLog) withhold(agentID string, note *api.Action) {
	if agent := l.agents[agentID]; !slices.Contains(agent.withheld, note.Index) && !slices.Contains(agent.got, note.Index) {
		withheld := agentEntry(entryWithheld, agentID, "")
		withheld.Action = note.Index
		l.add(withheld)
	}
}
