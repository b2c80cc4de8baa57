package control

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cwviz/cwviz/hookfwd/controldir"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

const (
	// MaxText is the most characters in a note.
	MaxText = 4000
	// MaxActions is the most actions on one run. Answers and stops, of which an agent has one, are never refused for it.
	MaxActions  = 2000
	maxKeyBytes = 128
)

// Act stores what the user does to a run. Doing the same again returns the first action and changes nothing.
func (s *Store) Act(found Run, asked api.ActionRequest) (api.Action, error) {
	return s.act(found, asked, nil)
}

// AnswerHold approves or refuses an agent, but only if it is still held as in the step that the user was shown.
func (s *Store) AnswerHold(found Run, seen *api.Step, kind api.ActionKind, text string) (api.Action, error) {
	return s.act(found, api.ActionRequest{Kind: kind, AgentID: seen.AgentID, Text: text}, func(log *runLog, shown *api.Run) error {
		now := stepOf(shown, seen.AgentID)
		if !log.agents[seen.AgentID].waits() || now.AgentID != seen.AgentID || now.Cause != seen.Cause || !reflect.DeepEqual(now.Hold, seen.Hold) {
			return conflict("hold_changed", "the agent is no longer held as it was shown, so the answer was not applied")
		}
		return nil
	})
}

// act calls guard, unless it is nil, under the log's lock. An error from it keeps the action from being stored.
func (s *Store) act(found Run, asked api.ActionRequest, guard func(*runLog, *api.Run) error) (api.Action, error) {
	placed, site, err := found.ViewWithPlacement(nil)
	if err != nil {
		return api.Action{}, err
	}
	shown := placed.Run
	asked.Text = strings.TrimSpace(asked.Text)
	if err := check(shown, site, asked); err != nil {
		return api.Action{}, err
	}
	var action *api.Action
	err = s.update(shown.ID, claudecode.Session(site.SessionDir), func(log *runLog) (err error) {
		if guard != nil {
			err = guard(log, shown)
		}
		if err == nil {
			action, err = s.addAction(log, shown, asked)
		}
		return err
	}, func(log *runLog) error {
		if asked.Kind == api.ActionUncap {
			return errors.Join(s.markCapped(shown.ID, false), s.wakeAnswered(log, asked))
		}
		return s.wakeAnswered(log, asked)
	})
	var refusal *api.Fault
	switch {
	case errors.As(err, &refusal):
		return api.Action{}, err
	// A hook that is not woken asks again by itself.
	case err != nil && !errors.Is(err, errMarkers):
		return api.Action{}, fmt.Errorf("the action could not be stored in the state folder: %w", err)
	}
	placed, _, err = found.ViewWithPlacement(nil)
	if err != nil {
		return api.Action{}, err
	}
	if action.Index >= len(placed.Run.Actions) {
		return api.Action{}, errors.New("the action was stored, but could not be read back")
	}
	return placed.Run.Actions[action.Index], nil
}

func (s *Store) addAction(log *runLog, shown *api.Run, asked api.ActionRequest) (*api.Action, error) {
	if asked.Kind == api.ActionApprove && log.agents[asked.AgentID].passed != "" {
		// What has already happened cannot be approved.
		asked.Kind = api.ActionContinue
	}
	if earlier := log.sameAction(asked); earlier != nil {
		return earlier, nil
	}
	if err := log.checkPossible(shown, asked); err != nil {
		return nil, err
	}
	log.add(entry{ActionRequest: asked})
	// The markers go first: a crash must not leave an action that the hook would never look for.
	// An answer needs none, as the hook is already asking.
	var err error
	switch {
	case isOnRun(asked.Kind):
		err = s.markCapped(shown.ID, true)
	case asked.Node != "":
		err = errors.Join(s.markRun(shown.ID, true), os.RemoveAll(s.folders.Cleared()))
	case !isAnswer(asked.Kind):
		err = s.markPending(shown.ID, asked.AgentID)
	}
	return log.actions[len(log.actions)-1], err
}

// wakeAnswered wakes the held agents whose wait an action may have ended.
func (s *Store) wakeAnswered(log *runLog, asked api.ActionRequest) (err error) {
	if asked.Node != "" || asked.Kind == api.ActionNote {
		return nil
	}
	answersPass := log.agents[asked.AgentID].passed != ""
	for id, agent := range log.agents {
		if id == asked.AgentID || answersPass && agent.waits() || isOnRun(asked.Kind) && agent.isHeld() {
			err = errors.Join(err, s.wake(id))
		}
	}
	return err
}

func isAnswer(kind api.ActionKind) bool {
	return kind == api.ActionApprove || kind == api.ActionRefuse || kind == api.ActionContinue
}

// isOnRun tells the actions that are aimed at the whole run.
func isOnRun(kind api.ActionKind) bool {
	return kind == api.ActionCap || kind == api.ActionUncap || kind == api.ActionStopAll
}

func invalid(field, message string) error {
	return &api.Fault{Code: "bad_action", Field: field, Message: message}
}

func conflict(code, message string) error {
	return &api.Fault{Status: http.StatusConflict, Code: code, Message: message}
}

