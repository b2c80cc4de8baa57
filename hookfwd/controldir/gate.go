package controldir

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"unicode"
)

// MaySetGate reports whether a graph file may be meant to set a gate. It needs no YAML parser, so it also
// works on a file with a typo. A file that is there but cannot be read may set one.
func MaySetGate(path string) bool {
	const largest = 8 << 20
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return false
	}
	// Reading anything but a regular file, such as a pipe, could block for good.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return true
	}
	text, err := os.ReadFile(path)
	return err != nil || mentionsGate(string(text))
}

func mentionsGate(text string) bool {
	// Dropping zero bytes makes UTF-16 readable.
	text = strings.ToLower(strings.ReplaceAll(text, "\x00", ""))
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for rest := line; rest != ""; {
			var word string
			word, rest = nextWord(rest)
			if setsGate(word, rest) {
				return true
			}
		}
	}
	return false
}

// setsGate takes "gate:" with any value but false for a gate, and also a misspelling such as "gaet: true" or "gate = yes".
func setsGate(word, rest string) bool {
	if !isNearlyGate(word) {
		return false
	}
	value, _ := nextWord(rest)
	if word == "gate" && strings.HasPrefix(strings.TrimLeft(rest, "\"' \t"), ":") {
		return value != "false"
	}
	return value == "true" || value == "yes"
}

// isNearlyGate tells whether a word of about that length starts with g and has at least two of the other letters.
func isNearlyGate(word string) bool {
	if len(word) < len("gat") || len(word) > len("gated") || word[0] != 'g' {
		return false
	}
	found := 0
	for _, letter := range "ate" {
		if strings.ContainsRune(word, letter) {
			found++
		}
	}
	return found >= 2
}

func nextWord(text string) (word, rest string) {
	isOther := func(r rune) bool { return !unicode.IsLetter(r) }
	text = strings.TrimLeftFunc(text, isOther)
	if end := strings.IndexFunc(text, isOther); end >= 0 {
		return text[:end], text[end:]
	}
	return text, ""
}
