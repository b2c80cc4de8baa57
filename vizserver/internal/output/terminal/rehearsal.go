package terminal

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
	"github.com/cwviz/cwviz/wfparse/rehearse"
)

const (
	// longestProse keeps sentences readable on a wide terminal.
	longestProse = 100
	longestValue = 300
)

// Rehearsal is one rehearsal to draw.
type Rehearsal struct {
	*rehearse.Report
	Estimate *api.Estimate
	// Path is the script as the user named it, and Source its text.
	Path, Source string
}

// Rehearsal draws a rehearsal: what a run would take, the agents of each node, and last what needs mending.
func (s Screen) Rehearsal(r Rehearsal) []string {
	s.Width = min(s.Width, longestProse)
	heading := s.line(styled(bold, cmp.Or(r.Name, r.Path)), gap(gutter), s.rehearsalVerdict(r.Report))
	groups := [][]string{{heading}, s.rehearsalFacts(r), s.rehearsedNodes(r.Nodes)}
	source := strings.Split(r.Source, "\n")
	for _, finding := range r.Findings {
		groups = append(groups, s.finding(finding, r.Path, source))
	}
	for _, note := range r.Notes {
		groups = append(groups, s.labelled("Note", len("Note")+gutter, styled(faint, note)))
	}
	return paragraphs(groups...)
}

func (s Screen) rehearsalVerdict(report *rehearse.Report) cell {
	faults := 0
	for _, finding := range report.Findings {
		if finding.Fatal {
			faults++
		}
	}
	warnings := ""
	if count := len(report.Findings) - faults; count > 0 {
		warnings = textutil.Count(count, "warning")
	}
	switch {
	case faults > 0:
		return s.status(run.Fail, digest.Join(", ", textutil.Count(faults, "fault"), warnings))
	case warnings != "":
		return styled(yellow, warnings)
	case report.Agents.Max == 0:
		return styled(yellow, "no agent was reached")
	default:
		return s.status(run.Pass, "nothing went wrong")
	}
}

func (s Screen) rehearsalFacts(r Rehearsal) (lines []string) {
	if r.Routes == 0 {
		return nil
	}
	add := func(name, value string) {
		const indent = 11
		lines = append(lines, s.labelled(name, indent, text(value))...)
	}
	add("Agents", agentRange(r.Agents))
	add("Tried", textutil.Count(r.Routes, "route")+" and "+textutil.Count(r.Deaths, "death")+", with stand-ins for the agents")
	if r.ArgsInferred {
		add("Arguments", "inferred, as --args was not given: "+textutil.OneLine(string(r.Args), longestValue))
	}
	if r.Agents.Max == 0 && r.Run != nil {
		add("Ending", cmp.Or(r.Run.Ending.Error, textutil.OneLine(string(r.Run.Ending.Result), longestValue)))
	}
	if r.Estimate != nil {
		add("Estimate", r.Estimate.Text)
	}
	return lines
}

// labelled wraps a cell beside a name.
func (s Screen) labelled(name string, indent int, c cell) []string {
	lines := s.wrap(indent, c)
	if len(lines) > 0 {
		lines[0] = s.line(styled(faint, name)) + lines[0][len(name):]
	}
	return lines
}

func agentRange(agents rehearse.Range) string {
	switch {
	case agents.Unbounded:
		return fmt.Sprint(agents.Min, " or more")
	case agents.Min == agents.Max:
		return strconv.Itoa(agents.Max)
	default:
		return fmt.Sprint(agents.Min, " to ", agents.Max)
	}
}

func (s Screen) rehearsedNodes(nodes []rehearse.Node) []string {
	if len(nodes) == 0 {
		return nil
	}
	rows := make([][]cell, len(nodes))
	for i, node := range nodes {
		rows[i] = []cell{styled(faint, strconv.Itoa(node.Line)), text(node.Label), text(agentRange(node.Agents)), styled(faint, node.Script)}
	}
	return s.table([]column{{title: "LINE", right: true}, {title: "NODE", least: 16}, {title: "AGENTS"}, {title: "IN CHILD", optional: true}}, rows)
}

// finding draws a finding. In a pipe it is one line, in the form that editors can follow.
func (s Screen) finding(f rehearse.Finding, path string, source []string) []string {
	place := fmt.Sprintf("%s:%d", cmp.Or(f.Script, path), f.Line)
	if s.IsPipe() {
		return []string{s.line(text(place + ": " + f.Code + ": " + f.Message))}
	}
	code := styled(yellow, "! "+f.Code)
	if f.Fatal {
		code = s.status(run.Fail, f.Code)
	}
	lines := []string{s.line(code, gap(gutter), styled(faint, place))}
	lines = append(lines, s.wrap(gutter, text(strings.TrimSuffix(f.Message, f.Mend)))...)
	quoted := []rehearse.Place{{Script: f.Script, Line: f.Line}}
	if f.Effect != nil && f.Effect.Line != f.Line {
		quoted = append(quoted, *f.Effect)
	}
	for _, at := range quoted {
		if at.Script == "" && at.Line >= 1 && at.Line <= len(source) {
			lines = append(lines, s.line(cell{fmt.Sprintf("%7d │ ", at.Line), faint}, styled(faint, source[at.Line-1])))
		}
	}
	return append(lines, s.wrap(gutter, styled(cyan, f.Mend))...)
}
