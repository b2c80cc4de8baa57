package verdict

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

const (
	// longestClause is how much of a clause is read, and longestOpening how much of a text's first paragraph.
	longestClause  = 160
	longestOpening = 320
	// decoration is the Markdown and punctuation that can stand around a verdict.
	decoration = " \t\r\n*_`#>\"'“”[]|.!-–—=:\ufeff"
)

// text reads a string by what its field is for.
func (e *extractor) text(at Fact, name []string, text string) {
	text = strings.TrimSpace(text)
	if text == "" {
		if at.expectsVerdict() {
			e.add(at, "none given", asGiven, inconclusive)
		}
		return
	}
	if object, ok := embeddedObject(text); ok && !labelFields[last(name)] {
		e.container(at, name, object)
		return
	}
	isResult := at.name == "" && at.place == whole
	switch {
	case isVerdictField(name):
		at.place = max(at.place, placeOf(name))
		e.verdictField(at, text)
	case slices.Contains(Default().Booleans, at.field) || progressFields[at.field]:
		e.textInBooleanField(at, name, text)
	case at.field == "skipped" && !saysNothing(text):
		e.add(at, "", asGiven, inconclusive)
	case exitCodeFields[at.field] && isNumber(text):
		e.number(at, name, gjson.Parse(text))
	case isResult && isBareWord(text):
		e.add(at, text, asVerdict, silent)
	case at.place == item && at.name != "" && len(text) > longestName:
		// Long notes on the things in a list describe them, and are most of a large result.
		e.otherText(at, text)
	case at.name == "" || reportFields[last(name)] || checks[last(name)] || last(name) == "results":
		if at.name != "" && !reportFields[at.field] {
			at.place = max(at.place, part)
		}
		e.report(at, text)
	case !labelFields[last(name)] && !subjectFields[last(name)]:
		e.otherText(at, text)
	default:
		e.spareValue(at, gjson.Result{Str: text})
	}
}

// embeddedObject reads a text that is JSON, as an agent with no schema writes it: bare or in a code fence.
func embeddedObject(text string) (gjson.Result, bool) {
	if fenced, ok := strings.CutPrefix(text, "```"); ok {
		fenced, _, _ = strings.Cut(strings.TrimPrefix(fenced, "json"), "```")
		text = strings.TrimSpace(fenced)
	}
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") || !strings.HasSuffix(text, "}") && !strings.HasSuffix(text, "]") {
		return gjson.Result{}, false
	}
	// "[FAIL]" is no JSON, and neither is a text that only starts and ends with brackets.
	start := strings.TrimLeft(text, "[{ \r\n\t")
	return gjson.Parse(text), strings.HasPrefix(start, `"`)
}

func isBareWord(text string) bool {
	return len(text) <= longestName && strings.TrimLeftFunc(text, isBareWordRune) == ""
}

func isBareWordRune(r rune) bool { return unicode.IsLetter(r) || r == '_' || r == '-' }

var booleansAsText = map[string]bool{"true": true, "yes": true, "false": false, "no": false}

// textInBooleanField reads {"ok": "no"} and {"passed": "3/5"}.
func (e *extractor) textInBooleanField(at Fact, name []string, text string) {
	opening := openingOf(text)
	if value, ok := booleansAsText[keyOf(opening)]; ok {
		e.boolean(at, name, value)
		return
	}
	at.place, at.showsName = max(at.place, part), true
	if isShortfall(opening + " passed") {
		e.add(at, opening, asGiven, failing)
	}
	e.report(at, text)
}

// verdictField reads the text of a field such as "status".
func (e *extractor) verdictField(at Fact, text string) {
	const longestPhrase = 4
	if _, rest, ok := cutLabel(text); ok {
		text = rest
	}
	opening := openingOf(text)
	// People also use these two fields to describe what was done or chosen.
	if isDescription := at.field == "outcome" || at.field == "decision"; isDescription && len(strings.Fields(opening)) > longestPhrase {
		e.report(at, text)
		return
	}
	e.statedVerdict(at, text)
}

// statedVerdict reads a text that is meant as a verdict. That is its opening, and what follows can only spoil it.
func (e *extractor) statedVerdict(at Fact, text string) {
	opening, rest := cutOpening(text)
	e.add(at, opening, asVerdict, silent)
	if isBareWord(text) {
		return
	}
	if next, _ := cutClause(rest); next != "" && conditions[strings.ToLower(strings.Fields(next + " .")[0])] {
		e.add(at, opening+", "+next, asGiven, inconclusive)
	}
	e.failuresIn(at, text)
}

