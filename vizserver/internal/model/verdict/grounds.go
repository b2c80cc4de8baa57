package verdict

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// groundsFields are the fields that may say why a verdict was given, those that say it best first.
var groundsFields = []wordSet{
	reasonFields,
	setOf(`explanation rationale reasoning justification feedback critique`),
	setOf(`issue issues problem problems finding findings violations concerns objections`),
	setOf(`summary title description`),
	setOf(`note notes detail details comment comments evidence output`),
}

const (
	longestGrounds = 300
	deepestGrounds = 3
)

// Grounds returns on one short line why a result with these facts did not pass, in its own words. It is empty for a
// result that passes or does not say, and shares no memory with it.
func Grounds(resultJSON string, facts []Fact) string {
	reading := Default().Read(facts)
	if len(facts) == 0 || reading.Outcome == Pass {
		return ""
	}
	result := gjson.Parse(resultJSON)
	if result.Type == gjson.String {
		object, isJSON := embeddedObject(strings.TrimSpace(result.Str))
		if !isJSON {
			return textutil.OneLine(besideVerdict(result.Str, reading.Word), longestGrounds)
		}
		result = object
	}
	return textutil.OneLine(groundsIn(result, 0), longestGrounds)
}

// besideVerdict returns what a text says after its verdict, or if it ends with that, the paragraph before.
func besideVerdict(text, word string) string {
	const longestLabel = len("## **Final verdict:** ")
	offset := 0
	for line := range strings.Lines(text) {
		label, rest, found := strings.Cut(line, word)
		label = strings.TrimRight(label, " *_`")
		isLabelled := strings.Trim(label, decoration) == "" || len(label) <= longestLabel && strings.HasSuffix(label, ":")
		if word != "" && found && isLabelled && (rest == "" || strings.IndexAny(strings.TrimPrefix(rest, " "), decoration+",") == 0) {
			if after := strings.TrimLeft(text[offset+len(line)-len(rest):], " \t\r\n*_.!,:]-–—"); strings.Trim(after, decoration) != "" {
				return after
			}
			before := strings.TrimSpace(strings.ReplaceAll(text[:offset], "\r", ""))
			return before[strings.LastIndex(before, "\n\n")+1:]
		}
		offset += len(line)
	}
	return text
}

// groundsIn returns the text of an object's field that says most of why, or that of each item of a list.
func groundsIn(value gjson.Result, depth int) string {
	switch {
	case value.Type == gjson.String && depth > 0 && holdsAnything(value):
		return value.Str
	case value.Type != gjson.JSON || depth > deepestGrounds:
		return ""
	case value.IsArray():
		var texts []string
		size := 0
		for _, inner := range value.ForEach {
			if text := groundsIn(inner, depth+1); text != "" {
				texts, size = append(texts, text), size+len(text)
			}
			if size > longestGrounds {
				break
			}
		}
		return strings.Join(texts, "; ")
	}
	grounds, best := "", len(groundsFields)
	for key, inner := range value.ForEach {
		name := splitWords(textutil.FirstBytes(key.Str, longestName))
		rank := slices.IndexFunc(groundsFields, func(fields wordSet) bool { return fields[last(name)] })
		if isProblemField(name) || inner.IsObject() && (wrapperFields[joinWords(name)] || isVerdictField(name)) {
			rank = 0
		}
		if rank >= 0 && rank < best {
			if text := groundsIn(inner, depth+1); text != "" {
				grounds, best = text, rank
			}
		}
	}
	return grounds
}
