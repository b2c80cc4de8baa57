package retrace

import (
	"slices"
	"strings"
	"unicode"
)

// A call that is made only because another failed need not be a redo. It can turn to something else:
//
//	"Deploy to eu" failed, so "Deploy to us"
//	"Run ./deploy" failed, so the same helper is given "Run ./rollback"
//
// A trial cannot tell those from a retry, and their labels may not. Their prompts can: those of two attempts differ in
// counts, in added advice, and in what agents have answered.

// changesSubject tells whether later's prompt is about something else than that of failed.
func (l *launch) changesSubject(failed, later work) bool {
	// Of the answers before the failure, one may have listed the items. So only later ones explain a new word.
	isNew := func(word string) bool { return !l.explains(word, failed.Index, later) }
	if slices.ContainsFunc(swappedWords(failed.Prompt, later.Prompt), isNew) {
		return true
	}
	if failed.name != "" && later.name != "" || slices.Equal(failed.Site, later.Site) {
		return false
	}
	// Two uses of one helper, with no labels to say that they are the same task.
	return slices.ContainsFunc(droppedWords(failed.Prompt, later.Prompt), func(word string) bool { return !l.explains(word, 0, later) })
}

// explains tells whether a word in a prompt counts attempts, names the call's model, or is from an answer that the call
// followed, from the call with index from on.
func (l *launch) explains(word string, from int, c work) bool {
	if slices.Contains(attemptWords, strings.ToLower(word)) || strings.Contains(string(c.Options["model"]), word) {
		return true
	}
	for _, earlier := range l.run.Calls()[from:c.Index] {
		if c.Follows(earlier) && strings.Contains(string(l.pairs[earlier.Index].answer.Value), word) {
			return true
		}
	}
	return false
}

// swappedWords returns the new words of each line that is the same in both prompts but for one of its words.
func swappedWords(earlier, later string) (words []string) {
	before, after := strings.Split(earlier, "\n"), strings.Split(later, "\n")
	for i := range min(len(before), len(after)) {
		x, y := strings.Fields(before[i]), strings.Fields(after[i])
		if len(x) != len(y) || len(x) < 2 {
			continue
		}
		var differing []int
		for j := range x {
			if !slices.Equal(lettersOf(x[j]), lettersOf(y[j])) {
				differing = append(differing, j)
			}
		}
		if len(differing) == 1 {
			old := lettersOf(x[differing[0]])
			words = append(words, slices.DeleteFunc(lettersOf(y[differing[0]]), func(word string) bool { return slices.Contains(old, word) })...)
		}
	}
	return words
}

// droppedWords returns the words of earlier's sentences that later lacks.
func droppedWords(earlier, later string) (words []string) {
	kept := map[string]bool{}
	for _, word := range lettersOf(later) {
		kept[word] = true
	}
	for line := range strings.Lines(earlier) {
		if strings.Contains(line, " ") {
			words = append(words, slices.DeleteFunc(lettersOf(line), func(word string) bool { return kept[word] })...)
		}
	}
	return words
}

// lettersOf returns the runs of letters in a text. Numbers are left out, as any of them may count attempts.
func lettersOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}