// report reads prose: its labelled verdicts, else its opening and its last line.
func (e *extractor) report(at Fact, text string) {
	if e.labelledVerdicts(at, text) {
		return
	}
	// An answer that ends with a block of JSON gives its result there.
	if fence := strings.LastIndex(text, "```json"); fence > 0 && strings.HasSuffix(text, "```") {
		if object, ok := embeddedObject(text[fence:]); ok {
			e.container(Fact{place: at.place, parent: at.parent}, nil, object)
		}
	}
	text = strings.TrimPrefix(text, "Sorry, ")
	opening := openingOf(text)
	if !namesATopic(opening, text) {
		e.add(at, opening, asProse, silent)
	}
	if strings.HasSuffix(opening, "Error") && strings.Count(opening, " ") <= 1 && strings.HasPrefix(text, opening+":") {
		// "TypeError: …" or "API Error: …"
		e.add(at, opening, asGiven, failing)
	}
	e.failuresIn(at, text)
	// Under a title, a word such as "Error" may only head a section, unless it stands out.
	if body := afterHeadings(text); len(body) < len(text) && (isShouted(openingOf(body)) || strings.HasPrefix(body, "**") || isLabel(opening)) {
		e.add(at, openingOf(body), asProse, silent)
	}
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	if len(lastLine) < len(text) && !strings.HasPrefix(lastLine, "- ") {
		if opening := openingOf(lastLine); isShouted(opening) || opening == strings.Trim(lastLine, decoration) {
			e.add(at, opening, asProse, silent)
		}
	}
	if !strings.Contains(text, ":") {
		return
	}
	for line := range strings.Lines(text) {
		if label, rest, ok := cutLabel(line); ok && label != "verdict" {
			e.failuresIn(at, rest)
			if at.name == "" && len(line) == len(text) {
				e.add(at, openingOf(rest), asProse, silent)
			}
		}
	}
}

// namesATopic tells that the clause which opens text is one word, and no verdict even if the rules know it:
// "Red, green and blue are …", "Timeout, retry and backoff are …", "# Errors".
func namesATopic(clause, text string) bool {
	word := strings.TrimPrefix(strings.TrimPrefix(clause, "and "), "or ")
	if !isBareWord(word) || isShouted(word) {
		return false
	}
	_, rest := cutClause(text)
	isEveryday := everydayWords[strings.ToLower(word)]
	if !strings.HasPrefix(rest, ",") {
		return isEveryday && (strings.HasPrefix(text, "#") || strings.HasPrefix(text, ","))
	}
	// In a list, the next item is as short as this one.
	next, afterNext := cutClause(rest)
	nextWords := strings.Fields(next)
	goesOn := slices.ContainsFunc(nextWords[:min(len(nextWords), 2)], func(word string) bool { return word == "and" || word == "or" })
	return isEveryday || goesOn || len(nextWords) == 1 && strings.HasPrefix(afterNext, ",")
}

func afterHeadings(text string) string {
	for strings.HasPrefix(text, "#") {
		_, text, _ = strings.Cut(text, "\n")
		text = strings.TrimSpace(text)
	}
	return text
}

// otherText reads a field of no known purpose. Scripts often return an agent's whole answer under a name of their own.
func (e *extractor) otherText(at Fact, text string) {
	e.spareValue(at, gjson.Result{Str: text})
	at.place, at.field = max(at.place, part), "verdict"
	if e.labelledVerdicts(at, text) {
		return
	}
	if lastLine := strings.LastIndexByte(text, '\n'); lastLine > 0 && at.place != item {
		if _, rest, ok := cutLabel(text[lastLine+1:]); ok && isShouted(rest) {
			e.failuresIn(at, rest)
		}
	}
	// Most of a result's bytes are in such fields, so only the first word is looked at before any other work.
	text = strings.TrimLeft(text, decoration)
	start := textutil.FirstBytes(text, longestName)
	word := strings.TrimSuffix(start, strings.TrimLeftFunc(start, isBareWordRune))
	if (word == text || isShouted(word) && openingOf(text) == word) && isPlainFailure(word, at.place) {
		e.add(at, word, asProse, silent)
	}
}

