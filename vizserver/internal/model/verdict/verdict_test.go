package verdict_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

func TestRead(t *testing.T) {
	var padding strings.Builder
	for i := range 100 {
		fmt.Fprintf(&padding, `"field%d":"x",`, i)
	}
	for result, want := range map[string]verdict.Reading{
		`{"verdict":"PASS"}`:                                            {"PASS", verdict.Pass},
		`{"Status":" Changes-Requested "}`:                              {"Changes-Requested", verdict.Fail},
		`{"gate":"green","ok":false}`:                                   {"not ok", verdict.Fail},
		`{"verdict":"pass","outcome":"blocked"}`:                        {"blocked", verdict.Fail},
		`{"status":"DONE","success":true}`:                              {"success", verdict.Pass},
		`{"status":"DONE"}`:                                             {"DONE", ""},
		`{"verdict":"NEEDS_WORK","status":"ok"}`:                        {"NEEDS_WORK", ""},
		`{"verdict":"FAIL: ` + strings.Repeat("x", 99) + `","ok":true}`: {"FAIL: " + strings.Repeat("x", 25) + "…", ""},
		`{"refuted":true,"isReal":false}`:                               {},
		`{"summary":"fail"}`:                                            {},
		`{"inner":{"verdict":"PASS"}}`:                                  {},
		`{"ok":"yes"}`:                                                  {},
		`"approved"`:                                                    {"approved", verdict.Pass},
		`"**FAIL.**\n"`:                                                 {"**FAIL.**", verdict.Fail},
		`"changes requested"`:                                           {"changes requested", verdict.Fail},
		`"Maybe"`:                                                       {"Maybe", ""},
		`"Finished."`:                                                   {},
		`"The tests pass"`:                                              {},
		`["PASS"]`:                                                      {},
		`true`:                                                          {},
		`{` + padding.String() + `"verdict":"red"}`:                     {"red", verdict.Fail},
	} {
		if got := verdict.Default().Read(verdict.Extract(result)); got != want {
			t.Errorf("%.60s: got %+v, want %+v", result, got, want)
		}
	}
}

func TestExtendLeavesTheDefaultsAlone(t *testing.T) {
	is := is.New(t)
	extended := verdict.Default().Extend(&vizgraph.Verdicts{Fields: []string{"Review Result"}, Pass: []string{"ship it"}, Fail: []string{"skipped"}})
	facts := verdict.Extract(`{"review_result":"SHIP-IT"}`)
	is.Equal(extended.Read(facts).Outcome, verdict.Pass)
	is.Equal(extended.Read(verdict.Extract(`"skipped"`)).Outcome, verdict.Fail)
	is.Equal(verdict.Default().Read(facts), verdict.Reading{})
	is.Equal(verdict.Default().Read(verdict.Extract(`"skipped"`)).Outcome, verdict.Pass)
}

func TestFindingsAreTallied(t *testing.T) {
	facts := verdict.Extract(`{"refuted":false,"is_real":true,"ok":true,"other":true}`)
	is.New(t).Equal(verdict.Default().Findings(facts), []string{"not refuted", "is_real"})
}
