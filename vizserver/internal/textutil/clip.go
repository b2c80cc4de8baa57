package textutil

import (
	"strings"
	"unicode/utf8"
)

// FirstBytes returns the longest start of text that fits in limit bytes. It shares memory with text.
func FirstBytes(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// FirstRunes returns the first limit characters of text. It shares memory with text.
func FirstRunes(text string, limit int) string {
	for i := range text {
		if limit == 0 {
			return text[:i]
		}
		limit--
	}
	return text
}

// OneLine returns a copy of text as one line of at most limit characters, ending in "…" if it was cut.
func OneLine(text string, limit int) string {
	head := FirstBytes(strings.TrimSpace(text), 8*limit)
	line := strings.Join(strings.Fields(head), " ")
	if len(FirstRunes(line, limit)) < len(line) || len(head) < len(strings.TrimSpace(text)) {
		return FirstRunes(line, limit-1) + "…"
	}
	return strings.Clone(line)
}
