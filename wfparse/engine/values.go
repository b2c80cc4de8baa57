package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/dop251/goja"
)

// maxItems is the longest array that Claude Code passes between a script and itself.
const maxItems = 4096

// check passes an exception or an interrupt on to the script that called into Go.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must(value goja.Value, err error) goja.Value {
	check(err)
	return value
}

// thrownBy returns the value of an exception, or nil for no error. An interrupt is passed on.
func thrownBy(err error) goja.Value {
	if exception, ok := errors.AsType[*goja.Exception](err); ok {
		return exception.Value()
	}
	check(err)
	return nil
}

func isNullish(value goja.Value) bool {
	return value == nil || goja.IsUndefined(value) || goja.IsNull(value)
}

func isFunction(value goja.Value) bool {
	_, ok := goja.AssertFunction(value)
	return ok
}

func promiseOf(value goja.Value) *goja.Promise {
	if object, ok := value.(*goja.Object); ok && object.ExportType() == reflect.TypeFor[*goja.Promise]() {
		return object.Export().(*goja.Promise)
	}
	return nil
}

// lengthOf returns the length of an array, or -1 for any other value.
func lengthOf(value goja.Value) int {
	if array, ok := value.(*goja.Object); ok && array.ClassName() == "Array" {
		return int(array.Get("length").ToInteger())
	}
	return -1
}

// itemsOf returns the items of an array of at most maxItems, and nil for any other value.
func (r *Run) itemsOf(value goja.Value) []goja.Value {
	length := lengthOf(value)
	if length < 0 || length > maxItems {
		return nil
	}
	items := make([]goja.Value, length)
	for i := range items {
		items[i] = value.(*goja.Object).Get(strconv.Itoa(i))
		if items[i] == nil {
			items[i] = goja.Undefined()
		}
	}
	return items
}

func (r *Run) newArray(items []goja.Value) *goja.Object {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = item
	}
	return r.vm.NewArray(values...)
}

// plainText turns a value into text as Claude Code does for a prompt or a log line: without running any of the script.
func plainText(value goja.Value) string {
	if _, ok := value.(*goja.Object); !ok {
		return stringOf(value)
	}
	if isFunction(value) {
		return "[function]"
	}
	return "[object]"
}

// toJSON returns the JSON of a value, or nil if it has none.
func (r *Run) toJSON(value goja.Value) json.RawMessage {
	if goja.IsString(value) && isPlain(value.String()) {
		return json.RawMessage(`"` + value.String() + `"`)
	}
	text := must(r.stringify(goja.Undefined(), value))
	if goja.IsUndefined(text) {
		return nil
	}
	return json.RawMessage(stringOf(text))
}

// isPlain tells whether a text is the same in JSON, apart from the quotes.
func isPlain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' })
}

// clone copies a value as Claude Code does when it leaves a script: only arrays and enumerable properties are kept,
// and functions become undefined.
func (r *Run) clone(value goja.Value, at *link) goja.Value {
	c := cloner{run: r, at: at, copies: map[*goja.Object]*goja.Object{}}
	return c.clone(value, 0)
}

type cloner struct {
	run    *Run
	at     *link
	copies map[*goja.Object]*goja.Object
}

func (c *cloner) clone(value goja.Value, depth int) goja.Value {
	r := c.run
	object, ok := value.(*goja.Object)
	switch {
	case !ok:
		return value
	case isFunction(object):
		return goja.Undefined()
	case c.copies[object] != nil:
		return c.copies[object]
	case depth > maxDepth:
		panic(r.newFailure(c.at, "RangeError", stackOverflow))
	}
	if length := lengthOf(object); length >= 0 {
		r.checkLength(length, c.at)
		items := r.itemsOf(object)
		array := r.newArray(items)
		c.copies[object] = array
		for i, item := range items {
			check(array.Set(strconv.Itoa(i), c.clone(item, depth+1)))
		}
		return array
	}
	duplicate := r.vm.NewObject()
	c.copies[object] = duplicate
	source := object
	if watched := r.watched[object]; watched != nil {
		source = watched.target
		c.copies[object] = r.watch(&watchedObject{target: duplicate, source: watched.source, fields: watched.fields, resultOf: watched.resultOf})
	}
	for _, key := range source.Keys() {
		if field := source.Get(key); field != nil && !isFunction(field) {
			check(duplicate.DefineDataProperty(key, c.clone(field, depth+1), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
		}
	}
	return c.copies[object]
}

func (r *Run) checkLength(length int, at *link) {
	if length > maxItems {
		panic(r.newFailure(at, "Error", fmt.Sprintf("array length %d exceeds the maximum of %d supported across the workflow VM boundary", length, maxItems)))
	}
}
