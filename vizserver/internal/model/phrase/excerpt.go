package phrase

import (
	"strings"
	"unicode/utf8"

	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// An excerpt has up to this many characters before its match, and in all.
const (
	leadIn        = 50
	excerptLength = 200
)

// In returns the first match in a text with what stands around it, as one short line that shares no memory with the text.
func (p *Phrase) In(text string) (excerpt string, found bool) {
	start, end, found := p.Find(text)
	if !found {
		return "", false
	}
	// Earlier lines are left out, as they are seldom about the same thing.
	from := start
	for range leadIn {
		r, size := utf8.DecodeLastRuneInString(text[:from])
		if r == '\n' {
			break
		}
		from -= size
	}
	// The match is shortened apart, as it can hold any amount of white space.
	head := text[from:start] + strings.Join(strings.Fields(text[start:end]), " ")
	length := max(excerptLength, utf8.RuneCountInString(head)+leadIn)
	excerpt = textutil.OneLine(head+textutil.FirstBytes(text[end:], 8*length), length)
	if from > 0 && text[from-1] != '\n' {
		excerpt = "…" + excerpt
	}
	return excerpt, true
}
