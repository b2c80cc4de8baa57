// Package tally splits results into columns, and counts the values of the columns that hold one of a few words.
// It is pure: no files, no clock.
//
// A result can be megabytes, and a node's counts are wanted at every update. So [Read] goes through a result once and
// keeps only its [Counts], and a [Sum] adds those up:
//
//	{"ok": true, "findings": [{"severity": "high", "why": "…"}, {"severity": "low", "why": "…"}]}
//
//	ok: 1 true      findings[].severity: 1 high, 1 low      findings[].why: 2 others
package tally

import (
	"iter"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// WholeResult is the column of a result that has no fields, such as a text.
const WholeResult = "(result)"

// deepest is how many levels of a result are split into columns. What lies below them stays in one cell.
const deepest = 5

// A Record is a result, or one item of a list in it.
type Record struct {
	// List is the path of the item's list, such as "findings[]". It is empty for the result itself.
	List  string
	value gjson.Result
	depth int
}

// NewRecord returns the record of a whole result.
func NewRecord(resultJSON string) Record { return Record{value: gjson.Parse(resultJSON)} }

// A Field is one value of a record. The fields of a nested object count as the record's own.
type Field struct {
	// Column is the field's path, such as "tests.failed" or "findings[].file", and Name the last part of that.
	Column, Name string
	Value        gjson.Result
	// HasRecords marks a list that holds objects. It has no cell, as each of its Records makes a row.
	HasRecords bool
	depth      int
}

// Fields yields the record's fields in their order.
func (r Record) Fields() iter.Seq[Field] {
	return func(yield func(Field) bool) { walk(Field{Column: r.List, Value: r.value, depth: r.depth}, yield) }
}

// Records yields the items of a field that has records.
func (f Field) Records() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		list := f.Column + "[]"
		f.Value.ForEach(func(_, item gjson.Result) bool { return yield(Record{list, item, f.depth + 1}) })
	}
}

func walk(field Field, yield func(Field) bool) (goOn bool) {
	splits := field.depth < deepest
	if splits && field.Value.IsObject() {
		isEmpty := true
		for key, value := range field.Value.ForEach {
			isEmpty = false
			if !walk(Field{Column: pathOf(field.Column, key.Str), Name: key.Str, Value: value, depth: field.depth + 1}, yield) {
				return false
			}
		}
		if !isEmpty {
			return true
		}
	}
	field.HasRecords = splits && holdsObjects(field.Value)
	if field.Column == "" && !field.HasRecords {
		field.Column = WholeResult
	}
	return yield(field)
}

// pathOf quotes a name that could be mistaken for a path, so that no two fields share a column.
func pathOf(parent, name string) string {
	if name == "" || strings.ContainsAny(name, `.["(`) {
		name = strconv.Quote(name)
	}
	if parent == "" {
		return name
	}
	return parent + "." + name
}

func holdsObjects(value gjson.Result) bool {
	if !value.IsArray() {
		return false
	}
	for _, item := range value.ForEach {
		if item.IsObject() {
			return true
		}
	}
	return false
}
