package verdict

import (
	"slices"
	"strings"
)

// A meaning is what a word or a fact says. Of several in one result, the greatest stands.
type meaning uint8

const (
	silent   meaning = iota // no verdict at all
	finished                // "done"
	finding                 // "confirmed"
	passing
	unknown
	inconclusive // "skipped"
	failingItem  // a failure of something that the result lists
	failing
)

// longestTerm is the most words that are looked up together, as in "nothing to do".
const longestTerm = 4

// A phrase is the words of one clause, sorted by what the rules make of them.
type phrase struct {
	// worst is the greatest meaning among the known words, after negation, and last is that of the final word.
	worst, last meaning
	// strangers counts the words that are neither known nor fillers.
	strangers int
}

func (r *Rules) parse(words []string) (p phrase) {
	negated := false
	for len(words) > 0 {
		m, length := r.firstTerm(words)
		switch word := words[0]; {
		case m != silent && negated:
			m, negated = negate(m), false
		case m != silent:
		case negations[word]:
			negated = true
		case !fillers[word] && !isNumber(word):
			p.strangers++
		}
		p.worst, p.last, words = max(p.worst, m), m, words[length:]
	}
	if negated && p.worst < unknown {
		// "Passed: none" and "no way" deny something, though not a word that is known.
		p.worst = unknown
	}
	return p
}

// firstTerm looks up the longest known run of words at the start.
func (r *Rules) firstTerm(words []string) (m meaning, length int) {
	var buffer [longestName]byte
	key := buffer[:0]
	length = 1
	for i, word := range words[:min(len(words), longestTerm)] {
		key = append(key, word...)
		if known := r.meanings[string(key)]; known != silent {
			m, length = known, i+1
		}
		key = append(key, '_')
	}
	return m, length
}

func negate(m meaning) meaning {
	switch m {
	case passing, finished:
		return failing
	case finding:
		return finding
	default:
		// "No errors" is not yet a pass.
		return finished
	}
}

// readVerdict reads words that are known to be a verdict, such as "build-failed" or "not ready".
// One failing word is enough to fail, but to pass every word must be understood.
func (r *Rules) readVerdict(words []string) meaning {
	if m := r.meanings[joinWords(words)]; m != silent {
		return m
	}
	switch p := r.parse(words); {
	case p.worst == failing && repairs.hasAny(words) && !negations.hasAny(words):
		return unknown
	case p.worst == inconclusive && p.last == finding:
		// "Partially supported"
		return finding
	case p.worst >= unknown:
		return p.worst
	case p.worst == silent, hedges.hasAny(words), p.worst == passing && p.strangers > 0, isShortfall(strings.Join(words, " ") + " passed"):
		return unknown
	default:
		return p.worst
	}
}

// readProse reads a clause of a report, where "Error handling is documented" must not count and "The build failed" must.
func (r *Rules) readProse(words []string) meaning {
	// A report heads its findings with these words, and counts them: "Finding: …", "2 rejected".
	if end := last(words); itemFindings[end] || end == "regression" || end == "rejected" && isNumber(words[0]) {
		return silent
	}
	key := joinWords(words)
	switch m := r.meanings[key]; m {
	case silent:
	case finished:
		// A report that opens with "Done." gives no verdict.
		return silent
	default:
		return m
	}
	if slices.ContainsFunc(inabilities, func(start string) bool { return strings.HasPrefix(key, start) }) {
		// "Could not find any problem" and "could not reproduce" are findings.
		if slices.Contains(words, "any") || r.parse(words).worst == finding || slices.Contains(words, "reproduce") {
			return silent
		}
		return inconclusive
	}
	if link := slices.IndexFunc(words, func(word string) bool { return links[word] }); link > 0 {
		words = words[:link]
	}
	const longestSubject = 3
	switch p := r.parse(words); {
	case p.last < inconclusive, repairs.hasAny(words) && !negations.hasAny(words):
		return silent
	case p.strangers == 0, words[len(words)-1] == "failed" && p.strangers <= longestSubject && !clauseOpeners.hasAny(words):
		return p.last
	default:
		return silent
	}
}

// clauseOpeners show that a failure is being discussed, not reported: "Why the launch failed".
var clauseOpeners = setOf(`why how what when where which that who if whether`)
