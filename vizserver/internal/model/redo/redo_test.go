package redo

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/wfparse/engine/rewind"
)

func testRun() *Old {
	old := &Old{Run: &api.Run{}}
	old.ID, old.Status = "wf_1", run.Completed
	old.Graph.Nodes = []api.Node{{ID: "review"}, {ID: "fix"}, {ID: "ship"}}
	for i, step := range []api.StepState{
		{Label: "review", Node: "review", Phase: "Look", Status: run.Done},
		{Label: "it's $(b)", Node: "review", Phase: "Look", Status: run.Error},
		{Label: "fix", Node: "fix", Status: run.Error, Superseded: true},
		{Label: "fix", Node: "fix", Status: run.Fail},
	} {
		step.Index = i
		old.Steps, old.Keys = append(old.Steps, api.Step{StepState: step, Cost: api.NewCost([]float64{2, 0.5, 0.25, 1}[i], false)}), append(old.Keys, fmt.Sprint("k", i))
	}
	return old
}

func TestNames(t *testing.T) {
	for name, want := range map[string]string{
		"review": "[0]", "node:review": "[0 1]", "LOOK": "[0 1]", "fix": "[2 3]", "step:3": "[3]", "ship": "no step of the run is on", "": "is named", "step:9": "is named",
	} {
		if got := fmt.Sprint(testRun().Find(name)); !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", name, got, want)
		}
	}
}

func TestTheCommandNamesTheSameStepsAndQuotesThem(t *testing.T) {
	is := is.New(t)
	request := &api.RewindRequest{From: []string{"step:1", "step:3", "node:fix", "node:review"}, Note: "a\\b ’"}
	is.Equal(testRun().Command(request, "linux"), `cwviz-serve rewind wf_1 --from 'it'\''s $(b)' --from step:3 --from fix --from node:review --note 'a'\\'b ’'`)
	is.Equal(testRun().Command(request, "windows"), `cwviz-serve rewind wf_1 --from 'it''s $(b)' --from step:3 --from fix --from node:review --note 'a\b ’’'`)
}

func TestOnlyADeathThatStandsIsRedoneAndItIsPricedAsItsSiblings(t *testing.T) {
	is, old, request := is.New(t), testRun(), &api.RewindRequest{Failed: true}
	old.Files.Files = []api.ChangedFile{{Name: "a.go", Changes: []api.FileChange{{Step: 0}}}, {Name: "b.go", Changes: []api.FileChange{{Step: 1}}}}
	change, err := old.Change(request)
	is.NoErr(err)
	is.Equal(change.Redo, []string{"k1"})
	plan := rewind.Plan{First: []rewind.Call{{Label: old.Steps[1].Label}}}
	for _, key := range []string{"k0", "k2", "k3"} {
		plan.Answers = append(plan.Answers, rewind.Answer{Call: rewind.Call{Key: key}})
	}
	given, shown, err := old.Apply(request, change, &plan)
	is.NoErr(err)
	is.Equal(shown.Cost, api.NewCost(2, false))
	is.Equal(shown.SavedUSD, 3.25)
	is.Equal(shown.Files, []string{"b.go"})
	is.Equal(given.Steps[0].Files, []string{"a.go"})
}

func TestAResultMustFitItsStep(t *testing.T) {
	schema := json.RawMessage(`{"type": "object", "required": ["verdict"], "additionalProperties": false,
		"properties": {"verdict": {"enum": ["PASS", "FAIL"]}, "why": {"type": ["string", "null"]}, "n": {"$ref": "#/definitions/n"}},
		"definitions": {"n": {"type": "integer", "minimum": 1}}}`)
	for text, fits := range map[string]bool{
		`{"verdict": "PASS"}`: true, "\ufeff{\"verdict\": \"FAIL\", \"why\": null, \"n\": 2}\r\n": true,
		`{"verdict": "pass"}`: false, `{}`: false, `{"verdict": "PASS", "x": 1}`: false, `{"verdict": "PASS", "n": 0}`: false, `{verdict: PASS}`: false, `null`: false,
	} {
		if err := checkResult(resultJSON(text), schema); (err == nil) != fits {
			t.Errorf("%s: %v", text, err)
		}
	}
	for text, fits := range map[string]bool{`plain words`: true, `"quoted"`: true, `42`: false, `{"a": 1}`: false} {
		if err := checkResult(resultJSON(text), nil); (err == nil) != fits {
			t.Errorf("%s: %v", text, err)
		}
	}
}
