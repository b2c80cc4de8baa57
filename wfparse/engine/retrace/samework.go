package retrace

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// likeness says how surely a later call does the same work as an earlier one.
type likeness uint8

const (
	otherWork  likeness = iota
	sameTask            // the same call or the same name, with another prompt
	samePrompt          // the same prompt, perhaps with more added
)

// A work is a call, with what is compared of it.
type work struct {
	*engine.Call
	// name is the label without the model and the words that count attempts. It is empty where the script gave no label.
	name string
	// namesAttempt tells that the label has a word such as "round" or "retry".
	namesAttempt bool
	// lists holds the trips that are items of lists.
	lists []engine.Trip
}

var (
	labelWord    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pL+|\pN+`) })
	attemptWords = strings.Fields("re retry retried again redo rerun attempt try round pass iteration iter cycle take r v first second initial final fallback")
)

func workOf(c *engine.Call) work {
	w := work{Call: c, lists: slices.DeleteFunc(slices.Clone(c.Trips), func(t engine.Trip) bool { return t.Kind == engine.Loop })}
	if label, given := c.Options["label"]; !given || string(label) == "null" {
		return w
	}
	model := wordsOf(string(c.Options["model"]))
	words := wordsOf(c.Label)
	w.namesAttempt = slices.ContainsFunc(words, isAttemptWord)
	words = slices.DeleteFunc(words, func(word string) bool { return isAttemptWord(word) || slices.Contains(model, word) })
	w.name = " " + strings.Join(words, " ")
	return w
}

func isAttemptWord(word string) bool { return slices.Contains(attemptWords, word) }

func wordsOf(text string) []string {
	return labelWord().FindAllString(strings.ToLower(text), -1)
}

// compare tells whether later could be another attempt at the work of earlier.
func compare(earlier, later work, naming naming) likeness {
	repeated := repeatsPrompt(earlier, later)
	otherModel := !bytes.Equal(earlier.Options["model"], later.Options["model"])
	queuedAgain := naming == namesSome && earlier.Label == later.Label
	nextAttempt := otherModel && earlier.name == later.name || later.namesAttempt && earlier.Label != later.Label && namesAgree(earlier, later)
	switch {
	case isOtherItem(earlier, later, repeated || queuedAgain || nextAttempt):
		return otherWork
	case earlier.name != "" && later.name != "" && slices.Equal(earlier.Site, later.Site) && !namesAgree(earlier, later):
		return otherWork
	case repeated:
		return samePrompt
	case !bytes.Equal(earlier.Schema(), later.Schema()) || !sameListPositions(earlier, later) && naming != namesItem && !queuedAgain && !nextAttempt:
		return otherWork
	case earlier.name != "" && later.name != "":
		if namesAgree(earlier, later) || namesRetryOf(earlier, later) {
			return sameTask
		}
	case slices.Equal(earlier.Site, later.Site),
		earlier.Site.Last() == later.Site.Last() && strings.HasPrefix(later.Prompt, earlier.Prompt[:min(len(earlier.Prompt), minSharedPrompt)]):
		return sameTask
	}
	return otherWork
}

// minSharedPrompt is the length from which the same text in two prompts is no accident.
const minSharedPrompt = 12

// repeatsPrompt tells whether later's prompt is that of earlier, perhaps with more lines before or after it.
// "Fix issue 12" does not repeat "Fix issue 1".
func repeatsPrompt(earlier, later work) bool {
	text, part := later.Prompt, earlier.Prompt
	if text == part || len(part) < minSharedPrompt {
		return text == part
	}
	if rest, ok := strings.CutPrefix(text, part); ok {
		return strings.HasPrefix(strings.TrimLeft(rest, " "), "\n") || strings.HasSuffix(part, "\n") || strings.HasSuffix(part, ".") && rest[0] == ' '
	}
	// A prompt that ends with another may only quote it, to have the failure reported. So more must speak for a redo.
	rest, ok := strings.CutSuffix(text, part)
	return ok && strings.HasSuffix(rest, "\n") &&
		(slices.Equal(earlier.Site, later.Site) || later.name == " " || earlier.name != "" && later.name != "" && namesAgree(earlier, later))
}

// isOtherItem tells whether two calls are for different items of one list. A loop over a list can also make attempts:
// over models or delays, or over a queue that takes an item back. looksRepeated tells that the calls look like that.
func isOtherItem(a, b work, looksRepeated bool) bool {
	for i := range min(len(a.Trips), len(b.Trips)) {
		x, y := a.Trips[i], b.Trips[i]
		if x.Group != y.Group {
			break
		}
		if x.Index != y.Index {
			return x.Kind != engine.Loop && (x.Kind != engine.ListLoop || !looksRepeated)
		}
	}
	return false
}

// sameListPositions tells whether two calls are at the same index in lists of the same size, for all lists around them.
func sameListPositions(a, b work) bool {
	return slices.EqualFunc(a.lists, b.lists, func(x, y engine.Trip) bool { return x.Index == y.Index && x.Size == y.Size })
}

// A naming tells how well a call's label tells its item from the others of its innermost list.
type naming uint8

const (
	namesAll  naming = iota // there is no label or no list, or every item has this label at this site
	namesSome               // another item has it too, and another does not
	namesItem               // no other item has it
)

func namingOf(w work, all []work) naming {
	if w.name == "" || len(w.lists) == 0 {
		return namesAll
	}
	item := w.lists[len(w.lists)-1]
	depth := slices.Index(w.Trips, item)
	shared, varies := false, false
	for _, other := range all {
		if depth < len(other.Trips) && other.Trips[depth].Group == item.Group && other.Trips[depth].Index != item.Index {
			shared = shared || other.name == w.name
			varies = varies || other.name != w.name && slices.Equal(other.Site, w.Site)
		}
	}
	switch {
	case !shared:
		return namesItem
	case varies:
		return namesSome
	}
	return namesAll
}

// namesAgree tells whether two labels differ at most in one number, which counts the attempts, or as "test" and "retest" do.
func namesAgree(a, b work) bool {
	if a.name == b.name {
		return true
	}
	x, y := strings.Fields(a.name), strings.Fields(b.name)
	if slices.EqualFunc(x, y, func(word, again string) bool { return again == word || again == "re"+word }) {
		return true
	}
	for i, word := range y {
		number, err := strconv.Atoi(word)
		if err != nil || !countsAttempts(number, b) {
			continue
		}
		rest := slices.Concat(y[:i], y[i+1:])
		if slices.Equal(x, rest) || i < len(x) && x[i] == strconv.Itoa(number-1) && slices.Equal(slices.Concat(x[:i], x[i+1:]), rest) {
			return true
		}
	}
	return false
}

// namesRetryOf tells whether later's label has a word such as "retry" in place of the task, as "retry:a" has after
// "port:a", and its prompt begins with the same line.
func namesRetryOf(earlier, later work) bool {
	return later.namesAttempt && strings.HasSuffix(earlier.name+" ", strings.TrimRight(later.name, " ")+" ") &&
		firstLine(earlier.Prompt) == firstLine(later.Prompt)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

// countsAttempts tells whether a number in a label could be the count of a loop around the call, or of its recursion.
func countsAttempts(number int, w work) bool {
	return number <= len(w.Site)+1 || slices.ContainsFunc(w.Trips, func(t engine.Trip) bool {
		return t.Kind == engine.Loop && number >= t.Index && number <= t.Index+2
	})
}
