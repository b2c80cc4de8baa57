package terminal

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/matryer/is"
	"github.com/rivo/uniseg"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

var now = time.UnixMilli(1_800_000_000_000)

func randomText(random *rand.Rand) string {
	pieces := []string{"a", "word ", "権限", "e\u0301", "👩‍💻", "\x1b[2J", "\u009b", "\x7f", "\u202e", "\r\n", "\t", "\xff", `"`}
	var text strings.Builder
	for range random.IntN(40) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func randomRun(random *rand.Rand, steps int) *api.Run {
	status := func() run.Status { return digest.WorstFirst[random.IntN(len(digest.WorstFirst))] }
	r := &api.Run{Head: api.Head{Description: randomText(random), Problems: []string{randomText(random)}}}
	r.Summary = api.Summary{
		ID: "wf_1", Name: randomText(random), Status: run.Running, Outcome: status(), Cause: randomText(random), Project: randomText(random),
		StartedAt: run.MillisOf(now) - 5000, Counts: api.Counts{}, Tokens: &run.Tokens{Input: random.Int64N(1e10)},
	}
	for i := range steps {
		step := api.StepState{Index: i, Label: randomText(random), Phase: randomText(random), Status: status(), Cause: randomText(random)}
		r.Steps = append(r.Steps, api.Step{StepState: step, Tool: &run.ToolCall{Name: "Bash", Input: randomText(random)}})
		r.Counts[step.Status]++
	}
	for range random.IntN(3) {
		r.Actions = append(r.Actions, api.Action{ActionRequest: api.ActionRequest{Kind: api.ActionNote, Node: randomText(random), Text: randomText(random)}})
	}
	for range random.IntN(6) {
		r.Phases = append(r.Phases, api.Phase{Title: randomText(random), Counts: r.Counts})
	}
	return r
}

func TestAnyRunFitsAnyScreenAndStaysText(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		r, screen := randomRun(random, random.IntN(30)), Screen{Width: 1 + random.IntN(160), Height: 1 + random.IntN(50)}
		live := screen.Live(r, now)
		if len(live) > screen.Height {
			t.Fatalf("seed %d: %d lines on %+v", seed, len(live), screen)
		}
		for _, line := range paragraphs(live, screen.Run(Report{Run: r}, now), screen.Runs([]api.Summary{r.Summary}, now)) {
			if uniseg.StringWidth(line) > screen.Width || textutil.Printable(line) != line || strings.Contains(line, "\n") {
				t.Fatalf("seed %d: %q on %+v", seed, line, screen)
			}
		}
	}
}

func TestTableAlignsByDisplayWidthAndGivesWay(t *testing.T) {
	is := is.New(t)
	columns := []column{{title: "STEP", least: 5}, {title: "N", right: true, optional: true}, {title: "EMPTY"}, {title: "END"}}
	rows := [][]cell{{text("権限確認"), text("10"), {}, text("x")}, {text("e\u0301"), text("5"), {}, text("y")}}
	is.Equal(Screen{}.table(columns, rows), []string{"STEP       N  END", "権限確認  10  x", "e\u0301          5  y"})
	is.Equal(Screen{Width: 15}.table(columns, rows), []string{"STEP     N  END", "権限…   10  x", "e\u0301        5  y"})
	is.Equal(Screen{Width: 13}.table(columns, rows), []string{"STEP      END", "権限確認  x", "e\u0301         y"})
}

func TestANarrowListKeepsItsStatusesWhole(t *testing.T) {
	row := api.Summary{ID: "wf_40b347d6-1ef", Name: "audit", Status: run.Completed, Outcome: run.Fail, Counts: api.Counts{run.Fail: 1}}
	is.New(t).Equal(Screen{Width: 50}.Runs([]api.Summary{row}, now)[1], "wf_40b347d6-1ef  audit  ✗ completed with failures")
}

func TestEscapeJSONKeepsTheValue(t *testing.T) {
	is := is.New(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		data, err := json.Marshal(randomText(random))
		is.NoErr(err)
		escaped := EscapeJSON(data)
		is.Equal(textutil.Printable(string(escaped)), string(escaped))
		var before, after string
		is.NoErr(json.Unmarshal(data, &before))
		is.NoErr(json.Unmarshal(escaped, &after))
		is.Equal(before, after)
	}
	is.True(utf8.Valid(EscapeJSON([]byte("\"\x9b\"")))) // a raw result need not be UTF-8
}

func BenchmarkLiveWith1000Steps(b *testing.B) {
	r := randomRun(rand.New(rand.NewPCG(1, 3)), 1000)
	for b.Loop() {
		Screen{Width: 120, Height: 50, Colour: true}.Live(r, now)
	}
}

func TestALiveRunShowsWhatItsRetraceKnows(t *testing.T) {
	r := &api.Run{Head: api.Head{Queued: 14, LastLog: "half way", Retrace: &api.Retrace{Note: "It parted at line 7."}}}
	r.Status, r.Counts = run.Running, api.Counts{run.Done: 12, run.Running: 4}
	r.Graph.Nodes = []api.Node{
		{Label: "list", Status: run.Done, Counts: api.Counts{run.Done: 1}, Expected: 1},
		{Label: "port", Status: run.Running, Counts: r.Counts, Expected: 30},
	}
	is.New(t).Equal(Screen{}.facts(Report{Run: r}, now), []string{
		"Agents   4 running, 12 done, 14 queued", "Fan-out  port: 12 of 30", "Log      half way", "It parted at line 7.",
	})
}
