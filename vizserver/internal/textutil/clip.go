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
	text = strings.TrimSpace(text)
	head := FirstBytes(text, 8*limit)
	var line strings.Builder
	line.Grow(min(len(head), limit+limit/4))
	length := 0
	for word := range strings.FieldsSeq(head) {
		if length > 0 {
			line.WriteByte(' ')
			length++
		}
		line.WriteString(word)
		if length += utf8.RuneCountInString(word); length > limit {
			break
		}
	}
	if length > limit || len(head) < len(text) {
		return FirstRunes(line.String(), limit-1) + "…"
	}
	return line.String()
}
