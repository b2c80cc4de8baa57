package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cwviz/cwviz/vizserver/internal/rehearsal"
	"github.com/cwviz/cwviz/wfparse"
	"github.com/cwviz/cwviz/wfparse/rehearse"
)

type rehearseScriptArgs struct {
	Script string `json:"script,omitempty" jsonschema:"the path of a workflow script, or the name of a saved workflow"`
	Source string `json:"source,omitempty" jsonschema:"in place of script: the text of a script, as you would give it to the Workflow tool"`
	Args   any    `json:"args,omitempty" jsonschema:"the script's args, as you would give them to the Workflow tool; inferred unless given"`
}

type rehearsalReply struct {
	// Fatal tells that the script can crash, does not end or would be refused.
	Fatal        bool           `json:"fatal"`
	Agents       rehearse.Range `json:"agents"`
	Estimate     string         `json:"estimate,omitempty"`
	ArgsInferred bool           `json:"args_inferred,omitempty"`
	Findings     []findingRow   `json:"findings"`
	Notes        []string       `json:"notes,omitempty"`
	Nodes        []agentsRow    `json:"nodes,omitempty"`
	LeftOut      omissions      `json:"left_out,omitempty"`
}

type findingRow struct {
	Code    string `json:"code"`
	Child   string `json:"child,omitempty"`
	Line    int    `json:"line"`
	Fatal   bool   `json:"fatal,omitempty"`
	Message string `json:"message"`
}

type agentsRow struct {
	Label  string         `json:"label"`
	Child  string         `json:"child,omitempty"`
	Line   int            `json:"line"`
	Agents rehearse.Range `json:"agents"`
}

func (t *Tools) rehearseScript(ctx context.Context, args rehearseScriptArgs) (any, error) {
	script, err := t.scriptToRehearse(args)
	if err != nil {
		return nil, err
	}
	if args.Args != nil {
		script.Args = json.RawMessage(encode(args.Args))
	}
	report, err := rehearsal.Run(ctx, script)
	if err != nil {
		return nil, err
	}
	reply := &rehearsalReply{Fatal: report.Failed(), Agents: report.Agents, ArgsInferred: report.ArgsInferred}
	if estimate := rehearsal.Estimate(report, t.Hub.PastRuns(report.Name, t.Project)); estimate != nil {
		reply.Estimate = toLongLine(estimate.Text)
	}
	const seeAll = "cwviz-serve rehearse lists all"
	reply.Findings = fit(report.Findings, longList, func(f rehearse.Finding) findingRow {
		return findingRow{f.Code, line(f.Script, shortLine), f.Line, f.Fatal, line(f.Message, 2*longLine)}
	})
	reply.LeftOut.note(len(report.Findings)-len(reply.Findings), "finding", seeAll)
	reply.Notes = fit(report.Notes, shortList, toLongLine)
	reply.LeftOut.note(len(report.Notes)-len(reply.Notes), "note", seeAll)
	reply.Nodes = fit(report.Nodes, 3*shortList, func(n rehearse.Node) agentsRow {
		if n.FromPrompt {
			n.Label = fmt.Sprint("agent at line ", n.Line)
		}
		return agentsRow{line(n.Label, shortLine), line(n.Script, shortLine), n.Line, n.Agents}
	})
	reply.LeftOut.note(len(report.Nodes)-len(reply.Nodes), "node", seeAll)
	return reply, nil
}

// scriptToRehearse gives no children to a script that the model wrote into the call. It could otherwise run any workflow
// on the machine with an agent() of its own, and read that one's prompts past Claude Code's permission checks.
func (t *Tools) scriptToRehearse(args rehearseScriptArgs) (rehearsal.Script, error) {
	switch {
	case (args.Script == "") == (args.Source == ""):
		return rehearsal.Script{}, errors.New("give either script or source")
	case len(args.Source) > wfparse.MaxScriptBytes:
		return rehearsal.Script{}, fmt.Errorf("the source is larger than %d MiB", wfparse.MaxScriptBytes>>20)
	case args.Source != "":
		return rehearsal.Script{Source: args.Source}, nil
	}
	file, err := t.script(args.Script)
	if err != nil {
		return rehearsal.Script{}, err
	}
	return rehearsal.Read(file.File, t.Hub.Config)
}
