package rehearse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/internal/usage"
)

// blankWords are what JavaScript, or Claude Code for a whole prompt, writes in place of a value that has no text.
var blankWords = []string{"null", "undefined", "[object Object]", "[object Promise]", "[object]"}

// contextLength is how much text on either side tells one blank from another.
const contextLength = 24

// A blank is one of the blankWords in a text.
type blank struct{ word, before, after string }

func blanksOf(text string) (blanks []blank) {
	for _, word := range blankWords {
		for from := 0; ; {
			offset := strings.Index(text[from:], word)
			if offset < 0 {
				break
			}
			start := from + offset
			from = start + len(word)
			if word[0] == '[' || !isWordByte(text, start-1) && !isWordByte(text, from) {
				blanks = append(blanks, blank{word, text[max(start-contextLength, 0):start], text[from:min(from+contextLength, len(text))]})
			}
		}
	}
	return blanks
}

func isWordByte(text string, at int) bool {
	return at >= 0 && at < len(text) && (text[at] == '_' || text[at]|0x20 >= 'a' && text[at]|0x20 <= 'z')
}

// spelledBlanks returns the blanks within the script's own texts, and in the JSON of the fields that it sets to null
// itself. A text that is nothing else, such as a type in a schema, would explain every blank.
func spelledBlanks(script *usage.Script) (spelled []blank) {
	literals := slices.Clone(script.Literals())
	for _, field := range script.NullFields() {
		literals = append(literals, `"`+field+`":null`, `"`+field+`": null`)
	}
	for _, literal := range literals {
		for _, b := range blanksOf(literal) {
			if b.before+b.after != "" {
				spelled = append(spelled, b)
			}
		}
	}
	return spelled
}

// explains tells whether the text around a null says that it stands for a missing answer, as in "null if the agent died".
func (b blank) explains() bool {
	return slices.ContainsFunc(splitName(b.before+" "+b.after), func(word string) bool {
		return slices.Contains([]string{"means", "failed", "died", "dead", "crashed", "skipped"}, word)
	})
}

// blanksFor returns the blanks in a call's prompt that the script's own text neither spells nor explains.
func (r *rehearsal) blanksFor(call *engine.Call) []blank {
	key := promptKey{call.Site.Last().Script, call.Prompt}
	blanks, known := r.blanks[key]
	if !known {
		blanks = strayBlanks(call.Prompt, r.scriptAt(call.Site.Last()).spelled)
		r.blanks[key] = blanks
	}
	return blanks
}

type promptKey struct{ script, prompt string }

func strayBlanks(prompt string, spelled []blank) (blanks []blank) {
	isExplained := false
	for _, b := range blanksOf(prompt) {
		own := slices.IndexFunc(spelled, func(own blank) bool {
			return own.word == b.word && strings.HasSuffix(b.before, own.before) && strings.HasPrefix(b.after, own.after)
		})
		if own < 0 {
			blanks = append(blanks, b)
		} else if b.word == "null" && spelled[own].explains() {
			isExplained = true
		}
	}
	return slices.DeleteFunc(blanks, func(b blank) bool { return isExplained && b.word == "null" })
}

// blanksIn counts the sites of a trial whose prompts have blanks.
func (r *rehearsal) blanksIn(t *trial) int {
	sites := map[string]int{}
	total := 0
	for i, call := range t.run.Calls() {
		if found := len(r.blanksFor(call)); found > sites[t.sites[i]] {
			total, sites[t.sites[i]] = total+found-sites[t.sites[i]], found
		}
	}
	return total
}

// gapsOf returns the expressions that a blank may be the value of, by the fixed text around it. Where enough text is in
// common that is one: the one with the most, and then the one nearest to the call.
func (r *rehearsal) gapsOf(b blank, call *engine.Call) (possible []usage.Gap) {
	place, best := call.Site.Last(), 0
	var found usage.Gap
	for _, gap := range r.scriptAt(place).usage.Gaps() {
		before, after := gap.Before[max(len(gap.Before)-contextLength, 0):], gap.After[:min(len(gap.After), contextLength)]
		if !strings.HasSuffix(b.before, before) || !strings.HasPrefix(b.after, after) {
			continue
		}
		possible = append(possible, gap)
		isNearer := max(gap.Line-place.Line, place.Line-gap.Line) < max(found.Line-place.Line, place.Line-found.Line)
		if common := len(before) + len(after); common > best || common == best && isNearer {
			found, best = gap, common
		}
	}
	const enough = 3
	if best >= enough {
		return []usage.Gap{found}
	}
	return possible
}

// checkPrompts reports the blanks in prompts on a route where every agent gave all that it was asked for.
func (r *rehearsal) checkPrompts(t *trial) {
	if t.incomplete || !r.hasReportedArgs(t) {
		return
	}
	for _, call := range t.run.Calls() {
		for _, b := range r.blanksFor(call) {
			r.checkBlank(t, b, call)
		}
	}
}

func (r *rehearsal) checkBlank(t *trial, b blank, call *engine.Call) {
	at := call.Site.Last()
	if b.word == "[object]" && call.Prompt == b.word && r.once("blank", at) {
		message := "This agent's prompt is an object, so all that it is told is “[object]”."
		r.add(Finding{Code: CodeNullInPrompt, Message: message, Mend: "Give `agent()` the text first and the options second."}, at, call)
	}
	// A null in the JSON of a value is the script's own data.
	if b.word == "null" || b.word == "[object]" {
		return
	}
	gaps := r.gapsOf(b, call)
	if len(gaps) == 0 {
		return
	}
	var origin usage.Origin
	for _, gap := range gaps {
		origin |= r.scriptAt(at).usage.Origin(gap.Operand)
	}
	gap := gaps[0]
	if len(gaps) > 1 {
		gap = usage.Gap{Position: position(at)}
	}
	// An object is no made-up fault, unless the value's very type is made up.
	if b.word != "undefined" {
		origin &^= usage.FromLookup
	}
	if r.isMadeUp(origin, t) || !r.once("blank", at.Script, gap.Position) {
		return
	}
	effect := engine.Place{Script: at.Script, Line: gap.Line, Column: gap.Column}
	code, value := CodeNullInPrompt, "A value"
	if gap.Code != "" {
		value = "`" + gap.Code + "`"
	}
	if len(gaps) == 1 {
		value += " " + onLine(effect)
	}
	var mend string
	switch {
	case b.word == "[object Promise]":
		mend = "Await it first."
	case b.word != "undefined":
		mend = "Write it with `JSON.stringify()`, or name the field that you mean."
	case t.changed(lengthChoice):
		mend = mendLength
	case origin&usage.FromArgs != 0:
		code, mend = CodeNeedsArgs, "Pass it in the arguments, or give it a default."
	default:
		mend = "Check its name against the schema or the object that it comes from, or give it a default."
	}
	message := fmt.Sprintf("%s reaches this agent's prompt as “%s”%s.", value, b.word, r.condition(t))
	r.add(Finding{Code: code, Message: message, Mend: mend, Effect: new(Place(effect))}, at, call)
}
