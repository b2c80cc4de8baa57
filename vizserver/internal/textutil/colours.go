package textutil

import "strings"

// WithoutColours removes the codes with which programs colour their output, and the one that clears the rest of a line.
func WithoutColours(text string) string {
	const start = "\x1b["
	if !strings.Contains(text, start) {
		return text
	}
	var plain strings.Builder
	for {
		before, code, found := strings.Cut(text, start)
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		if text = strings.TrimLeft(code, "0123456789;:"); strings.HasPrefix(text, "m") || strings.HasPrefix(text, "K") {
			text = text[1:]
		} else {
			plain.WriteString(start)
			text = code
		}
	}
}
