package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

const (
	// A cause is cut clause by clause, so that one long error does not hide the others.
	longestCause   = 480
	shortestClause = 72
	longestClause  = 240
	// mostGroups is how many different causes of one kind are spelled out.
	mostGroups = 3
)

// cause words the row's concerns in one line.
func (e *evidence) cause(r *run.Run, row *api.Summary) string {
	var clauses []string
	if row.Status != run.Running && row.Status != run.Completed {
		clauses = append(clauses, string(row.Status)+at(row.Phase)+because(r.End.Cause))
	}
	for _, concern := range row.Concerns {
		clauses = append(clauses, e.clauses(concern, r, row)...)
	}
	for i, clause := range clauses {
		clauses[i] = textutil.OneLine(clause, min(longestClause, max(shortestClause, longestCause/len(clauses))))
	}
	return strings.Join(clauses, "; ")
}

func (e *evidence) clauses(concern api.Concern, r *run.Run, row *api.Summary) []string {
	var clause string
	switch concern {
	case api.Unseen:
		clause = "its Claude Code cannot be seen, and the last sign of life was at " + moment(row.UnseenSince)
	case api.WaitsForUser:
		clause = e.userWait(r)
	case api.WaitsForLimit:
		clause = e.limitWait()
	case api.FailingResult, api.InconclusiveResult:
		clause = "ended " + ending(e.result.Word) + at(row.Phase) + because(e.shortReason())
	case api.UnknownVerdict:
		clause = "ended with the unknown verdict " + strconv.Quote(e.result.Word) + because(e.shortReason())
	case api.AgentDied:
		return describeGroups(groupSteps(e.died), "agent", "failed")
	case api.JobThrew:
		return describeGroups(groupCauses(e.thrown), "parallel job", "threw")
	case api.FailingStep:
		clause = textutil.Count(len(e.failed)+e.unkeptFailures, "failed verdict") + at(places(e.failed))
	case api.AgentStopped:
		clause = "you stopped " + textutil.Count(len(e.stopped), "agent") + at(places(e.stopped))
	case api.AgentUnfinished:
		clause = textutil.Count(len(e.unfinished), "agent") + " did not finish"
	case api.LogsFull:
		clause = "its log is full, so a parallel job may have thrown unseen"
	case api.GraphNotLoaded:
		clause = "its graph file did not load, so that file's rules were not applied"
	}
	return []string{clause}
}

// ending fits a verdict after "ended": "ended BLOCKED", but "ended with failed: 2".
func ending(word string) string {
	if strings.ContainsAny(word, ": ") && !strings.HasPrefix(word, "not ") || slices.Contains([]string{"error", "errors", "false"}, word) {
		return "with " + word
	}
	return word
}

// shortReason is the result's reason, less the verdict that it may open with.
func (e *evidence) shortReason() string {
	const longestLabel = len("**Final verdict:** ")
	label, rest, found := strings.Cut(e.reason, e.result.Word)
	if found && len(label) <= longestLabel && (rest == "" || strings.ContainsAny(rest[:1], ".:*")) {
		return strings.TrimLeft(rest, ".:* ")
	}
	return e.reason
}

// ownLabel returns the label that a step's script gave it. A cause quotes no prompt, as notifications show it.
func ownLabel(step *run.Step) string {
	if step.MayBeUnlabelled() {
		return ""
	}
	return step.Label
}

func subjectOf(step *run.Step) string {
	return cmp.Or(ownLabel(step), "an agent"+at(step.ShownPhase()))
}

// waitOf leaves out why an unlabelled step is held, as that can name its node, which is named after the prompt too.
func waitOf(waiting troubledStep) string {
	if what, _, _ := strings.Cut(waiting.Cause, ", as "); waiting.step.MayBeUnlabelled() {
		return what
	}
	return waiting.Cause
}

func (e *evidence) userWait(r *run.Run) string {
	switch len(e.waiting) {
	case 0:
		return "its session is at a " + r.Wait
	case 1:
		return subjectOf(e.waiting[0].step) + " waits for " + waitOf(e.waiting[0])
	}
	what := "you"
	if !slices.ContainsFunc(e.waiting, func(t troubledStep) bool { return !strings.HasPrefix(t.Cause, ForCap) }) {
		what = e.waiting[0].Cause
	}
	return textutil.Count(len(e.waiting), "agent") + " wait for " + what
}

func (e *evidence) limitWait() string {
	subject := textutil.Count(len(e.limited), "agent") + " wait"
	if len(e.limited) == 1 {
		subject = subjectOf(e.limited[0].step) + " waits"
	}
	var until run.Millis
	for _, limited := range e.limited {
		until = max(until, limited.WaitsUntil)
	}
	return subject + " for the usage limit to reset" + at(moment(until))
}

// A group is the steps or jobs that went wrong in one phase for one reason.
type group struct {
	phase, cause string
	count        int
}

func groupSteps(steps []troubledStep) []group {
	return groupBy(steps, func(troubled troubledStep) group {
		return group{phase: troubled.step.ShownPhase(), cause: troubled.Cause}
	})
}

func groupCauses(causes []string) []group {
	return groupBy(causes, func(cause string) group { return group{cause: cause} })
}

// groupBy counts the items of each group, in the order of their first items.
func groupBy[T any](items []T, groupOf func(T) group) (groups []group) {
	indexes := map[group]int{}
	for _, item := range items {
		key := groupOf(item)
		if _, seen := indexes[key]; !seen {
			indexes[key], groups = len(groups), append(groups, key)
		}
		groups[indexes[key]].count++
	}
	return groups
}

// describeGroups gives a clause for each of the first few groups, and one that counts the rest.
func describeGroups(groups []group, noun, verb string) (clauses []string) {
	rest := 0
	for i, g := range groups {
		if i < mostGroups {
			clauses = append(clauses, textutil.Count(g.count, noun)+" "+verb+at(g.phase)+because(g.cause))
		} else {
			rest += g.count
		}
	}
	if rest > 0 {
		clauses = append(clauses, textutil.Count(rest, "more "+noun)+" "+verb)
	}
	return clauses
}

// places names the phases of steps, or the steps that have none: "Read, Port and 2 more".
func places(steps []troubledStep) string {
	groups := groupBy(steps, func(troubled troubledStep) group {
		return group{phase: cmp.Or(troubled.step.ShownPhase(), ownLabel(troubled.step), fmt.Sprint("agent ", troubled.step.Index+1))}
	})
	var names []string
	for _, g := range groups[:min(len(groups), mostGroups)] {
		names = append(names, g.phase)
	}
	if more := len(groups) - len(names); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}

// moment names its time zone, as the reader may sit in another than the server.
func moment(when run.Millis) string {
	if when == 0 {
		return ""
	}
	return when.Time().Format("2006-01-02 15:04 MST")
}

func at(place string) string     { return prefixed(" at ", place) }
func because(text string) string { return prefixed(": ", strings.TrimSuffix(text, ".")) }

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
