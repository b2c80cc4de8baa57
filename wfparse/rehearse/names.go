package rehearse

import (
	"slices"
	"strings"
	"unicode"
)

// The words, and the beginnings of words, that tell of trouble.
var (
	troubleWords = strings.Fields("no not none null false red need needs exit unknown unclear unresolved unsafe invalid incomplete dry")
	troubleStems = strings.Fields(`fail error block reject refut abort skip dupl conflict miss stop halt cancel revis broke escalat fatal
		dirty stuck already violat unverif`)
)

// splitName returns the words of a name such as needsReview or NEEDS_REVIEW, in lower case.
func splitName(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, c := range name {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
		previous = c
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// soundsBad guesses whether a name or a value tells of trouble. It only decides which option is tried first.
func soundsBad(text string) bool {
	return slices.ContainsFunc(splitName(text), func(word string) bool {
		return slices.Contains(troubleWords, word) || slices.ContainsFunc(troubleStems, func(stem string) bool { return strings.HasPrefix(word, stem) })
	})
}

func endsInWord(name string, words ...string) bool {
	parts := splitName(name)
	return len(parts) > 0 && slices.Contains(words, parts[len(parts)-1])
}

func isIdentifier(name string) bool { return endsInWord(name, "id", "key", "slug", "index", "number") }

func isVerdict(name string) bool {
	return endsInWord(name, "status", "verdict", "severity", "decision", "result", "outcome", "state", "kind", "type", "priority")
}

func singular(name string) string {
	if stem, ok := strings.CutSuffix(name, "ies"); ok {
		return stem + "y"
	}
	if strings.HasSuffix(name, "ss") || strings.HasSuffix(name, "us") {
		return name
	}
	return strings.TrimSuffix(name, "s")
}
