package engine

import (
	"reflect"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"
)

// longText is the length from which stringOf is faster than Value.String.
const longText = 256

// stringOf is Value.String. goja keeps a text with any character outside ASCII as a slice of UTF-16, and converts it
// by way of a growing list of runes, which for long prompts took a third of a run's time.
func stringOf(value goja.Value) string {
	text, ok := value.(goja.String)
	if !ok || text.Length() < longText {
		return value.String()
	}
	// This joins a text that is still in the pieces that it was added up from.
	text = text.Substring(0, text.Length())
	if reflect.TypeOf(text).Kind() != reflect.Slice {
		return text.String()
	}
	length := text.Length()
	encoded := make([]byte, 0, length+length/16)
	for i := 0; i < length; i++ {
		letter := rune(text.CharAt(i))
		if utf16.IsSurrogate(letter) && i+1 < length {
			if pair := utf16.DecodeRune(letter, rune(text.CharAt(i+1))); pair != utf8.RuneError {
				letter = pair
				i++
			}
		}
		encoded = utf8.AppendRune(encoded, letter)
	}
	return string(encoded)
}
