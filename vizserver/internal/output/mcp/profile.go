package mcp

import (
	"context"
	"math"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
)

type profileRunArgs struct {
	Run string `json:"run,omitempty" jsonschema:"a run's id or a unique start of one; this project's last run unless given"`
}

type profileReply struct {
	runRow
	api.Cost
	Unpriced         []string            `json:"unpriced,omitempty"`
	ScriptPath       string              `json:"script_path,omitempty"`
	ByKind           string              `json:"cost_by_kind,omitempty"`
	Findings         []profileFindingRow `json:"findings"`
	CriticalPath     []int               `json:"critical_path"`
	CriticalPathNote string              `json:"critical_path_note"`
	Phases           []profileGroupRow   `json:"phases"`
	Nodes            []profileGroupRow   `json:"nodes"`
	DearestAgents    []profileAgentRow   `json:"dearest_agents"`
	Prices           string              `json:"prices"`
	LeftOut          omissions           `json:"left_out,omitempty"`
}

// profileFindingRow has no example: a call's input is part of the transcript.
type profileFindingRow struct {
	Code    api.FindingCode `json:"code"`
	Message string          `json:"message"`
	api.Cost
	Time      string   `json:"time,omitempty"`
	Line      int      `json:"line,omitempty"`
	Steps     []int    `json:"steps"`
	MoreSteps int      `json:"more_steps,omitempty"`
	Evidence  []string `json:"evidence"`
	Advice    string   `json:"advice"`
}

type profileGroupRow struct {
	Name   string `json:"name"`
	Line   int    `json:"line,omitempty"`
	Agents int    `json:"agents"`
	api.Cost
	Took string `json:"took,omitempty"`
}

type profileAgentRow struct {
	Step  int    `json:"step"`
	Label string `json:"label"`
	api.Cost
	Took string `json:"took,omitempty"`
	*api.AgentWork
}

func (t *Tools) profileRun(ctx context.Context, args profileRunArgs) (any, error) {
	const mostAgents = 10
	found, err := t.find(args.Run)
	if err != nil {
		return nil, err
	}
	made, err := found.Profile(ctx)
	if err != nil {
		return nil, err
	}
	shown, err := found.View()
	if err != nil {
		return nil, err
	}
	const allOfThem = "cwviz-serve profile --json has all"
	reply := &profileReply{runRow: newRunRow(shown.Summary), CriticalPathNote: digest.CriticalPathNote(made.CriticalPath), Prices: digest.Prices(shown.Prices)}
	reply.Cost, reply.Unpriced, reply.ByKind = rounded(made.Cost), fit(shown.Unpriced, shortList, toLongLine), digest.KindCosts(made)
	reply.Findings = fit(made.Findings, longList, newProfileFindingRow)
	reply.LeftOut.note(len(made.Findings)-len(reply.Findings), "finding", allOfThem)
	reply.CriticalPath = fit(made.Steps, shortList, func(step int) int { return step })
	reply.LeftOut.note(len(made.Steps)-len(reply.CriticalPath), "critical step", allOfThem)
	reply.Phases = fit(made.Phases, shortList, newProfileGroupRow)
	reply.LeftOut.note(len(made.Phases)-len(reply.Phases), "phase", allOfThem)
	reply.Nodes = fit(made.Nodes, shortList, newProfileGroupRow)
	reply.LeftOut.note(len(made.Nodes)-len(reply.Nodes), "node", allOfThem)
	reply.DearestAgents = fit(digest.Dearest(made.Agents)[:min(mostAgents, len(made.Agents))], 2*shortList, func(a api.AgentProfile) profileAgentRow {
		return profileAgentRow{a.Step, line(a.Label, shortLine), rounded(a.Cost), digest.Millis(a.DurationMS), a.Work}
	})
	reply.LeftOut.note(len(made.Agents)-len(reply.DearestAgents), "agent", allOfThem)
	details, err := found.Details()
	reply.ScriptPath = line(details.ScriptPath, longLine)
	return reply, err
}

func newProfileFindingRow(f api.ProfileFinding) profileFindingRow {
	const mostSteps = 10
	steps := f.Steps[:min(mostSteps, len(f.Steps))]
	return profileFindingRow{
		f.Code, toLongLine(f.Message), rounded(f.Cost), digest.Millis(f.DurationMS), f.Line, steps, len(f.Steps) - len(steps),
		fit(f.Evidence, shortList, toLongLine), f.Advice,
	}
}

func newProfileGroupRow(g api.ProfileGroup) profileGroupRow {
	return profileGroupRow{line(g.Label, shortLine), g.Line, g.Agents, rounded(g.Cost), digest.Millis(g.DurationMS)}
}

// rounded drops the digits that would only cost the reader tokens.
func rounded(cost api.Cost) api.Cost {
	if usd := math.Round(cost.USD()*1e4) / 1e4; usd > 0 {
		cost.CostUSD = &usd
	}
	return cost
}
