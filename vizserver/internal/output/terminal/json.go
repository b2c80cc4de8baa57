package terminal

import (
	"fmt"
	"unicode"
	"unicode/utf8"
)

// EscapeJSON escapes the characters that a terminal acts on and encoding/json lets through:
// DEL, the C1 controls and the marks that reorder text. The value stays the same.
func EscapeJSON(data []byte) []byte {
	var escaped []byte
	copied := 0
	for i := 0; i < len(data); {
		if data[i] < unicode.MaxASCII {
			i++
			continue
		}
		r, size := utf8.DecodeRune(data[i:])
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == utf8.RuneError {
			escaped, copied = fmt.Appendf(append(escaped, data[copied:i]...), `\u%04x`, r), i+size
		}
		i += size
	}
	if escaped == nil {
		return data
	}
	return append(escaped, data[copied:]...)
}
