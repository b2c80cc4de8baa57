package textutil

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"
)

func TestFigures(t *testing.T) {
	is := is.New(t)
	for n, want := range map[int64]string{0: "0", 999: "999", 1000: "1k", 1250: "1.2k", 99_999: "100k", 999_499: "999k", 999_500: "1M", 2_500_000_000: "2.5B"} {
		is.Equal(Compact(n), want)
	}
	for given, want := range map[string]string{"-1s": "0ms", "999ms": "999ms", "4s": "4s", "9999ms": "9.9s", "59s": "59s", "61s": "1m 01s", "47h5m": "47h 05m", "49h": "2d 1h"} {
		d, err := time.ParseDuration(given)
		is.NoErr(err)
		is.Equal(Duration(d), want)
	}
}

func TestOneLineJoinsWordsAndCutsAtItsLimit(t *testing.T) {
	is, random, parts := is.New(t), rand.New(rand.NewPCG(1, 0)), []string{"a", "権", "word", " ", "\r\n", "\u00a0"}
	for range 2000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		want, limit := []rune(strings.Join(strings.Fields(text.String()), " ")), 6+random.IntN(12)
		if len(want) > limit {
			want = append(want[:limit-1], '…')
		}
		is.Equal(OneLine(text.String(), limit), string(want))
	}
}
