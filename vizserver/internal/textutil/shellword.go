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
	if needsNoQuotes.MatchString(text) {
		return text
	}
	return ShellQuoted(text, goos)
}

// ShellQuoted is ShellWord with quotes around any text, as PowerShell needs them in an assignment.
func ShellQuoted(text, goos string) string {
	if goos == "windows" {
		return "'" + powerShellQuotes.Replace(text) + "'"
	}
	return "'" + posixQuotes.Replace(text) + "'"
}
