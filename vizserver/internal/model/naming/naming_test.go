package naming

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestNames(t *testing.T) {
	for _, c := range []struct {
		label, phase, prompt string
		gaps, want           []string
	}{
		{"port:‹unit›", "", "Your unit is `_`. Be careful.", []string{"src/lex/a.f", "src/run/b.f"}, []string{"port: lex/a.f", "port: run/b.f"}},
		{"port", "", "Port _ now.", []string{"src/a.f", "src/ab.f"}, []string{"port: a.f", "port: ab.f"}},
		{"write", "", "Write chapter _ of the book.", []string{"1", "12"}, []string{"write: chapter 1", "write: chapter 12"}},
		{"ask", "", "Look into _ and report back.", []string{"solar power", "wind farms at sea"}, []string{"ask: solar power", "ask: wind farms at sea"}},
		{"ask", "", "Look into _ and report back.", []string{"solar power", "solar sails", "tides"}, []string{"ask: solar power", "ask: solar sails", "ask: tides"}},
		{
			"check", "", "Check for _", []string{"leaks.\nFile: a.go", "leaks.\nFile: b.go", "races.\nFile: a.go", "races.\nFile: b.go"},
			[]string{"check: leaks · a.go", "check: leaks · b.go", "check: races · a.go", "check: races · b.go"},
		},
		{"judge", "", `Judge {"id":"_","line":3}`, []string{"F-1", "F-2"}, []string{"judge: F-1", "judge: F-2"}},
		{"vote:r‹n›", "", "Vote._", []string{"", "", " Again."}, []string{"vote #1", "vote #2", "vote: Again"}},
		{"You are a careful reviewer of…", "Review", "Read _.", []string{"é.go", "è.go"}, []string{"Review: é.go", "Review: è.go"}},
		{"You are a careful reviewer of…", "", "Read _.", []string{"a", "b"}, []string{"careful reviewer: a", "careful reviewer: b"}},
		{"", "", "Read _.", []string{"a", "b"}, []string{"a", "b"}},
		{"Summarise the findings", "Report", "_", []string{"All of it"}, []string{"Summarise the findings"}},
		{"r", "", "Read _", []string{"a/" + strings.Repeat("deep/", 12) + "x.go", "b"}, []string{"r: …/deep/deep/deep/deep/deep/deep/x.go", "r: b"}},
	} {
		var prompts []string
		for _, gap := range c.gaps {
			prompts = append(prompts, strings.Replace(c.prompt, "_", gap, 1))
		}
		if got := names(c.label, c.phase, prompts); !slices.Equal(got, c.want) {
			t.Errorf("%q gives %q, want %q", prompts, got, c.want)
		}
	}
}

func TestNamesAreDistinctShortAndWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "b", " ", " ", "\n", "/", ".", "é", "日本", "，", "`", "1", " #1", strings.Repeat("語", 30)}
	for range 2000 {
		prompts := make([]string, 1+random.IntN(6))
		for i := range prompts {
			prompts[i] = "Do "
			for range random.IntN(8) {
				prompts[i] += pieces[random.IntN(len(pieces))]
			}
		}
		got := names("node", "", prompts)
		isBad := func(name string) bool {
			return !utf8.ValidString(name) || utf8.RuneCountInString(name) > 160 || strings.Contains(name, "\n")
		}
		if slices.ContainsFunc(got, isBad) || len(slices.Compact(slices.Sorted(slices.Values(got)))) != len(prompts) {
			t.Fatalf("%q gives %q", prompts, got)
		}
	}
}

// BenchmarkNames is what naming adds to the update in which one more of 1,000 unlabelled agents starts.
func BenchmarkNames(b *testing.B) {
	prompts := make([]string, 1000)
	for i := range prompts {
		prompts[i] = strings.Repeat("Follow the house rules. ", 80) + "Review src/" + strings.Repeat("x", i%9) + string(rune('一'+i)) + ".go" + strings.Repeat(" for bugs", 40)
	}
	for b.Loop() {
		names("review", "", prompts)
	}
}
