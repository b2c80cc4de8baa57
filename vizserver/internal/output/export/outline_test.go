package export

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/wfparse"
)

// plant fills every field under value. Each plain string becomes "SECRET<the path to it>", and each list gets one
// item, so that fields which are added to the API later are covered too. Named string types are sets of constants.
func plant(value reflect.Value, path string) {
	switch value.Kind() {
	case reflect.String:
		if value.Type() == reflect.TypeFor[string]() {
			value.SetString("SECRET<" + path + ">")
		}
	case reflect.Int, reflect.Int64:
		value.SetInt(2)
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		plant(value.Elem(), path)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		plant(value.Index(0), path)
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Type().Field(i); field.Anonymous {
				plant(value.Field(i), path)
			} else if field.IsExported() {
				plant(value.Field(i), path+"."+field.Name)
			}
		}
	default:
	}
}

// mayGoOut is every text of a run that an outline holds as it is. docs/export.md lists the same.
var mayGoOut = map[string]bool{
	".ID": true, ".Name": true, ".Project": true, ".SessionID": true,
	".Steps.AgentID": true, ".Steps.Earlier.AgentID": true, ".Actions.AgentID": true,
}

func TestNoOtherTextOfARunReachesMermaidOrOTLP(t *testing.T) {
	planted := regexp.MustCompile(`SECRET(?:<|\\u003c|#60;)([.\w#;]*?)(?:>|\\u003e|#62;)`)
	plan := wfparse.Parse("export const meta = {name: 'a', description: 'b'}\nawait agent('Go.', {label: 'go'})", wfparse.Options{}).Graph
	for _, source := range []string{graphs.SourceScript, graphs.SourceConfig, graphs.SourceLinear} {
		for _, status := range []run.Status{run.Error, run.Fail, run.Waiting, run.Interrupted, run.Pass} {
			var r api.Run
			plant(reflect.ValueOf(&r).Elem(), "")
			r.GraphSource, r.Status, r.Outcome, r.Steps[0].Status = source, run.Completed, status, status
			r.Graph.Nodes[0].ID, r.Graph.Nodes[0].Status = "go", status
			for _, f := range formats {
				if f.encodeOutline == nil {
					continue
				}
				data, err := f.encodeOutline(newOutline(&r, plan, ""))
				is.New(t).NoErr(err)
				found := planted.FindAllStringSubmatch(string(data), -1)
				is.New(t).Equal(len(found), strings.Count(strings.ToUpper(string(data)), "SECRET")) // none is there in another spelling
				for _, match := range found {
					if !mayGoOut[match[1]] {
						t.Errorf("%s holds Run%s", f.name, match[1])
					}
				}
			}
		}
	}
}

func TestUnknownTokensAreLeftOutOfATrace(t *testing.T) {
	plan := graphs.Linear("a", nil, new(run.Run))
	for name, c := range map[string]struct {
		tokens         run.Tokens
		atLeast        bool
		want, unwanted string
	}{
		"exact":       {run.Tokens{Output: 5}, false, `output_tokens","value":{"intValue":"5"}`, "tokens_at_least"},
		"none used":   {run.Tokens{}, false, `"cwviz.tokens","value":{"intValue":"0"}`, "tokens_at_least"},
		"lower bound": {run.Tokens{Output: 5}, true, `"intValue":"5"}},{"key":"cwviz.tokens_at_least"`, "never"},
		"unknown":     {run.Tokens{}, true, "cwviz.tokens_at_least", `tokens","value":{"intValue"`},
	} {
		var r api.Run
		r.Tokens, r.TokensAtLeast = &c.tokens, c.atLeast
		r.Steps = []api.Step{{Tokens: &c.tokens, StepState: api.StepState{TokensAtLeast: c.atLeast, DurationMS: 8400}}}
		data, err := encodeOTLP(newOutline(&r, plan, ""))
		text := string(data)
		if err != nil || !strings.Contains(text, c.want) || strings.Contains(text, c.unwanted) || !strings.Contains(text, `duration_ms","value":{"intValue":"8400"}`) {
			t.Errorf("%s: %v: %s", name, err, text)
		}
	}
}

func TestATraceHasEachDollarOnceAndNoneThatIsNotKnown(t *testing.T) {
	var r api.Run
	r.Cost, r.Steps = api.NewCost(1.5, true), []api.Step{{Cost: api.NewCost(1.5, false)}, {Cost: api.NewCost(0, true)}}
	data, err := encodeOTLP(newOutline(&r, graphs.Linear("a", nil, new(run.Run)), ""))
	for text, want := range map[string]int{`"cwviz.cost_usd"`: 1, `"cwviz.run.cost_usd"`: 1, `{"doubleValue":1.5}`: 2, `"cwviz.cost_at_least"`: 2} {
		if got := strings.Count(string(data), text); err != nil || got != want {
			t.Errorf("%s is there %d times, want %d: %v", text, got, want, err)
		}
	}
}
