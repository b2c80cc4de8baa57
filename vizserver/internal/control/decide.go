package control

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/overlay"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

// An agent's first tool call can come before its journal row or its prompt is on disk.
const (
	journalPatience = 10 * time.Second
	promptPatience  = 2 * time.Second
	placingPause    = 40 * time.Millisecond
)

// Decision is the answer to a control hook.
type Decision struct {
	// Output is what the hook prints, if anything.
	Output []byte
	// Hold has the hook wait, and then ask again.
	Hold bool
}

// placement is where an agent is.
type placement struct {
	shown *api.Run
	// overlay has the graph's own gates.
	overlay *overlay.Result
	session claudecode.Session
	// node is nil for a step that matches none.
	node        *api.Node
	gatesUnread bool
}

// RunFinder returns the run whose journal names an agent of a session.
type RunFinder func(agentID string, session claudecode.Session) (Run, error)

// Decide answers a control hook from the files alone.
func (s *Store) Decide(runOf RunFinder, hook *claudecode.Hook) (decision Decision, err error) {
	if !hook.CanSteer() {
		return decision, nil
	}
	marker := func(folder string) string { return filepath.Join(folder, hook.AgentID) }
	if hook.IsOrdinary() {
		return decision, writeFile(marker(s.box.Cleared()), "")
	}
	placed, err := s.place(runOf, hook)
	if err != nil || placed == nil {
		return decision, err
	}
	settled := false
	err = s.update(placed.shown.ID, placed.session, func(book *ledger) error {
		decision, settled = book.decide(hook, placed)
		return nil
	}, func(*ledger) error {
		switch held := marker(s.box.Held()); {
		case decision.Hold:
			return errors.Join(writeFile(held, ""), writeFile(marker(s.box.Agents()), placed.shown.ID))
		case settled:
			return errors.Join(os.RemoveAll(held), os.RemoveAll(marker(s.box.Agents())), writeFile(marker(s.box.Cleared()), ""))
		default:
			return os.RemoveAll(held)
		}
	})
	return decision, err
}

// place returns nil for an agent that is in no run.
func (s *Store) place(runOf RunFinder, hook *claudecode.Hook) (*placement, error) {
	for began := time.Now(); ; time.Sleep(placingPause) {
		found, err := runOf(hook.AgentID, hook.Session)
		if err != nil {
			if !hook.IsOfWorkflow() || time.Since(began) > journalPatience {
				return nil, nil
			}
			continue
		}
		placed, site, err := found.ViewWithPlacement()
		if err != nil {
			return nil, err
		}
		shown := placed.Run
		step := stepOf(shown, hook.AgentID)
		if step == nil {
			return nil, nil
		}
		if step.Node != "" && step.Label != "" || step.StartedAt != 0 || time.Since(began) > promptPatience {
			return &placement{shown, placed.Overlay, claudecode.Session(site.SessionDir), placed.Overlay.Graph.AgentNode(step.Node), s.gatesUnread(shown, site)}, nil
		}
	}
}

// decide also tells whether the agent now has nothing pending.
func (l *ledger) decide(hook *claudecode.Hook, placed *placement) (decision Decision, settled bool) {
	agent, node := l.agent(hook.AgentID), placed.node
	deliver := func(action *api.Action) {
		if !agent.got[action.Index] {
			l.add(entry{ActionRequest: api.ActionRequest{Kind: entryDelivered, AgentID: hook.AgentID}, Action: action.Index})
		}
	}
	reason := cmp.Or(agent.heldFor, l.reasonToHold(placed))
	mustWait := agent.answer == none && reason != ""
	switch {
	case agent.stop != none && hook.IsFinish():
		return decision, false
	case agent.stop != none:
		deliver(&l.actions[agent.stop])
		return Decision{Output: hook.Halt(stopCause(&l.actions[agent.stop]))}, false
	case mustWait && !hook.IsFinish():
		if agent.heldFor == "" {
			l.add(entry{ActionRequest: api.ActionRequest{Kind: entryHeld, AgentID: hook.AgentID, Text: reason}})
		}
		return Decision{Hold: true}, false
	}
	var notes []string
	for i := range l.actions {
		action := &l.actions[i]
		aimed := action.AgentID == hook.AgentID || node != nil && action.Node == node.ID
		if aimed && !agent.got[i] && (action.Kind == api.ActionNote || action.Kind == api.ActionApprove) {
			if deliver(action); action.Text != "" {
				notes = append(notes, "This hook, which the user installed to steer this workflow, asks you to follow this instruction:\n"+action.Text)
			}
		}
	}
	if len(notes) > 0 {
		decision.Output = hook.Tell(strings.Join(notes, "\n\n"))
	}
	return decision, !mustWait
}
