package overlay

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	// mostNumbers bounds how many numbers, from the end of a label, are tried as its round.
	mostNumbers = 3
	separators  = " -_:#=(["
)

// roundWords come before a number that counts rounds.
var roundWords = []string{"r", "round", "attempt", "try", "retry", "iter", "iteration", "cycle"}

// A workName tells which steps of one node and lane do the same work, going by their labels.
// Works are numbered from zero across the run.
type workName struct {
	// exact is shared by steps with the same label, and kind by those whose labels differ only in numbers.
	exact, kind int
	// previous are the works that this one may be the next round of, by each of the label's last numbers.
	previous [mostNumbers]predecessor
	// marked tells that the label calls a number a round, which makes previous[0] the only one.
	marked bool
}

// A predecessor is the work whose label has one less in place of number. The zero value is none.
type predecessor struct{ work, number int32 }

type workKey struct {
	node, lane int
	text       string
	kind       bool
}

func (p *placer) nameWork(step *placedStep) workName {
	text := step.seen.label
	if text == "" {
		text = step.prompt
	}
	key := workKey{node: step.node, lane: step.lane, text: text}
	var name workName
	n := &p.plan.nodes[step.node]
	if len(n.loops) > 0 || n.many && (step.labelRound > 1 || step.seen.hasRound) {
		p.findPrevious(key, &name)
	}
	if text == "" && n.hasItems() {
		// Nothing tells this item from the others.
		key.text = "\x00" + strconv.Itoa(len(p.steps))
	}
	name.exact = p.workOf(key)
	name.kind = name.exact
	if !n.many {
		key.text, key.kind = strings.Map(dropDigit, withoutRound(step.seen.label)), true
		name.kind = p.workOf(key)
	}
	return name
}

func (p *placer) workOf(key workKey) int {
	work, ok := p.works[key]
	if !ok {
		work = len(p.works)
		p.works[key] = work
	}
	return work
}

// findPrevious looks for earlier labels such as fix:a.go:1 for fix:a.go:2.
func (p *placer) findPrevious(key workKey, name *workName) {
	text := key.text
	find := func(label string, number int) predecessor {
		key.text = label
		if work, ok := p.works[key]; ok && label != text {
			return predecessor{int32(work), int32(number)}
		}
		return predecessor{}
	}
	for i, end := 0, len(text); i < mostNumbers && !name.marked; i++ {
		if end = strings.LastIndexFunc(text[:end], isDigit) + 1; end == 0 {
			break
		}
		head := strings.TrimRightFunc(text[:end], isDigit)
		var found predecessor
		if number, err := strconv.ParseUint(text[len(head):end], 10, 31); err == nil && number > 0 {
			found = find(head+strconv.FormatUint(number-1, 10)+text[end:], int(number))
		}
		name.previous[i], end = found, len(head)
		if _, name.marked = cutRoundWord(head); name.marked {
			name.previous = [mostNumbers]predecessor{found}
		}
	}
	// Many scripts mark only the tries after the first: fix:a.go, then fix:a.go:retry.
	if !name.marked || name.previous[0].number == 0 {
		if found := find(withoutRound(text), 1); found.number != 0 {
			name.previous, name.marked = [mostNumbers]predecessor{found}, true
		}
	}
}

// cutRoundWord takes a word such as "round" off the end of a text, with the marks around it.
func cutRoundWord(text string) (rest string, found bool) {
	text = strings.TrimRight(text, separators)
	rest = strings.TrimRightFunc(text, unicode.IsLetter)
	found = slices.ContainsFunc(roundWords, func(word string) bool { return strings.EqualFold(word, text[len(rest):]) })
	return strings.TrimRight(rest, separators), found
}

// withoutRound returns a label less an ending such as ":r2" or " (retry 1)".
func withoutRound(label string) string {
	text := strings.TrimRight(label, ")]")
	unnumbered := strings.TrimRightFunc(text, isDigit)
	rest, found := cutRoundWord(unnumbered)
	if found && (unnumbered != text || strings.HasSuffix(text, "retry")) {
		return rest
	}
	return label
}

// before yields the works that come before this one if it is that round, counted from 0 or from 1,
// each with the place of its number in the label.
func (w *workName) before(round int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for place, p := range w.previous {
			number := int(p.number)
			if number != 0 && (w.marked || number == round || number == round-1) && !yield(place, int(p.work)) {
				return
			}
		}
	}
}

// follows tells whether this work, as that round, can be the next round of one that accept takes.
func (w *workName) follows(round int, accept func(work int) bool) bool {
	for _, work := range w.before(round) {
		if accept(work) {
			return true
		}
	}
	return false
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func dropDigit(r rune) rune {
	if isDigit(r) {
		return -1
	}
	return r
}
