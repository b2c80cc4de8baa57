package export

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/wfparse"
)

const summarisedScript = "export const meta = {name: 'a', description: 'b'}\n" +
	"const r = await agent('Go.', {label: 'go'})\nif (!r) throw new Error('no answer')\nthrow new Error(`bad answer: ${r}`)"

func snapshotOf(steps ...api.StepState) *hub.Snapshot {
	s := &hub.Snapshot{Plan: wfparse.Parse(summarisedScript, wfparse.Options{}).Graph, Details: api.Details{Script: summarisedScript}}
	s.Run.ID, s.Run.Name, s.Run.Status, s.Run.GraphSource = "wf_1", "a", run.Completed, graphs.SourceScript
	for _, step := range steps {
		s.Run.Steps = append(s.Run.Steps, api.Step{StepState: step})
	}
	return s
}

func summarise(t *testing.T, s *hub.Snapshot, end run.End, withResults bool) string {
	t.Helper()
	data, err := encodeMarkdown(s, end, withResults, time.Unix(0, 0))
	is.New(t).NoErr(err)
	return string(data)
}

func TestASummarySaysWhatWentWrongAndWhatIsUnknown(t *testing.T) {
	died := api.StepState{Label: "go:secret.go", Node: "go", Status: run.Error, Cause: "API Error: 500"}
	redone := api.StepState{Node: "go", Status: run.Error, Cause: "got over", Superseded: true}
	s := snapshotOf(died, redone, died, api.StepState{Node: "go", Status: run.Fail, Verdict: "FAIL", Reason: "a secret"})
	s.Run.Status, s.Details.Denied = run.Stopped, map[string]int{"Bash": 2}
	text := summarise(t, s, run.End{Cause: "cancelled"}, false)
	for _, want := range []string{"### `a`: stopped\n", "| unknown | unknown | unknown | none |\n", "\n```mermaid\n", `#### What went wrong

- The run was stopped: ´cancelled´
- Agents were denied for lack of permission, so their work may be incomplete: ´Bash´ (2 calls).
- ´go´ died: ´API Error: 500´ (2 times)
- ´go´ gave a failing verdict: ´FAIL´

`} {
		if want = strings.ReplaceAll(want, "´", "`"); !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
	is.New(t).True(strings.Contains(summarise(t, s, run.End{}, true), "`FAIL: a secret`"))
	is.New(t).True(!strings.Contains(summarise(t, snapshotOf(redone), run.End{}, false), "What went wrong"))
}

func TestAnErrorIsQuotedAsFarAsTheScriptSpellsIt(t *testing.T) {
	s := &summary{Snapshot: snapshotOf()}
	for message, want := range map[string]string{
		"no answer":            "no answer",
		"bad answer: a secret": "bad answer: …",
		"a secret":             "",
		`SyntaxError: JSON Parse error: Unexpected identifier "secret"`:                "SyntaxError: …",
		"TypeError: null is not an object (evaluating 'r.ok')":                         "TypeError: null is not an object (evaluating 'r.ok')",
		"TypeError: null is not an object (evaluating '(await agent('a secret')).ok')": "TypeError: null is not an object …",
	} {
		is.New(t).Equal(s.errorText(message), want)
	}
}

func TestADeathIsQuotedAsFarAsItsWordsAreFixed(t *testing.T) {
	for cause, want := range map[string]string{
		"API Error: 400 blocked: a secret":                                                   ": `API Error: 400 …`",
		"API Error: Request rejected (429) · Slow down.":                                     ": `API Error: Request rejected (429) …`",
		"its structured output was refused: 'secret' is bad":                                 ": `its structured output was refused …`",
		"agent({agentType}): agent type 'secret' not found":                                  ": `agent({agentType}): agent type …`",
		"agent({schema}): StructuredOutput retry cap (5) exceeded — 'secret' is not allowed": ": `agent({schema}): StructuredOutput retry cap (5) exceeded …`",
		"ended without a result":                                                             ": `ended without a result`",
		"a secret":                                                                           "",
	} {
		is, s := is.New(t), snapshotOf(api.StepState{Label: "go", Node: "go", Status: run.Error, Cause: cause})
		is.True(strings.Contains(summarise(t, s, run.End{}, false), "- `go` died"+want+"\n"))
		is.True(strings.Contains(summarise(t, s, run.End{}, true), cause))
	}
}

func TestASummaryHoldsNoOtherTextOfARunUnlessAsked(t *testing.T) {
	for _, source := range []string{view.FromClaude, view.FromPosts} {
		for _, status := range []run.Status{run.Error, run.Fail, run.Waiting, run.Interrupted, run.Pass} {
			s := snapshotOf()
			plant(reflect.ValueOf(&s.Run).Elem(), "")
			plant(reflect.ValueOf(&s.Results).Elem(), ".Results")
			s.Run.Source, s.Run.GraphSource, s.Run.Status, s.Run.Steps[0].Status = source, graphs.SourceScript, run.Failed, status
			s.Run.Graph.Nodes[0].ID = "go"
			allowed := map[string]bool{".ID": true, ".Name": true, ".Steps.Label": source == view.FromPosts}
			text := summarise(t, s, run.End{Cause: "SECRET<end>", ThrownCauses: []string{"SECRET<job>"}}, false)
			for _, match := range regexp.MustCompile(`SECRET(?:<(.*?)>)?`).FindAllStringSubmatch(text, -1) {
				if !allowed[match[1]] {
					t.Errorf("the summary of a %s run holds %s", source, match[0])
				}
			}
		}
	}
}

// outsideCode returns what a renderer would not take for code. It reads tables first, as GitHub does.
func outsideCode(markdown string) string {
	var prose strings.Builder
	ticks, bar, fence := regexp.MustCompile("`+"), regexp.MustCompile(`(^|[^\\])\|`), ""
	for line := range strings.Lines(markdown) {
		switch {
		case fence != "":
			if strings.HasPrefix(strings.TrimSpace(line), fence) {
				fence = ""
			}
			continue
		case regexp.MustCompile("^```+[a-z]*\n").MatchString(line):
			fence = ticks.FindString(line)
			continue
		case strings.HasPrefix(line, "|"):
			line = bar.ReplaceAllString(line, "$1\n")
		}
		for cell := range strings.Lines(line) {
			open, from := "", 0
			for _, at := range ticks.FindAllStringIndex(cell, -1) {
				if run := cell[at[0]:at[1]]; open == "" {
					prose.WriteString(cell[from:at[0]])
					open, from = run, at[0]
				} else if run == open {
					open, from = "", at[1]
				}
			}
			prose.WriteString(cell[from:])
		}
	}
	return prose.String() + fence
}

func TestASummaryKeepsForeignTextInCodeAndFitsAComment(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"@ada", "@ada", "`", "``", "```", "|", `\`, `\|`, "\n", "\n```\n", "\r", " ", "<b>", "[x](y)", "#1", "\x1b", "é"}
	hostile := func(most int) string {
		var text strings.Builder
		for range random.IntN(most) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String()
	}
	for round := range 60 {
		count, length := 1+random.IntN(5), 12
		if round%20 == 0 {
			count, length = 200, 200
		}
		s := snapshotOf()
		s.Run.Name, s.Run.Verdict, s.Run.Status = hostile(length), hostile(length), run.Failed
		s.Details.Result, _ = json.Marshal(hostile(length * length))
		s.Details.Denied = map[string]int{hostile(length): 1}
		for i := range count {
			step := api.StepState{Label: hostile(length), Status: run.Error, Cause: hostile(length)}
			s.Run.Steps, s.Run.Phases = append(s.Run.Steps, api.Step{StepState: step}), append(s.Run.Phases, api.Phase{Title: hostile(length)})
			table := api.ResultTable{Node: fmt.Sprint(i), Label: hostile(length), Columns: []api.ResultColumn{{Name: hostile(length)}}}
			for range min(count, 20) {
				cell, _ := json.Marshal(hostile(length))
				table.Rows = append(table.Rows, api.ResultRow{Agent: hostile(length), Cells: []json.RawMessage{cell}})
			}
			s.Results.Tables = append(s.Results.Tables, table)
		}
		text := summarise(t, s, run.End{Cause: hostile(length)}, true)
		if prose := outsideCode(text); strings.ContainsAny(prose, "@`[\x1b") || !strings.HasSuffix(prose, "</sub>\n") {
			t.Fatalf("text has left its code:\n%s\nin\n%s", prose, text)
		}
		is.New(t).True(len(text) <= summaryRoom)
		is.New(t).Equal(strings.Contains(text, "Left out for length"), count > 5)
	}
}
