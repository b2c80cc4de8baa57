package corpus

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// vocabulary has no word such as "error", "fails" or "not", with which a random text could state a verdict or put one in doubt.
const vocabulary = `the a of to in and that is for with it as on also this when each every must may file route handler test order
cart price tax refund customer session token request response header retry limit cache query index column schema migration
check review report change branch commit build deploy config value field result reads writes returns sends keeps drops`

// source draws ids and texts from a seed.
type source struct {
	rng   *rand.Rand
	words []string
	// prose and code are long texts, already escaped for JSON, of which rows take stretches.
	prose, code string
}

func newSource(seed uint64) *source {
	const poolBytes = 256 << 10
	s := &source{rng: rand.New(rand.NewPCG(seed, 0)), words: strings.Fields(vocabulary)}
	var prose, code strings.Builder
	for prose.Len() < poolBytes {
		fmt.Fprintf(&prose, `%s — \"%s\". %s.\n`, s.sentence(9), s.word(), s.sentence(14))
	}
	for line := 1; code.Len() < poolBytes; line++ {
		fmt.Fprintf(&code, `%d\t\tif (%s.%s === \"%s\") { return %s(%s); }\n`, line, s.word(), s.word(), s.word(), s.word(), s.word())
	}
	s.prose, s.code = prose.String(), code.String()
	return s
}

func (s *source) word() string { return s.words[s.rng.IntN(len(s.words))] }

func (s *source) sentence(words int) string {
	picked := make([]string, words)
	for i := range picked {
		picked[i] = s.word()
	}
	return strings.Join(picked, " ")
}

// stretch returns about size bytes of a pool. It cuts at spaces, which are never inside an escape.
func (s *source) stretch(pool string, size int) string {
	const slack = 200
	text := pool[s.rng.IntN(len(pool)-size-slack):]
	text = text[strings.IndexByte(text, ' ')+1:]
	return text[:size+strings.IndexByte(text[size:], ' ')]
}

func (s *source) hex(digits int) string {
	var text []byte
	for len(text) < digits {
		text = fmt.Appendf(text, "%016x", s.rng.Uint64())
	}
	return string(text[:digits])
}

func (s *source) uuid() string {
	h := s.hex(32)
	return h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:]
}
