package verdict

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

const (
	// longestName is the longest name of a field, and the longest value of a field that only a graph could make a verdict.
	longestName = 64
	// longestWord is how much of a verdict is shown.
	longestWord = 48
	// mostSpareFacts bounds the facts that mean nothing under the built-in rules, and are kept for those of a graph.
	mostSpareFacts = 32
	deepest        = 12
)

// A place is how much of the result a value speaks for.
type place uint8

const (
	whole place = iota
	part        // in a nested object, or a field such as "lintStatus"
	item        // in a list
)

// A form is the way to read a fact's value.
type form uint8

const (
	asGiven   form = iota // the meaning does not depend on the rules' words
	asVerdict             // the value is a verdict, known or not
	asProse               // the value may be a verdict
)

// Fact is one short value of a result that could bear on its verdict.
// Facts outlive the result, so that any rules can be applied without reading it again.
type Fact struct {
	// name is the field as it was written and field its key. parent names the field that holds it, if it is nested.
	parent, name, field string
	value               string
	place               place
	form                form
	meaning             meaning
	// builtin is what the fact means under the built-in rules, which nearly every run has.
	builtin   meaning
	isBoolean bool
	// showsName tells that the value says little without its field: "failed: 2".
	showsName bool
}

func (f *Fact) isTopLevel() bool { return f.parent == "" && f.place != item }

// expectsVerdict tells that the field's being empty leaves the result in doubt.
func (f *Fact) expectsVerdict() bool {
	return f.field == "verdict" || f.field == "status" && f.place == whole
}

// word words the fact for people.
func (f *Fact) word() string {
	word := f.value
	switch {
	case f.name == "":
	case f.isBoolean && f.value == "false":
		word = "not " + f.name
	case f.isBoolean, f.value == "":
		word = f.name
	case f.showsName, f.parent == "" && f.place == part:
		word = f.name + ": " + word
	}
	if f.parent != "" && f.place != whole {
		word = f.parent + ": " + word
	}
	if len(word) > longestWord {
		return textutil.OneLine(word, longestWord)
	}
	return word
}

// Extract returns the facts in a result, given as JSON. They share no memory with it.
func Extract(resultJSON string) []Fact {
	var e extractor
	e.value(Fact{}, nil, gjson.Parse(resultJSON))
	return e.facts
}

type extractor struct {
	facts []Fact
	spare int
	depth int
	// worst is the greatest built-in meaning among facts.
	worst meaning
}

// add keeps a fact, with the place and field of at. However many come, the worst is always kept.
func (e *extractor) add(at Fact, value string, how form, m meaning) {
	at.value, at.form, at.meaning = value, how, m
	repeated := func(kept Fact) bool {
		return kept.value == value && kept.form == how && kept.meaning == m && kept.field == at.field && kept.place == at.place
	}
	if slices.ContainsFunc(e.facts, repeated) {
		return
	}
	at.builtin = Default().meaningOf(&at)
	switch builtin := at.builtin; {
	case builtin > e.worst:
		e.worst = builtin
	case how == asVerdict && at.place == whole && len(e.facts) < 3*mostSpareFacts:
	case builtin >= unknown && len(e.facts) < 2*mostSpareFacts:
	case e.spare < mostSpareFacts && (at.isTopLevel() || e.spare < mostSpareFacts/2):
		e.spare++
	default:
		return
	}
	// One copy holds all four texts. The space forces the copy when only one of them is not empty.
	texts := at.parent + at.name + at.field + value + " "
	for _, text := range []*string{&at.parent, &at.name, &at.field, &at.value} {
		*text, texts = texts[:len(*text)], texts[len(*text):]
	}
	e.facts = append(e.facts, at)
}

// value reads any value. name has the words of its field, and none for the result itself and the items of a list.
func (e *extractor) value(at Fact, name []string, value gjson.Result) {
	switch {
	case value.Type == gjson.JSON:
		e.container(at, name, value)
	case value.Type == gjson.String:
		e.text(at, name, value.Str)
	case value.IsBool() && at.name == "":
		e.add(at, value.Raw, asGiven, falseFails(value.Bool()))
	case value.IsBool():
		e.boolean(at, name, value.Bool())
	case value.Type == gjson.Number:
		e.number(at, name, value)
	case value.Raw == "null" && (at.expectsVerdict() || slices.Contains(Default().Booleans, at.field)):
		at.showsName = true
		e.add(at, value.Raw, asGiven, inconclusive)
	}
}

func falseFails(value bool) meaning {
	if value {
		return silent
	}
	return failing
}

