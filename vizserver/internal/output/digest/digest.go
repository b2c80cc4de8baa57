// Package digest puts a run in a few words and its steps in order of urgency, for the terminal, MCP and exports.
// It decides no status.
package digest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// WorstFirst lists the statuses of a step, the one that most needs a look first.
var WorstFirst = []run.Status{run.Waiting, run.Error, run.Fail, run.Interrupted, run.Running, run.Done, run.Pass}

// Status words a run's status, and never calls a run that went wrong just "completed". It holds no foreign text.
func Status(row *api.Summary) string { return row.WordStatus() }

// Counts gives "1 error, 4 done".
func Counts(counts api.Counts) string {
	var parts []string
	for _, status := range WorstFirst {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprint(counts[status], " ", status))
		}
	}
	return strings.Join(parts, ", ")
}

// Total is the number of steps counted.
func Total(counts api.Counts) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

// CountsOf counts steps by status.
func CountsOf(steps []*api.Step) api.Counts {
	counts := api.Counts{}
	for _, step := range steps {
		counts[step.Status]++
	}
	return counts
}

// Urgent returns the steps, first those that wait or went wrong, then those at work, then the rest in the run's order.
func Urgent(steps []api.Step) []*api.Step {
	sorted := make([]*api.Step, len(steps))
	for i := range steps {
		sorted[i] = &steps[i]
	}
	slices.SortStableFunc(sorted, func(a, b *api.Step) int { return urgency(b) - urgency(a) })
	return sorted
}

// urgency is higher the sooner a step needs a look, and zero if it needs none.
func urgency(step *api.Step) int {
	reasons := []bool{
		step.Attention == api.AttentionWaiting, step.Attention == api.AttentionError, step.Attention == api.AttentionFail,
		step.Status == run.Interrupted && !step.Superseded, step.Attention == api.AttentionRepeating, step.Attention == api.AttentionQuiet,
		step.Status == run.Running, step.Attention == api.AttentionRestarted,
	}
	if i := slices.Index(reasons, true); i >= 0 {
		return len(reasons) - i
	}
	return 0
}

// IsOrdinary reports whether a step needs no look, now or later.
func IsOrdinary(step *api.Step) bool { return urgency(step) == 0 }

// Label names a step as the page does.
func Label(step *api.Step) string { return step.Title() }

// Note says what a step's status does not: its verdict, cause, attempts and the like. It holds foreign text.
func Note(step *api.Step, now time.Time) string {
	parts := []string{Join(": ", step.Verdict, step.Reason), step.Found, step.Cause}
	if call := step.LastCall; call.Name != "" && step.Tool == nil {
		parts = append(parts, "last call "+Join(": ", call.Name, call.Input))
	}
	if left := step.WaitsUntil.Time().Sub(now); step.WaitsUntil != 0 && left > 0 {
		parts = append(parts, "resets in "+textutil.Duration(left))
	}
	if repeat := step.Repeating; repeat != nil {
		parts = append(parts, Join(": ", fmt.Sprintf("the same %s call has failed %d times", repeat.Tool, repeat.Times), repeat.Input, repeat.Error))
	}
	if step.Attention == api.AttentionQuiet {
		parts = append(parts, "quiet for "+textutil.Duration(now.Sub(step.ActiveAt.Time())))
	}
	if step.Attempts > 1 {
		parts = append(parts, attempts(step))
	}
	if step.Superseded {
		parts = append(parts, "done again later")
	}
	if step.Accepted {
		parts = append(parts, "read by the script, which went on to succeed")
	}
	if step.Cached {
		parts = append(parts, "cached")
	}
	return Join("; ", parts...)
}

// attempts gives "2 attempts" or "3 attempts, 2 stalled".
func attempts(step *api.Step) string {
	if step.Stalls == 0 {
		return textutil.Count(step.Attempts, "attempt")
	}
	return fmt.Sprintf("%d attempts, %d stalled", step.Attempts, step.Stalls)
}

// Doing says what a step is at: the call that it is in, or else its last call or words. It holds text of the transcript.
func Doing(step *api.Step) string {
	switch last := step.LastAction; {
	case step.Status == run.Waiting, step.Repeating != nil:
		// Its note names the call already.
		return ""
	case step.Tool != nil:
		return Join(" ", "in", step.Tool.Name, step.Tool.Input)
	case last == nil:
		return ""
	case last.Tool == "":
		return "said: " + last.Text
	default:
		return Join(" ", "after", last.Tool, last.Text)
	}
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}
