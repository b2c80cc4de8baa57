package verdict

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// openingOf returns a text's first clause, or just its first words if they are in capitals: "FAIL two totals differ".
func openingOf(text string) string {
	opening, _ := cutOpening(text)
	return opening
}

// cutOpening returns openingOf a text, and the text after its first clause.
func cutOpening(text string) (opening, rest string) {
	clause, rest := cutClause(text)
	// "Errors: 0" is one statement. "Error: undefined" is what a script makes of an error with no message.
	if strings.HasPrefix(strings.TrimLeft(rest, "*"), ":") {
		if next, _ := cutClause(rest); next != "" && next != "undefined" && saysNothing(next) {
			return "no " + clause, rest
		}
	}
	if lower := strings.IndexFunc(clause, unicode.IsLower); lower > 0 {
		capitals := strings.TrimRight(clause[:strings.LastIndexByte(clause[:lower], ' ')+1], decoration)
		following := splitWords(clause[len(capitals):])
		if m := Default().meanings[keyOf(capitals)]; m == failing || m == passing && !hedges.hasAny(following) && !negations.hasAny(following) && !slices.Contains(following, "or") {
			return capitals, rest
		}
	}
	return clause, rest
}

func isShouted(text string) bool {
	return strings.ContainsFunc(text, unicode.IsUpper) && !strings.ContainsFunc(text, unicode.IsLower)
}

// cutClause splits a text at the first punctuation that ends a clause. The marks in "T2.5-red" and "1,000" do not.
func cutClause(text string) (clause, rest string) {
	text = strings.TrimLeft(text, decoration+",;()<")
	head := textutil.FirstBytes(text, longestClause)
	for i, r := range head {
		if isCommon := r == ' ' || 'a' <= r && r <= 'z'; !isCommon && endsClause(r, text[:i], text[i+1:]) {
			return strings.TrimRight(text[:i], decoration), text[i:]
		}
	}
	return strings.TrimRight(head, decoration), text[len(head):]
}

func endsClause(mark rune, before, after string) bool {
	switch mark {
	case '\n', ':', ';', '!', '(', ')', ']', '—', '–', '|', '<':
		return true
	case '.', ',':
		return after == "" || strings.IndexByte(" \r\n*", after[0]) >= 0
	case '-':
		return strings.HasSuffix(before, " ") && strings.HasPrefix(after, " ")
	default:
		return false
	}
}