func (e *extractor) container(at Fact, name []string, value gjson.Result) {
	if e.depth == deepest || subjectFields[last(name)] {
		return
	}
	inner := Fact{place: at.place, parent: at.parent}
	if at.name != "" {
		inner.parent = at.name
		if !wrapperFields[at.field] && !isVerdictField(name) {
			inner.place = max(inner.place, part)
		}
	}
	e.depth++
	if value.IsObject() {
		e.object(inner, value)
	} else {
		e.list(inner, name, value)
	}
	e.depth--
}

func (e *extractor) list(at Fact, name []string, list gjson.Result) {
	at.place = item
	var latest gjson.Result
	for _, value := range list.ForEach {
		latest = value
		// A list of booleans or of words could be of anything, unless it is the result or is named for one.
		saysWhat := value.Type == gjson.JSON || name == nil && e.depth == 1 || listsResults(name) || isVerdictField(name)
		if saysWhat && !historyFields[last(name)] {
			e.value(at, nil, value)
		}
	}
	if historyFields[last(name)] {
		e.value(at, nil, latest)
	}
}

func (e *extractor) object(at Fact, object gjson.Result) {
	var counts tally
	for key, value := range object.ForEach {
		name := splitWords(textutil.FirstBytes(key.Str, longestName))
		field := at
		field.name, field.field = textutil.FirstBytes(key.Str, longestName), joinWords(name)
		switch {
		case len(name) == 0 || exemptions.hasAny(name) && (value.Type == gjson.JSON || len(name) > 1 || at.parent != "" || !value.IsBool()):
			e.spareValue(field, value)
		case isProblemField(name), last(name) == "error" && value.Type == gjson.String:
			e.problem(field, value)
		default:
			counts.note(name, value)
			e.value(field, name, value)
		}
	}
	if words, m := counts.shortfall(at.place); m != silent {
		e.add(at, words, asGiven, m)
	}
}

// spareValue keeps a short value at the top of the result, in case a graph names its field.
func (e *extractor) spareValue(at Fact, value gjson.Result) {
	switch {
	case !at.isTopLevel() || at.name == "":
	case value.IsBool():
		at.isBoolean = true
		e.add(at, value.Raw, asGiven, silent)
	case value.Str != "":
		e.add(at, openingOf(textutil.FirstBytes(value.Str, longestName)), asGiven, silent)
	}
}

// problem reads a field such as "error" or "failedTests".
func (e *extractor) problem(at Fact, value gjson.Result) {
	if !holdsAnything(value) {
		return
	}
	switch {
	case value.Type == gjson.Number:
		at.showsName = true
		e.add(at, textutil.FirstBytes(value.Raw, longestWord), asGiven, failing)
	case value.IsArray():
		e.add(at, "", asGiven, failingItem)
	default:
		e.add(at, "", asGiven, failing)
	}
}

// holdsAnything is false of a value in which all is empty, zero or "none".
func holdsAnything(value gjson.Result) bool {
	// Anything larger than this is not looked into, which bounds the work.
	const largestEmpty = 512
	switch value.Type {
	case gjson.JSON:
		for _, inner := range value.ForEach {
			if len(inner.Raw) > largestEmpty || holdsAnything(inner) {
				return true
			}
		}
		return false
	case gjson.String:
		return !saysNothing(value.Str)
	default:
		return value.Bool()
	}
}

func (e *extractor) boolean(at Fact, name []string, value bool) {
	at.isBoolean = true
	text := "false"
	if value {
		text = "true"
	}
	switch {
	case isVerdictField(name) || slices.Contains(Default().Booleans, last(name)):
		at.place = max(at.place, placeOf(name))
		e.add(at, text, asVerdict, silent)
	case !value && (at.field == "result" || checks[at.field] && listsResults(splitWords(at.parent))):
		e.add(at, text, asGiven, failing)
	case !value && (progressFields[strings.TrimPrefix(at.field, "is_")] || isPermission(name)), value && Default().meanings[at.field] == inconclusive:
		e.add(at, text, asGiven, inconclusive)
	case value && Default().meanings[at.field] == failing && !itemFindings[at.field]:
		e.add(at, text, asGiven, failing)
	case at.isTopLevel():
		e.add(at, text, asGiven, silent)
	}
}

func (e *extractor) number(at Fact, name []string, value gjson.Result) {
	at.showsName = true
	text := textutil.FirstBytes(value.Raw, longestWord)
	isHTTPSuccess := value.Num >= 200 && value.Num < 300
	switch {
	case value.Num != 0 && exitCodeFields[at.field], value.Num == 0 && (at.field == "ok" || at.field == "success"):
		e.add(at, text, asGiven, failing)
	case value.Num != 0 && !isHTTPSuccess && len(name) == 1 && isVerdictField(name):
		at.showsName = false
		e.add(at, text, asVerdict, silent)
	}
}
