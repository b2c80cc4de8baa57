package naming

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

const (
	// mostPhrases is how many places of a prompt a name may quote, as for one file under one of several checks.
	mostPhrases   = 3
	longestPhrase = 40
	mostWords     = 5
	// window is how far past a difference a phrase is looked for, in bytes.
	window = 400
)

// differences returns for each text the few words that tell it from the others. Texts that are the same get the same.
func differences(texts []string) []string {
	phrases, all := make([][]string, len(texts)), make([]int, len(texts))
	for i := range all {
		all[i] = i
	}
	split(texts, all, phrases, mostPhrases)
	joined := make([]string, len(texts))
	for i := range joined {
		joined[i] = strings.Join(phrases[i], " · ")
	}
	return joined
}

// split gives each text of a group the phrase at the first place where they differ, and goes on with those that share one.
func split(texts []string, group []int, phrases [][]string, depth int) {
	first := texts[group[0]]
	shared, odd := len(first), ""
	differs := false
	for _, i := range group[1:] {
		if n := sharedLength(first[:shared], texts[i]); n < shared || !differs && len(texts[i]) > n {
			shared, odd, differs = n, texts[i], true
		}
	}
	if !differs || depth == 0 {
		return
	}
	start := shared
	if slices.ContainsFunc(group, func(i int) bool { return !isAtBreak(texts[i][shared:]) }) {
		start = wordStart(first, shared)
	}
	before := lastWord(first[max(0, start-window):start])
	firstWords, oddWords := appendWords(make([]string, 0, 4*mostWords), first, start), appendWords(make([]string, 0, 4*mostWords), odd, start)
	buffer := make([]string, 0, mostWords+1)
	groups := map[string][]int{}
	for _, i := range group {
		words, contrast := appendWords(buffer, texts[i], start), firstWords
		if len(words) > 0 && len(firstWords) > 0 && words[0] == firstWords[0] {
			contrast = oddWords
		}
		phrase := phraseOf(words, contrast, before)
		groups[phrase] = append(groups[phrase], i)
	}
	for phrase, members := range groups {
		if phrase != "" && !slices.Contains(phrases[members[0]], phrase) {
			for _, i := range members {
				phrases[i] = append(phrases[i], phrase)
			}
		}
		if len(groups) > 1 && len(members) > 1 {
			split(texts, members, phrases, depth-1)
		}
	}
}

// sharedLength returns the length of the start that two texts share.
func sharedLength(a, b string) (n int) {
	// Prompts share thousands of bytes, and comparing strings is far quicker than comparing their bytes.
	const stride = 64
	most := min(len(a), len(b))
	if a[:most] == b[:most] {
		return most
	}
	for n+stride <= most && a[n:n+stride] == b[n:n+stride] {
		n += stride
	}
	for n < most && a[n] == b[n] {
		n++
	}
	return n
}

func isBreak(r rune) bool {
	switch r {
	case '"', '`', ',', ';', '(', ')', '[', ']', '{', '}', '<', '>', '=', '|', '*', '#', '“', '”', '，', '。', '：', '、', '「', '」', '（', '）':
		return true
	default:
		return unicode.IsSpace(r)
	}
}

func isAtBreak(rest string) bool {
	r, _ := utf8.DecodeRuneInString(rest)
	return rest == "" || isBreak(r)
}

// wordStart returns where the word begins that a place is in. Of a path it leaves out the folders before that place,
// and of a script that has no spaces, all but a few characters.
func wordStart(text string, place int) int {
	const farthest = 24
	for place > 0 && place < len(text) && !utf8.RuneStart(text[place]) {
		place--
	}
	for start := place; start > 0; {
		r, size := utf8.DecodeLastRuneInString(text[:start])
		if isBreak(r) || r == '/' || r == '\\' || place-start >= farthest {
			return start
		}
		start -= size
	}
	return 0
}

// appendWords appends the words from a place on, to the end of the first line that has any, as far as words has room.
func appendWords(words []string, text string, start int) []string {
	rest := strings.TrimLeftFunc(textutil.FirstBytes(text[start:], window), isBreak)
	line, _, _ := strings.Cut(rest, "\n")
	for word := range strings.FieldsFuncSeq(line, isBreak) {
		if len(words) == cap(words) {
			break
		}
		words = append(words, word)
	}
	return words
}

func lastWord(text string) string {
	text = strings.TrimRight(text, " #:=\"")
	return text[len(strings.TrimRightFunc(text, unicode.IsLetter)):]
}

// phraseOf takes words until the text goes on as another does. A bare number gets the word before it: "chapter 3".
func phraseOf(words, contrast []string, before string) string {
	if len(words) == 0 {
		return ""
	}
	end := 1
	for end < min(len(words), mostWords) && !endsClause(words[end-1]) && !rejoins(words[end:], contrast) {
		end++
	}
	phrase := strings.Trim(strings.Join(words[:end], " "), ".:!?' ")
	if phrase != "" && strings.Trim(phrase, "0123456789/") == "" {
		phrase = strings.TrimSpace(before + " " + phrase)
	}
	// The end of a path says more than its start.
	for end == 1 && len(phrase) > longestPhrase && strings.Contains(strings.TrimPrefix(phrase, "…/"), "/") {
		_, rest, _ := strings.Cut(strings.TrimPrefix(phrase, "…/"), "/")
		phrase = "…/" + rest
	}
	if len(phrase) <= longestPhrase {
		return phrase
	}
	return textutil.OneLine(phrase, longestPhrase)
}

func endsClause(word string) bool {
	return strings.ContainsAny(word[len(word)-1:], ".:!?") || strings.Contains(word, "/")
}

// rejoins reports whether the next two words, or the last one, also stand in the other text.
func rejoins(words, other []string) bool {
	next := words[:min(len(words), 2)]
	for i := range len(other) - len(next) + 1 {
		if slices.Equal(other[i:i+len(next)], next) {
			return true
		}
	}
	return false
}
