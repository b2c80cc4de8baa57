package run

import (
	"encoding/json"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// MaxResultBytes is how much of a result is kept in memory.
const MaxResultBytes = 16 << 10

// Result is what an agent or a script returned.
type Result struct {
	Facts []verdict.Fact
	// JSON is empty when the source can be asked for it again.
	JSON string
	// Cut tells that JSON is a string holding only the start of the result.
	Cut bool

	// reading is the verdict under rules, which every update asks for again.
	rules   *verdict.Rules
	reading verdict.Reading
}

// NewResult reads a result's facts, and only then cuts it to size. It shares no memory with resultJSON.
func NewResult(resultJSON string) *Result {
	result := &Result{Facts: verdict.Extract(resultJSON)}
	result.JSON, result.Cut = Shorten(resultJSON, MaxResultBytes)
	return result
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
