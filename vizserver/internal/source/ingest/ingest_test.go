package ingest_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/source/ingest"
)

const valid = `{"session_id":"s","ts":1.5,"kind":"step_stop","status":"pass","step_key":"k","summary":""}`

func with(old, replacement string) string { return strings.Replace(valid, old, replacement, 1) }

func plus(field string) string { return with("}", ","+field+"}") }

var faults = map[string]string{
	``:                          "bad_json ",
	`{"a":`:                     "bad_json ",
	`[]`:                        "not_mapping ",
	`{}`:                        "missing_field session_id",
	with(`"s"`, `" "`):          "empty session_id",
	with(`"s"`, `7`):            "not_string session_id",
	with(`"ts":1.5,`, ``):       "missing_field ts",
	with(`1.5`, `"1"`):          "bad_timestamp ts",
	with(`1.5`, `true`):         "bad_timestamp ts",
	with(`1.5`, `1e999`):        "bad_timestamp ts",
	with(`step_stop`, `step`):   "bad_kind kind",
	with(`"pass"`, `"PASS"`):    "bad_status status",
	with(`"k"`, `null`):         "not_string step_key",
	with(`,"summary":""`, ``):   "missing_field summary",
	plus(`"agent_id":1`):        "not_string agent_id",
	plus(`"round":1.5`):         "bad_round round",
	plus(`"round":"1"`):         "bad_round round",
	plus(`"round":true`):        "bad_round round",
	strings.Repeat("[", 60_000): "bad_json ",
}

func TestFaults(t *testing.T) {
	for body, want := range faults {
		if _, fault := ingest.Parse([]byte(body)); fault == nil || fault.Code+" "+fault.Field != want {
			t.Errorf("%.100s: got %+v, want %s", body, fault, want)
		}
	}
}

func TestLongValuesAreCutAndMarked(t *testing.T) {
	is := is.New(t)
	body := "\ufeff" + with(`"summary":""`, `"round":null,"summary":"`+strings.Repeat("権", 600)+`","result":"`+strings.Repeat("x", 20_000)+`"`) + "\r\n"
	event, fault := ingest.Parse([]byte(body))
	is.Equal(fault, nil)
	is.Equal(utf8.RuneCountInString(event.Summary), ingest.MaxSummary)
	is.True(event.SummaryCut && event.ResultCut && len(event.Result) <= run.MaxResultBytes)
	is.Equal(event.RunEvent().At, run.Millis(1500))
}

// FuzzParse checks that whatever is accepted can be streamed, and means the same when it is posted again.
func FuzzParse(f *testing.F) {
	f.Add(plus(`"result":{"verdict":"PASS"},"round":2,"agent_id":"a"`))
	for body := range faults {
		f.Add(body[:min(len(body), 200)])
	}
	f.Fuzz(func(t *testing.T, body string) {
		event, fault := ingest.Parse([]byte(body))
		if fault != nil {
			return
		}
		is := is.New(t)
		streamed, err := json.Marshal(event.Event)
		is.NoErr(err)
		again, fault := ingest.Parse(streamed)
		is.Equal(fault, nil)
		first, second := event.RunEvent(), again.RunEvent()
		first.Result, second.Result = nil, nil
		is.Equal(first, second)
	})
}
