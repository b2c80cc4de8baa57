package engine

import (
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// A part names a part of an answer.
type part struct {
	call  *Call
	field string
}

func (p part) inner(key string) part {
	if p.field != "" {
		key = p.field + "." + key
	}
	return part{p.call, key}
}

// A watchedObject is an object that the script sees through a proxy, so that reads of its fields are known.
type watchedObject struct {
	target *goja.Object
	// source is the part of an answer that the object is. For one that the script put together, fields has the source of each field.
	source part
	fields map[string]part
	// resultOf is the child workflow that returned the object, if one did.
	resultOf *Child
	// listed holds the keys still to be fetched by whatever listed them, such as a spread or JSON.stringify.
	// That is over once a call has finished, which listedAt tells.
	listed   []string
	listedAt int
}

func (w *watchedObject) partAt(key string) part {
	if w.source.call != nil {
		return w.source.inner(key)
	}
	return w.fields[key]
}

// A copiedField is a field of an answer that a spread may have put in another object.
type copiedField struct {
	key   string
	value goja.Value
	part  part
}

// watchAnswer returns the value of an answer with its objects watched. What lies in arrays is not.
func (r *Run) watchAnswer(value goja.Value, source part) goja.Value {
	object, ok := value.(*goja.Object)
	if !ok || lengthOf(object) >= 0 {
		return value
	}
	for _, key := range object.Keys() {
		if field, ok := object.Get(key).(*goja.Object); ok {
			check(object.Set(key, r.watchAnswer(field, source.inner(key))))
		}
	}
	return r.watch(&watchedObject{target: object, source: source})
}

// watchResult notes what a child workflow returned, and returns it as the parent is to see it.
func (r *Run) watchResult(child *Child, value goja.Value) goja.Value {
	_ = r.vm.Try(func() { child.Result = r.toJSON(value) }) // a result that contains itself has no JSON
	object, isObject := value.(*goja.Object)
	switch {
	case goja.IsString(value):
		r.childTexts[textKey(value.String())] = child
	case r.watched[object] != nil:
		r.watched[object].resultOf = child
	case isObject && lengthOf(object) < 0:
		return r.watch(&watchedObject{target: object, resultOf: child})
	}
	return value
}

func (r *Run) watch(w *watchedObject) *goja.Object {
	proxy := r.vm.ToValue(r.vm.NewProxy(w.target, &goja.ProxyTrapConfig{
		OwnKeys: func(target *goja.Object) *goja.Object {
			w.listed, w.listedAt = target.Keys(), r.finishedCalls
			keys := []any{}
			for _, name := range target.GetOwnPropertyNames() {
				keys = append(keys, name)
			}
			for _, symbol := range target.Symbols() {
				keys = append(keys, symbol)
			}
			return r.vm.NewArray(keys...)
		},
		Get: func(target *goja.Object, key string, _ goja.Value) goja.Value {
			value := target.Get(key)
			r.noteGet(w, key, value)
			if value == nil {
				return goja.Undefined()
			}
			return value
		},
	})).(*goja.Object)
	r.watched[proxy] = w
	return proxy
}

func (r *Run) noteGet(w *watchedObject, key string, value goja.Value) {
	source := w.partAt(key)
	switch {
	case len(w.listed) > 0 && w.listedAt == r.finishedCalls && w.listed[0] == key:
		w.listed = w.listed[1:]
		if r.merges > 0 && source.call != nil {
			r.copied = append(r.copied, copiedField{key, value, source})
		}
	case value == nil && (key == "then" || key == "toJSON"), isFunction(value):
		// Promises and JSON.stringify ask every object for these, and methods are no part of an answer.
	default:
		w.listed = nil
		if source.call != nil {
			r.noteRead(source)
		}
		if w.resultOf != nil {
			w.resultOf.WasRead = true
		}
	}
}

func (r *Run) noteRead(p part) {
	if !slices.ContainsFunc(p.call.Reads, func(read Read) bool { return read.Field == p.field }) && len(p.call.Reads) < maxReads {
		p.call.Reads = append(p.call.Reads, Read{Field: p.field, Before: len(r.calls)})
	}
}

// merging() comes before an object literal with spreads, and gives the mark for merged.
func (s *scope) merging(goja.FunctionCall) goja.Value {
	s.run.merges++
	return s.run.vm.ToValue(len(s.run.copied))
}

// merged(mark, object) watches the fields that the literal's spreads took from answers.
func (s *scope) merged(call goja.FunctionCall) goja.Value {
	r, object := s.run, call.Arguments[1].(*goja.Object)
	var fields map[string]part
	for _, field := range r.copied[min(int(call.Arguments[0].ToInteger()), len(r.copied)):] {
		if value := object.Get(field.key); value != nil && value.SameAs(field.value) {
			if fields == nil {
				fields = map[string]part{}
			}
			fields[field.key] = field.part
		}
	}
	r.merges--
	if r.merges == 0 {
		r.copied = r.copied[:0]
	}
	if fields == nil {
		return object
	}
	return r.watch(&watchedObject{target: object, fields: fields})
}

// textKey returns what is left of a text however the script tidies it before it looks into it.
func textKey(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

// A look is the inspection of a call's text at one point of a script.
type look struct {
	point *point
	call  *Call
}

// inspect(point, value) notes that the script searches or compares a value. Strings have no identity, so an answer of text
// is known by its content. Of equal answers, the script is taken to look at the latest that this point has not yet seen.
func (s *scope) inspect(call goja.FunctionCall) goja.Value {
	r, value := s.run, call.Arguments[1]
	if len(r.texts)+len(r.childTexts) == 0 || !goja.IsString(value) {
		return value
	}
	key := textKey(value.String())
	if child := r.childTexts[key]; child != nil && !s.isChild() {
		child.WasRead = true
	}
	for _, c := range slices.Backward(r.texts[key]) {
		if l := (look{&s.script.points[call.Arguments[0].ToInteger()], c}); !r.looks[l] {
			r.looks[l] = true
			r.noteRead(part{call: c})
			break
		}
	}
	return value
}
