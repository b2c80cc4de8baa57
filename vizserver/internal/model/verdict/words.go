package verdict

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// wordSet holds words in lower case.
type wordSet map[string]bool

func setOf(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func (s wordSet) hasAny(words []string) bool {
	for _, word := range words {
		if s[word] {
			return true
		}
	}
	return false
}

const checkWords = `test tests suite check checks build builds lint ci typecheck types compile compilation deploy deployment
	migration review verification verify validation audit smoke e2e unit integration gate gates pipeline job jobs release`

// The grammar around verdict words. The words themselves are in vizgraph.BuiltinVerdicts.
var (
	// checks are the things that pass or fail.
	checks = setOf(checkWords)
	// fillers can stand beside a verdict word without changing it: "all 12 tests have passed".
	fillers = setOf(checkWords + ` the a an all some several one two three four five of out is are was were has have had been be do does did
		it this there unfortunately i im am we still overall final found and for to pr merge ship run task tasks step steps work changes everything successfully`)
	negations = setOf(`not no non never none nothing without zero 0 cannot unable cant couldnt didnt doesnt dont isnt arent wasnt werent
		hasnt havent wont`)
	// numberedThings are followed by their number, and not by a count: "Phase 0 failed".
	numberedThings = setOf(`phase step stage sprint round batch shard wave task job worker slice part`)
	// hedges weaken the word that they go with: "almost done".
	hedges = setOf(`almost nearly mostly half partly barely maybe probably but except if unless with`)
	// conditions open a clause that holds a pass back: "Approved, pending fixes".
	conditions = setOf(`pending provided subject once if unless assuming conditional conditionally`)
	// repairs turn a failure into a thing of the past: "errors fixed".
	repairs = setOf(`fixed resolved repaired corrected handled`)
	// links end the part of a clause that holds its verdict: "blocked | on review".
	links = setOf(`to for by on at in with because due after while during since waiting`)
	// inabilities open a sentence which says that the work was not done, unless it is about a fruitlessSearch.
	inabilities     = setOf(`couldnt unable cannot cant`)
	fruitlessSearch = setOf(`any anything reproduce`)
	// clauseOpeners show that a failure is being discussed, not reported: "Why the launch failed".
	clauseOpeners = setOf(`why how what when where which that who if whether initially originally previously earlier`)
	// everydayWords are verdicts in a field that holds one, but elsewhere more often name a colour or a topic.
	everydayWords = setOf(`red green errors failures timeout finding regression fatal blocker`)
	// nothings are the ways to write that an error field is empty.
	nothings = setOf(`none nothing zero no null nil undefined false 0 n_a na ok`)
)

// The names of fields, or the words of such names.
var (
	// reportFields hold prose that may give a verdict. Words in them that the rules do not know are no verdict.
	reportFields = setOf(`result overall state conclusion recommendation assessment summary report message output final text`)
	// wrapperFields hold an object that speaks for the whole result, as do the fields that hold a verdict.
	wrapperFields = setOf(`result overall final`)
	// problemFields tell of a failure whenever they hold anything.
	problemFields = setOf(`error errors err exception fail fails failed failing failure failures blocked blocker blockers aborted crashed
		timedout died fatal broken regressions`)
	// amounts leave the name of a problem field as it is: "errorCount", "hasErrors".
	amounts = setOf(`count num number n total has had is was any last message messages msg list details`)
	// exemptions mark a field that tells of something other than how the work ended: "maxErrors", "statusBefore".
	exemptions = setOf(`max min expected expect allowed allow ignore ignored known fixed resolved previous previously prior before initial
		baseline old original on should no if`)
	// subjectFields hold what was examined or given. A status in there is that of a finding, not of the work.
	subjectFields = setOf(`finding findings claim claims issue issues bug bugs candidates ideas hypotheses votes sources evidence examples
		refuted confirmed rejected dismissed dropped survivors args input inputs config options settings weights thresholds limits
		schema translations repro reproduction`)
	// labelFields hold a name, which may happen to be a verdict word.
	labelFields = setOf(`name title label id type kind mode level severity category word query question prompt description`)
	// historyFields list the tries at one thing, of which only the last stands.
	historyFields = setOf(`history attempts rounds iterations tries retries`)
	// progressFields are false while the work is not carried through.
	progressFields = setOf(`done complete completed finished converged ready verified deployed tests build lint typecheck ci
		built compiles compiled clean healthy tests_ran`)
	// permissions open the name of a boolean that allows what comes next: "safeToDeploy", "canMerge".
	permissions  = setOf(`safe ready ok can`)
	reasonFields = setOf(`reason reasons why cause error errors failure failures blockers message`)
)

var marksAsWords = strings.NewReplacer("'", "", "’", "", "?", " maybe ", "❌", " fail ", "✗", " fail ", "⛔", " fail ", "✅", " pass ", "✓", " pass ")

// splitWords gives the words of a phrase or a name in lower case: "NEEDS_WORK", "needs-work" and "needsWork" give the same.
func splitWords(text string) []string {
	return slices.AppendSeq(make([]string, 0, len(text)/4+1), wordsOf(text))
}

// wordsOf is splitWords for a caller that may not need all the words.
func wordsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word, rest := cutWord(spellOutMarks(text)); word != "" && yield(word); {
			word, rest = cutWord(rest)
		}
	}
}

func spellOutMarks(text string) string {
	for i := range len(text) {
		if c := text[i]; c == '\'' || c == '?' || c > unicode.MaxASCII {
			return marksAsWords.Replace(text)
		}
	}
	return text
}

// cutWord returns the first word in lower case, or "" if there is none, and the text after it.
func cutWord(text string) (word, rest string) {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return !isWordRune(r) })
	previous := ' '
	for i, r := range text {
		switch {
		case 'a' <= r && r <= 'z':
		case r == '.' && unicode.IsDigit(previous) && i+1 < len(text) && unicode.IsDigit(rune(text[i+1])):
			// The 0 of "1.0" is no count.
		case !isWordRune(r), unicode.IsLower(previous) && unicode.IsUpper(r):
			return strings.ToLower(text[:i]), text[i:]
		}
		previous = r
	}
	return strings.ToLower(text), ""
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// saysNothing accepts the ways to write that there is no error: "None.", "0 failures", "No errors were found".
// "No such file" is an error.
func saysNothing(text string) bool {
	sentence, _, _ := strings.Cut(textutil.FirstBytes(strings.TrimSpace(text), longestName), ". ")
	words := splitWords(sentence)
	switch {
	case len(words) == 0 || nothings[joinWords(words)]:
		return true
	case !negations[words[0]] || !nothings[words[0]]:
		return false
	}
	return !slices.ContainsFunc(words[1:], func(word string) bool { return !problemFields[word] && !afterNothing[word] })
}

var afterNothing = setOf(`issues problems were was found identified detected reported seen remain remaining left occurred`)

// isNumber accepts "12" and "1.4".
func isNumber(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsDigit(r) && r != '.' })
}

func joinWords(words []string) string { return strings.Join(words, "_") }

// keyOf spells a field or a phrase as the rules look it up.
func keyOf(text string) string { return joinWords(splitWords(text)) }
