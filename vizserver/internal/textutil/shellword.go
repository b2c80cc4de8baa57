package textutil

import (
	"regexp"
	"strings"
)

var (
	needsNoQuotes = regexp.MustCompile(`^[A-Za-z_][\w:./-]*$`)
	// PowerShell ends a text at a typographic quote too.
	powerShellQuotes = strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	// Both go outside the quotes, since fish reads a backslash within them as an escape.
	posixQuotes = strings.NewReplacer("'", `'\''`, `\`, `'\\'`)
)

// ShellWord writes a text as one word of a command line, for PowerShell on Windows and a POSIX shell elsewhere.
func ShellWord(text, goos string) string {
	switch {
	case needsNoQuotes.MatchString(text):
		return text
	case goos == "windows":
		return "'" + powerShellQuotes.Replace(text) + "'"
	default:
		return "'" + posixQuotes.Replace(text) + "'"
	}
}
