package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

const allHint = " (--all lists them)"

// Report is one run to draw.
type Report struct {
	*api.Run
	Details api.Details
	// MostSteps is how many steps, and how many actions, are listed; zero is all.
	MostSteps int
	// HeadOnly leaves the steps and actions out.
	HeadOnly bool
}

// Run draws a run: how it went, its phases, its steps with the failures first, and what the user did to it.
func (s Screen) Run(r Report, now time.Time) []string {
	lines := paragraphs(append(s.heading(r.Run), s.wrap(0, styled(yellow, digest.Expiry(r.Run, now)))...), s.facts(r, now), s.phases(r.Phases))
	if !r.HeadOnly {
		steps := digest.Urgent(r.Steps)
		lines = paragraphs(lines, s.steps(&r.Summary, steps, cmp.Or(r.MostSteps, len(steps)), allHint, now), s.actions(r, now))
	}
	return paragraphs(lines, s.resumeSteps(r.Details.ResumeSteps))
}

func (s Screen) resumeSteps(steps []api.ResumeStep) (lines []string) {
	if len(steps) > 1 {
		lines = append(lines, s.line(styled(bold, "To resume it")))
	}
	for _, step := range steps {
		lines = append(lines, s.wrap(0, styled(faint, step.Text))...)
		if step.Code != "" {
			// It is for copying, so it is neither cut nor wrapped.
			lines = append(lines, textutil.Printable(step.Code))
		}
	}
	return lines
}

// Live draws a live run so that it fits the screen. When room is short, the steps that need a look get it.
func (s Screen) Live(r *api.Run, now time.Time) []string {
	const tableOverhead, fewestSteps = 3, 5
	steps := digest.Urgent(r.Steps)
	if ordinary := slices.IndexFunc(steps, digest.IsOrdinary); ordinary >= 0 {
		slices.SortStableFunc(steps[ordinary:], func(a, b *api.Step) int { return cmp.Compare(b.EndedAt, a.EndedAt) })
	}
	lines := s.heading(r)
	for _, part := range [][]string{s.facts(Report{Run: r}, now), s.phases(r.Phases)} {
		if more := paragraphs(lines, part); len(more)+tableOverhead+min(fewestSteps, len(steps)) <= s.Height {
			lines = more
		}
	}
	lines = paragraphs(lines, s.steps(&r.Summary, steps, max(1, s.Height-len(lines)-tableOverhead), "", now))
	return lines[:min(len(lines), s.Height)]
}

// paragraphs joins groups of lines, with an empty line between those that have any.
func paragraphs(groups ...[]string) (lines []string) {
	for _, group := range groups {
		if len(lines) > 0 && len(group) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, group...)
	}
	return lines
}

func (s Screen) heading(r *api.Run) []string {
	_, colour := lookOf(r.Outcome)
	status := s.status(r.Outcome, digest.Status(&r.Summary))
	name := styled(bold, cmp.Or(r.Name, "(no name)"))
	if !s.IsPipe() {
		name = name.cut(max(8, s.Width-status.width()-gutter))
	}
	lines := []string{s.line(name, gap(gutter), status, gap(gutter), styled(faint, r.ID))}
	lines = append(lines, s.wrap(0, styled(colour, r.Cause))...)
	lines = append(lines, s.wrap(0, styled(yellow, digest.Overlaps(r.Overlaps, r.Project)))...)
	for _, problem := range r.Problems {
		lines = append(lines, s.wrap(0, styled(yellow, "Warning: "+problem))...)
	}
	if r.Prices != nil && r.Prices.Problem != "" {
		lines = append(lines, s.wrap(0, styled(yellow, "Warning: "+r.Prices.Problem))...)
	}
	return lines
}

// atPrices says which prices a run's dollars rest on.
func atPrices(r *api.Run) string {
	if r.CostUSD == nil {
		return ""
	}
	return "at " + digest.Prices(r.Prices)
}

func (s Screen) facts(r Report, now time.Time) (lines []string) {
	const indent = 9
	add := func(name string, cells ...cell) {
		if len(cells) > 0 && cells[0].text != "" {
			lines = append(lines, s.line(append([]cell{styled(faint, name), gap(indent - len(name))}, cells...)...))
		}
	}
	add("About", text(r.Description))
	add("Project", text(r.Project))
	if r.RewoundFrom != "" {
		add("Rewound", text("from "+r.RewoundFrom))
	}
	took := digest.RunTook(&r.Summary, now)
	switch {
	case took == "":
	case r.UnseenSince != 0:
		took = "last seen " + took + " later"
	case r.Status == run.Running:
		took += " so far"
	default:
		took = "took " + took
	}
	add("Started", text(digest.Join(", ", s.moment(r.StartedAt, now), took)))
	add("Copy", text(digest.Keeping(&r.Summary)))
	add("Agents", s.counts(r.Counts, r.Queued)...)
	if r.Status == run.Running {
		for i := range r.Graph.Nodes {
			add("Fan-out", text(fanOutProgress(&r.Graph.Nodes[i])))
		}
		add("Log", text(r.LastLog))
	}
	if r.Tokens != nil || r.TokensAtLeast {
		add("Tokens", text(digest.TokensByKind(r.Tokens, r.TokensAtLeast)))
	}
	add("Cost", text(digest.RunDollars(&r.Summary)), gap(1), styled(faint, atPrices(r.Run)))
	add("Cap", text(digest.Cap(r.Run)))
	if ahead := r.Forecast; ahead != nil {
		add("Forecast", text(ahead.Text))
		add("", styled(faint, ahead.Note))
	}
	add("Result", text(r.Verdict))
	if r.Details.ErrorLine > 0 {
		add("Thrown", text(fmt.Sprintf("at line %d of the script", r.Details.ErrorLine)))
	}
	if r.Retrace != nil {
		lines = append(lines, s.wrap(0, styled(faint, r.Retrace.Note))...)
	}
	return lines
}