// check refuses a request that is malformed, or aimed at nothing that the run has.
func check(shown *api.Run, site source.Site, asked api.ActionRequest) error {
	onAgent := isAnswer(asked.Kind) || asked.Kind == api.ActionStop
	onNode := asked.Kind == api.ActionGate || asked.Kind == api.ActionUngate
	switch {
	case site.SessionDir == "" || !shown.Controls && !IsInstalled(site):
		return &api.Fault{Status: http.StatusForbidden, Code: "controls_off", Message: "controls are not installed for this run; see cwviz-install --control"}
	case asked.Kind != api.ActionCap && asked.USD != 0:
		return invalid("usd", "only cap takes usd")
	case isOnRun(asked.Kind):
		return checkOnRun(asked)
	case !onAgent && !onNode && asked.Kind != api.ActionNote:
		return invalid("kind", "kind must be note, stop, gate, ungate, approve, continue, refuse, cap, uncap or stop_all")
	case (asked.AgentID == "") == (asked.Node == ""), onAgent && asked.AgentID == "", onNode && asked.Node == "":
		return invalid("agent_id", "a note takes agent_id or node, gate and ungate take node, and the others take agent_id")
	case asked.Kind == api.ActionNote && asked.Text == "", utf8.RuneCountInString(asked.Text) > MaxText:
		return invalid("text", fmt.Sprintf("a note has from 1 to %d characters", MaxText))
	case len(asked.Key) > maxKeyBytes:
		return invalid("key", fmt.Sprintf("a key has at most %d bytes", maxKeyBytes))
	case asked.AgentID != "" && (stepOf(shown, asked.AgentID) == nil || !controldir.IsName(asked.AgentID)):
		return fmt.Errorf("agent %q: %w", asked.AgentID, api.ErrNotFound)
	case asked.Node != "" && shown.Graph.AgentNode(asked.Node) == nil && !liftsLostGate(shown, asked):
		return fmt.Errorf("node %q with agents: %w", asked.Node, api.ErrNotFound)
	default:
		return nil
	}
}

func checkOnRun(asked api.ActionRequest) error {
	if asked != (api.ActionRequest{Kind: asked.Kind, USD: asked.USD}) {
		return invalid("kind", string(asked.Kind)+" is for the whole run, and takes no agent_id, node, text or key")
	}
	if err := controldir.CheckCap(asked.USD); asked.Kind == api.ActionCap && err != nil {
		return invalid("usd", err.Error())
	}
	return nil
}

// sameAction returns the action that already does what is asked, or nil.
func (l *runLog) sameAction(asked api.ActionRequest) *api.Action {
	agent, gate := l.agents[asked.AgentID], l.gates[asked.Node]
	switch {
	case isAnswer(asked.Kind) && agent.answer != nil && agent.answer.Kind == asked.Kind && agent.answer.Text == asked.Text:
		return agent.answer
	case asked.Kind == api.ActionStop:
		return agent.stop
	case asked.Kind == api.ActionStopAll:
		return l.cap.stopAll
	case l.cap.chosen != nil && l.cap.chosen.ActionRequest == asked && l.cap.stopAll == nil:
		return l.cap.chosen
	case gate != nil && gate.Kind == asked.Kind:
		return gate
	case asked.Kind != api.ActionNote:
		return nil
	}
	for _, action := range l.actions {
		sameWords := action.Kind == asked.Kind && action.AgentID == asked.AgentID && action.Node == asked.Node && action.Text == asked.Text
		// With no key, a note that was read may be meant to be read again, but one that is still unread is a repeat.
		if sameWords && action.Key == asked.Key && (asked.Key != "" || action.Reached == 0) {
			return action
		}
	}
	return nil
}

// checkPossible refuses what can no longer be done.
func (l *runLog) checkPossible(shown *api.Run, asked api.ActionRequest) error {
	agent, step := l.agents[asked.AgentID], stepOf(shown, asked.AgentID)
	switch {
	case asked.Kind == api.ActionStopAll && (shown.Cap == nil || shown.Status != run.Running):
		return conflict("no_cap", "stop_all is for a running run that has a cap")
	// A full log must not keep a run at its cap.
	case asked.Kind == api.ActionStop, isOnRun(asked.Kind) && shown.Cap.Holds():
		return nil
	case !isAnswer(asked.Kind) && len(l.actions) >= MaxActions:
		return conflict("too_many_actions", fmt.Sprintf("a run takes at most %d actions", MaxActions))
	case !isAnswer(asked.Kind):
		return nil
	case agent.answer != nil:
		return conflict("answered", "this gate has already been answered differently")
	case agent.passed != "":
		return nil
	case asked.Kind == api.ActionContinue:
		return conflict("not_passed", "this agent has not passed a gate unheld")
	case step.Hold != nil && step.Hold.Faulty:
		return conflict("not_held", "this agent waits for "+step.Cause)
	case step.Hold != nil && step.Hold.AtCap:
		return conflict("not_held", "this agent is held by the run's cap; raise that")
	case !step.Held || !agent.waits():
		return conflict("not_held", "this agent is not waiting at a gate")
	default:
		return nil
	}
}

// liftsLostGate lets a gate be taken off a node that the graph has since lost.
func liftsLostGate(shown *api.Run, asked api.ActionRequest) bool {
	return asked.Kind == api.ActionUngate && slices.ContainsFunc(shown.Actions, func(a api.Action) bool { return a.Node == asked.Node })
}

// stepOf returns the step that an agent works or worked on, or nil.
func stepOf(shown *api.Run, agentID string) *api.Step {
	for i := range shown.Steps {
		step := &shown.Steps[i]
		if step.AgentID == agentID || slices.ContainsFunc(step.Earlier, func(a api.Attempt) bool { return a.AgentID == agentID }) {
			return step
		}
	}
	return nil
}

// IsInstalled reports whether the control hook is in the settings of a session.
func IsInstalled(site source.Site) bool {
	return len(controlHooks(site.ConfigDir, site.Project, site.Cwd)) > 0
}

// controlHooks returns the arguments of each control hook in a session's settings.
func controlHooks(config string, projects ...string) [][]string {
	return claudecode.HookArguments("cwviz-hook", "--control", config, projects...)
}
