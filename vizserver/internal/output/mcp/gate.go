package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

const (
	// answerWithin is how long a question stands.
	answerWithin = 10 * time.Minute
	// firstWithInputRequests is the version of the protocol from which a tool returns its form, and is called again with
	// the answer. Before it, the server sends the form as a request of its own.
	firstWithInputRequests = "2026-07-28"
	formKey                = "gate"
	stillHeld              = `; nothing was approved. The user can answer in the page, which "cwviz-serve open" opens`
)

// question is one hold that is being put to the user.
type question struct {
	runID string
	// step is the agent as it is shown. The answer counts for no other state of it.
	step *api.Step
	// forms are those that the user has yet to accept. The last takes the answer.
	forms   []*sdk.ElicitParams
	expires time.Time
}

// inputRequest is a reply that goes to the user, and not to the model.
type inputRequest struct {
	forms sdk.InputRequestMap
	state string
}

// questions are those whose form is with the client, by a random key that is good for one answer.
type questions struct {
	mu   sync.Mutex
	open map[string]*question
}

// put keeps one question an agent, which bounds them.
func (qs *questions) put(q *question) inputRequest {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	if qs.open == nil {
		qs.open = map[string]*question{}
	}
	maps.DeleteFunc(qs.open, func(_ string, old *question) bool {
		return old.step.AgentID == q.step.AgentID || time.Now().After(old.expires)
	})
	key := rand.Text()
	qs.open[key] = q
	return inputRequest{sdk.InputRequestMap{formKey: q.forms[0]}, key}
}

func (qs *questions) take(key string) *question {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	q := qs.open[key]
	delete(qs.open, key)
	return q
}

// askGate takes the user's answer only from the client's reply to a form, which a model has no way to write.
func (t *Tools) askGate(ctx context.Context, request *sdk.CallToolRequest, args agentArgs) (any, error) {
	if key := request.Params.RequestState; key != "" {
		q := t.questions.take(key)
		if q == nil {
			return nil, errors.New("that question is no longer open" + stillHeld)
		}
		response, _ := request.Params.InputResponses[formKey].(*sdk.ElicitResult)
		if reply, done, err := t.takeResponse(q, response); done {
			return reply, err
		}
		return t.questions.put(q), nil
	}
	q, err := t.newQuestion(args)
	switch {
	case err != nil:
		return nil, err
	case !canShowForms(request.ClientCapabilities()):
		return nil, errors.New("this client cannot ask the user" + stillHeld)
	case request.ProtocolVersion() >= firstWithInputRequests:
		return t.questions.put(q), nil
	}
	ctx, cancel := context.WithDeadline(ctx, q.expires)
	defer cancel()
	for {
		response, err := request.Session.Elicit(ctx, q.forms[0])
		if err != nil {
			return nil, fmt.Errorf("the user's answer did not come (%w)%s", err, stillHeld)
		}
		if reply, done, err := t.takeResponse(q, response); done {
			return reply, err
		}
	}
}

// canShowForms takes a client that names no mode to have forms, as the protocol does.
func canShowForms(can *sdk.ClientCapabilities) bool {
	return can != nil && can.Elicitation != nil && (can.Elicitation.Form != nil || can.Elicitation.URL == nil)
}

func (t *Tools) newQuestion(args agentArgs) (*question, error) {
	found, _, step, err := t.openAgent(args)
	switch {
	case err != nil:
		return nil, err
	case !step.Held || step.Hold == nil:
		return nil, errors.New("that agent is not held at a gate")
	case step.Hold.AtCap:
		return nil, errors.New("that agent is held by the run's cap, which only the user can raise" + stillHeld)
	case step.Hold.Faulty:
		return nil, errors.New("that agent waits for a fault to be mended" + stillHeld)
	}
	forms, err := gateForms(found.ID(), step)
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, stillHeld)
	}
	return &question{runID: found.ID(), step: step, forms: forms, expires: time.Now().Add(answerWithin)}, nil
}

// takeResponse takes the client's response to a question's next form. Unless it is done, another form follows.
func (t *Tools) takeResponse(q *question, response *sdk.ElicitResult) (reply any, done bool, err error) {
	switch {
	case time.Now().After(q.expires):
		return nil, true, errors.New("the answer came too late" + stillHeld)
	case response == nil || response.Action != "accept":
		return nil, true, errors.New("the question was dismissed, or could not be shown" + stillHeld)
	case len(q.forms) > 1:
		q.forms = q.forms[1:]
		return nil, false, nil
	}
	choice, _ := response.Content[answerField].(string)
	note, _ := response.Content[noteField].(string)
	kind, chosen := map[string]api.ActionKind{approveChoice: api.ActionApprove, refuseChoice: api.ActionRefuse}[choice]
	if !chosen {
		return nil, true, errors.New("the user chose no answer" + stillHeld)
	}
	found, err := t.Hub.Find(q.runID)
	if err != nil {
		return nil, true, err
	}
	action, err := t.Controls.AnswerHold(found, q.step, kind, note)
	return newActionReply(q.runID, q.step, &action), true, err
}
