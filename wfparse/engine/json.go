package engine

import (
	"encoding/json"

	"github.com/dop251/goja"
	"github.com/tidwall/gjson"
)

// fromJSON gives what JSON.parse would. The interpreter's own takes several times as long, which would be a quarter
// of a retrace.
func (r *Run) fromJSON(text json.RawMessage) goja.Value {
	if !gjson.ValidBytes(text) {
		failure, err := r.vm.New(r.vm.Get("SyntaxError"), r.vm.ToValue("the value is not valid JSON"))
		check(err)
		panic(failure)
	}
	return r.valueOf(gjson.ParseBytes(text))
}

func (r *Run) valueOf(parsed gjson.Result) goja.Value {
	switch {
	case parsed.IsArray():
		var items []any
		for _, item := range parsed.ForEach {
			items = append(items, r.valueOf(item))
		}
		return r.vm.NewArray(items...)
	case parsed.IsObject():
		object := r.vm.NewObject()
		for key, field := range parsed.ForEach {
			// To assign a field named __proto__ would change the object's prototype.
			check(object.DefineDataProperty(key.Str, r.valueOf(field), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
		}
		return object
	default:
		return r.vm.ToValue(parsed.Value())
	}
}
