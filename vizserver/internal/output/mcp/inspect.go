package mcp

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
)

type inspectRunArgs struct {
	Run    string `json:"run,omitempty" jsonschema:"a run's id or a unique start of one; this project's last run unless given"`
	Offset int    `json:"offset,omitempty" jsonschema:"how many steps to pass over, to read on"`
}

type runReply struct {
	runRow
	Verdict     string `json:"verdict,omitempty"`
	Queued      int    `json:"queued,omitempty"`
	RetraceNote string `json:"retrace_note,omitempty"`
	Error       string `json:"error,omitempty"`
	ErrorLine   int    `json:"error_line,omitempty"`
	ScriptPath  string `json:"script_path,omitempty"`
	// ResumeSteps come first, as the call in Resume works only in the run's own session.
	ResumeSteps []string `json:"resume_steps,omitempty"`
	Resume      string   `json:"resume,omitempty"`
	Problems    []string `json:"problems,omitempty"`
	Kept        bool     `json:"kept,omitempty"`
	Expiry      string   `json:"expiry,omitempty"`
	Overlap     string   `json:"overlap,omitempty"`
	// Tokens is left out when the use is not known. TokensAtLeast tells that some or all of it is missing from the files.
	Tokens        *run.Tokens `json:"tokens,omitempty"`
	TokensAtLeast bool        `json:"tokens_at_least,omitempty"`
	// Cost says in words what the run cost, if that is a lower bound, and at which prices.
	CostUSD  *float64   `json:"cost_usd,omitempty"`
	Cost     string     `json:"cost,omitempty"`
	Forecast string     `json:"forecast,omitempty"`
	Phases   []phaseRow `json:"phases,omitempty"`
	Steps    []stepRow  `json:"steps"`
	Actions  []string   `json:"user_actions,omitempty"`
	LastLogs []string   `json:"last_logs,omitempty"`
	LeftOut  omissions  `json:"left_out,omitempty"`
}

type phaseRow struct {
	Title  string     `json:"title"`
	Counts api.Counts `json:"counts"`
	Cost   string     `json:"cost,omitempty"`
}

type stepRow struct {
	Step    int        `json:"step"`
	AgentID string     `json:"agent_id,omitempty"`
	Label   string     `json:"label"`
	Phase   string     `json:"phase,omitempty"`
	Status  run.Status `json:"status"`
	Note    string     `json:"note,omitempty"`
	Took    string     `json:"took,omitempty"`
	Cost    string     `json:"cost,omitempty"`
	// InTool is only the tool's name: its input is part of the transcript.
	InTool string `json:"in_tool,omitempty"`
}

func newStepRow(step *api.Step) stepRow {
	now, tool := time.Now(), cmp.Or(step.Tool, new(run.ToolCall))
	step = new(digest.StepWithoutToolCalls(*step))
	return stepRow{
		step.Index, line(step.AgentID, shortLine), line(digest.Label(step), shortLine), line(step.Phase, shortLine), step.Status,
		line(digest.Note(step, now), longLine), digest.StepTook(step, now), digest.Dollars(step.Cost), line(tool.Name, shortLine),
	}
}

func (t *Tools) inspectRun(_ context.Context, args inspectRunArgs) (any, error) {
	const mostSteps = 40
	found, err := t.find(args.Run)
	if err != nil {
		return nil, err
	}
	shown, err := found.ViewWithTokens()
	if err != nil {
		return nil, err
	}
	reply := &runReply{runRow: newRunRow(shown.Summary), Verdict: line(shown.Verdict, shortLine), TokensAtLeast: shown.TokensAtLeast}
	reply.Queued = shown.Queued
	if shown.Retrace != nil {
		reply.RetraceNote = toLongLine(shown.Retrace.Note)
	}
	if digest.TokensAreKnown(shown.Tokens, shown.TokensAtLeast) {
		reply.Tokens = shown.Tokens
	}
	reply.addCost(&shown.Head)
	reply.Overlap = toLongLine(digest.Overlaps(shown.Overlaps, shown.Project))
	reply.Kept, reply.Expiry = shown.Kept, digest.Expiry(shown, time.Now())
	reply.Problems = fit(shown.Problems, shortList, toLongLine)
	reply.LeftOut.note(len(shown.Problems)-len(reply.Problems), "problem", "cwviz-serve show lists all")
	reply.Phases = fit(shown.Phases, shortList, func(p api.Phase) phaseRow {
		return phaseRow{line(p.Title, shortLine), p.Counts, digest.Dollars(p.Cost)}
	})
	reply.LeftOut.note(len(shown.Phases)-len(reply.Phases), "phase", "")

	offset := min(max(0, args.Offset), len(shown.Steps))
	steps := digest.Urgent(shown.Steps)[offset:]
	reply.Steps = fit(steps[:min(len(steps), mostSteps)], longList, newStepRow)
	rest := steps[len(reply.Steps):]
	reply.LeftOut.note(len(rest), "step", fmt.Sprintf("they are %s; offset %d gives the next", digest.Counts(digest.CountsOf(rest)), offset+len(reply.Steps)))

	reply.Actions = fitLast(shown.Actions, shortList, func(a api.Action) string {
		return toLongLine(digest.Join(", ", string(a.Kind)+" for "+digest.Target(shown, &a), digest.ActionNote(&a)))
	})
	reply.LeftOut.note(len(shown.Actions)-len(reply.Actions), "action", "cwviz-serve show lists all")

	details, err := found.Details()
	reply.addDetails(&details)
	return reply, err
}

func toLongLine(text string) string { return line(text, longLine) }

func (r *runReply) addCost(head *api.Head) {
	r.CostUSD, r.Cost = head.CostUSD, toLongLine(digest.RunDollars(&head.Summary))
	if head.CostUSD != nil {
		r.Cost += " at " + digest.Prices(head.Prices)
	}
	if ahead := head.Forecast; ahead != nil {
		r.Forecast = toLongLine(digest.Join(". ", ahead.Text, ahead.Note))
	}
	if head.Prices != nil {
		r.Cost = digest.Join(". ", r.Cost, toLongLine(head.Prices.Problem))
	}
}

func (r *runReply) addDetails(details *api.Details) {
	r.Error, r.ErrorLine, r.ScriptPath = line(details.Error, 2*longLine), details.ErrorLine, line(details.ScriptPath, longLine)
	r.addResume(details)
	r.LastLogs = fitLast(details.Logs, shortList, toLongLine)
	r.LeftOut.note(len(details.Logs)-len(r.LastLogs), "log line", "")
	if len(details.Result) > 0 {
		r.LeftOut = append(r.LeftOut, "the script's result; read_result gives it")
	}
}

func (r *runReply) addResume(details *api.Details) {
	callFits := len(encode(details.Resume)) <= shortList
	if callFits {
		r.Resume = details.Resume
	} else {
		r.LeftOut = append(r.LeftOut, "the resume call, whose arguments are too long; cwviz-serve show prints it")
	}
	r.ResumeSteps = fit(details.ResumeSteps, shortList, func(step api.ResumeStep) string {
		switch {
		case step.Code == "" || step.Code != details.Resume:
			return line(digest.Join(" ", step.Text, step.Code), 2*longLine)
		case callFits:
			return toLongLine(step.Text) + " (the call is in the field resume)"
		default:
			return toLongLine(step.Text) + " (cwviz-serve show prints the call)"
		}
	})
	r.LeftOut.note(len(details.ResumeSteps)-len(r.ResumeSteps), "resume step", "cwviz-serve show prints all")
}
