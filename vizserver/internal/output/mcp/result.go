package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

type readResultArgs struct {
	Run    string `json:"run,omitempty" jsonschema:"a run's id or a unique start of one; this project's last run unless given"`
	Step   *int   `json:"step,omitempty" jsonschema:"the step's number, from inspect_run"`
	Agent  string `json:"agent,omitempty" jsonschema:"in place of step: the agent's id, or a label that only one step has"`
	Offset int    `json:"offset,omitempty" jsonschema:"how many bytes to pass over, to read on"`
}

type resultReply struct {
	Run string `json:"run"`
	// RunStatus comes with the script's result, and tells why there may be none.
	RunStatus run.Status `json:"run_status,omitempty"`
	*stepRow
	// Result is null when nothing was returned.
	Result  any       `json:"result"`
	LeftOut omissions `json:"left_out,omitempty"`
}

func (t *Tools) readResult(_ context.Context, args readResultArgs) (any, error) {
	found, err := t.find(args.Run)
	if err != nil {
		return nil, err
	}
	reply := &resultReply{Run: line(found.ID(), shortLine)}
	if args.Step == nil && args.Agent == "" {
		shown, err := found.View()
		if err != nil {
			return nil, err
		}
		reply.RunStatus = shown.Status
		details, err := found.Details()
		reply.setResult(t.redact(string(details.Result)), details.ResultCut, args.Offset)
		return reply, err
	}
	if args.Step == nil {
		args.Step, err = stepOf(found, args.Agent)
		if err != nil {
			return nil, err
		}
	}
	step, err := found.Step(*args.Step)
	if err != nil {
		return nil, err
	}
	reply.stepRow = new(newStepRow(&step.Step))
	// Redacted before it is paged, or two pages could hold the halves of a token.
	reply.setResult(t.redact(string(step.Result)), step.ResultCut, args.Offset)
	return reply, nil
}

// stepOf finds the index of the step with an agent id or label.
func stepOf(found *hub.Run, agent string) (*int, error) {
	shown, err := found.View()
	if err != nil {
		return nil, err
	}
	step, matches := namedStep(shown, agent)
	if step == nil {
		return nil, fmt.Errorf("%d steps have the id or label %q; give a step's number from inspect_run", matches, agent)
	}
	return &step.Index, nil
}

// namedStep returns the step with an agent id or label, or nil and how many have it. Of several, it takes the only one
// that is not superseded.
func namedStep(shown *api.Run, agent string) (step *api.Step, count int) {
	matches := slices.DeleteFunc(slices.Clone(shown.Steps), func(step api.Step) bool {
		return step.AgentID != agent && step.Label != agent && digest.Label(&step) != agent
	})
	if current := slices.DeleteFunc(slices.Clone(matches), func(step api.Step) bool { return step.Superseded }); len(current) == 1 {
		matches = current
	}
	if len(matches) != 1 {
		return nil, len(matches)
	}
	return &matches[0], 1
}

// setResult gives a small result as the JSON that it is, and a large one as text, a page at a time.
func (r *resultReply) setResult(result string, cut bool, offset int) {
	const page = 12 << 10
	if result == "" {
		return
	}
	if cut {
		r.LeftOut = append(r.LeftOut, "the end of a result that is too large for cwviz to read")
	}
	if len(result) <= page && offset <= 0 && json.Valid([]byte(result)) {
		r.Result = json.RawMessage(result)
		return
	}
	text := result
	_ = json.Unmarshal([]byte(result), &text) // Anything but a string stays as its JSON.
	text = textutil.Printable(text)
	start := len(textutil.FirstBytes(text, max(0, offset)))
	part := textutil.FirstBytes(text[start:], page)
	r.Result = part
	r.LeftOut.note(len(text)-start-len(part), "byte", fmt.Sprintf("offset %d gives the next", start+len(part)))
}
