package phrase

import (
	"strings"

	"github.com/tidwall/gjson"
)

var unicodeEscape = NewPiece(`\u`)

// MayBeIn reports whether the values in some JSON can hold the phrase. It is never false if one does.
func (p *Phrase) MayBeIn(json string) bool {
	return p.hasPieces(json) && (p.hasSpelling(json) || unicodeEscape.Index(json) >= 0)
}

func (p *Phrase) hasPieces(json string) bool {
	if len(p.pieces) == 0 {
		return true
	}
	first := &p.pieces[0]
	if p.longest.text != first.text && p.longest.Index(json) < 0 {
		return false
	}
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

// InValues is In for the strings and numbers within some JSON. Field names are not searched.
func (p *Phrase) InValues(json string) (excerpt string, found bool) {
	if !p.MayBeIn(json) {
		return "", false
	}
	// The tokens are read in one pass, which no depth of nesting can slow.
	for rest := json; !found; {
		start := strings.IndexAny(rest, `"-0123456789`)
		if start < 0 {
			break
		}
		token := gjson.Parse(rest[start:])
		rest = rest[start+max(1, len(token.Raw)):]
		switch {
		case token.Type == gjson.Number:
			excerpt, found = p.In(token.Raw)
		case !strings.HasPrefix(strings.TrimLeft(rest, " \t\r\n"), ":"):
			excerpt, found = p.In(token.Str)
		}
	}
	return excerpt, found
}
