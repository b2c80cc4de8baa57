package rehearse

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
)

// lookaround matches the simple assertions that JavaScript has and Go lacks.
var lookaround = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(\?<?[=!][^()]*\)`) })

// matching returns a text that a JavaScript pattern matches. The variant picks among alternatives and characters.
func matching(pattern string, variant int) (string, bool) {
	if pattern == "" {
		return "", false
	}
	tree, err := syntax.Parse(strings.ReplaceAll(lookaround().ReplaceAllString(pattern, ""), "[^]", `[\s\S]`), syntax.Perl)
	if err != nil {
		return "", false
	}
	var text strings.Builder
	writeMatch(&text, tree, variant)
	return text.String(), true
}

// examples returns a text for each of the first alternatives of a pattern.
func examples(pattern string) (texts []string) {
	for variant := range min(strings.Count(pattern, "|")+1, maxWords) {
		if text, ok := matching(pattern, variant); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func writeMatch(text *strings.Builder, tree *syntax.Regexp, variant int) {
	switch tree.Op {
	case syntax.OpLiteral:
		text.WriteString(string(tree.Rune))
	case syntax.OpCharClass:
		text.WriteRune(memberOf(tree.Rune, variant))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		text.WriteByte('x')
	case syntax.OpAlternate:
		writeMatch(text, tree.Sub[variant%len(tree.Sub)], variant/len(tree.Sub))
	case syntax.OpRepeat:
		for range max(tree.Min, min(tree.Max, 1)) {
			writeMatch(text, tree.Sub[0], variant)
		}
	case syntax.OpQuest:
	default:
		for _, part := range tree.Sub {
			writeMatch(text, part, variant)
		}
	}
}

// memberOf returns a character of a class, given as pairs of bounds. It prefers those that read well.
func memberOf(ranges []rune, variant int) rune {
	for _, family := range []string{"abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "123456789", " "} {
		var members []rune
		for _, c := range family {
			for i := 0; i < len(ranges); i += 2 {
				if ranges[i] <= c && c <= ranges[i+1] {
					members = append(members, c)
				}
			}
		}
		if len(members) > 0 {
			return members[variant%len(members)]
		}
	}
	if len(ranges) == 0 {
		return 'x'
	}
	return ranges[0]
}
