package profile

import (
	"slices"
	"testing"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

func TestTheCriticalPathFollowsResultsAndTheQueue(t *testing.T) {
	type step struct {
		from, to  int // seconds
		waitedFor []int
	}
	for name, test := range map[string]struct {
		steps []step
		want  []int
	}{
		"a queue with two places":         {[]step{{0, 10, nil}, {0, 30, nil}, {10, 25, nil}, {25, 40, nil}, {40, 45, []int{0, 1, 2, 3}}}, []int{0, 2, 3, 4}},
		"two items in a pipeline":         {[]step{{0, 10, nil}, {0, 10, nil}, {10, 40, []int{0}}, {10, 20, []int{1}}}, []int{0, 2}},
		"a timer":                         {[]step{{0, 10, nil}, {0, 20, nil}, {60, 70, []int{0}}}, []int{0, 2}},
		"a timer while there was a place": {[]step{{0, 10, nil}, {0, 30, nil}, {30, 40, []int{0}}}, []int{0, 2}},
	} {
		in := &Input{Run: &api.Run{}}
		at := func(second int) run.Millis { return run.Millis(1+second) * 1000 }
		in.Run.StartedAt = at(0)
		for i, s := range test.steps {
			var shown api.Step
			shown.Status, shown.StartedAt, shown.EndedAt = run.Done, at(s.from), at(s.to)
			in.Run.Steps = append(in.Run.Steps, shown)
			in.Steps = append(in.Steps, Step{WaitedFor: append([]int{}, s.waitedFor...), Began: 100*s.from + 50 + i, Ended: 100*s.to + i})
		}
		if got := CriticalPath(in); !slices.Equal(got.Steps, test.want) || got.Inferred {
			t.Errorf("%s: got %+v, want %v", name, got, test.want)
		}
	}
}
