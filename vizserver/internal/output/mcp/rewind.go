package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/rewindfile"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
)

func prepareRewindTool() *sdk.Tool {
	return &sdk.Tool{
		Name: "prepare_rewind",
		Description: "Prepare a new run that redoes a part of an ended one and reuses the rest, from any session. " +
			"Gives what is reused, what runs again, about what that costs, the files that are not rolled back, and the Workflow call that starts it. " +
			"It starts nothing: tell the user the plan, then make that call exactly as given.",
		// It is not read-only, as it saves a script.
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)},
	}
}

type prepareRewindArgs struct {
	Run    string `json:"run,omitempty" jsonschema:"a run's id or a unique start of one; this project's last run unless given"`
	From   string `json:"from,omitempty" jsonschema:"a step's label, a node's id, or step:INDEX; it is redone with all that waited for it"`
	Failed bool   `json:"failed,omitempty" jsonschema:"redo what died or was cut off, and all that waited for it"`
	Note   string `json:"note,omitempty" jsonschema:"a correction to add to the prompt of every agent that runs"`
	Result any    `json:"result,omitempty" jsonschema:"go on as if the one step of from had given this result"`
	Script string `json:"script,omitempty" jsonschema:"the path of an edited script; its unchanged calls are reused"`
	Args   any    `json:"args,omitempty" jsonschema:"the run's args, only where they were not found or are to change"`
}

type rewindReply struct {
	Run        string   `json:"run"`
	Reused     stepList `json:"reused"`
	Redone     stepList `json:"redone"`
	Replaced   string   `json:"replaced,omitempty"`
	StartsWith []string `json:"starts_with"`
	api.Cost
	CostText string    `json:"cost"`
	Note     string    `json:"note,omitempty"`
	Files    []string  `json:"files_not_rolled_back"`
	Warnings []string  `json:"warnings,omitempty"`
	LeftOut  omissions `json:"left_out,omitempty"`
	Call     toolCall  `json:"call"`
}

type stepList struct {
	Count  int      `json:"count"`
	Labels []string `json:"labels"`
}

type toolCall struct {
	Tool  string            `json:"tool"`
	Input map[string]string `json:"input"`
}

func (t *Tools) prepareRewind(ctx context.Context, args prepareRewindArgs) (any, error) {
	found, err := t.find(args.Run)
	if err != nil {
		return nil, err
	}
	request, err := t.rewindRequest(&args)
	if err != nil {
		return nil, err
	}
	planned, err := found.PlanRewind(ctx, request)
	if err != nil {
		return nil, err
	}
	if project := planned.Old.Project; project != "" && project != t.Project && !planned.Old.Imported {
		return nil, fmt.Errorf("the run is of the project %s, and its agents would work in this one; prepare it from a session there", project)
	}
	files, err := rewindfile.InProject(t.Cwd).Make(planned.Script, planned.Given)
	if err == nil {
		err = files.Save()
	}
	if err != nil {
		return nil, err
	}
	if planned.Cwd != "" && planned.Cwd != t.Cwd {
		planned.Plan.Warnings = append(planned.Plan.Warnings, "The old run worked in "+planned.Cwd+", and the new one will work in this session's folder.")
	}
	reply := newRewindReply(planned)
	reply.Call = toolCall{Tool: "Workflow", Input: map[string]string{"scriptPath": files.Path()}}
	return reply, nil
}

func (t *Tools) rewindRequest(args *prepareRewindArgs) (request *api.RewindRequest, err error) {
	request = &api.RewindRequest{Failed: args.Failed, Note: args.Note}
	if args.From != "" {
		request.From = []string{args.From}
	}
	// A model often sends JSON as a text.
	if text, isText := args.Result.(string); isText && strings.HasPrefix(text, "{") {
		request.Result = text
	} else if args.Result != nil {
		request.Result = string(encode(args.Result))
	}
	if text, isText := args.Args.(string); isText && json.Valid([]byte(text)) {
		request.Args = json.RawMessage(text)
	} else if args.Args != nil {
		request.Args = encode(args.Args)
	}
	if path := args.Script; path != "" {
		if !filepath.IsAbs(path) {
			path = filepath.Join(t.Cwd, path)
		}
		if request.Script, _, err = graphs.ReadScript(path, t.Hub.Config); err == nil && strings.TrimSpace(request.Script) == "" {
			err = fmt.Errorf("%s is empty", path)
		}
	}
	return request, err
}

func newRewindReply(planned *hub.Rewind) *rewindReply {
	plan, old := &planned.Plan, planned.Old.Run
	short := func(text string) string { return line(text, shortLine) }
	long := func(text string) string { return line(text, longLine) }
	reply := &rewindReply{
		Run: old.ID, StartsWith: fit(plan.First, shortList, short), Cost: plan.Cost, CostText: digest.RewindCost(plan),
		Note: long(plan.Note), Files: fit(plan.Files, 2*shortList, long), Warnings: fit(plan.Warnings, shortList, long),
	}
	steps := func(indexes []int, noun string) stepList {
		names := digest.StepNames(old, indexes)
		list := stepList{Count: len(indexes), Labels: fit(names, shortList, short)}
		reply.LeftOut.note(len(names)-len(list.Labels), noun, "")
		return list
	}
	reply.Reused, reply.Redone = steps(plan.Reused, "reused label"), steps(plan.Redone, "redone label")
	if plan.Replaced != nil {
		reply.Replaced = short(old.Steps[*plan.Replaced].Label)
	}
	reply.LeftOut.note(len(plan.First)-len(reply.StartsWith), "first agent", "")
	reply.LeftOut.note(len(plan.Files)-len(reply.Files), "file", "list_files has all")
	return reply
}