// isPlainFailure accepts the words that tell of a failure whatever their field is called.
func isPlainFailure(word string, where place) bool {
	if where == item {
		// The things in a list may be proposals or claims, which are rejected or denied with no harm done.
		return strings.EqualFold(word, "fail") || strings.EqualFold(word, "failed") || word == "error" || word == "ERROR" || word == "BLOCKED"
	}
	key := keyOf(word)
	return Default().meanings[key] == failing && !everydayWords[key] && !imperatives[key]
}

// imperatives are more often a setting than a verdict: {"conflict": "abort"}.
var imperatives = setOf(`abort reject`)

// failuresIn looks for a clause such as "2 tests failed" in a text's first paragraph.
func (e *extractor) failuresIn(at Fact, text string) {
	rest, _, _ := strings.Cut(textutil.FirstBytes(text, longestOpening), "\n\n")
	for rest != "" {
		fromClause := rest
		var clause string
		clause, rest = cutOpening(rest)
		if isShortfall(clause) {
			e.add(at, clause, asGiven, failing)
			return
		}
		clause = strings.TrimPrefix(clause, "but ")
		if Default().readProse(clause) == failing && !namesATopic(clause, fromClause) {
			e.add(at, clause, asProse, silent)
			return
		}
	}
}

var ratio = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(\d+) ?(?:/|of|out of) ?(\d+)(?: \w+)? (?:pass|succeed)`)
})

// isShortfall accepts "3 of 5 tests passed".
func isShortfall(clause string) bool {
	if !strings.ContainsAny(clause, "0123456789") {
		return false
	}
	match := ratio().FindStringSubmatch(textutil.FirstBytes(clause, longestClause))
	if match == nil {
		return false
	}
	passed, _ := strconv.Atoi(match[1])
	total, _ := strconv.Atoi(match[2])
	return passed < total
}

// labelledVerdicts reads each "Verdict: …" in a text, and reports whether there is one.
// Several that differ are those of the things that the text examines, unless one is called final or overall.
func (e *extractor) labelledVerdicts(at Fact, text string) bool {
	const label, mostVerdicts = "verdict", 64
	var verdicts, openings []string
	for _, spelling := range []string{"Verdict", "VERDICT", label} {
		for from := 0; len(verdicts) < mostVerdicts; {
			found := strings.Index(text[from:], spelling)
			if found < 0 {
				break
			}
			before := text[:from+found]
			from += found + len(label)
			rest, ok := afterLabel(before, text[from:])
			if !ok {
				continue
			}
			if wholeWords[last(splitWords(before[max(0, len(before)-len("overall **")):]))] {
				e.labelledVerdict(at, rest)
				return true
			}
			if key := keyOf(openingOf(rest)); !slices.Contains(openings, key) {
				verdicts, openings = append(verdicts, rest), append(openings, key)
			}
		}
	}
	if len(verdicts) > 1 {
		at.place = item
	}
	for _, rest := range verdicts {
		e.labelledVerdict(at, rest)
	}
	return len(verdicts) > 0
}

func (e *extractor) labelledVerdict(at Fact, text string) {
	at.field = "verdict"
	line, _, _ := strings.Cut(text, "\n")
	e.statedVerdict(at, line)
}

// afterLabel returns the text that the word "verdict" introduces, if it is a label or a heading and not part of a sentence.
func afterLabel(before, after string) (string, bool) {
	rest := strings.TrimLeft(after, decoration)
	between := after[:len(after)-len(rest)]
	lineStart := strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])
	isHeading := strings.Contains(between, "\n") && (strings.HasPrefix(lineStart, "#") || strings.Trim(lineStart, decoration) == "")
	if sentence, ok := strings.CutPrefix(after, " is "); ok && isShouted(openingOf(sentence)) {
		return sentence, true
	}
	return rest, rest != "" && (isHeading || strings.ContainsAny(between, ":=—–|") || strings.HasSuffix(before, "<") || strings.Contains(between, " - "))
}

// cutLabel splits a line such as "**Result:** FAILED" or "Final status: ok".
func cutLabel(line string) (label, rest string, ok bool) {
	const longestLabel = 32
	colon := strings.IndexByte(textutil.FirstBytes(line, longestLabel), ':')
	if colon < 0 {
		return "", "", false
	}
	name := splitWords(line[:colon])
	return last(name), strings.TrimLeft(line[colon:], decoration), len(name) <= 2 && (isLabel(last(name)) || checks[last(name)])
}

// isLabel accepts the words under which a text gives its verdict.
func isLabel(word string) bool {
	word = strings.ToLower(word)
	return slices.Contains(Default().Fields, word) || wrapperFields[word] || word == "conclusion" || word == "recommendation"
}
