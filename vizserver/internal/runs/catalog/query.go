package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// Statuses and Outcomes are the values that a Query can ask for.
var (
	Statuses = []run.Status{run.Running, run.Completed, run.Failed, run.Stopped, run.Interrupted}
	Outcomes = []run.Status{run.Waiting, run.Error, run.Fail, run.Interrupted, run.Running, run.Done, run.Pass}
)

// Query picks runs. Empty fields match all.
type Query struct {
	// Words must each be in the run's name, id, project or causes.
	Words string
	// Status and Outcome may be in any case.
	Status, Outcome string
	Project, Name   string
	Cursor          string
	// Limit is the size of a page; zero is no limit.
	Limit int

	// onlyToFind tells that the rows will not be shown.
	onlyToFind bool
}

// Choices spells a filter's values for a message or a help text.
func Choices(values []run.Status) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ", ")
}

// normalize spells the filters as rows do, and refuses one that no run could match.
func (q *Query) normalize() error {
	q.Status, q.Outcome, q.Words = strings.ToLower(q.Status), strings.ToLower(q.Outcome), strings.ToLower(q.Words)
	return cmp.Or(checkFilter("status", q.Status, Statuses), checkFilter("outcome", q.Outcome, Outcomes))
}

func checkFilter(field, asked string, known []run.Status) error {
	if asked == "" || slices.Contains(known, run.Status(asked)) {
		return nil
	}
	return &api.Fault{Code: "bad_filter", Field: field, Message: field + " is one of " + Choices(known)}
}

// mayDependOnRetrace reports whether a row is provisional, and passes the filters that no retrace can change.
func (q *Query) mayDependOnRetrace(row *api.Summary) bool {
	return row.Provisional && !q.onlyToFind && (&Query{Status: q.Status, Name: q.Name}).matches(row)
}

// matches checks every filter but the project, which is checked before a row is read.
func (q *Query) matches(row *api.Summary) bool {
	is := func(want, got string) bool { return want == "" || want == got }
	if !is(q.Status, string(row.Status)) || !is(q.Outcome, string(row.Outcome)) || !is(q.Name, row.Name) {
		return false
	}
	if q.Words == "" {
		return true
	}
	text := strings.ToLower(strings.Join([]string{row.Name, row.ID, row.Project, row.Cause, row.SearchText}, " "))
	return !slices.ContainsFunc(strings.Fields(q.Words), func(word string) bool { return !strings.Contains(text, word) })
}
