package view_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/view"
)

func TestStepHistory(t *testing.T) {
	died := []api.Attempt{{Status: run.Error, StartedAt: 10, EndedAt: 20}}
	for name, c := range map[string]struct {
		step    api.StepState
		earlier []api.Attempt
		want    string
	}{
		"finished":         {api.StepState{Status: run.Pass, StartedAt: 10, EndedAt: 20}, nil, "10 running, 20 pass, "},
		"at work":          {api.StepState{Status: run.Running, StartedAt: 10, ActiveAt: 15}, nil, "10 running, "},
		"waiting":          {api.StepState{Status: run.Waiting, StartedAt: 10, ActiveAt: 15}, nil, "10 running, 15 waiting, "},
		"restarted":        {api.StepState{Status: run.Fail, StartedAt: 30, EndedAt: 40}, died, "10 running, 20 error, 30 running, 40 fail, "},
		"clock set back":   {api.StepState{Status: run.Pass, StartedAt: 5, EndedAt: 25}, died, "10 running, 20 running, 25 pass, "},
		"only an end":      {api.StepState{Status: run.Error, EndedAt: 20}, nil, "20 error, "},
		"no times":         {api.StepState{Status: run.Done}, nil, ""},
		"of another slice": {api.StepState{Status: run.Pass, StartedAt: 10, EndedAt: 20, Slice: "other"}, nil, ""},
	} {
		t.Run(name, func(t *testing.T) {
			var got strings.Builder
			for _, change := range view.StepHistory([]api.Step{{StepState: c.step, Earlier: c.earlier}}, "shown")[0] {
				fmt.Fprintf(&got, "%d %s, ", change.At, change.Status)
			}
			is.New(t).Equal(got.String(), c.want)
		})
	}
}
