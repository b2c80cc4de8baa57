package value

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
)

// A Template is a text of which only parts are known. Each hole stands between two of its literals, so `fix:${file}`
// has the literals "fix:" and "", and one hole.
type Template struct {
	Literals []string
	// Holes are the values that are not known, or that were not looked into.
	Holes []Value
}

// A templateWriter writes out a value as a template. Where the value has choices, picks says which
// option to take at each in turn; once picks is used up, they become holes.
type templateWriter struct {
	Template
	// pieces make up the literal that is being written.
	pieces []string
	// room is the number of bytes that are still wanted.
	room, visits int
	picks        []int
	// firstChoice is the first choice that became a hole.
	firstChoice *Choice
	// readable ignores that a value may be overwritten, which makes a better caption but no sound pattern.
	readable bool
}

const (
	maxTemplateVisits = 4000
	// holeBytes is the room that a hole is taken to fill.
	holeBytes = 8
)

func writeTemplate(v Value, room int, picks []int) (Template, *Choice) {
	s := templateWriter{room: room, picks: picks}
	spelled := s.finish(v)
	return spelled, s.firstChoice
}

// ReadableTemplate is like [TemplateOf], but shows the likeliest text. It is for captions, and must not be matched
// against.
func ReadableTemplate(v Value) Template {
	s := templateWriter{room: textutil.MaxMessage, readable: true}
	return s.finish(v)
}

func (s *templateWriter) finish(v Value) Template {
	complete := s.write(v)
	if !complete {
		s.hole(Anything)
	}
	s.Literals = append(s.Literals, strings.Join(s.pieces, ""))
	return s.Template
}

// write tells whether all of v had room.
func (s *templateWriter) write(v Value) bool {
	s.visits++
	if s.visits > maxTemplateVisits {
		return false
	}
	if text, ok := ConstantText(v); ok {
		fits := len(text) <= s.room
		s.pieces = append(s.pieces, text[:textutil.RuneStart(text, s.room)])
		s.room -= len(text)
		return fits
	}
	switch v := v.(type) {
	case *Concat:
		hasRoom := s.write(v.Left)
		if !hasRoom {
			return false
		}
		return s.write(v.Right)
	case *Choice:
		if s.readable && len(v.Options) == 2 && MayBeText(v.Options[0]) && v.Options[1] == Overwritten {
			return s.write(v.Options[0])
		}
		if stem := s.stemOf(v); stem != "" {
			return s.write(stem)
		}
		if len(s.picks) > 0 {
			option := v.Options[s.picks[0]]
			s.picks = s.picks[1:]
			return s.write(option)
		}
		s.firstChoice = cmp.Or(s.firstChoice, v)
	}
	s.hole(v)
	s.room -= holeBytes
	return s.room > 0
}

// stemOf returns, for people to read, the constant that all other options only add to, as fix for fix:‹round›.
func (s *templateWriter) stemOf(c *Choice) string {
	if !s.readable {
		return ""
	}
	i := slices.IndexFunc(c.Options, IsConstant)
	stem, _ := c.Options[max(i, 0)].(string)
	if slices.ContainsFunc(c.Options, func(v Value) bool {
		_, added := v.(*Concat)
		return v != stem && (!added || !strings.HasPrefix(TemplateOf(v, len(stem)).Literals[0], stem))
	}) {
		return ""
	}
	return stem
}

func (s *templateWriter) hole(v Value) {
	s.Literals, s.Holes = append(s.Literals, strings.Join(s.pieces, "")), append(s.Holes, v)
	s.pieces = s.pieces[:0]
}

// TemplateOf returns the template of about the first room bytes of v. Each choice in it becomes a hole.
func TemplateOf(v Value, room int) Template {
	t, _ := writeTemplate(v, room, nil)
	return t
}

// Templates returns a template of v for each combination of its choices. If there are more than limit, it returns
// only [TemplateOf].
func Templates(v Value, room, limit int) []Template {
	var all []Template
	for queue := [][]int{nil}; len(queue) > 0; queue = queue[1:] {
		t, open := writeTemplate(v, room, queue[0])
		if open == nil {
			all = append(all, t)
			continue
		}
		if len(all)+len(queue)-1+len(open.Options) > limit {
			return []Template{TemplateOf(v, room)}
		}
		for i := range open.Options {
			queue = append(queue, append(queue[0][:len(queue[0]):len(queue[0])], i))
		}
	}
	return all
}

// Pattern returns the template as a selector pattern for text whose white space is collapsed.
func (t Template) Pattern() string {
	if len(t.Holes) == 0 {
		return vizgraph.Pattern(textutil.Collapse(t.Literals[0]))
	}
	var literals []string
	for i, literal := range t.Literals {
		// A space beside a hole is lost when the hole is empty.
		literal = textutil.Collapse(literal)
		if literal != "" || i == 0 || i == len(t.Holes) {
			literals = append(literals, literal)
		}
	}
	return vizgraph.Pattern(literals...)
}

// Caption shows each hole as ‹name›.
func (t Template) Caption() string {
	var text strings.Builder
	for i, literal := range t.Literals {
		text.WriteString(literal)
		if i < len(t.Holes) {
			text.WriteString(holeCaption(t.Holes[i]))
		}
	}
	return textutil.Collapse(text.String())
}

func holeCaption(hole Value) string {
	if name := NameOf(hole); name != "" {
		return "‹" + name + "›"
	}
	// A choice that no variable names is written in place, such as the ends of cond ? a : b.
	var words []string
	for _, option := range OptionsOf(hole) {
		if word, ok := option.(string); ok && word == "" {
			return ""
		} else if ok {
			words = append(words, strings.TrimFunc(word, textutil.IsNotWord))
		} else if NameOf(option) != "" {
			words = append(words, NameOf(option))
		}
	}
	if caption := strings.Join(words, "|"); caption != "" && len(caption) <= textutil.MaxID/2 {
		return "‹" + caption + "›"
	}
	return "…"
}

// MaxVariants is the limit that callers give to [Templates] for one label or phase.
const MaxVariants = 24
