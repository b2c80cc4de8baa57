package rehearsed

import (
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/wfparse"
	"github.com/cwviz/cwviz/wfparse/rehearse"
)

// Summary returns all of a report but its route.
func Summary(report *rehearse.Report) *api.Rehearsal {
	summary := &api.Rehearsal{
		State: api.RehearsalFinished, Notes: report.Notes, Nodes: map[string]api.AgentRange{},
		ArgsInferred: report.ArgsInferred, Routes: report.Routes, Deaths: report.Deaths,
	}
	for i := range report.Findings {
		summary.Findings = append(summary.Findings, finding(&report.Findings[i]))
	}
	if report.Routes == 0 {
		return summary
	}
	summary.Agents = new(api.AgentRange(report.Agents))
	for _, node := range report.Nodes {
		if node.ID != "" {
			summary.Nodes[node.ID] = api.AgentRange(node.Agents)
		}
	}
	return summary
}

func finding(found *rehearse.Finding) api.RehearsalFinding {
	shown := api.RehearsalFinding{
		Code: found.Code, ScriptLine: api.ScriptLine{Script: found.Script, Line: found.Line},
		Message: found.Message, Mend: found.Mend, Fatal: found.Fatal, Node: found.Node,
	}
	if found.Effect == nil {
		return shown
	}
	if effect := (api.ScriptLine{Script: found.Effect.Script, Line: found.Effect.Line}); effect != shown.ScriptLine {
		shown.Effect = &effect
	}
	return shown
}

// Refusal stands for the rehearsal of a script that Claude Code would not launch, for the reasons given.
func Refusal(reasons []wfparse.Finding) *api.Rehearsal {
	summary := &api.Rehearsal{State: api.RehearsalRefused}
	for _, reason := range reasons {
		summary.Findings = append(summary.Findings, api.RehearsalFinding{
			Code: string(reason.Code), ScriptLine: api.ScriptLine{Line: reason.Line}, Message: reason.Message, Fatal: true,
		})
	}
	return summary
}
