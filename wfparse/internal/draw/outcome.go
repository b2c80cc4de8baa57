package draw

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
)

// outcomeOf words the constant that sets an ending apart from another of the endings, where neither has a status:
// "Not published" for {published: false} beside {published: true}, and "Done: draft" for {mode: 'draft'} with
// the label "Done". It returns "" if there is none.
func outcomeOf(e *flow.Ending, label string, endings []*flow.Ending) (words string, negative bool) {
	if !isPlain(e) || e.Returns == nil {
		return "", false
	}
	for _, field := range slices.Concat(e.Returns.Keys, slices.Sorted(maps.Keys(e.Returns.Fields))) {
		constant := e.Returns.Fields[field]
		differs := func(other *flow.Ending) bool {
			return isPlain(other) && other.Returns != nil && isOutcome(other.Returns.Fields[field]) && other.Returns.Fields[field] != constant
		}
		if !isOutcome(constant) || !slices.ContainsFunc(endings, differs) {
			continue
		}
		switch constant {
		case "true":
			words = spaced(field)
		case "false":
			words, negative = "not "+spaced(field), true
		default:
			words = label + ": " + spaced(constant)
		}
		return textutil.Capitalise(textutil.Clip(words, maxTerminalLabel)), negative
	}
	return "", false
}

// isOutcome tells whether a constant is a boolean or a word, and not a number, a path or a sentence.
func isOutcome(constant string) bool {
	rest := strings.TrimLeftFunc(constant, unicode.IsLetter)
	isOther := func(c rune) bool { return !unicode.IsLetter(c) && c != '_' && c != '-' }
	return constant != "null" && rest != constant && !strings.ContainsFunc(rest, isOther)
}

// spaced writes a name such as prOpened or PR_OPENED as words in lower case.
func spaced(name string) string {
	var parted []rune
	for _, c := range name {
		if len(parted) > 0 && unicode.IsLower(parted[len(parted)-1]) && unicode.IsUpper(c) {
			parted = append(parted, ' ')
		}
		parted = append(parted, c)
	}
	return strings.Join(strings.FieldsFunc(strings.ToLower(string(parted)), textutil.IsNotWord), " ")
}
