package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Profile draws a run's findings, and then where its dollars and time went. Unless all is set it lists only the dearest agents.
func (s Screen) Profile(r *api.Run, p *api.Profile, all bool) []string {
	if len(p.Agents) == 0 {
		return paragraphs(s.heading(r), []string{s.line(styled(faint, "No agent has started."))})
	}
	agents := textutil.Count(len(p.Agents), "agent")
	total := digest.Join(", ", digest.RunDollars(&r.Summary), digest.Join(" at work for ", agents, digest.Millis(p.DurationMS)))
	lines := paragraphs(slices.Concat(s.heading(r), s.wrap(0, styled(bold, total)), s.wrap(0, styled(faint, digest.KindCosts(p)))), s.profileFindings(p))
	lines = paragraphs(lines, s.profileGroups("PHASE", p.Phases, r), s.profileGroups("NODE", p.Nodes, r), s.profileModels(r), s.profileAgents(p, all))
	notes := s.wrap(0, styled(faint, digest.CriticalPathNote(p.CriticalPath)+" Its agents have a *."))
	return paragraphs(lines, append(notes, s.wrap(0, styled(faint, "Dollars are "+digest.Prices(r.Prices)+"."))...))
}

func (s Screen) profileFindings(p *api.Profile) (lines []string) {
	const indent = 9
	if len(p.Findings) == 0 {
		return []string{s.line(styled(green, "No findings."))}
	}
	for i := range p.Findings {
		found := &p.Findings[i]
		cost := styled(yellow, digest.FindingCost(found))
		part := s.wrap(indent, styled(bold, found.Message))
		part[0] = s.line(cost) + gap(max(1, indent-cost.width())).text + strings.TrimLeft(part[0], " ")
		for _, evidence := range found.Evidence {
			part = append(part, s.wrap(indent, text(evidence))...)
		}
		if found.Example != "" {
			part = append(part, s.line(gap(indent), styled(faint, "For example: "+found.Example)))
		}
		advice := found.Advice
		if found.Line > 0 {
			advice = fmt.Sprintf("Line %d: %s", found.Line, advice)
		}
		lines = paragraphs(lines, append(part, s.wrap(indent, styled(cyan, advice))...))
	}
	return lines
}

// share gives "22%", and on a terminal a bar after it. Where a model has no price, a share of the rest would mislead.
func (s Screen) share(part api.Cost, r *api.Run) cell {
	const widest = 20
	if part.CostUSD == nil || r.USD() == 0 || len(r.Unpriced) > 0 {
		return cell{}
	}
	share := min(1, part.USD()/r.USD())
	words := fmt.Sprintf("%3.0f%%", 100*share)
	if bar := strings.Repeat("■", int(share*widest+0.5)); !s.IsPipe() && bar != "" {
		words += " " + bar
	}
	return cell{words, faint}
}

func (s Screen) profileGroups(title string, groups []api.ProfileGroup, r *api.Run) []string {
	if len(groups) < 2 {
		return nil
	}
	rows := make([][]cell, len(groups))
	for i, group := range groups {
		rows[i] = []cell{
			text(group.Label), count(group.Line), count(group.Agents), text(digest.Millis(group.DurationMS)), costCell(group.Cost), s.share(group.Cost, r),
		}
	}
	return s.table([]column{
		{title: title, least: 10}, {title: "LINE", right: true, optional: true}, {title: "AGENTS", right: true}, {title: "TOOK", right: true},
		{title: "COST", right: true}, {title: "SHARE", optional: true},
	}, rows)
}

func (s Screen) profileModels(r *api.Run) []string {
	if len(r.Models) == 0 {
		return nil
	}
	rows := make([][]cell, len(r.Models))
	for i, model := range r.Models {
		rows[i] = []cell{text(model.Model), text(digest.Tokens(&model.Tokens, model.TokensAtLeast)), text(cmp.Or(digest.Dollars(model.Cost), "no price")), s.share(model.Cost, r)}
	}
	return s.table([]column{{title: "MODEL", least: 14}, {title: "TOKENS", right: true}, {title: "COST", right: true}, {title: "SHARE", optional: true}}, rows)
}

func (s Screen) profileAgents(p *api.Profile, all bool) []string {
	const dearest = 10
	var rows [][]cell
	onPath := map[int]bool{}
	for _, step := range p.Steps {
		onPath[step] = true
	}
	agents := digest.Dearest(p.Agents)
	for _, agent := range agents {
		if !all && len(rows) == dearest {
			break
		}
		var mark cell
		if onPath[agent.Step] {
			mark = text("*")
		}
		rows = append(rows, slices.Concat(
			[]cell{text(strconv.Itoa(agent.Step)), mark, text(agent.Label), costCell(agent.Cost), text(digest.Millis(agent.DurationMS))},
			workCells(agent.Work), []cell{text(digest.Millis(*cmp.Or(agent.QueuedMS, new(int64))))}))
	}
	columns := []column{{title: "STEP", right: true}, {}, {title: "AGENT", least: 14}, {title: "COST", right: true}, {title: "TOOK", right: true}}
	for _, title := range []string{"TURNS", "CONTEXT", "CALLS", "FAILED", "MODEL", "TOOLS", "STALLED", "WAITING", "QUEUED"} {
		columns = append(columns, column{title: title, right: true, optional: true})
	}
	lines := s.table(columns, rows)
	if rest := len(agents) - len(rows); rest > 0 {
		lines = append(lines, s.line(styled(faint, fmt.Sprintf("and %d more%s", rest, allHint))))
	}
	return lines
}

func workCells(work *api.AgentWork) []cell {
	work = cmp.Or(work, new(api.AgentWork))
	cells := []cell{count(work.Turns), {}, count(work.ToolCalls), count(work.ToolErrors)}
	if work.PeakContext > 0 {
		cells[1] = text(textutil.Compact(work.PeakContext))
	}
	for _, spent := range []int64{work.ModelMS, work.ToolMS, work.StalledMS, work.WaitingMS} {
		cells = append(cells, text(digest.Millis(spent)))
	}
	return cells
}

func costCell(cost api.Cost) cell {
	if cost.CostUSD == nil && cost.CostAtLeast {
		return styled(faint, "unknown")
	}
	return text(digest.Dollars(cost))
}

// count is empty for zero.
func count(n int) cell {
	if n == 0 {
		return cell{}
	}
	return text(strconv.Itoa(n))
}
