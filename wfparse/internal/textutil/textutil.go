// Package textutil shortens and tidies text for labels and captions.
package textutil

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cwviz/cwviz/vizgraph"
)

// The most characters of each kind of text.
const (
	MaxLabel   = 44
	MaxCaption = 36
	MaxID      = vizgraph.MaxSlugBytes
	MaxMessage = 200
)

// Collapse trims text, and makes each run of white space in it one space.
func Collapse(text string) string { return strings.Join(strings.Fields(text), " ") }

// Clip shortens text to limit characters, at the end of a word if one is near, and never within ‹name›.
func Clip(text string, limit int) string {
	runes := []rune(text[:RuneStart(text, (limit+1)*utf8.UTFMax)])
	if len(runes) <= limit {
		return text
	}
	text = string(runes[:limit-1])
	if space := strings.LastIndexByte(text, ' '); space > len(text)*2/3 {
		text = text[:space]
	}
	if open := strings.LastIndex(text, "‹"); open > strings.LastIndex(text, "›") {
		text = text[:open]
	}
	return strings.TrimRight(text, " ,.:;-…") + "…"
}

// RuneStart returns the largest offset up to limit at which text can be cut.
func RuneStart(text string, limit int) int {
	if limit >= len(text) {
		return len(text)
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return max(limit, 0)
}

// IsNotWord tells whether r is neither a letter nor a digit.
func IsNotWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// Capitalise puts the first letter of a text, which must not be empty, in upper case.
func Capitalise(text string) string {
	runes := []rune(text)
	runes[0] = unicode.ToUpper(runes[0])
	return string(runes)
}

// FirstWords returns up to n words from the start of text.
func FirstWords(text string, n int) string {
	words := strings.Fields(text)
	return strings.Join(words[:min(n, len(words))], " ")
}

// FirstSentence returns the first sentence of a prompt, without Markdown marks before it or a full stop after it.
func FirstSentence(text string) string {
	sentence, _, _ := strings.Cut(strings.TrimLeft(text, "#*… "), ". ")
	return strings.TrimRight(sentence, ".:")
}
