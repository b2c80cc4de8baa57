package control

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cwviz/cwviz/hookfwd/mailbox"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode"
)

const (
	// MaxText is the most characters in a note.
	MaxText = 4000
	// MaxActions is the most actions on one run. Answers and stops, of which an agent has one, are never refused for it.
	MaxActions = 2000
)

// Run is what the controls need to know of a run.
type Run interface {
	ViewWithPlacement() (view.Placed, source.Site, error)
}

// Act stores what the user does to a run. Doing the same again returns the first action and changes nothing, notes aside.
func (s *Store) Act(found Run, asked api.ActionRequest) (api.Action, error) {
	placed, site, err := found.ViewWithPlacement()
	if err != nil {
		return api.Action{}, err
	}
	shown := placed.Run
	asked.Text = strings.TrimSpace(asked.Text)
	if err := s.check(shown, site, asked); err != nil {
		return api.Action{}, err
	}
	index := none
	err = s.update(shown.ID, claudecode.Session(site.SessionDir), func(book *ledger) (err error) {
		if index, err = book.earlier(shown, asked); index == none && err == nil {
			index = len(book.actions)
			book.add(entry{ActionRequest: asked})
			// This goes first: a crash must not leave an action that the hook would never look for.
			err = s.flag(shown.ID, asked)
		}
		return err
	}, func(book *ledger) error {
		switch {
		case asked.Node != "" && !book.isArmed():
			return os.RemoveAll(filepath.Join(s.box.Runs(), shown.ID))
		case asked.AgentID != "" && asked.Kind != api.ActionNote:
			return os.RemoveAll(filepath.Join(s.box.Held(), asked.AgentID))
		default:
			return nil
		}
	})
	if err == nil {
		placed, _, err = found.ViewWithPlacement()
	}
	if err != nil {
		return api.Action{}, err
	}
	if index >= len(placed.Run.Actions) {
		return api.Action{}, errors.New("the action was stored, but could not be read back")
	}
	return placed.Run.Actions[index], nil
}

// flag has the hook ask about the agents that an action can concern.
func (s *Store) flag(runID string, asked api.ActionRequest) error {
	if asked.AgentID != "" {
		return writeFile(filepath.Join(s.box.Agents(), asked.AgentID), runID)
	}
	return errors.Join(writeFile(filepath.Join(s.box.Runs(), runID), runID), os.RemoveAll(s.box.Cleared()))
}

func invalid(field, message string) error {
	return &api.Fault{Code: "bad_action", Field: field, Message: message}
}

func conflict(code, message string) error {
	return &api.Fault{Status: http.StatusConflict, Code: code, Message: message}
}

func (s *Store) check(shown *api.Run, site source.Site, asked api.ActionRequest) error {
	onAgent := slices.Contains([]api.ActionKind{api.ActionStop, api.ActionApprove, api.ActionRefuse}, asked.Kind)
	onNode := asked.Kind == api.ActionGate || asked.Kind == api.ActionUngate
	switch {
	case site.SessionDir == "" || !shown.Controls && !isInstalled(site):
		return &api.Fault{Status: http.StatusForbidden, Code: "controls_off", Message: "controls are not installed for this run; see cwviz-install --control"}
	case !onAgent && !onNode && asked.Kind != api.ActionNote:
		return invalid("kind", "kind must be note, stop, gate, ungate, approve or refuse")
	case (asked.AgentID == "") == (asked.Node == ""), onAgent && asked.AgentID == "", onNode && asked.Node == "":
		return invalid("agent_id", "a note takes agent_id or node, gate and ungate take node, and the others take agent_id")
	case asked.Kind == api.ActionNote && asked.Text == "", utf8.RuneCountInString(asked.Text) > MaxText:
		return invalid("text", fmt.Sprintf("a note has from 1 to %d characters", MaxText))
	case asked.AgentID != "" && (stepOf(shown, asked.AgentID) == nil || !mailbox.IsName(asked.AgentID)):
		return fmt.Errorf("agent %q: %w", asked.AgentID, api.ErrNotFound)
	case asked.Node != "" && shown.Graph.AgentNode(asked.Node) == nil && !wasGated(shown, asked):
		return fmt.Errorf("node %q with agents: %w", asked.Node, api.ErrNotFound)
	default:
		return nil
	}
}

// earlier returns the action that already does what is asked, or none. It refuses what can no longer be done.
func (l *ledger) earlier(shown *api.Run, asked api.ActionRequest) (int, error) {
	agent := l.agent(asked.AgentID)
	switch isAnswer := asked.Kind == api.ActionApprove || asked.Kind == api.ActionRefuse; {
	case isAnswer && agent.answer != none && l.actions[agent.answer].ActionRequest == asked:
		return agent.answer, nil
	case isAnswer && agent.answer != none:
		return none, conflict("answered", "this gate has already been answered differently")
	case isAnswer && !stepOf(shown, asked.AgentID).Held, isAnswer && !agent.waits():
		return none, conflict("not_held", "this agent is not waiting at a gate")
	case asked.Kind == api.ActionStop && agent.stop != none:
		return agent.stop, nil
	case isAnswer, asked.Kind == api.ActionStop:
		return none, nil
	}
	for _, action := range slices.Backward(l.actions) {
		if asked.Kind != api.ActionNote && action.Kind != api.ActionNote && action.Node == asked.Node {
			if action.Kind == asked.Kind {
				return action.Index, nil
			}
			break
		}
	}
	if len(l.actions) >= MaxActions {
		return none, conflict("too_many_actions", fmt.Sprintf("a run takes at most %d actions", MaxActions))
	}
	return none, nil
}

// wasGated lets a gate be taken off a node that the graph has since lost.
func wasGated(shown *api.Run, asked api.ActionRequest) bool {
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
