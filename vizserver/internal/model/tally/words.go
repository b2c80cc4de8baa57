package tally

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// A role is what a field's name says of its values. A card prefers the greater.
type role uint8

const (
	anyRole role = iota
	// subject names what a result is about. Its values may repeat, but they are no choice among a few.
	subject
	// class sorts things into kinds, and outcome says how they went. Both are tallied even before any value repeats.
	class
	outcome
	severity
	// findings names a list of things that are wrong, of which none is worth saying too.
	findings
)

func roleOf(name string) role {
	switch lastWord(name) {
	case "id", "name", "file", "path", "title", "summary", "description", "notes", "note", "message", "url":
		return subject
	case "kind", "type", "category", "confidence", "rating", "grade", "score", "level", "effort", "complexity":
		return class
	case "verdict", "status", "outcome", "decision", "result", "done", "state", "action", "recommendation":
		return outcome
	case "severity", "priority", "risk", "impact":
		return severity
	case "findings", "issues", "bugs", "problems", "errors", "failures", "violations", "vulnerabilities", "concerns", "defects", "gaps":
		return findings
	default:
		return anyRole
	}
}

// lastWord gives "status" for "buildStatus", "build_status" and "STATUS". A "riskLevel" is a risk.
func lastWord(name string) string {
	start, before := 0, ' '
	for i, r := range name {
		if unicode.IsLetter(r) && (!unicode.IsLetter(before) || unicode.IsUpper(r) && unicode.IsLower(before)) {
			start = i
		}
		before = r
	}
	word := strings.ToLower(name[start:])
	if word == "level" && start > 0 {
		if of := strings.TrimRight(name[:start], "_- "); roleOf(of) == severity {
			return lastWord(of)
		}
	}
	return word
}

// The ranks of the words for a severity. Those from graveRank up are pointed out.
const (
	graveRank = 4
	topRank   = 5
)

// rankOf returns zero for a word that is no known severity.
func rankOf(word string) int {
	switch strings.ToLower(word) {
	case "critical", "blocker", "blockers", "blocking", "fatal", "p0":
		return topRank
	case "high", "major", "severe", "serious", "error", "p1":
		return graveRank
	case "medium", "moderate", "important", "warning", "p2":
		return 3
	case "low", "minor", "p3":
		return 2
	case "nit", "info", "trivial", "suggestion":
		return 1
	default:
		return 0
	}
}

// countsSeverity reports whether a field's name says that it counts or lists findings of one severity.
// Names such as "high" and "major" are left out, as prices and versions have them too.
func countsSeverity(name string) (word string, ok bool) {
	word = strings.ToLower(name)
	for _, suffix := range []string{"count", "issues", "findings"} {
		word = strings.TrimRight(strings.TrimSuffix(word, suffix), "_")
	}
	return word, word == "critical" || word == "blockers" || word == "blocking"
}

// wordOf returns a value as the word to count it under. It is not ok for a text, a path, a fraction or a container.
func wordOf(value gjson.Result) (word string, ok bool) {
	const longest, mostSpaces, longestNumber = 32, 2, 2
	switch value.Type {
	case gjson.True, gjson.False:
		return value.Raw, true
	case gjson.Number:
		return value.Raw, len(value.Raw) <= longestNumber
	case gjson.String:
		word = value.Str
		return word, len(word) <= utf8.UTFMax*longest && utf8.RuneCountInString(word) <= longest && strings.Count(word, " ") <= mostSpaces &&
			(!strings.ContainsAny(word, "\n\r\t./\\") || strings.EqualFold(word, "n/a"))
	default:
		return "", false
	}
}

// isBlank reports whether a value says nothing, and so is in no tally.
func isBlank(value gjson.Result) bool {
	return value.Type == gjson.Null || value.Type == gjson.String && value.Str == ""
}
