package syntax

import (
	"regexp"
	"strings"
	"sync"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// A usingKeyword is the start of a using declaration, as offsets in the source.
type usingKeyword struct {
	at int
	// awaitAt is the offset of the await in await using, or -1.
	awaitAt int
}

// usingDeclaration tells the keyword from a variable of that name: a name follows on the same line, and then = or of.
var usingDeclaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^using(?:[\t\p{Zs}]|/\*[^*\n]*\*/)+[\p{L}_$][\p{L}\p{N}_$]*(?:\s*=|\s+of\b)`)
})

// noteUsing records the using declaration that starts here, if one does.
func (s *scanner) noteUsing() {
	rest := s.text[s.at:]
	if !strings.HasPrefix(rest, "using") || s.at > 0 && isWordByte(s.text[s.at-1]) || !usingDeclaration().MatchString(rest) {
		return
	}
	keyword := usingKeyword{at: s.at, awaitAt: -1}
	if s.lastWord() == "await" {
		keyword.awaitAt = s.last + 1 - len("await")
	}
	s.usings = append(s.usings, keyword)
}

// replaceUsings turns each using declaration in the wrapped text into a const, and returns the value of Script.usings.
func replaceUsings(text []byte, keywords []usingKeyword) map[file.Idx]bool {
	usings := make(map[file.Idx]bool, len(keywords))
	for _, keyword := range keywords {
		copy(text[len(opening)+keyword.at:], "const")
		if keyword.awaitAt >= 0 {
			copy(text[len(opening)+keyword.awaitAt:], "     ")
		}
		usings[file.Idx(len(opening)+keyword.at+1)] = keyword.awaitAt >= 0
	}
	return usings
}

// Using tells whether a const declaration of the tree is spelled using in the source, and whether await comes before that.
func (s *Script) Using(d *ast.LexicalDeclaration) (using, await bool) { return s.UsingAt(d.Idx) }

// UsingAt is [Script.Using] for the position of the keyword, as in for (using x of list).
func (s *Script) UsingAt(keyword file.Idx) (using, await bool) {
	await, using = s.usings[keyword]
	return using, await
}
