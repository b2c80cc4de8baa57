package transcript

import (
	"hash/maphash"
	"slices"
	"strings"
	"unicode"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// errorMarks are how programs say that a line is an error. They lack their first letter, to fit either case.
var errorMarks = []string{"atal:", "rror:", "RROR:", "ommand not found", "o such file or directory", "ermission denied"}

// refusals start the results of calls that did not fail, but were not let run.
var refusals = []string{interruptionNote, "The user doesn't want to"}

// errorOf returns what went wrong in a call, or nil.
func errorOf(tool string, result Block) *run.CallError {
	failed := result.IsError()
	// Looking at the JSON first saves decoding nearly every output.
	if !failed && (tool != "Bash" || firstMark(result.json.Raw) < 0) {
		return nil
	}
	text := strings.TrimSpace(errorText(result))
	if slices.ContainsFunc(refusals, func(start string) bool { return strings.HasPrefix(text, start) }) {
		return nil
	}
	line, output, _ := strings.Cut(text, "\n")
	if failed && !strings.HasPrefix(line, "Exit code ") {
		return &run.CallError{Patterns: []string{patternOf(line)}, Rest: hashOfPatterns(output)}
	}
	patterns := markedLines(text)
	switch {
	case patterns != nil:
		return &run.CallError{Patterns: patterns, Masked: !failed}
	case failed:
		// A command's standard error comes after its output.
		return &run.CallError{Patterns: []string{patternOf(output[strings.LastIndexByte(output, '\n')+1:])}, Rest: hashOfPatterns(output)}
	default:
		return nil
	}
}

// hashOfPatterns is the same for texts that differ only in paths and numbers.
func hashOfPatterns(text string) uint64 {
	var hash maphash.Hash
	hash.SetSeed(workSeed)
	for line := range strings.Lines(text) {
		hash.WriteString(patternOf(line))
	}
	return hash.Sum64()
}

// isOfTestOrSource tells a marked line that names no fault: a check that failed, or "except ValueError:".
func isOfTestOrSource(line string) bool {
	return strings.Contains(line, "AssertionError") || strings.HasSuffix(strings.TrimSpace(line), ":")
}

// markedLines returns the patterns of the first few lines that have one of errorMarks, each once.
func markedLines(text string) (patterns []string) {
	const mostLines = 4
	for range mostLines {
		mark := firstMark(text)
		if mark < 0 {
			break
		}
		var line string
		line, text, _ = strings.Cut(text[strings.LastIndexByte(text[:mark], '\n')+1:], "\n")
		if pattern := patternOf(line); !isOfTestOrSource(line) && !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// firstMark returns where the first of errorMarks is in a text, or -1.
func firstMark(text string) int {
	first := -1
	for _, mark := range errorMarks {
		if at := strings.Index(text, mark); at >= 0 {
			first, text = at, text[:at]
		}
	}
	return first
}

// patternOf puts "…" for each word of a line that has a digit, or looks like a path. A line with no other word gives "".
func patternOf(line string) string {
	const longest = 120
	isOfWord := func(c rune) bool {
		return unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune(`_./\~@+-`, c)
	}
	var pattern strings.Builder
	for rest := textutil.FirstBytes(line, 8*longest); rest != ""; {
		start := strings.IndexFunc(rest, isOfWord)
		if start < 0 {
			pattern.WriteString(rest)
			break
		}
		word := rest[start:]
		if end := strings.IndexFunc(word, func(c rune) bool { return !isOfWord(c) }); end >= 0 {
			word = word[:end]
		}
		pattern.WriteString(rest[:start])
		rest = rest[start+len(word):]
		if strings.ContainsAny(strings.TrimRight(word, "."), `./\0123456789`) {
			word = "…"
		}
		pattern.WriteString(word)
	}
	if !strings.ContainsFunc(pattern.String(), unicode.IsLetter) {
		return ""
	}
	return textutil.OneLine(pattern.String(), longest)
}
