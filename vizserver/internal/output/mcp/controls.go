package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

// agentArgs name one agent. The run has no default, so that the user's permission prompt shows which one is meant.
type agentArgs struct {
	Run   string `json:"run" jsonschema:"the run's id, from list_runs"`
	Agent string `json:"agent" jsonschema:"the agent's id, or a label that only one step has"`
}

type noteArgs struct {
	agentArgs
	Text string `json:"text" jsonschema:"what the agent is to read, in at most 4,000 characters"`
}

type actionReply struct {
	Run      string         `json:"run"`
	Step     int            `json:"step"`
	Label    string         `json:"label"`
	Action   api.ActionKind `json:"action"`
	Delivery api.Delivery   `json:"delivery"`
}

func (t *Tools) addControls(server *sdk.Server) {
	// A call does not say who makes it, and a workflow's agents reach these tools too. With this mark Claude Code asks
	// the user each time, whatever its rules and its mode allow.
	alwaysAsk := sdk.Meta{"anthropic/requiresUserInteraction": true}
	register(t, server, &sdk.Tool{
		Name: "send_note", Meta: alwaysAsk, Annotations: &sdk.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(false)},
		Description: "Send an instruction to one running agent of a workflow, which reads it at its next tool call. Use it only when the user asks for that.",
	}, t.sendNote)
	register(t, server, &sdk.Tool{
		Name: "stop_agent", Meta: alwaysAsk, Annotations: &sdk.ToolAnnotations{DestructiveHint: new(true), IdempotentHint: true, OpenWorldHint: new(false)},
		Description: "End one running agent of a workflow at its next tool call. The script gets an empty result for it, or an error if the call has a schema, " +
			"and a resume does not run it again. Use it only when the user asks for that.",
	}, t.stopAgent)
	register(t, server, &sdk.Tool{
		Name: "ask_gate", Annotations: &sdk.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(false)},
		Description: "Show the user what an agent that is held at a gate asks to do, and let them approve or refuse it. " +
			"They answer in a dialog of their own: you cannot answer for them. Gives what they chose.",
	}, t.askGate)
}

// openAgent returns an agent that has not ended, with its run.
func (t *Tools) openAgent(args agentArgs) (*hub.Run, *api.Run, *api.Step, error) {
	if args.Run == "" || args.Agent == "" {
		return nil, nil, nil, errors.New("give a run and an agent; inspect_run lists a run's agents")
	}
	found, err := t.find(args.Run)
	if err != nil {
		return nil, nil, nil, err
	}
	shown, err := found.ViewWithTokens()
	if err != nil {
		return nil, nil, nil, err
	}
	step, matches := namedStep(shown, args.Agent)
	switch {
	case step == nil:
		err = fmt.Errorf("%d steps have the id or label %q; give an agent's id from inspect_run", matches, args.Agent)
	case !step.Status.Open():
		err = fmt.Errorf("that agent is no longer at work: its status is %s", step.Status)
	}
	return found, shown, step, err
}

func newActionReply(runID string, step *api.Step, action *api.Action) actionReply {
	return actionReply{Run: line(runID, shortLine), Step: step.Index, Label: line(step.Title(), shortLine), Action: action.Kind, Delivery: action.Delivery}
}

func (t *Tools) sendNote(_ context.Context, _ *sdk.CallToolRequest, args noteArgs) (any, error) {
	found, _, step, err := t.openAgent(args.agentArgs)
	if err != nil {
		return nil, err
	}
	action, err := t.Controls.Act(found, api.ActionRequest{Kind: api.ActionNote, AgentID: step.AgentID, Text: args.Text})
	return newActionReply(found.ID(), step, &action), err
}

func (t *Tools) stopAgent(_ context.Context, _ *sdk.CallToolRequest, args agentArgs) (any, error) {
	found, shown, step, err := t.openAgent(args)
	if err != nil {
		return nil, err
	}
	if awaitsUser(shown, step) {
		return nil, errors.New("that agent is held, or has a gate ahead, and stopping it would let the script go on without the user's answer; " +
			"once it is held at a gate, ask_gate lets the user refuse it")
	}
	action, err := t.Controls.Act(found, api.ActionRequest{Kind: api.ActionStop, AgentID: step.AgentID})
	return newActionReply(found.ID(), step, &action), err
}

// awaitsUser reports whether an agent is held, or may be on a gated node and has not been approved.
func awaitsUser(shown *api.Run, step *api.Step) bool {
	gated := slices.ContainsFunc(shown.Graph.Nodes, func(node api.Node) bool { return node.Gate && (node.ID == step.Node || step.Node == "") })
	approved := slices.ContainsFunc(shown.Actions, func(a api.Action) bool { return a.Kind == api.ActionApprove && a.AgentID == step.AgentID })
	return step.Held || gated && !approved
}