// fanOutProgress gives "port: 12 of 30" for a node that is at work on a known number of agents.
func fanOutProgress(node *api.Node) string {
	if !node.Status.Open() || node.Expected == 0 {
		return ""
	}
	ended := digest.Total(node.Counts) - node.Counts[run.Running] - node.Counts[run.Waiting]
	return fmt.Sprintf("%s: %d of %d", node.Label, ended, node.Expected)
}

func (s Screen) counts(counts api.Counts, queued int) (cells []cell) {
	for _, status := range digest.WorstFirst {
		if _, colour := lookOf(status); counts[status] > 0 {
			cells = append(cells, cell{text: ", "}, styled(colour, digest.Counts(api.Counts{status: counts[status]})))
		}
	}
	if queued > 0 {
		cells = append(cells, cell{text: ", "}, styled(faint, fmt.Sprint(queued, " queued")))
	}
	return cells[min(1, len(cells)):]
}

func (s Screen) phases(phases []api.Phase) []string {
	if len(phases) < 2 {
		return nil
	}
	rows := make([][]cell, len(phases))
	for i, phase := range phases {
		rows[i] = []cell{text(cmp.Or(phase.Title, "No phase")), styled(faint, "none"), {}, {}}
		if worst := slices.IndexFunc(digest.WorstFirst, func(status run.Status) bool { return phase.Counts[status] > 0 }); worst >= 0 {
			_, colour := lookOf(digest.WorstFirst[worst])
			rows[i][1], rows[i][2] = styled(colour, digest.Counts(phase.Counts)), text(digest.Tokens(phase.Tokens, phase.TokensAtLeast))
			rows[i][3] = text(digest.Dollars(phase.Cost))
		}
	}
	return s.table([]column{{title: "PHASE", least: 10}, {title: "AGENTS"}, {title: "TOKENS", right: true, optional: true}, {title: "COST", right: true, optional: true}}, rows)
}

// steps lists the first few steps, and counts the rest.
func (s Screen) steps(row *api.Summary, steps []*api.Step, most int, hint string, now time.Time) []string {
	if len(steps) == 0 {
		return []string{s.line(styled(faint, "No agent has started."))}
	}
	listed, rest := steps[:min(most, len(steps))], steps[min(most, len(steps)):]
	rows := make([][]cell, len(listed))
	for i, step := range listed {
		rows[i] = []cell{
			s.status(step.Status, string(step.Status)), text(digest.Label(step)), text(step.Phase),
			text(digest.StepTook(step, digest.LastSeen(row, now))), text(digest.Tokens(step.Tokens, step.TokensAtLeast)), text(digest.Dollars(step.Cost)),
			text(stepNote(step, now)),
		}
	}
	lines := s.table([]column{
		{title: "STATUS"}, {title: "STEP", least: 18}, {title: "PHASE", least: 8, optional: true},
		{title: "TOOK", right: true, optional: true}, {title: "TOKENS", right: true, optional: true}, {title: "COST", right: true, optional: true},
		{title: "NOTE", least: 26},
	}, rows)
	if len(rest) > 0 {
		lines = append(lines, s.line(styled(faint, fmt.Sprintf("and %d more: %s%s", len(rest), digest.Counts(digest.CountsOf(rest)), hint))))
	}
	return lines
}

func stepNote(step *api.Step, now time.Time) string {
	return digest.Join("; ", digest.Note(step, now), digest.Doing(step))
}

// actions lists the latest few, in order.
func (s Screen) actions(r Report, now time.Time) []string {
	if len(r.Actions) == 0 {
		return nil
	}
	earlier := max(0, len(r.Actions)-cmp.Or(r.MostSteps, len(r.Actions)))
	var rows [][]cell
	for _, action := range r.Actions[earlier:] {
		rows = append(rows, []cell{text(string(action.Kind)), text(digest.Target(r.Run, &action)), text(s.moment(action.At, now)), text(digest.ActionNote(&action))})
	}
	lines := s.table([]column{{title: "ACTION"}, {title: "AIMED AT", least: 14}, {title: "TIME", optional: true}, {title: "NOTE", least: 20}}, rows)
	if earlier > 0 {
		lines = append(lines, s.line(styled(faint, fmt.Sprintf("and %d earlier%s", earlier, allHint))))
	}
	return lines
}
