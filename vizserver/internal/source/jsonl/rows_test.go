package jsonl

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"
)

func collect(texts *[]string) func(Row) bool {
	return func(r Row) bool {
		*texts = append(*texts, strings.Clone(r.Text))
		return true
	}
}

func TestRowsAreTheSameFromEitherEndAndInAnyChunks(t *testing.T) {
	for seed := range uint64(60) {
		is, random := is.New(t), rand.New(rand.NewPCG(seed, 0))
		var want []string
		file := []string{"", "\ufeff"}[random.IntN(2)]
		for range 1 + random.IntN(12) {
			size := []int{0, 10, chunkBytes/4 - 10, chunkBytes - 10, 2 * chunkBytes}[random.IntN(5)] + random.IntN(4)
			want = append(want, `{"a":"`+strings.Repeat("x", size)+`権"}`)
			file += want[len(want)-1] + []string{"\n", "\r\n", "\n\n"}[random.IntN(3)]
		}
		whole := int64(len(file))
		file += []string{"", `{"half":{"a":1}`}[random.IntN(2)]

		var forward, backward []string
		var offset int64
		for size := 0; size < len(file); {
			size = min(len(file), size+1+random.IntN(2*chunkBytes))
			var err error
			offset, err = rowsAfter(strings.NewReader(file[:size]), offset, collect(&forward))
			is.NoErr(err)
		}
		end, err := rowsBefore(strings.NewReader(file), 0, int64(len(file)), collect(&backward))
		slices.Reverse(backward)
		is.NoErr(err)
		is.True(slices.Equal(forward, want))
		is.True(slices.Equal(backward, want))
		is.Equal([]int64{offset, end}, []int64{whole, whole})
	}
}

func TestARowPastTheLimitIsSkipped(t *testing.T) {
	is := is.New(t)
	file := strings.NewReader("{}\n" + strings.Repeat("x", MaxRowBytes+1000) + "}\n{\"b\":1}\n")
	var forward, backward []string
	_, err := rowsAfter(file, 0, collect(&forward))
	is.NoErr(err)
	_, err = rowsBefore(file, 0, file.Size(), collect(&backward))
	is.NoErr(err)
	is.True(slices.Equal(forward, []string{"{}", "", `{"b":1}`}))
	is.True(slices.Equal(backward, []string{`{"b":1}`, "", "{}"}))
}
