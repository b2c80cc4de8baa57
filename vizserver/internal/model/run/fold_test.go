package run_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// fold reads posted events written as "start LABEL [AGENT]", "pass LABEL [AGENT]", "fail …" or "end".
func fold(lines ...string) *run.Run {
	r := &run.Run{Unattended: true}
	for _, line := range lines {
		words := append(strings.Fields(line), "", "")
		event := run.Event{Kind: run.StepStop, Status: run.Status(words[0]), Label: words[1], AgentID: words[2]}
		switch words[0] {
		case "start":
			event.Kind = run.StepStart
		case "end":
			event.Kind, event.Status = run.RunStop, run.Completed
		}
		r.Apply(&event)
	}
	return r
}

func describe(r *run.Run) []string {
	words := []string{string(r.Status())}
	for _, step := range r.Steps {
		latest := step.Latest()
		words = append(words, fmt.Sprintf("%s=%s%s", step.Label, r.Judge(step, latest, verdict.Default()).Status, strings.Repeat("+", latest.Trip)))
	}
	return words
}

func TestPostedEvents(t *testing.T) {
	for story, want := range map[string]string{
		"":                                       "running",
		"start a":                                "running a=running",
		"start a, pass a":                        "completed a=pass",
		"fail a":                                 "completed a=fail",
		"start a 1, pass b 1":                    "completed a=pass",
		"pass a 1, start a 1":                    "completed a=pass",
		"start a 1, start a 2, fail a 1":         "running a=fail a=running",
		"start a, pass a 1":                      "completed a=pass",
		"start a 1, pass a":                      "completed a=pass",
		"start a, start a":                       "running a=running",
		"start a, fail a, start a":               "running a=running+",
		"start a, fail a, start a, pass a":       "completed a=pass+",
		"fail a 1, done a 1":                     "completed a=fail",
		"pass a, start b":                        "running a=pass b=running",
		"start a, end":                           "completed a=interrupted",
		"start a, end, pass a, start b, start a": "completed a=interrupted+ b=interrupted",
	} {
		var lines []string
		if story != "" {
			lines = strings.Split(story, ", ")
		}
		if got := strings.Join(describe(fold(lines...)), " "); got != want {
			t.Errorf("%s: got %q, want %q", story, got, want)
		}
	}
}

func TestEventsWithAgentsFoldInAnyOrder(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var lines []string
		for i := range 1 + random.IntN(8) {
			lines = append(lines, fmt.Sprintf("start s%d a%d", i%3, i))
			if end := []string{"pass", "fail", ""}[random.IntN(3)]; end != "" {
				lines = append(lines, fmt.Sprintf("%s s%d a%d", end, i%3, i))
			}
		}
		want := describe(fold(lines...))
		lines = append(lines, lines[:random.IntN(len(lines))]...)
		random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		is.New(t).Equal(slices.Sorted(slices.Values(describe(fold(lines...)))), slices.Sorted(slices.Values(want)))
	}
}

func TestAVerdictBeatsThePostedStatus(t *testing.T) {
	is, r := is.New(t), new(run.Run)
	result := run.NewResult(`{"notes":"` + strings.Repeat(`<\"権`, 20_000) + `","verdict":"BLOCKED"}`)
	step := r.Apply(&run.Event{Kind: run.StepStop, Status: run.Pass, Result: result})
	is.Equal(r.Judge(step, step.Latest(), verdict.Default()), run.Judgement{Status: run.Fail, Verdict: "BLOCKED"})
	is.True(result.Cut && len(result.JSON) <= run.MaxResultBytes && json.Valid([]byte(result.JSON)))
}
