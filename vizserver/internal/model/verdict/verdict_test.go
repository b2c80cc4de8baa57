package verdict_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

func read(result string) verdict.Reading { return verdict.Default().Read(verdict.Extract(result)) }

func kindOf(reading verdict.Reading) string {
	return cmp.Or(string(reading.Outcome), string(reading.Doubt), "neutral")
}

// examples returns the results in testdata/results.txt, each with the heading that it stands under.
func examples(tb testing.TB) map[string]string {
	data, err := os.ReadFile("testdata/results.txt")
	is.New(tb).NoErr(err)
	kinds, kind := map[string]string{}, ""
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if heading, ok := strings.CutPrefix(line, "# "); ok {
			kind = heading
		} else if line != "" {
			kinds[line] = kind
		}
	}
	return kinds
}

func TestResultsAsPeopleWriteThem(t *testing.T) {
	for result, want := range examples(t) {
		if !json.Valid([]byte(result)) {
			t.Errorf("%s is no JSON", result)
		}
		if got := read(result); kindOf(got) != want {
			t.Errorf("%s: got %+v, want %s", result, got, want)
		}
	}
}

func TestTheWordThatIsShown(t *testing.T) {
	for result, want := range map[string]string{
		`{"Status":" Changes-Requested "}`:       "Changes-Requested",
		`{"gate":"green","ok":false}`:            "not ok",
		`{"status":"DONE","success":true}`:       "success",
		`{"status":"DONE"}`:                      "DONE",
		`{"ok":true,"verdict":"refuted"}`:        "refuted",
		`"**VERDICT: FAIL.** Two totals differ"`: "FAIL",
		`{"passed":3,"failed":2}`:                "failed: 2",
		`{"passed":3,"total":5}`:                 "3 of 5 passed",
		`{"tests":{"status":"FAIL"}}`:            "tests: FAIL",
		`{"lint":"failed"}`:                      "lint: failed",
		`{"error":"the disk is full"}`:           "error",
		`{"report":"Three pages are ready."}`:    "",
		`"Finished."`:                            "",
		`false`:                                  "false",
	} {
		if got := read(result).Word; got != want {
			t.Errorf("%s: got %q, want %q", result, got, want)
		}
	}
}

// However much surrounds a failure, and wherever it stands, it is found, and few facts are kept.
func TestAFailureIsNeverCrowdedOut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for result, kind := range examples(t) {
		if kind != "fail" || !strings.HasPrefix(result, "{") {
			continue
		}
		var fields []string
		for i := range 300 {
			fields = append(fields, fmt.Sprintf([]string{`"f%d":"x"`, `"f%d":true`, `"f%d":{"status":"open"}`, `"f%d":{"verdict":"odd"}`}[random.IntN(4)], i))
		}
		fields[random.IntN(len(fields))] = result[1 : len(result)-1]
		facts := verdict.Extract(`{"ok":true,` + strings.Join(fields, ",") + "}")
		if got := verdict.Default().Read(facts); got.Outcome != verdict.Fail || len(facts) > 110 {
			t.Errorf("%s: got %+v from %d facts", result, got, len(facts))
		}
	}
}

func TestAnyTextCanBeRead(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"Verdict", "FAIL", "not", "ok", ":", " ", "\n", "-", ".", "*", "—", "権", "```", "{", `"`, "}", "0", "3/5", "(", "❌", "status"}
	for range 20_000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		quoted := strconv.Quote(text.String())
		for _, result := range []string{quoted, `{"status":` + quoted + `}`, `{` + quoted + `:` + quoted + `}`} {
			if got := read(result); got.Outcome == verdict.Pass && !strings.Contains(result, "ok") {
				t.Fatalf("%s passes", result)
			}
		}
	}
}

func TestAGraphTeachesFieldsAndWords(t *testing.T) {
	extended := verdict.Default().Extend(&vizgraph.Verdicts{
		Fields: []string{"Review Result", "light"}, Pass: []string{"ship it", "skipped", "pass with notes"}, Fail: []string{"amber"},
	})
	for result, want := range map[string][2]string{
		`{"review_result":"SHIP-IT"}`:    {"neutral", "pass"},
		`{"light":"purple"}`:             {"neutral", "unknown"},
		`{"light":false}`:                {"neutral", "fail"},
		`"skipped"`:                      {"inconclusive", "pass"},
		`{"verdict":"PASS_WITH_NOTES"}`:  {"unknown", "pass"},
		`"Verdict: amber. Two are late"`: {"unknown", "fail"},
		`{"tests":{"status":"amber"}}`:   {"neutral", "fail"},
	} {
		if got := [2]string{kindOf(read(result)), kindOf(extended.Read(verdict.Extract(result)))}; got != want {
			t.Errorf("%s: got %v, want %v", result, got, want)
		}
	}
}

func TestFindingsAreTallied(t *testing.T) {
	facts := verdict.Extract(`{"refuted":false,"is_real":true,"ok":true,"other":true}`)
	is.New(t).Equal(verdict.Default().Findings(facts), []string{"not refuted", "is_real"})
}

func TestReason(t *testing.T) {
	is := is.New(t)
	is.Equal(verdict.Reason(`{"stopReason":"no\nbudget","tests":{"errors":["a",{"message":"b"}]},"findings":[{"reason":"c"}],"error":"none"}`), "no budget; a; b")
	is.Equal(verdict.Reason(`{"report":"All is well."}`), "")
}

func BenchmarkExtract(b *testing.B) {
	finding := `{"file":"cart/total.go","line":12,"severity":"high","detail":"` + strings.Repeat("The total leaves out the tax. ", 10) + `"}`
	result := `{"verdict":"PASS","summary":"Read the cart, and ran its tests.","notes":[` + strings.Repeat(finding+",", 7) + finding + `]}`
	b.SetBytes(int64(len(result)))
	for b.Loop() {
		verdict.Extract(result)
	}
}
