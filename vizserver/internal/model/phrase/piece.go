package phrase

import (
	"encoding/binary"
	"strings"
	"unsafe"
)

// Piece is ASCII text that is looked for in any case, eight places at a time.
//
// Two of its rarest characters serve as probes. A place is compared in full only if both stand where they should.
type Piece struct {
	text string
	// first and second are the probes' offsets in text.
	first, second int
}

// byFrequency has the characters that are common in prose, code and JSON, the commonest first.
const byFrequency = `et"aoinsrc,:l-du0m_p.12fhgb43()56879=yvwk{}x`

// NewPiece returns the piece for a text that is ASCII and not empty.
func NewPiece(text string) Piece {
	p, lower := Piece{text: text}, strings.ToLower(text)
	rarity := func(at int) uint { return uint(strings.IndexByte(byFrequency, lower[at])) } //nolint:gosec // Unlisted is rarest.
	for at := range len(text) {
		if rarity(at) > rarity(p.first) {
			p.first = at
		}
	}
	for at := range len(text) {
		if at != p.first && (p.second == p.first || rarity(at) > rarity(p.second)) {
			p.second = at
		}
	}
	return p
}

// Index returns where the piece first is in a text, or -1.
func (p *Piece) Index(text string) int {
	data := unsafe.Slice(unsafe.StringData(text), len(text))
	places := len(text) - len(p.text) + 1
	if places <= 0 {
		return -1
	}
	firsts, seconds := data[p.first:][:places], data[p.second:][:places]
	first, second := p.text[p.first], p.text[p.second]
	for from := 0; from < places; from += blockBytes {
		from += skipBlocks(firsts[from:], seconds[from:], first, second)
		for at := from; at < min(places, from+blockBytes); at++ {
			if (firsts[at]^first|(seconds[at]^second))&caseless == 0 && strings.EqualFold(text[at:at+len(p.text)], p.text) {
				return at
			}
		}
	}
	return -1
}

const (
	blockBytes = 32
	// caseless keeps the bits in which the two cases of a letter agree, less the top one.
	caseless = 0x5f
	eachByte = 0x0101010101010101
)

// skipBlocks returns how many bytes, in whole blocks, have no place at which a has wantA and b has wantB in some case.
func skipBlocks(a, b []byte, wantA, wantB byte) (skipped int) {
	allA, allB := uint64(wantA)*eachByte, uint64(wantB)*eachByte
	// A byte of the difference is zero where both agree, and only a zero sets its top bit when one is taken from it.
	agreement := func(a, b []byte) uint64 {
		return (binary.LittleEndian.Uint64(a)^allA|(binary.LittleEndian.Uint64(b)^allB))&(caseless*eachByte) - eachByte
	}
	b = b[:len(a)]
	for ; skipped <= len(a)-blockBytes; skipped += blockBytes {
		x, y := (*[blockBytes]byte)(a[skipped:skipped+blockBytes]), (*[blockBytes]byte)(b[skipped:skipped+blockBytes])
		if (agreement(x[:8], y[:8])|agreement(x[8:16], y[8:16])|agreement(x[16:24], y[16:24])|agreement(x[24:], y[24:]))&(0x80*eachByte) != 0 {
			break
		}
	}
	return skipped
}
