package phrase

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

var unicodeEscape, colourCode = NewPiece(`\u`), NewPiece(`\u001b[`)

// MayBeIn reports whether the values in some JSON can hold the phrase, also with colour codes between its words.
// It is never false if one does.
func (p *Phrase) MayBeIn(json string) bool {
	if p.longest.text != "" && p.longest.Index(json) < 0 {
		return false
	}
	return (p.hasPieces(json) || colourCode.Index(json) >= 0) && (p.hasSpelling(json) || unicodeEscape.Index(json) >= 0)
}

func (p *Phrase) hasPieces(json string) bool {
	if len(p.pieces) == 0 {
		return true
	}
	first := &p.pieces[0]
	for at := first.Index(json); at >= 0; at = first.Index(json) {
		if rest, ok := p.cutPieces(json[at:]); ok && !endsFieldName(rest) {
			return true
		}
		json = json[at+1:]
	}
	return false
}

// cutPieces returns what follows the pieces, if some JSON starts with them and has nothing plain between them.
func (p *Phrase) cutPieces(json string) (rest string, ok bool) {
	for i := range p.pieces {
		piece := p.pieces[i].text
		for json != "" && !isPlain(rune(json[0])) {
			json = json[min(len(json), spelledLength(json)):]
		}
		if len(json) < len(piece) || !strings.EqualFold(json[:len(piece)], piece) {
			return "", false
		}
		json = json[len(piece):]
	}
	return json, true
}

// spelledLength returns the length of the escape that some JSON starts with, or 1.
func spelledLength(json string) int {
	switch {
	case strings.HasPrefix(json, `\u`):
		return len(`\u0000`)
	case json[0] == '\\':
		return len(`\n`)
	default:
		return 1
	}
}

// endsFieldName reports whether some JSON starts within the name of a field. A value is never followed by a colon.
func endsFieldName(json string) bool {
	const longestName = 32
	head := json[:min(len(json), longestName)]
	return strings.HasPrefix(strings.TrimLeftFunc(head, func(r rune) bool { return isPlain(r) && !strings.ContainsRune(",}]", r) }), `":`)
}

// InValues is In for the first of the Values within some JSON that has the phrase.
func (p *Phrase) InValues(json string) (excerpt string, found bool) {
	if !p.MayBeIn(json) {
		return "", false
	}
	for value := range Values(json) {
		if excerpt, found = p.In(value); found {
			break
		}
	}
	return excerpt, found
}

// Values yields the strings and numbers within some JSON, but no names of fields. It reads the tokens in one pass,
// which no depth of nesting can slow.
func Values(json string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest, more := json, true; more; {
			start := strings.IndexAny(rest, `"-0123456789`)
			if start < 0 {
				return
			}
			token := gjson.Parse(rest[start:])
			rest = rest[start+max(1, len(token.Raw)):]
			switch {
			case token.Type == gjson.Number:
				more = yield(token.Raw)
			case !strings.HasPrefix(strings.TrimLeft(rest, " \t\r\n"), ":"):
				more = yield(token.Str)
			}
		}
	}
}
