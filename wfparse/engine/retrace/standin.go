package retrace

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// typicalAnswer returns an answer for a call that only a trial makes: one that its site really gave, or one made up.
func (l *launch) typicalAnswer(c *engine.Call) json.RawMessage {
	for _, other := range slices.Backward(l.answered) {
		if slices.Equal(other.Site, c.Site) && !l.hasFailed(other) {
			return l.pairs[other.Index].answer.Value
		}
	}
	return l.passing(c, sample(c.Schema()))
}

// madeUpSuccess returns a success for a failed call, or nil if it finds none.
func (l *launch) madeUpSuccess(failed *engine.Call) json.RawMessage {
	if failed.State != engine.Answered {
		return l.typicalAnswer(failed)
	}
	var value any
	if json.Unmarshal(l.pairs[failed.Index].answer.Value, &value) != nil {
		return nil
	}
	if success := l.passing(failed, value); l.options.Passes != nil && l.options.Passes(success) {
		return success
	}
	return nil
}

// failureWithFieldsOf returns a failing answer with those fields of a success that the script read and that say nothing
// of the failure. It returns nil if that changes nothing.
func (l *launch) failureWithFieldsOf(failed *engine.Call, success json.RawMessage) json.RawMessage {
	var bad, good map[string]any
	if l.options.Passes == nil || json.Unmarshal(l.pairs[failed.Index].answer.Value, &bad) != nil || json.Unmarshal(success, &good) != nil {
		return nil
	}
	changed := false
	for _, read := range failed.Reads {
		own, other := bad[read.Field], good[read.Field]
		if describesFailure(read.Field, own) || reflect.DeepEqual(own, other) {
			continue
		}
		// A field that turns the success into a failure is the verdict itself.
		good[read.Field] = own
		if l.options.Passes(encode(good)) {
			bad[read.Field], changed = other, true
		}
		good[read.Field] = other
	}
	if !changed {
		return nil
	}
	return encode(bad)
}

// faultWords are in the names of fields that say how bad a failure is, or what is wrong.
var faultWords = strings.Fields(`score rating grade quality confidence coverage severity critical block error fail fix issue
	problem finding bug violation feedback comment`)

// describesFailure tells whether a field beside a verdict is part of it. A list is, unless it names further work.
func describesFailure(field string, value any) bool {
	field = strings.ToLower(field)
	if strings.Contains(field, "next") || strings.Contains(field, "more") {
		return false
	}
	_, isList := value.([]any)
	_, isObject := value.(map[string]any)
	return isList || isObject || slices.ContainsFunc(faultWords, func(word string) bool { return strings.Contains(field, word) })
}

func encode(value any) json.RawMessage {
	text, _ := json.Marshal(value) // it came from JSON
	return text
}

// passing returns the JSON of a value with its lists emptied, and with one field changed if that makes it pass.
// The words that it tries are the script's own, since those are what the script compares with.
func (l *launch) passing(c *engine.Call, value any) json.RawMessage {
	if l.options.Passes == nil {
		return encode(value)
	}
	words := append(slices.Clone(l.script.Words()), "PASS")
	object, isObject := value.(map[string]any)
	if !isObject {
		if i := slices.IndexFunc(words, func(word string) bool { return l.options.Passes(encode(word)) }); i >= 0 {
			return encode(words[i])
		}
		return encode(value)
	}
	for name, field := range object {
		if _, isList := field.([]any); isList && c.State == engine.Answered {
			object[name] = []any{}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		original := object[name]
		var others []any
		switch field := original.(type) {
		case bool:
			others = []any{field, !field}
		case string:
			others = append(others, field)
			for _, word := range words {
				others = append(others, word)
			}
		}
		for _, other := range others {
			object[name] = other
			if text := encode(object); l.options.Passes(text) {
				return text
			}
		}
		object[name] = original
	}
	return encode(object)
}

// sample returns a plain value that fits a schema, or a text for no schema.
func sample(text json.RawMessage) any {
	var schema struct {
		Type       any
		Enum       []any
		Properties map[string]json.RawMessage
	}
	_ = json.Unmarshal(text, &schema) // what cannot be read is taken for text
	if types, ok := schema.Type.([]any); ok && len(types) > 0 {
		schema.Type = types[0]
	}
	switch {
	case len(schema.Enum) > 0:
		return schema.Enum[0]
	case schema.Type == "object":
		object := map[string]any{}
		for name, property := range schema.Properties {
			object[name] = sample(property)
		}
		return object
	case schema.Type == "array":
		return []any{}
	case schema.Type == "boolean":
		return true
	case schema.Type == "number", schema.Type == "integer":
		return 1
	}
	return "Done."
}
