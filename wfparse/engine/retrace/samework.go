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
	// name is the label without the words and numbers that count attempts. It is empty where the script gave no label.
	name string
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
	words := labelWord().FindAllString(strings.ToLower(c.Label), -1)
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(attemptWords, word) })
	w.name = " " + strings.Join(words, " ")
	return w
}

// compare tells whether later could be another attempt at the work of earlier.
// namesItem tells that earlier's label tells it from the other items of its list.
func compare(earlier, later work, namesItem bool) likeness {
	repeated := earlier.Prompt == later.Prompt || len(earlier.Prompt) >= minSharedPrompt && containsWhole(later.Prompt, earlier.Prompt)
	switch {
	case isOtherItem(earlier, later, repeated):
		return otherWork
	case earlier.name != "" && later.name != "" && slices.Equal(earlier.Site, later.Site) && !namesAgree(earlier, later):
		return otherWork
	case repeated:
		return samePrompt
	case !bytes.Equal(earlier.Schema(), later.Schema()) || !sameListPositions(earlier, later) && !namesItem:
		return otherWork
	case earlier.name != "" && later.name != "":
		if namesAgree(earlier, later) {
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

// containsWhole tells whether text begins or ends with part, and not in the middle of a line, as "Fix issue 12" does with "Fix issue 1".
func containsWhole(text, part string) bool {
	if rest, ok := strings.CutPrefix(text, part); ok {
		return strings.HasPrefix(strings.TrimLeft(rest, " "), "\n") || strings.HasSuffix(part, "\n") || strings.HasSuffix(part, ".") && rest[0] == ' '
	}
	rest, ok := strings.CutSuffix(text, part)
	return ok && strings.HasSuffix(rest, "\n")
}

// isOtherItem tells whether two calls are for different items of one list. A loop that sends the same prompt for
// each item, as over a list of models or of delays, is a list of attempts.
func isOtherItem(a, b work, samePrompt bool) bool {
	for i := range min(len(a.Trips), len(b.Trips)) {
		x, y := a.Trips[i], b.Trips[i]
		if x.Group != y.Group {
			break
		}
		if x.Index != y.Index {
			return x.Kind != engine.Loop && (x.Kind != engine.ListLoop || !samePrompt)
		}
	}
	return false
}

// sameListPositions tells whether two calls are at the same index in lists of the same size, for all lists around them.
func sameListPositions(a, b work) bool {
	return slices.EqualFunc(a.lists, b.lists, func(x, y engine.Trip) bool { return x.Index == y.Index && x.Size == y.Size })
}

// namesItem tells whether a call has a label that no other item of its innermost list has.
func namesItem(w work, all []work) bool {
	for i, trip := range slices.Backward(w.Trips) {
		if trip.Kind != engine.Loop {
			return w.name != "" && !slices.ContainsFunc(all, func(other work) bool {
				return other.name == w.name && i < len(other.Trips) && other.Trips[i].Group == trip.Group && other.Trips[i].Index != trip.Index
			})
		}
	}
	return false
}

// namesAgree tells whether two labels differ at most in one number, which counts the attempts.
func namesAgree(a, b work) bool {
	if a.name == b.name {
		return true
	}
	x, y := strings.Fields(a.name), strings.Fields(b.name)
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

// countsAttempts tells whether a number in a label could be the count of a loop around the call, or of its recursion.
func countsAttempts(number int, w work) bool {
	return number <= len(w.Site)+1 || slices.ContainsFunc(w.Trips, func(t engine.Trip) bool {
		return t.Kind == engine.Loop && number >= t.Index && number <= t.Index+2
	})
}
