package retrace

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// A call that is made only because another failed need not be a redo. It can turn to something else:
//
//	"Deploy to eu" failed, so "Deploy to us"
//	"Run ./deploy" failed, so the same helper is given "Run ./rollback"
//
// A trial cannot tell those from a retry, and their labels may not. Their prompts can: those of two attempts differ in
// counts, in added advice, and in what agents have answered.

// changesSubject tells whether later is about something else than failed, though it looks like the same task.
func (f *redoFinder) changesSubject(failed, later work) bool {
	if later.namesAttempt && later.Label != failed.Label {
		return false
	}
	l := f.launch
	// Of the answers before the failure, one may have listed the items. So only later ones explain a new word.
	isNew := func(word string) bool { return !l.explains(word, failed.Index, later) }
	if slices.ContainsFunc(swappedWords(failed.Prompt, later.Prompt), isNew) || f.movedOnAfterSuccess(failed, later) {
		return true
	}
	if failed.name != "" && later.name != "" {
		return false
	}
	// With no labels, the prompt must keep its task. One call states that in its first line, and a helper anywhere.
	task := failed.Prompt
	if slices.Equal(failed.Site, later.Site) {
		task = firstLine(task)
	}
	return slices.ContainsFunc(droppedWords(task, later.Prompt), func(word string) bool { return !l.explains(word, 0, later) })
}

// movedOnAfterSuccess tells whether the loop between two calls had gone round in the same way after a trip with no
// failure, as from page 1 to page 2. Such a loop has other reasons than a failure to make a call that looks alike.
func (f *redoFinder) movedOnAfterSuccess(failed, later work) bool {
	depth := 0
	for depth < min(len(failed.Trips), len(later.Trips)) && failed.Trips[depth] == later.Trips[depth] {
		depth++
	}
	if depth == len(failed.Trips) || failed.Trips[depth].Kind != engine.Loop {
		return false
	}
	previous, alike := failed.Trips[depth], false
	previous.Index--
	for _, w := range f.works[:failed.Index] {
		if depth >= len(w.Trips) || w.Trips[depth] != previous {
			continue
		}
		if f.launch.hasFailed(w.Call) {
			return false
		}
		alike = alike || slices.Equal(w.Site, failed.Site) && compare(w, failed, namesAll) != otherWork
	}
	return alike
}

// explains tells whether a word in a prompt counts attempts, is a flag or a verdict, names the call's model, or is from an
// answer that the call followed, from the call with index from on.
func (l *launch) explains(word string, from int, c work) bool {
	if isAttemptWord(strings.ToLower(word)) || l.isVerdictWord(word) || strings.Contains(string(c.Options["model"]), word) {
		return true
	}
	for _, earlier := range l.run.Calls()[from:c.Index] {
		if c.Follows(earlier) && strings.Contains(string(l.pairs[earlier.Index].answer.Value), word) {
			return true
		}
	}
	return false
}

// isVerdictWord tells whether a word says how something went, and so cannot name what a prompt is about.
func (l *launch) isVerdictWord(word string) bool {
	if word == "true" || word == "false" {
		return true
	}
	text := encode(word)
	return l.options.Passes != nil && l.options.Passes(text) || l.options.Fails != nil && l.options.Fails(text)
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
			if x[j] != y[j] && !slices.Equal(termsOf(x[j]), termsOf(y[j])) {
				differing = append(differing, j)
			}
		}
		if len(differing) == 1 {
			old := termsOf(x[differing[0]])
			words = append(words, slices.DeleteFunc(termsOf(y[differing[0]]), func(word string) bool { return slices.Contains(old, word) })...)
		}
	}
	return words
}

// droppedWords returns the words of earlier's sentences that later lacks.
func droppedWords(earlier, later string) (words []string) {
	kept := map[string]bool{}
	for _, word := range termsOf(later) {
		kept[word] = true
	}
	for line := range strings.Lines(earlier) {
		if strings.Contains(line, " ") {
			words = append(words, slices.DeleteFunc(termsOf(line), func(word string) bool { return kept[word] })...)
		}
	}
	return words
}

// termsOf returns the words and the numbers of a text, without the short numbers, which may count attempts.
func termsOf(text string) []string {
	const longestCount = 2
	return slices.DeleteFunc(labelWord().FindAllString(text, -1), func(term string) bool {
		return len(term) <= longestCount && unicode.IsDigit(rune(term[0]))
	})
}
