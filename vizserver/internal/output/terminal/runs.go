package terminal

import (
	"cmp"
	"path/filepath"
	"strconv"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
)

// Runs draws a list. What went wrong stands under its run on a terminal, and on the run's own line in a pipe.
func (s Screen) Runs(runs []api.Summary, now time.Time) []string { return s.runs(runs, now, false) }

// RunsWithTotals is Runs with each run's tokens and dollars.
func (s Screen) RunsWithTotals(runs []api.Summary, now time.Time) []string {
	return s.runs(runs, now, true)
}

func (s Screen) runs(runs []api.Summary, now time.Time, totals bool) []string {
	columns := []column{
		{title: "RUN"}, {title: "NAME", least: 14}, {title: "STATUS"}, {title: "AGENTS", right: true, optional: true},
		{title: "PROJECT", least: 7, optional: true}, {title: "STARTED", optional: true}, {title: "TOOK", right: true, optional: true},
		{title: "TOKENS", right: true}, {title: "COST", right: true}, {title: "NOTE"},
	}
	rows := make([][]cell, len(runs))
	for i := range runs {
		r := &runs[i]
		var tokens, cost cell
		if totals && r.Tokens != nil {
			tokens, cost = text(cmp.Or(digest.Tokens(r.Tokens, r.TokensAtLeast), "unknown")), text(cmp.Or(digest.Dollars(r.Cost), "unknown"))
		}
		rows[i] = []cell{
			text(r.ID), styled(bold, r.Name), s.status(r.Outcome, digest.Status(r)), text(strconv.Itoa(digest.Total(r.Counts))),
			text(s.project(r.Project)), text(s.moment(r.StartedAt, now)), text(digest.RunTook(r, now)), tokens, cost,
		}
		if s.IsPipe() {
			rows[i] = append(rows[i], text(runNote(r)))
		}
	}
	table := s.table(columns, rows)
	if s.IsPipe() {
		return table
	}
	lines := []string{table[0]}
	for i := range runs {
		lines = append(lines, table[i+1])
		if note := runNote(&runs[i]); note != "" {
			lines = append(lines, s.line(gap(2), styled(faint, "└ "+note)))
		}
	}
	return lines
}

func runNote(r *api.Summary) string {
	if r.Cause == "" && r.Status == run.Running && r.Phase != "" {
		return "at " + r.Phase + ": " + digest.Counts(r.Counts)
	}
	if r.Provisional {
		return digest.Join("; ", r.Cause, "not retraced yet")
	}
	return r.Cause
}

func (s Screen) project(path string) string {
	if s.IsPipe() || path == "" {
		return path
	}
	return filepath.Base(path)
}

// moment gives a local time, on a terminal without what it shares with now.
func (s Screen) moment(at run.Millis, now time.Time) string {
	switch t := at.Time(); {
	case at == 0:
		return ""
	case s.IsPipe(), t.Year() != now.Year():
		return t.Format("2006-01-02 15:04")
	case t.YearDay() != now.YearDay():
		return t.Format("2 Jan 15:04")
	default:
		return t.Format("15:04")
	}
}
