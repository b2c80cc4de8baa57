package phrase

import (
	"encoding/binary"
	"strings"
	"unsafe"
)

// Piece is a text that is looked for in any case of its ASCII letters, many places at a time.
//
// Two of its rarest characters serve as probes. A place is compared in full only if both stand where they should.
type Piece struct {
	text string
	// first and second are the probes' offsets in text.
	first, second int
}

// byFrequency has the characters that are common in prose, code and JSON, the commonest first.
const byFrequency = `et"aoinsrc,:l-du0mp.12fhgb43()56879=yvwk{}x`

// caseBit is set in the lower case of an ASCII letter, and not in the upper.
const caseBit = 0x20

// NewPiece returns the piece for a text that is not empty.
func NewPiece(text string) Piece {
	p := Piece{text: text}
	rarity := func(at int) uint { return uint(strings.IndexByte(byFrequency, text[at]|caseBit)) } //nolint:gosec // Unlisted is rarest.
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
	places := len(text) - len(p.text) + 1
	if places <= 0 {
		return -1
	}
	data := unsafe.Slice(unsafe.StringData(text), len(text))
	firsts, seconds := data[p.first:][:places], data[p.second:][:places]
	for at := 0; ; at++ {
		at += indexPair(firsts[at:], seconds[at:], p.text[p.first], p.text[p.second])
		if at == places {
			return -1
		}
		if strings.EqualFold(text[at:at+len(p.text)], p.text) {
			return at
		}
	}
}

// caseless keeps the bits in which the two cases of a letter agree, less the top one.
const caseless = 0x5f

// indexPair returns the first place at which a may have wantA and b wantB, in any case, or else the length of a.
// On transcripts this is two to four times as fast as strings.IndexByte, which even a rare letter stops too often.
func indexPair(a, b []byte, wantA, wantB byte) (at int) {
	const eachByte, block = 0x0101010101010101, 32
	allA, allB := uint64(wantA)*eachByte, uint64(wantB)*eachByte
	// A byte of the difference is zero where both agree. Only then does the subtraction borrow, which sets a top bit.
	agreeing := func(a, b []byte) uint64 {
		difference := (binary.LittleEndian.Uint64(a) ^ allA) | (binary.LittleEndian.Uint64(b) ^ allB)
		return difference&(caseless*eachByte) - eachByte
	}
	b = b[:len(a)]
	for ; at <= len(a)-block; at += block {
		a, b := (*[block]byte)(a[at:at+block]), (*[block]byte)(b[at:at+block])
		if (agreeing(a[:], b[:])|agreeing(a[8:], b[8:])|agreeing(a[16:], b[16:])|agreeing(a[24:], b[24:]))&(0x80*eachByte) != 0 {
			break
		}
	}
	for at < len(a) && (a[at]^wantA|(b[at]^wantB))&caseless != 0 {
		at++
	}
	return at
}
