package verdict

import (
	"strings"
	"testing"
)

func TestGroundsSayWhyAResultDidNotPass(t *testing.T) {
	for result, want := range map[string]string{
		`{"verdict":"FAIL","summary":"Looked at the cart","reason":"Totals\nare wrong"}`:                       "Totals are wrong",
		`{"verdict":"FAIL","reason":"none","notes":"Ran twice","issues":["No lock","No test"]}`:                "No lock; No test",
		`{"approved":false,"findings":[{"file":"a.go","title":"Leaks a file"},{"description":"Never stops"}]}`: "Leaks a file; Never stops",
		`{"ok":false,"failedTests":["TestCart"],"summary":"Ran all"}`:                                          "TestCart",
		`{"result":{"status":"failed","explanation":"No network"}}`:                                            "No network",
		`{"verdict":"FAIL","file":"a.go"}`:                                                                     "",
		`{"verdict":"PASS","reason":"All is well"}`:                                                            "",
		`"FAIL"`:                      "",
		`"**FAIL**: two tests break"`: "two tests break",
		`"FAIL — two tests break"`:    "two tests break",
		`"I read it.\r\n\r\nThe lock is never freed.\r\n\r\nVerdict: FAIL"`: "The lock is never freed.",
		`"{\"verdict\":\"FAIL\",\"reason\":\"Too slow\"}"`:                  "Too slow",
		`{"verdict":"FAIL","reason":"` + strings.Repeat("é", 999) + `"}`:    strings.Repeat("é", 299) + "…",
	} {
		if got := Grounds(result, Extract(result)); got != want {
			t.Errorf("%s gives %q, want %q", result, got, want)
		}
	}
}
