package terminal

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/tally"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
)

const arrow = " → "

// A unit words a figure that is not negative.
type unit func(float64) string

func asCount(n float64) string { return strconv.FormatFloat(n, 'f', 0, 64) }

func asTime(ms float64) string {
	if ms == 0 {
		return "0s"
	}
	return digest.Millis(int64(ms))
}

func (u unit) figure(f *api.Figure) string {
	switch {
	case f == nil:
		return "unknown"
	case f.AtLeast:
		return strings.Replace("≥"+u(f.Value), "≥<$0.01", ">$0", 1)
	default:
		return u(f.Value)
	}
}

// change gives "+3", "-$1.20 or more", or nothing if there is none or it is not known.
func (u unit) change(pair api.FigurePair) string {
	if pair.Change == nil || pair.Change.Value == 0 {
		return ""
	}
	words := "+" + u(math.Abs(pair.Change.Value))
	if pair.Change.Value < 0 {
		words = "-" + words[1:]
	}
	if pair.Change.AtLeast {
		words += " or more"
	}
	return words
}

func (u unit) row(title string, pair api.FigurePair) []cell {
	return []cell{text(title), text(u.figure(pair.Before)), text(u.figure(pair.After)), styled(bold, u.change(pair))}
}

// Comparison draws two runs side by side. Unless all is set, it cuts long lists and diffs short.
func (s Screen) Comparison(c *api.Comparison, all bool) []string {
	a, b, now := &c.Before, &c.After, time.Now()
	rows := [][]cell{
		{text("Run"), styled(bold, a.ID), styled(bold, b.ID)},
		{text("Workflow"), text(a.Name), text(b.Name)},
		{text("Started"), text(s.moment(a.StartedAt, now)), text(s.moment(b.StartedAt, now))},
		{text("Status"), s.status(a.Outcome, digest.Status(a)), s.status(b.Outcome, digest.Status(b))},
		unit(asCount).row("Agents", c.Agents), unit(asTime).row("Took", c.DurationMS), unit(digest.USD).row("Cost", c.CostUSD),
	}
	if len(c.Models) > 1 {
		for _, model := range c.Models {
			rows = append(rows, unit(digest.USD).row("on "+model.Model, model.CostUSD))
		}
	}
	lines := s.table([]column{{least: 8}, {title: "BEFORE", least: 15}, {title: "AFTER", least: 15}, {title: "CHANGE"}}, rows)
	lines = paragraphs(lines, s.comparedNodes(c.Nodes))
	for i := range c.Nodes {
		lines = paragraphs(lines, s.nodeChanges(&c.Nodes[i], all))
	}
	lines = paragraphs(lines, s.textChange("Script", c.Script, all), s.textChange("Arguments", c.Args, all), s.textChange("Result", c.Result, all))
	var notes []string
	for _, note := range append(slices.Clip(c.Notes), "A node's time is that of its agents, added up. Dollars are "+digest.Prices(c.Prices)+".") {
		notes = append(notes, s.wrap(0, styled(faint, note))...)
	}
	return paragraphs(lines, notes)
}

// either gives "a → b", or one of them if they are the same.
func either(before, after string) string {
	if before == after {
		return after
	}
	return cmp.Or(before, "none") + arrow + cmp.Or(after, "none")
}

// ofNode words something of a node in both runs, or in the only one that has it.
func ofNode(pair *api.NodePair, words func(*api.ComparedNode) string) string {
	return either(words(cmp.Or(pair.Before, pair.After)), words(cmp.Or(pair.After, pair.Before)))
}

func nodeLabel(n *api.ComparedNode) string { return n.Label }

func nodeStatus(n *api.ComparedNode) string {
	if n.Cached == 0 {
		return string(n.Status)
	}
	return fmt.Sprintf("%s, %d cached", n.Status, n.Cached)
}

