package run

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizserver/internal/model/tally"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// MaxResultBytes is how much of a result is kept in memory.
const MaxResultBytes = 16 << 10

// Result is what an agent or a script returned.
type Result struct {
	Facts []verdict.Fact
	// Counts is what a node's tallies need of a step's result. It is nil for a script's.
	Counts *tally.Counts
	// JSON is empty when the source can be asked for it again.
	JSON string
	// Cut tells that JSON is a string holding only the start of the result.
	Cut bool
	// Outline stands in for a JSON that is Cut, where only the result's shape matters. It is valid JSON of the same type,
	// and an object has all its fields, with short values. It is empty for an object with too many fields.
	Outline string
	// Reason is what the result says about why it ended as it did.
	Reason string
	// Grounds is one short line of why it did not pass.
	Grounds string

	// reading is the verdict under rules, which every update asks for again.
	rules   *verdict.Rules
	reading verdict.Reading
}

// ReadResult keeps of a result only what is shown without asking its source again. It shares no memory with resultJSON.
func ReadResult(resultJSON string) *Result {
	facts := verdict.Extract(resultJSON)
	return &Result{Facts: facts, Grounds: verdict.Grounds(resultJSON, facts)}
}

// NewResult reads a result's facts, and only then cuts it to size. It shares no memory with resultJSON.
func NewResult(resultJSON string) *Result {
	result := ReadResult(resultJSON)
	result.Reason = verdict.Reason(resultJSON)
	result.JSON, result.Cut = Shorten(resultJSON, MaxResultBytes)
	if result.Cut {
		result.Outline = outline(gjson.Parse(resultJSON))
	}
	return result
}

func outline(value gjson.Result) string {
	const mostFields, longestText = 256, 1 << 10
	if !value.IsObject() {
		return outlineOfField(value, longestText)
	}
	var keys, values []gjson.Result
	for key, field := range value.ForEach {
		keys, values = append(keys, key), append(values, field)
		if len(keys) > mostFields || len(key.Raw) > longestText {
			return ""
		}
	}
	fields := make([]string, len(keys))
	for i, key := range keys {
		fields[i] = key.Raw + ":" + outlineOfField(values[i], min(longestText, MaxResultBytes/len(keys)))
	}
	return "{" + strings.Join(fields, ",") + "}"
}

func outlineOfField(value gjson.Result, limit int) string {
	switch {
	case value.IsObject():
		return "{}"
	case value.IsArray():
		return "[]"
	default:
		short, _ := Shorten(value.Raw, limit)
		return short
	}
}

// Shorten returns a copy of a JSON value, or if that is over limit bytes, a JSON string that holds its start.
func Shorten(value string, limit int) (short string, cut bool) {
	if len(value) <= limit {
		return strings.Clone(value), false
	}
	var text string
	if json.Unmarshal([]byte(value), &text) != nil {
		text = value
	}
	// Escapes make the string longer than its text, by an amount that only trying tells.
	for size := limit; ; size = size * 7 / 8 {
		if quoted, _ := json.Marshal(textutil.FirstBytes(text, size)); len(quoted) <= limit || size == 0 {
			return string(quoted), true
		}
	}
}

// Verdict reads the verdict of a result, which may be nil.
func (result *Result) Verdict(rules *verdict.Rules) verdict.Reading {
	if result == nil {
		return verdict.Reading{}
	}
	if result.rules != rules {
		result.rules, result.reading = rules, rules.Read(result.Facts)
	}
	return result.reading
}
