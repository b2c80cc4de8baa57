package trace

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/wfparse/engine"
)

// readsFailure reports whether the parts of a result that the script looked at are enough to show that it fails.
// A script that takes the notes of {verdict: "FAIL", notes: "…"} has not read its verdict.
func readsFailure(reads []engine.Read, result string, rules *verdict.Rules) bool {
	var whole any
	if len(reads) == 0 || json.Unmarshal([]byte(result), &whole) != nil {
		return false
	}
	// A text has no parts, so any look into it is a look at its verdict.
	fields, isObject := whole.(map[string]any)
	if !isObject {
		return true
	}
	seen, _ := json.Marshal(partsRead(fields, "", reads)) // it came from JSON
	return rules.Read(verdict.Extract(string(seen))).Outcome == verdict.Fail
}

// partsRead returns the object at a path with only the fields that were read.
func partsRead(object map[string]any, path string, reads []engine.Read) map[string]any {
	kept := map[string]any{}
	for name, value := range object {
		field := strings.TrimPrefix(path+"."+name, ".")
		if !slices.ContainsFunc(reads, func(read engine.Read) bool { return read.Field == field }) {
			continue
		}
		if inner, isObject := value.(map[string]any); isObject {
			value = partsRead(inner, field, reads)
		}
		kept[name] = value
	}
	return kept
}
