package wfparse

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cwviz/cwviz/vizgraph"
)

// The most characters of each kind of text.
const (
	maxLabel   = 44
	maxCaption = 36
	maxID      = 32
	maxMessage = 200
)

// A concat is two values joined as text. Prompts are built from many long parts and only
// their beginnings are ever read, so the joining is put off until then.
type concat struct {
	left, right value
	// filled tells that the text cannot be empty.
	filled bool
}

// shortText is the length up to which constants are joined at once, so that they can be keys and be compared.
const shortText = 100

func join(left, right value) value {
	a, leftKnown := constantText(left)
	b, rightKnown := constantText(right)
	if leftKnown && rightKnown && (len(a)+len(b) <= shortText || a == "" || b == "") {
		return a + b
	}
	filled := func(v value) bool { c, ok := v.(*concat); return ok && c.filled }
	return &concat{left, right, a != "" || b != "" || filled(left) || filled(right)}
}

// A template is text with holes: each hole stands between two of its literals.
type template struct {
	literals []string
	// holes are the values that are not known, or that were not looked into.
	holes []value
}

// A spelling writes out a value as a template. Where the value has choices, picks says which
// option to take at each in turn; once picks is used up, they become holes.
type spelling struct {
	template
	// pieces make up the literal that is being written.
	pieces []string
	// room is the number of bytes that are still wanted.
	room, visits int
	picks        []int
	// open is the first choice that became a hole.
	open *choice
	// likely takes a value that is only unsure because something may overwrite it as it stands.
	likely bool
}

const (
	maxSpellingVisits = 4000
	// holeBytes is the room that a hole is taken to fill.
	holeBytes = 8
)

func spell(v value, room int, picks []int) (template, *choice) {
	s := spelling{room: room, picks: picks}
	spelled := s.spell(v)
	return spelled, s.open
}

// likelyOutline spells v for people to read.
func likelyOutline(v value) template {
	s := spelling{room: maxMessage, likely: true}
	return s.spell(v)
}

func (s *spelling) spell(v value) template {
	if !s.write(v) {
		s.hole(anything)
	}
	s.literals = append(s.literals, strings.Join(s.pieces, ""))
	return s.template
}

// write tells whether all of v had room.
func (s *spelling) write(v value) bool {
	if s.visits++; s.visits > maxSpellingVisits {
		return false
	}
	if text, ok := constantText(v); ok {
		fits := len(text) <= s.room
		s.pieces = append(s.pieces, text[:runeStart(text, s.room)])
		s.room -= len(text)
		return fits
	}
	switch v := v.(type) {
	case *concat:
		return s.write(v.left) && s.write(v.right)
	case *choice:
		if s.likely && len(v.options) == 2 && mayBeText(v.options[0]) && v.options[1] == overwritten {
			return s.write(v.options[0])
		}
		if stem := s.stemOf(v); stem != "" {
			return s.write(stem)
		}
		if len(s.picks) > 0 {
			option := v.options[s.picks[0]]
			s.picks = s.picks[1:]
			return s.write(option)
		}
		s.open = cmp.Or(s.open, v)
	}
	s.hole(v)
	s.room -= holeBytes
	return s.room > 0
}

// stemOf returns, for people to read, the constant that all other options only add to, as fix for fix:‹round›.
func (s *spelling) stemOf(c *choice) string {
	if !s.likely {
		return ""
	}
	i := slices.IndexFunc(c.options, isConstant)
	stem, _ := c.options[max(i, 0)].(string)
	if slices.ContainsFunc(c.options, func(v value) bool {
		_, added := v.(*concat)
		return v != stem && (!added || !strings.HasPrefix(outline(v, len(stem)).literals[0], stem))
	}) {
		return ""
	}
	return stem
}

func (s *spelling) hole(v value) {
	s.literals, s.holes = append(s.literals, strings.Join(s.pieces, "")), append(s.holes, v)
	s.pieces = s.pieces[:0]
}

// runeStart returns the largest offset up to limit at which text can be cut.
func runeStart(text string, limit int) int {
	if limit >= len(text) {
		return len(text)
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return max(limit, 0)
}

func outline(v value, room int) template {
	t, _ := spell(v, room, nil)
	return t
}

// variants spells v once for each way through its choices, or in outline when there are more than limit.
func variants(v value, room, limit int) []template {
	var all []template
	for queue := [][]int{nil}; len(queue) > 0; queue = queue[1:] {
		t, open := spell(v, room, queue[0])
		if open == nil {
			all = append(all, t)
			continue
		}
		if len(all)+len(queue)-1+len(open.options) > limit {
			return []template{outline(v, room)}
		}
		for i := range open.options {
			queue = append(queue, append(queue[0][:len(queue[0]):len(queue[0])], i))
		}
	}
	return all
}

// pattern returns the template as a selector pattern for text whose white space is collapsed.
func (t template) pattern() string {
	if len(t.holes) == 0 {
		return vizgraph.Pattern(collapse(t.literals[0]))
	}
	var literals []string
	for i, literal := range t.literals {
		// A space beside a hole is lost when the hole is empty.
		if literal = collapse(literal); literal != "" || i == 0 || i == len(t.holes) {
			literals = append(literals, literal)
		}
	}
	return vizgraph.Pattern(literals...)
}

// caption shows each hole as ‹name›.
func (t template) caption() string {
	var text strings.Builder
	for i, literal := range t.literals {
		text.WriteString(literal)
		if i < len(t.holes) {
			text.WriteString(holeCaption(t.holes[i]))
		}
	}
	return collapse(text.String())
}

func holeCaption(hole value) string {
	if name := nameOf(hole); name != "" {
		return "‹" + name + "›"
	}
	// A choice that no variable names is written in place, such as the ends of cond ? a : b.
	var words []string
	for _, option := range optionsOf(hole) {
		if word, ok := option.(string); ok && word == "" {
			return ""
		} else if ok {
			words = append(words, strings.TrimFunc(word, isNotWord))
		} else if nameOf(option) != "" {
			words = append(words, nameOf(option))
		}
	}
	if caption := strings.Join(words, "|"); caption != "" && len(caption) <= maxID/2 {
		return "‹" + caption + "›"
	}
	return "…"
}

func isNotWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func collapse(text string) string { return strings.Join(strings.Fields(text), " ") }

// clip shortens text to limit characters, at the end of a word if one is near, and never within ‹name›.
func clip(text string, limit int) string {
	runes := []rune(text[:runeStart(text, (limit+1)*utf8.UTFMax)])
	if len(runes) <= limit {
		return text
	}
	text = string(runes[:limit-1])
	if space := strings.LastIndexByte(text, ' '); space > len(text)*2/3 {
		text = text[:space]
	}
	if open := strings.LastIndex(text, "‹"); open > strings.LastIndex(text, "›") {
		text = text[:open]
	}
	return strings.TrimRight(text, " ,.:;-…") + "…"
}
