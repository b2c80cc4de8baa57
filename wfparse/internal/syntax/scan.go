package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxBracketDepth = 400
	// maxParameterDepth bounds arrow functions within the parameters of arrow functions.
	// The parser reads such parameters twice, so each level doubles its time.
	maxParameterDepth = 4
)

// A scanner skims the text ahead of the parser, which cannot be stopped once it runs.
// It knows only enough JavaScript to tell code from strings, comments and regular expressions.
type scanner struct {
	text string
	at   int
	open []bracket
	// last is the offset of the latest byte of code that is not white space.
	last int
	// afterHead tells that the latest bracket to close was the head of an if or a loop.
	afterHead bool
	// exportAt is the offset of the first top-level "export", and tooDeepAt that of the first bracket past the limits, or -1.
	exportAt, tooDeepAt int
	usings              []usingKeyword
}

type bracket struct {
	// inTemplate marks the ${ of a template.
	inTemplate bool
	// head marks the bracket after if, while or for, which a statement follows.
	head bool
	// parameters is the depth of arrow functions' parameter lists within the bracket.
	parameters int
}

// scan finds what the parser must not be given: the keywords that it does not know, and nesting past the limits.
func scan(text string) *scanner {
	s := &scanner{text: text, last: -1, exportAt: -1, tooDeepAt: -1}
	for ; s.at < len(text); s.at++ {
		switch c := text[s.at]; c {
		case ' ', '\t', '\n', '\r':
			continue
		case '/':
			if s.atComment() {
				s.skipComment()
				continue
			}
			if s.expectsOperand() {
				s.skipRegExp()
			}
		case '\'', '"':
			s.skipString(c)
		case '`':
			s.skipTemplate()
		case '(', '[', '{':
			s.open = append(s.open, bracket{head: c == '(' && slices.Contains([]string{"if", "while", "for"}, s.lastWord())})
		case ')', ']', '}':
			withinLimit := s.close()
			if !withinLimit {
				s.tooDeepAt = s.at
				return s
			}
		case 'e':
			if s.exportAt < 0 && len(s.open) == 0 && s.atExport() {
				s.exportAt = s.at
			}
		case 'u':
			s.noteUsing()
		}
		if len(s.open) > maxBracketDepth {
			s.tooDeepAt = s.at
			return s
		}
		s.last = min(s.at, len(text)-1)
	}
	return s
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func (s *scanner) atExport() bool {
	rest, ok := strings.CutPrefix(s.text[s.at:], "export")
	if !ok {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(s.text[:s.at])
	after, _ := utf8.DecodeRuneInString(rest)
	return (unicode.IsSpace(after) || after == '/') && (s.at == 0 || unicode.IsSpace(before) || before == ';' || before == '/')
}

// close ends a bracket, and tells whether it is within the limit on parameter lists.
func (s *scanner) close() bool {
	if len(s.open) == 0 {
		return true
	}
	closed := s.open[len(s.open)-1]
	s.open, s.afterHead = s.open[:len(s.open)-1], closed.head
	if s.text[s.at] == ')' && s.arrowFollows() {
		closed.parameters++
	}
	if len(s.open) > 0 {
		outer := &s.open[len(s.open)-1]
		outer.parameters = max(outer.parameters, closed.parameters)
	}
	if closed.inTemplate {
		s.skipTemplate()
	}
	return closed.parameters <= maxParameterDepth
}

func (s *scanner) arrowFollows() bool {
	ahead := scanner{text: s.text, at: s.at + 1}
	for ; ahead.at < len(s.text); ahead.at++ {
		if ahead.atComment() {
			ahead.skipComment()
		} else if c := s.text[ahead.at]; c > ' ' && c < 0x80 {
			break
		}
	}
	return strings.HasPrefix(s.text[min(ahead.at, len(s.text)):], "=>")
}

func (s *scanner) atComment() bool {
	return strings.HasPrefix(s.text[s.at:], "//") || strings.HasPrefix(s.text[s.at:], "/*")
}

// The skip methods start on the first byte of their construct and stop on its last.

func (s *scanner) skipComment() {
	rest := s.text[s.at+2:]
	last := strings.IndexAny(rest, "\r\n")
	if s.text[s.at+1] == '*' {
		last = strings.Index(rest, "*/")
		if last >= 0 {
			last++
		}
	}
	if last < 0 {
		last = len(rest)
	}
	s.at += 2 + last
}

func (s *scanner) skipString(quote byte) {
	s.at++
	for ; s.at < len(s.text) && s.text[s.at] != quote && s.text[s.at] != '\n'; s.at++ {
		if s.text[s.at] == '\\' {
			s.at++
			if strings.HasPrefix(s.text[min(s.at, len(s.text)):], "\r\n") {
				s.at++
			}
		}
	}
}

// skipTemplate stops at the closing backtick, or at the brace of the next ${.
func (s *scanner) skipTemplate() {
	s.at++
	for ; s.at < len(s.text) && s.text[s.at] != '`'; s.at++ {
		if c := s.text[s.at]; c == '\\' {
			s.at++
		} else if c == '$' && strings.HasPrefix(s.text[s.at:], "${") {
			s.at++
			s.open = append(s.open, bracket{inTemplate: true})
			return
		}
	}
}

// expectsOperand tells whether a slash here starts a regular expression and is no division.
func (s *scanner) expectsOperand() bool {
	if s.last < 0 {
		return true
	}
	before := s.text[:s.last+1]
	if strings.HasSuffix(before, "++") || strings.HasSuffix(before, "--") {
		return false
	}
	switch s.lastWord() {
	case "return", "typeof", "case", "in", "of", "else", "do", "void", "await", "throw":
		return true
	}
	return strings.IndexByte("(,=:[!&|?{};+-*%<>~^", s.text[s.last]) >= 0 || s.text[s.last] == ')' && s.afterHead
}

// lastWord returns the name or keyword that the latest code ends in.
func (s *scanner) lastWord() string {
	start := s.last + 1
	for start > 0 && isWordByte(s.text[start-1]) {
		start--
	}
	return s.text[start : s.last+1]
}

func (s *scanner) skipRegExp() {
	inClass := false
	s.at++
	for ; s.at < len(s.text) && s.text[s.at] != '\n' && (inClass || s.text[s.at] != '/'); s.at++ {
		switch s.text[s.at] {
		case '\\':
			s.at++
		case '[':
			inClass = true
		case ']':
			inClass = false
		}
	}
}
