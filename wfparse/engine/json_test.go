package engine_test

import (
	"encoding/json"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/wfparse/engine"
)

func TestValuesArriveAsJSONParseGivesThem(t *testing.T) {
	script := compile(t, `const tell = value => JSON.stringify([value, Object.keys(value ?? {}), Object.is(value, -0), value?.polluted])
		return [tell(args.value), tell(JSON.parse(args.text))]`)
	for _, text := range []string{
		`null`, `true`, `false`, `-0`, `1.5e3`, `9007199254740993`, `""`, `[]`, `{}`, ` [ 1 , [ null ] , { } ] `,
		`"a\n\"b\" \\ \/ \u00e9 \ud83d\ude00 é 😀, and more than sixteen bytes"`,
		`{"b":1,"2":2,"a":3,"1":4,"b":5}`, `{"__proto__":{"polluted":true}}`, `{"":1,"a\"\u00e9":{"]":"}"}}`,
	} {
		is := is.New(t)
		args, err := json.Marshal(map[string]any{"value": json.RawMessage(text), "text": text})
		is.NoErr(err)
		var told [2]string
		is.NoErr(json.Unmarshal(script.Start(engine.Options{Args: args}).Ending().Result, &told))
		is.Equal(told[0], told[1])
	}
}

func TestArgumentsThatAreNotJSONThrow(t *testing.T) {
	ending := compile(t, "return 1").Start(engine.Options{Args: json.RawMessage(`{"a":`)}).Ending()
	is.New(t).Equal(ending.Throw.Name, "SyntaxError")
}
