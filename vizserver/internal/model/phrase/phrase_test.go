package phrase_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/phrase"
)

func must(t testing.TB, text string) *phrase.Phrase {
	t.Helper()
	p, err := phrase.New(text)
	is.New(t).NoErr(err)
	return p
}

func TestExcerpts(t *testing.T) {
	for _, c := range []struct{ sought, text, want string }{
		{"ÉCHEC", "first line\nun échec\n  total", "un échec total"},
		{"ΟΔΌΣ", "οδός", "οδός"},
		{"a  b", "A\r\n\tB", "A B"},
		{"a.c", "abc", ""},
		{"x", strings.Repeat("é", 60) + "x", "…" + strings.Repeat("é", 50) + "x"},
		{"x", "x" + strings.Repeat("y", 300), "x" + strings.Repeat("y", 198) + "…"},
		{"a b", "a" + strings.Repeat(" ", 5000) + "b", "a b"},
	} {
		if got, _ := must(t, c.sought).In(c.text); got != c.want {
			t.Errorf("%q in %.40q gives %q, want %q", c.sought, c.text, got, c.want)
		}
	}
}

func TestOnlyValuesAreSearched(t *testing.T) {
	const input = `{"file_path" : "C:\\new\n\"caf\u00e9\"", "nested":[{"count":4711,"all":true}], "list":["a",":b"]}`
	for sought, want := range map[string]bool{
		`c:\new`: true, `"CAFÉ"`: true, "471": true, ":b": true, "file_path": false, "count": false, `\\`: false, "u00e9": false, `\n\"`: false, "true": false,
	} {
		if _, found := must(t, sought).InValues(input); found != want {
			t.Errorf("%q: found is %v", sought, found)
		}
	}
}

func TestBadPhrasesAreRefused(t *testing.T) {
	for _, text := range []string{"", " \n", "\xff", strings.Repeat("x", phrase.MaxLength+1)} {
		_, err := phrase.New(text)
		is.New(t).True(err != nil)
	}
}

// escapeAll spells JSON as the most cautious encoders do.
func escapeAll(json string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(json)) {
		if unit > 126 || unit == '/' || unit == '\'' {
			fmt.Fprintf(&out, `\u%04X`, unit)
		} else {
			out.WriteByte(byte(unit))
		}
	}
	return out.String()
}

func TestAgreesWithARegularExpression(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []rune("aAbBnu0:,{ \n\t\"\\/<'éÉжЖ😀\x1b")
	made := func(length int) string {
		text := make([]rune, length)
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	matches := 0
	for range 5000 {
		sought := "a"
		if words := strings.Fields(made(1 + random.IntN(5))); len(words) > 0 {
			sought = strings.Join(words, " ")
		}
		text := made(random.IntN(120)) + strings.Repeat(strings.ToUpper(sought), random.IntN(2)) + made(random.IntN(40))
		want := regexp.MustCompile("(?i)" + strings.ReplaceAll(regexp.QuoteMeta(sought), " ", `\s+`)).FindStringIndex(text)
		p := must(t, sought)
		start, end, found := p.Find(text)
		if found != (want != nil) || found && (start != want[0] || end != want[1]) {
			t.Fatalf("%q in %q is at %d to %d, want %v", sought, text, start, end, want)
		}
		encoded, _ := json.Marshal(map[string][]string{"nab": {text, ":"}})
		for _, spelled := range []string{string(encoded), escapeAll(string(encoded))} {
			if _, inValues := p.InValues(spelled); inValues != found && sought != ":" {
				t.Fatalf("%q in %s: found is %v", sought, spelled, inValues)
			}
		}
		matches += len(want) / 2
	}
	is.New(t).True(matches > 2000)
}

func BenchmarkMayBeIn(b *testing.B) {
	row := strings.Repeat(`{"type":"tool_result","content":"12\tfor (int i = 0; i < n; ++i) total += weight[i];\n"}`, 30)
	p := must(b, "cannot open module")
	b.SetBytes(int64(len(row)))
	for b.Loop() {
		p.MayBeIn(row)
	}
}
