// Package printable makes text from files and agents safe to print in a terminal.
package printable

import (
	"strings"
	"unicode"
)

// Text removes the characters that a terminal would act on, and those that reorder text. Line feeds and tabs stay.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)
}