func (s Screen) comparedNodes(nodes []api.NodePair) []string {
	if len(nodes) == 0 {
		return nil
	}
	rows := make([][]cell, len(nodes))
	for i := range nodes {
		pair := &nodes[i]
		figures := func(u unit, figures api.FigurePair) cell {
			if pair.Before == nil {
				return text(u.figure(figures.After))
			} else if pair.After == nil {
				return text(u.figure(figures.Before))
			}
			return text(either(u.figure(figures.Before), u.figure(figures.After)))
		}
		var mark string
		switch {
		case pair.Before == nil:
			mark = "only after"
		case pair.After == nil:
			mark = "only before"
		case pair.Moved:
			mark = "moved"
		}
		rows[i] = []cell{
			text(ofNode(pair, nodeLabel)), styled(cyan, mark), text(ofNode(pair, nodeStatus)),
			figures(asCount, pair.Agents), figures(asTime, pair.DurationMS), figures(digest.USD, pair.CostUSD), styled(bold, unit(digest.USD).change(pair.CostUSD)),
		}
	}
	return s.table([]column{
		{title: "NODE", least: 12}, {}, {title: "STATUS"}, {title: "AGENTS", right: true}, {title: "TOOK", right: true, optional: true},
		{title: "COST", right: true}, {title: "CHANGE", right: true, optional: true},
	}, rows)
}

func nodeVerdicts(n *api.ComparedNode) string {
	words := make([]string, len(n.Tally))
	for i, count := range n.Tally {
		words[i] = fmt.Sprintf("%d %s", count.Count, count.Word)
	}
	return cmp.Or(tally.Words(n.Found), strings.Join(words, ", "))
}

// nodeChanges lists what differs in the models and results of a node that has agents in both runs.
func (s Screen) nodeChanges(pair *api.NodePair, all bool) []string {
	const mostSteps = 8
	if pair.Before == nil || pair.After == nil || len(pair.Before.Counts) == 0 || len(pair.After.Counts) == 0 {
		return nil
	}
	var changes, steps []string
	add := func(title, before, after string) {
		if !strings.EqualFold(before, after) {
			changes = append(changes, title+": "+either(before, after))
		}
	}
	if pair.Before.Models != nil && pair.After.Models != nil {
		add("models", strings.Join(pair.Before.Models, ", "), strings.Join(pair.After.Models, ", "))
	}
	add("results", nodeVerdicts(pair.Before), nodeVerdicts(pair.After))
	for _, count := range pair.Tallies {
		if unit(asCount).change(count.Count) != "" {
			add(count.Column+" = "+count.Value, unit(asCount).figure(count.Count.Before), unit(asCount).figure(count.Count.After))
		}
	}
	outcome := func(step *api.ComparedStep) string {
		return digest.Join(", ", string(step.Status), step.Verdict, step.Found)
	}
	for _, step := range pair.Steps {
		if step.Differs {
			steps = append(steps, "agent "+step.After.Name+": "+either(outcome(step.Before), outcome(step.After)))
		}
	}
	if rest := len(steps) - mostSteps; !all && rest > 0 {
		steps = append(steps[:mostSteps], fmt.Sprintf("and %d more%s", rest, allHint))
	}
	var lines []string
	for _, change := range append(changes, steps...) {
		lines = append(lines, s.wrap(2, text(change))...)
	}
	if lines == nil {
		return nil
	}
	return slices.Insert(lines, 0, s.line(styled(bold, pair.After.Label)))
}

func (s Screen) textChange(title string, change api.TextChange, all bool) []string {
	const mostLines = 30
	words, diff := string(change.State), change.Diff
	if change.State == api.Different {
		words = fmt.Sprintf("+%d -%d", diff.Added, diff.Removed)
	}
	heading := s.line(styled(bold, title+":"), gap(1), text(digest.Join(". ", words, change.Note)))
	if diff == nil {
		return []string{heading}
	}
	lines := s.hunks(diff)
	if rest := len(lines) - mostLines; !all && rest > 0 {
		lines = append(lines[:mostLines], s.line(styled(faint, fmt.Sprintf("and %d more lines%s", rest, allHint))))
	} else if diff.Cut > 0 {
		lines = append(lines, s.line(styled(faint, fmt.Sprintf("and %d more lines, which are too many to keep", diff.Cut))))
	}
	return slices.Insert(lines, 0, heading)
}
