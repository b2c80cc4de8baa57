package vizgraph_test

import (
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizgraph"
)

func TestDefaultLabel(t *testing.T) {
	for prompt, want := range map[string]string{
		"Fix\n\tthe  bug.":                "Fix the bug.",
		"a    " + strings.Repeat("b", 60): "a " + strings.Repeat("b", 55),
		strings.Repeat("é", 70):           strings.Repeat("é", 60),
		"a" + strings.Repeat("🙂", 40):     "a" + strings.Repeat("🙂", 29),
	} {
		is.New(t).Equal(vizgraph.DefaultLabel(prompt), want)
	}
}

func TestSlug(t *testing.T) {
	for text, want := range map[string]string{
		"Fix the bug!":              "fix-the-bug",
		"…":                         "",
		strings.Repeat("word ", 10): "word-word-word-word-word-word",
		strings.Repeat("語", 20):     strings.Repeat("語", 10),
	} {
		is.New(t).Equal(vizgraph.Slug(text), want)
	}
}

func TestIDSetNumbersRepeats(t *testing.T) {
	var ids vizgraph.IDSet
	var got []string
	for _, stem := range []string{"a", "a-2", "a", "a", "a-3"} {
		got = append(got, ids.Take(stem))
	}
	is.New(t).Equal(got, []string{"a", "a-2", "a-3", "a-4", "a-3-2"})
}
