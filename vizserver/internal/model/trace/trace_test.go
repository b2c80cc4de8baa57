package trace_test

import (
	"fmt"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/trace"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

func TestSplitRound(t *testing.T) {
	for label, want := range map[string]string{
		"cart/gate:r2": "cart/gate 3", "fix (attempt 1)": "fix 2", "Test Round 0": "Test 1", "fix:a:retry": "fix:a 1", "fix-try2": "fix 3",
		"test:SHOP-101": "test:SHOP-101 0", "worker2": "worker2 0", "entry 3": "entry 3 0", "": " 0",
	} {
		rest, order := trace.SplitRound(label)
		is.New(t).Equal(fmt.Sprintf("%s %d", rest, order), want)
	}
}

func TestAVerdictIsReadOnlyThroughWhatMakesItFail(t *testing.T) {
	for _, c := range []struct {
		result string
		fields []string
		want   bool
	}{
		{`{"verdict":"FAIL","notes":"n"}`, []string{"verdict"}, true},
		{`{"verdict":"FAIL","notes":"n"}`, []string{"notes", "missing"}, false},
		{`{"ok":true,"status":"FAIL"}`, []string{"ok"}, false},
		{`{"tests":{"status":"FAIL","log":"l"}}`, []string{"tests", "tests.log"}, false},
		{`{"tests":{"status":"FAIL","log":"l"}}`, []string{"tests", "tests.status"}, true},
		{`"FAIL"`, []string{""}, true},
		{`"FAIL"`, nil, false},
	} {
		step := retrace.Step{Key: "k", Proof: retrace.ByKey, State: engine.Answered}
		for _, field := range c.fields {
			step.Reads = append(step.Reads, engine.Read{Field: field})
		}
		in := &trace.Input{Trace: retrace.Trace{Steps: []retrace.Step{step}}, Rules: verdict.Default(), Failing: map[string]string{"k": c.result}}
		if got := trace.New(in).Calls[0].VerdictRead; got != c.want {
			t.Errorf("%s read at %q: got %v", c.result, c.fields, got)
		}
	}
}
