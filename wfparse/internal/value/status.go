package value

import (
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
)

// StatusesOf returns the words that a status can be, or nil when it can be anything else.
func StatusesOf(v Value) []Value {
	words := slices.DeleteFunc(slices.Clone(OptionsOf(v)), func(option Value) bool { return option == Overwritten || IsNullish(option) })
	if slices.ContainsFunc(words, func(option Value) bool { word, ok := option.(string); return !ok || !IsStatus(word) }) {
		return nil
	}
	return words
}

// IsStatus tells whether a text is short enough to be a status, such as NEEDS_CONTEXT, and is no sentence.
func IsStatus(text string) bool {
	return len(text) <= textutil.MaxID && vizgraph.Slug(text) != "" && len(strings.Fields(text)) <= 3 && !strings.HasSuffix(text, ".")
}
