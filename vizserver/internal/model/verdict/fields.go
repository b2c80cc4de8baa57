package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

var (
	exitCodeFields = setOf(`exit_code exitcode exit_status return_code returncode rc exit`)
	// wholeWords leave a field speaking for the whole result: "finalVerdict", "isOk", "allPassed".
	wholeWords = setOf(`final overall run is all`)
	// resultLists name collections whose plain values are verdicts.
	resultLists = setOf(`results verdicts statuses outcomes reviews checks gates`)
)

func last(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

func isVerdictField(name []string) bool { return slices.Contains(Default().Fields, last(name)) }

func listsResults(name []string) bool { return resultLists[last(name)] }

func isPermission(name []string) bool {
	return len(name) > 1 && permissions[name[0]] && slices.Contains([]string{"deploy", "merge", "ship", "release", "proceed"}, last(name))
}

// placeOf tells "finalStatus", which is of the whole result, from "lintStatus".
func placeOf(name []string) place {
	if len(name) > 2 || len(name) == 2 && !wholeWords[name[0]] {
		return part
	}
	return whole
}

// isProblemField accepts "error", "errorCount", "typeErrors" and "failedTests", but not "errorHandling" or "failureModes".
func isProblemField(name []string) bool {
	// A try that failed, as in "failedAttempts", says nothing of the last one.
	if !problemFields.hasAny(name) || historyFields[last(name)] {
		return false
	}
	name = slices.DeleteFunc(slices.Clone(name), func(word string) bool { return amounts[word] })
	switch first, end := name[0], last(name); {
	case first == "failed", first == "failing", problemFields[first] && (end == "reason" || len(name) == 1):
		return true
	case end == "error":
		// "standardError" is a figure. Any such field that holds a text is a problem too.
		return checks.hasAny(name) || first == "fatal"
	default:
		return problemFields[end]
	}
}

// A tally gathers the counts of one object, to notice {"passed": 3, "total": 5}.
type tally struct {
	passed, skipped, total float64
	hasPassed              bool
}

func (t *tally) note(name []string, value gjson.Result) {
	if value.Type != gjson.Number {
		return
	}
	isOfChecks := checks.hasAny(name)
	name = slices.DeleteFunc(slices.Clone(name), func(word string) bool { return checks[word] || word == "count" || word == "num" })
	switch joinWords(name) {
	case "passed", "passing", "pass", "succeeded", "success", "successful", "successes", "ok":
		t.passed, t.hasPassed = value.Num, true
	case "skipped", "pending", "todo":
		t.skipped += value.Num
	case "total", "run":
		if isOfChecks || name[0] == "total" {
			t.total = value.Num
		}
	}
}

func (t *tally) shortfall(where place) (words string, m meaning) {
	switch {
	case !t.hasPassed:
		return "", silent
	case t.passed+t.skipped < t.total:
		return fmt.Sprintf("%g of %g passed", t.passed, t.total), failing
	case t.passed == 0 && t.skipped > 0:
		return "all skipped", inconclusive
	case t.passed == 0 && where == whole:
		return "none passed", inconclusive
	default:
		return "", silent
	}
}

// Reason returns what a result gives as the reason for how it ended, on one line: its fields such as "reason" and "error",
// or the text that it is. It shares no memory with the result.
func Reason(resultJSON string) string {
	const longest = 16 << 10
	result := gjson.Parse(resultJSON)
	if result.Type == gjson.String {
		return textutil.OneLine(result.Str, longest)
	}
	return textutil.OneLine(strings.Join(appendReasons(nil, result, false, 0), "; "), longest)
}

func appendReasons(reasons []string, value gjson.Result, isReason bool, depth int) []string {
	const mostReasons, deepestReason = 200, 4
	if isReason && value.Type == gjson.String && holdsAnything(value) {
		return append(reasons, value.Str)
	}
	if value.Type != gjson.JSON || depth == deepestReason {
		return reasons
	}
	for key, inner := range value.ForEach {
		name := splitWords(textutil.FirstBytes(key.Str, longestName))
		if len(reasons) < mostReasons && !subjectFields[last(name)] {
			reasons = appendReasons(reasons, inner, isReason || reasonFields[last(name)] || isProblemField(name), depth+1)
		}
	}
	return reasons
}
