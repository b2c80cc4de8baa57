package engine

import (
	"github.com/dop251/goja"
)

const stackOverflow = "Maximum call stack size exceeded."

// A throwOrigin tells where a thrown value came from.
type throwOrigin struct {
	site       Site
	deliberate bool
	call       int
}

// newFailure returns an error as Claude Code hands it to a script: a plain object that is no instance of Error.
func (r *Run) newFailure(at *link, name, message string) *goja.Object {
	failure := r.vm.NewObject()
	text := name + ": " + message
	check(failure.Set("name", name))
	check(failure.Set("message", message))
	check(failure.Set("stack", text))
	check(failure.Set("toString", func(goja.FunctionCall) goja.Value { return r.vm.ToValue(text) }))
	r.thrown[failure] = throwOrigin{site: at.site(), call: -1}
	return failure
}

// throwKey returns what a thrown value is known by: an object by its identity, anything else by its text.
func throwKey(value goja.Value) any {
	if object, ok := value.(*goja.Object); ok {
		return object
	}
	return value.String()
}

// noteThrow notes a throw statement. It is the origin of the value, unless it only passes on what was caught.
func (r *Run) noteThrow(value goja.Value, at *link) {
	r.lastThrows[throwKey(value)] = at
	_, known := r.thrown[throwKey(value)]
	if object, ok := value.(*goja.Object); ok && (known || object.ClassName() == "Error" && !r.madeErrors[object]) {
		return
	}
	r.thrown[throwKey(value)] = throwOrigin{site: at.site(), deliberate: true, call: -1}
}

// noteMade notes the result of a call if it is an error, which tells the script's own errors from those of the language.
func (r *Run) noteMade(value goja.Value, at *link) {
	if object, ok := value.(*goja.Object); ok && at != nil && at.point.constructs && object.ClassName() == "Error" {
		r.madeErrors[object] = true
	}
}

// describe tells what a thrown value is and where it came from.
func (r *Run) describe(value goja.Value) Throw {
	throw := Throw{Call: -1}
	if object, ok := value.(*goja.Object); ok {
		throw.Name, throw.Message = r.stringAt(object, "name"), r.stringAt(object, "message")
	} else {
		throw.Message = value.String()
	}
	if origin, ok := r.thrown[throwKey(value)]; ok {
		throw.Site, throw.Deliberate, throw.Call = origin.site, origin.deliberate, origin.call
		return throw
	}
	// To throw an error again gives an exception with the stack that the error was made with.
	throw.Site = r.innermost(r.vm.Try(func() { panic(value) }).Stack())
	if object, ok := value.(*goja.Object); ok {
		throw.Deliberate = r.madeErrors[object]
	}
	return throw
}

// stringAt returns a property if it is a string that can be read.
func (r *Run) stringAt(object *goja.Object, key string) (text string) {
	_ = r.vm.Try(func() { // a getter that throws leaves the text empty
		if value := object.Get(key); goja.IsString(value) {
			text = value.String()
		}
	})
	return text
}

// innermost returns the first place of a stack that lies in a script.
func (r *Run) innermost(stack []goja.StackFrame) Site {
	for _, entry := range stack {
		for _, s := range r.scopes {
			if entry.SrcName() == s.script.file.Name() {
				line, column := s.script.placeOf(entry.Position())
				return Site{{Script: s.reference, Line: line, Column: column}}
			}
		}
	}
	return nil
}
