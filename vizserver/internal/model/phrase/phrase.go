// Package phrase finds a text in others, whatever its case and however its white space was written.
//
// A phrase has plain pieces: the stretches that JSON never escapes. Those can be looked for in a transcript's rows
// without decoding them, which rules out nearly all rows at about the speed of reading them.
package phrase

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// MaxLength is the most characters that a phrase can have.
const MaxLength = 1000

// Phrase is safe for concurrent use.
type Phrase struct {
	text string
	// pieces are in the phrase's order.
	pieces []Piece
	// longest is its longest word of ASCII, if it has one. It is looked for first, as it rules out the most.
	longest Piece
	// spellings are the cases of one of the phrase's characters beyond ASCII, if its pieces are too short to tell much.
	spellings []Piece
}

// New returns the phrase for a text, or an *api.Fault if it cannot be searched for.
func New(text string) (*Phrase, error) {
	words := strings.Fields(text)
	switch {
	case len(words) == 0:
		return nil, refusal("the text to search for is empty")
	case !utf8.ValidString(text):
		return nil, refusal("the text to search for is not UTF-8")
	case utf8.RuneCountInString(text) > MaxLength:
		return nil, refusal(fmt.Sprintf("the text to search for is longer than %d characters", MaxLength))
	}
	p := &Phrase{text: strings.Join(words, " ")}
	for _, plain := range strings.FieldsFunc(p.text, func(r rune) bool { return !isPlain(r) }) {
		p.pieces = append(p.pieces, NewPiece(plain))
	}
	// A colour can begin or end at any word, so the longest word is the most that is sure to stand in one piece.
	for word := range strings.FieldsFuncSeq(p.text, func(r rune) bool { return !isPlain(r) || !isInWord(r) }) {
		if len(word) > len(p.longest.text) {
			p.longest = NewPiece(word)
		}
	}
	const telling = 4
	if len(p.longest.text) < telling {
		p.spellings = spellingsOfOne(p.text)
	}
	return p, nil
}

func refusal(message string) error { return &api.Fault{Code: "bad_text", Field: "q", Message: message} }

// isPlain reports whether a character stands for itself in JSON, whichever program wrote that.
func isPlain(r rune) bool {
	return r > ' ' && r < unicode.MaxASCII && r != '"' && r != '\\' && r != '/' && r != '<' && r != '>' && r != '&' && r != '\''
}

func isInWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func spellingsOfOne(text string) (spellings []Piece) {
	at := strings.IndexFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
	if at < 0 {
		return nil
	}
	first, _ := utf8.DecodeRuneInString(text[at:])
	for r := unicode.SimpleFold(first); r != first; r = unicode.SimpleFold(r) {
		spellings = append(spellings, NewPiece(string(r)))
	}
	return append(spellings, NewPiece(string(first)))
}

// Is reports whether a text is the whole phrase.
func (p *Phrase) Is(text string) bool { return strings.EqualFold(text, p.text) }

// Find returns where the first match in a text starts and ends.
func (p *Phrase) Find(text string) (start, end int, found bool) {
	if !p.hasSpelling(text) {
		return 0, 0, false
	}
	for ; start < len(text); start++ {
		if isPlain(rune(p.text[0])) {
			skipped := p.pieces[0].Index(text[start:])
			if skipped < 0 {
				break
			}
			start += skipped
		}
		if !utf8.RuneStart(text[start]) {
			continue
		}
		if rest, matches := p.cutFrom(text[start:]); matches {
			return start, len(text) - len(rest), true
		}
	}
	return 0, 0, false
}

func (p *Phrase) hasSpelling(text string) bool {
	return p.spellings == nil || slices.ContainsFunc(p.spellings, func(spelling Piece) bool { return spelling.Index(text) >= 0 })
}

// cutFrom returns what follows the phrase in a text, if the text starts with it.
func (p *Phrase) cutFrom(text string) (rest string, matches bool) {
	for _, wanted := range p.text {
		got, size := utf8.DecodeRuneInString(text)
		switch {
		case wanted == ' ' && unicode.IsSpace(got):
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
		case size > 0 && isSameLetter(wanted, got):
			text = text[size:]
		default:
			return "", false
		}
	}
	return text, true
}

// isSameLetter keeps ASCII apart from the rest, as pieces do. That sets only the Kelvin sign and the long s apart from k and s.
func isSameLetter(a, b rune) bool {
	return a == b || (a < utf8.RuneSelf) == (b < utf8.RuneSelf) && strings.EqualFold(string(a), string(b))
}
