package engine

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
)

// checkedSchemas holds the fault of each schema that was seen, as a fan-out gives the same one many times.
var checkedSchemas struct {
	sync.Mutex
	faults map[string]string
}

const maxCheckedSchemas = 256

// schemaFault returns the message with which Claude Code refuses a schema, or nothing.
func schemaFault(text json.RawMessage) string {
	cache := &checkedSchemas
	cache.Lock()
	defer cache.Unlock()
	fault, known := cache.faults[string(text)]
	if !known {
		if cache.faults == nil || len(cache.faults) >= maxCheckedSchemas {
			cache.faults = map[string]string{}
		}
		fault = findSchemaFault(text)
		cache.faults[string(text)] = fault
	}
	return fault
}

func findSchemaFault(text json.RawMessage) string {
	const invalid, unusable = "agent({schema}) received an invalid JSON Schema: ", "agent({schema}) received an unusable JSON Schema — "
	var root map[string]any
	if json.Unmarshal(text, &root) != nil {
		return invalid + "schema must be an object"
	}
	if fault := malformed(root, "data"); fault != "" {
		return invalid + fault
	}
	if root["type"] != "object" {
		return unusable + "the root schema must declare type: 'object'; wrap arrays or primitives in an object property"
	}
	if fault := unsatisfiable(root, "the root object"); fault != "" {
		return unusable + "no output can satisfy this schema: " + fault
	}
	return ""
}

// malformed checks a schema against the rules of JSON Schema for the form of each keyword.
func malformed(value any, path string) string {
	schema, ok := value.(map[string]any)
	if !ok {
		return wanted(is[bool](value), path, "object,boolean")
	}
	for _, keyword := range slices.Sorted(maps.Keys(schema)) {
		if fault := malformedKeyword(keyword, schema[keyword], path+"/"+keyword); fault != "" {
			return fault
		}
	}
	return ""
}

func malformedKeyword(keyword string, value any, path string) string {
	list, isList := value.([]any)
	switch keyword {
	case "type":
		if !isList {
			list = []any{value}
		}
		types := strings.Fields("object array string number integer boolean null")
		known := all(list, func(name any) bool { return is[string](name) && slices.Contains(types, name.(string)) })
		return wanted(known && len(list) > 0, path, "equal to one of the allowed values")
	case "required":
		return wanted(isList && all(list, is[string]) && isDistinct(list), path, "array of distinct strings")
	case "enum":
		return wanted(len(list) > 0 && isDistinct(list), path, "array of distinct values")
	case "title", "description", "pattern", "format", "$ref", "$id", "$comment":
		return wanted(is[string](value), path, "string")
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		return wanted(is[float64](value), path, "number")
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		count, ok := value.(float64)
		return wanted(ok && count >= 0 && count == math.Trunc(count), path, "integer, 0 or more")
	case "$schema":
		name, _ := value.(string)
		return wanted(slices.Contains(drafts, strings.TrimSuffix(name, "#")), path, "that of draft 7, or left out")
	case "properties", "patternProperties", "definitions", "$defs":
		members, ok := value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if fault := malformed(members[name], path+"/"+name); fault != "" {
				return fault
			}
		}
		return wanted(ok, path, "object")
	case "anyOf", "oneOf", "allOf", "items":
		if !isList && keyword == "items" {
			return malformed(value, path)
		}
		for i, member := range list {
			if fault := malformed(member, fmt.Sprint(path, "/", i)); fault != "" {
				return fault
			}
		}
		return wanted(len(list) > 0, path, "array")
	case "additionalProperties", "additionalItems", "propertyNames", "not", "contains", "if", "then", "else":
		return malformed(value, path)
	case "const", "default", "examples", "nullable", "uniqueItems", "dependencies", "deprecated", "readOnly", "writeOnly",
		"contentMediaType", "contentEncoding", "contentSchema", "$vocabulary", "$async":
		return ""
	}
	return fmt.Sprintf("strict mode: unknown keyword: %q", keyword)
}

// drafts are the values of $schema that Claude Code knows.
var drafts = []string{"http://json-schema.org/draft-07/schema", "http://json-schema.org/schema"}

func isDistinct(values []any) bool {
	texts := map[string]bool{}
	for _, value := range values {
		texts[fmt.Sprintf("%#v", value)] = true
	}
	return len(texts) == len(values)
}

// unsatisfiable finds an object that must be given, and requires a property which it forbids.
func unsatisfiable(schema map[string]any, name string) string {
	required, _ := schema["required"].([]any)
	properties, _ := schema["properties"].(map[string]any)
	for _, key := range required {
		property, declared := properties[key.(string)]
		if !declared && schema["additionalProperties"] == false && schema["patternProperties"] == nil {
			return fmt.Sprintf("%s lists %q in required but does not declare it in properties, and additionalProperties is false", name, key)
		}
		if inner, ok := property.(map[string]any); ok && inner["type"] == "object" {
			if fault := unsatisfiable(inner, fmt.Sprintf("the object %q", key)); fault != "" {
				return fault
			}
		}
	}
	return ""
}

func wanted(holds bool, path, form string) string {
	if holds {
		return ""
	}
	return path + " must be " + form
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
