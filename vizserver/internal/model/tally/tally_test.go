package tally_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/tally"
)

func sumOf(results ...string) *tally.Sum {
	sum := new(tally.Sum)
	for _, result := range results {
		sum.Add(tally.Read(result))
	}
	return sum
}

func times(n int, result string) []string { return slices.Repeat([]string{result}, n) }

func TestHeadline(t *testing.T) {
	for _, c := range []struct {
		want    string
		results []string
	}{
		{"3 yes, 1 deferred", append(times(3, `{"unit":"a/b.f","done":"yes"}`), `{"unit":"c.f","done":"deferred"}`)},
		{"1 critical, 2 low", []string{`{"verdict":"OK","findings":[{"severity":"low"},{"severity":"low"},{"severity":"critical"}]}`, `{"findings":[]}`}},
		{"1 High", []string{`{"files":[{"bugs":[{"riskLevel":"High"}]}]}`}},
		{"1 critical", []string{`{"risk":"low","findings":[{"severity":"critical"}]}`}},
		{"2 Critical", []string{`{"findings":[{"severity":"Critical"}]}`, `{"findings":[{"severity":"CRITICAL"}]}`}},
		{"3 critical", []string{`{"criticalCount":1}`, `{"criticalCount":2}`}},
		{"no findings", times(2, `{"findings":[]}`)},
		{"1 vulnerability", []string{`{"vulnerabilities":["one"]}`}},
		{"2 items", []string{`[{"a":1},{"a":2}]`}},
		{"2 yes, 1 with only text", append(times(2, `{"done":"yes"}`), `"yes"`)},
		{"2 yes, 2 other", append(times(2, `{"done":"yes"}`), `{"done":"not yet, as the header is missing"}`, `{"notes":"none"}`)},
		{"3 yes, 1 no", append(times(3, `"yes"`), `"no"`)},
		{"3 flaky, 1 not flaky", append(times(3, `{"flaky":true}`), `{"flaky":false}`)},
		{"1 a, 1 b, 1 c, 1 d, 2 other", []string{`[{"status":"a"},{"status":"b"},{"status":"c"},{"status":"d"},{"status":"e"},{"status":"f"}]`}},
		{"", times(5, `{"written":true,"language":"go"}`)},
		{"", times(5, `"A whole sentence is no word."`)},
		{"", nil},
	} {
		if got := tally.Words(sumOf(c.results...).Headline(false)); got != c.want {
			t.Errorf("%v gives %q, want %q", c.results, got, c.want)
		}
	}
}

func TestOnlyASeverityIsGrave(t *testing.T) {
	for result, want := range map[string]bool{
		`{"findings":[{"severity":"CRITICAL"}]}`:    true,
		`{"issues":[{"priority":"P0"}]}`:            true,
		`{"messages":[{"level":"error"}]}`:          true,
		`{"blockers":["no key"]}`:                   true,
		`{"blockers":[]}`:                           false,
		`{"findings":[{"severity":"minor"}]}`:       false,
		`{"findings":[{"confidence":"high"}]}`:      false,
		`{"findings":[{"confidenceLevel":"high"}]}`: false,
		`{"effortLevel":"high"}`:                    false,
		`{"major":3,"high":120}`:                    false,
	} {
		if got := tally.Read(result).Grave; got != want {
			t.Errorf("%s: grave is %v", result, got)
		}
	}
}

func TestOnlyAChoiceAmongFewWordsIsTallied(t *testing.T) {
	is := is.New(t)
	var results []string
	for i := range 30 {
		results = append(results, fmt.Sprintf(`{"team":"t%d","owner":"o%d","line":%d,"file":"main","why":"It is so.","score":%d}`, i%3, i, i%2, i%5))
	}
	sum := sumOf(results...)
	is.Equal(tally.Words(sum.Of("team").Values), "10 t0, 10 t1, 10 t2")
	is.Equal(len(sum.Of("score").Values), 5)
	for _, column := range []string{"owner", "line", "file", "why", "absent"} {
		is.Equal(sum.Of(column), nil)
	}
}

func TestLittleIsKeptOfAnyResult(t *testing.T) {
	var fields []string
	for i := range 5000 {
		fields = append(fields, fmt.Sprintf(`"f%d":[{"status":"s%d"}]`, i, i))
	}
	for _, result := range []string{"{" + strings.Join(fields, ",") + "}", strings.Repeat(`{"a":[`, 5000) + strings.Repeat(`]}`, 5000)} {
		is.New(t).True(tally.Read(result).Size() < 64<<10)
	}
}

const review = `{"summary":"Looked through the file and its callers.","verdict":"CHANGES","findings":[` +
	`{"severity":"high","file":"src/a.go","line":120,"why":"The value can be nil when the stream ends early."},` +
	`{"severity":"low","file":"src/a.go","line":300,"why":"The name says \"count\" and holds a size."}]}`

func BenchmarkRead(b *testing.B) {
	for b.Loop() {
		tally.Read(review)
	}
}

// BenchmarkHeadline is what the tally adds to one update of a node with 1,000 agents.
func BenchmarkHeadline(b *testing.B) {
	counts := tally.Read(review)
	for b.Loop() {
		var sum tally.Sum
		for range 1000 {
			sum.Add(counts)
		}
		sum.Headline(true)
	}
}
