package engine

import (
	"math/rand/v2"
	"testing"

	"github.com/dop251/goja"
)

func TestStringOfGivesWhatGojaGives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []uint16{'a', '\n', 0, 0xE9, 0x2014, 0xD83D, 0xDE00, 0xFFFD, 0xFEFF}
	piece := func(letters int) goja.String {
		units := make([]uint16, random.IntN(2*longText))
		for i := range units {
			units[i] = alphabet[random.IntN(letters)]
		}
		return goja.StringFromUTF16(units)
	}
	for range 300 {
		letters := 1 + random.IntN(len(alphabet))
		text := piece(letters).Concat(piece(letters))
		if got, want := stringOf(text), text.String(); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}
