package results_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/results"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/tally"
)

func stepsOf(returned ...string) (steps []results.Step) {
	for i, result := range returned {
		step := results.Step{Step: &api.Step{StepState: api.StepState{Index: i, Status: run.Done}}, Result: result}
		if result != "" {
			step.Counts = tally.Read(result)
		}
		steps = append(steps, step)
	}
	return steps
}

// lines gives a table's column names, then each row's step and cells.
func lines(table api.ResultTable) []string {
	var names []string
	for _, column := range table.Columns {
		names = append(names, column.Name)
	}
	all := []string{strings.Join(names, " ")}
	for _, row := range table.Rows {
		all = append(all, fmt.Sprintf("%d %s", row.Step, row.Cells))
	}
	return all
}

func TestColumnsAndRows(t *testing.T) {
	long := `"` + strings.Repeat("x", 300) + `"`
	for _, c := range []struct{ results, want []string }{
		{
			[]string{`{"ok":true,"bugs":[]}`, `{"ok":false,"bugs":[{"at":1},{"at":2,"tags":["a"]}]}`},
			[]string{"bugs[].at bugs[].tags ok", "0 [  true]", "1 [1  false]", `1 [2 ["a"] false]`},
		},
		{[]string{`{"bugs":[]}`}, []string{"bugs", "0 [[]]"}},
		{[]string{`[]`, `[{"a":1},"b"]`}, []string{"[].a []", "0 [ ]", "1 [1 ]", `1 [ "b"]`}},
		{[]string{`{"a":[{"x":1}],"b":[{"x":2}]}`}, []string{"a[].x b[].x", "0 [1 ]", "0 [ 2]"}},
		{[]string{`{"f":[{"n":"a","g":[{"x":1},{"x":2}]}]}`}, []string{"f[].n f[].g[].x", `0 ["a" 1]`, `0 ["a" 2]`}},
		{[]string{`{"a":{"b":1},"a.b":2,"c":{}}`}, []string{`a.b "a.b" c`, "0 [1 2 {}]"}},
		{[]string{`"words"`, `{"a":1}`}, []string{"a (result)", `0 [ "words"]`, "1 [1 ]"}},
		{[]string{`{"s":` + long + `,"l":[{"x":1},{"x":2}]}`}, []string{"l[].x s", "0 [1 " + long + "]", "0 [2 ]"}},
	} {
		if got := lines(results.Table("n", "n", stepsOf(c.results...))); !slices.Equal(got, c.want) {
			t.Errorf("%v gives %q, want %q", c.results, got, c.want)
		}
	}
}

func TestStepsThatDoNotStandHaveARowAndAreInNoTally(t *testing.T) {
	is := is.New(t)
	const no = `{"done":"no"}`
	steps := stepsOf(`{"done":"yes","l":[{"x":1},{"x":2}]}`, no, no, no, no, "", "", "", `"no"`)
	steps[1].Superseded, steps[2].Retired, steps[3].Replaced = true, true, true
	steps[4].Status, steps[4].ByUser = run.Error, true
	steps[5].Status, steps[5].Cause = run.Error, "overloaded"
	steps[6].Status, steps[7].Status = run.Running, run.Interrupted
	table := results.Table("n", "n", steps)
	is.Equal(fmt.Sprint(table.Uncounted),
		"[{done again later 2} {replaced by a resume 1} {stopped 1} {died 1} {still at work 1} {interrupted 1} {with only text 1}]")
	is.Equal([]int{table.Steps, table.Counted, len(table.Rows)}, []int{9, 1, 10})
	is.Equal(table.Rows[6].Cause, "overloaded")
	is.Equal(*table.Columns[1].Tally, tally.Breakdown{Values: []tally.Count{{Word: "yes", Count: 1, Column: "done", Value: "yes"}}})
}

// randomValue makes a value in which each text is there once, and adds those to texts.
func randomValue(random *rand.Rand, depth int, texts *[]string) any {
	switch kind := random.IntN(6); {
	case depth > 0 && kind < 3:
		object := map[string]any{}
		for _, i := range random.Perm(8)[:random.IntN(5)] {
			object[[]string{"status", "a", "b", "a.b", "", "(result)", "a[]", "!"}[i]] = randomValue(random, depth-1, texts)
		}
		return object
	case depth > 0 && kind < 5:
		list := make([]any, random.IntN(4))
		for i := range list {
			list[i] = randomValue(random, depth-1, texts)
		}
		return list
	default:
		*texts = append(*texts, fmt.Sprint("t", len(*texts), "."))
		return (*texts)[len(*texts)-1]
	}
}

func TestNoValueAndNoStepIsLost(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		var texts, returned []string
		for range 1 + random.IntN(5) {
			result, _ := json.Marshal(randomValue(random, random.IntN(8), &texts))
			returned = append(returned, string(result))
		}
		table := results.Table("n", "n", stepsOf(returned...))
		encoded, err := json.Marshal(table)
		is.New(t).NoErr(err)
		whole := string(encoded)
		if i := slices.IndexFunc(texts, func(text string) bool { return !strings.Contains(whole, `"`+text+`"`) }); i >= 0 {
			t.Fatalf("%s of %v is in no cell", texts[i], returned)
		}
		steps := slices.CompactFunc(table.Rows, func(a, b api.ResultRow) bool { return a.Step == b.Step })
		if len(steps) != len(returned) || len(table.Columns) > 41 {
			t.Fatalf("%v gives %d steps and %d columns", returned, len(steps), len(table.Columns))
		}
	}
}
