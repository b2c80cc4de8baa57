package verdict

import "strings"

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
	negated, previous := false, ""
	for len(words) > 0 {
		m, length := r.firstTerm(words)
		switch word := words[0]; {
		case m != silent && negated:
			m, negated = negate(m), false
		case m != silent:
		case negations[word] && (word != "0" || !numberedThings[previous]):
			negated = true
		case !fillers[word] && !isNumber(word):
			p.strangers++
		}
		previous = words[length-1]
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
func (r *Rules) readProse(clause string) meaning {
	var buffer [8]string
	head := r.appendHead(buffer[:0], clause)
	if len(head) == 0 {
		return silent
	}
	// A report heads its findings with these words, and counts them: "Finding: …", "2 rejected".
	if end := last(head); itemFindings[end] || end == "regression" || end == "rejected" && isNumber(head[0]) {
		return silent
	}
	switch m := r.meaningOfTerm(clause); {
	case m == finished:
		// A report that opens with "Done." gives no verdict.
		return silent
	case m != silent:
		return m
	case isInability(head):
		// "Could not find any problem" and "could not reproduce" are findings.
		if words := splitWords(clause); fruitlessSearch.hasAny(words) || r.parse(words).worst == finding {
			return silent
		}
		return inconclusive
	}
	switch p := r.parse(head); {
	case p.last < inconclusive, repairs.hasAny(head) && !negations.hasAny(head), clauseOpeners.hasAny(head), strings.Contains(clause, " and fixed "):
		return silent
	case p.strangers == 0, last(head) == "failed":
		return p.last
	default:
		return silent
	}
}

// appendHead appends the words that can hold a clause's verdict, which are those before a link: "blocked | on review".
// It appends none if they are mostly unknown, as those of nearly every clause in a report are.
func (r *Rules) appendHead(head []string, clause string) []string {
	// longestSubject is how many unknown words can name the thing that failed: "Staging promotion failed".
	const longestSubject = 3
	strangers := 0
	for word := range wordsOf(clause) {
		if links[word] && len(head) > 0 {
			break
		}
		if !r.vocabulary[word] && !isNumber(word) {
			strangers++
		}
		if strangers > longestSubject {
			if isInability(head) {
				break
			}
			return nil
		}
		head = append(head, word)
	}
	return head
}

// meaningOfTerm looks a text up as a whole.
func (r *Rules) meaningOfTerm(text string) meaning {
	if len(text) > longestName/2 && r.addedFields == nil {
		return silent
	}
	return r.meanings[keyOf(text)]
}

// isInability accepts the start of "Could not run the tests", "I'm unable to finish" and "The tests could not be run".
func isInability(words []string) bool {
	for i, word := range words {
		switch {
		case inabilities[word], (word == "could" || word == "not") && i+1 < len(words) && (words[i+1] == "not" || words[i+1] == "able"):
			return true
		case !fillers[word]:
			return false
		}
	}
	return false
}
