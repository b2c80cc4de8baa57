package vizgraph

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxSlugBytes is the length of the longest id that [Slug] makes.
const MaxSlugBytes = 32

// Slug makes an id of the first words of text, such as "fix-the-bug" of "Fix the bug!". Text with no
// letter or digit gives "".
func Slug(text string) string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	id := ""
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
		switch {
		case id == "":
			end := min(len(word), MaxSlugBytes)
			for end < len(word) && !utf8.RuneStart(word[end]) {
				end--
			}
			id = word[:end]
		case len(id)+len(word) < MaxSlugBytes:
			id += "-" + word
		default:
			return id
		}
	}
	return id
}

// IDSet hands out ids that differ from each other. The zero value is ready to use.
type IDSet struct {
	// lastNumber has an entry for each id that is taken: the highest number that was tried after it.
	lastNumber map[string]int
}

// Take returns stem, or if that is taken, the first free id of stem-2, stem-3 and so on.
func (s *IDSet) Take(stem string) string {
	if s.lastNumber == nil {
		s.lastNumber = map[string]int{}
	}
	id := stem
	for s.lastNumber[id] > 0 {
		s.lastNumber[stem]++
		id = stem + "-" + strconv.Itoa(s.lastNumber[stem])
	}
	s.lastNumber[id] = 1
	return id
}
