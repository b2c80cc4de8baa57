package draw

import (
	"maps"
	"regexp"
	"slices"
	"strings"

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
func isOutcome(constant string) bool { return constant != "null" && oneWord.MatchString(constant) }

var (
	oneWord   = regexp.MustCompile(`^\pL[\pL_-]*$`)
	wordStart = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

// spaced writes a name such as prOpened or PR_OPENED as words in lower case.
func spaced(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(wordStart.ReplaceAllString(name, "$1 $2")), textutil.IsNotWord), " ")
}
