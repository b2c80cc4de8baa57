package transcript

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestFieldOfIsGet(t *testing.T) {
	for _, object := range []string{
		`{"a":1,"type":"last"}`, `{"type":"first","a":1}`, `{"a":1,"type":"middle","b":2}`, `{"a":1,"type":false}`, `{"a": 1, "type": "spaced" }`,
		`{"a":{"b":1,"type":"inner"}}`, `{"a":[{"b":1,"type":"inner"}],"type":"outer"}`, `{"a":"\"x\",\"type\":\"quoted\"}"}`, `{"a":1,"type":"a,}"}`,
		`{"a":1,"type":{"b":1}}`, `{"a":1}`, `"text"`, ``,
	} {
		if got, want := fieldOf(gjson.Parse(object), "type"), gjson.Get(object, "type"); got.Raw != want.Raw || got.Str != want.Str {
			t.Errorf("%s: got %s, want %s", object, got.Raw, want.Raw)
		}
	}
}
