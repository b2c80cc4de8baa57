package rehearsal

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/forecast"
	"github.com/cwviz/cwviz/wfparse/rehearse"
)

const head = "export const meta = {name: 'a', description: 'b'}\n"

func TestAScriptThatExhaustsItsProcessGetsAFinding(t *testing.T) {
	is := is.New(t)
	report, err := Run(t.Context(), Script{Source: head + `let text = 'x'; for (;;) text = (text + text).toUpperCase()`})
	is.NoErr(err)
	is.True(report.Failed() && strings.Contains(report.Findings[0].Message, "too much memory"))
}

func TestEstimate(t *testing.T) {
	type (
		PastRun  = forecast.PastRun
		PastStep = forecast.PastStep
	)
	step := func(node string, usd float64, minutes int) PastStep {
		return PastStep{Node: node, Took: time.Duration(minutes) * time.Minute, USD: usd}
	}
	unpriced := []string{"claude-next"}
	report, err := Run(t.Context(), Script{Args: json.RawMessage("20"), Source: head + `await agent('Plan.', {label: 'plan'})
await parallel(Array.from({length: args}, () => () => agent('Work.', {label: 'work'})))`})
	is.New(t).NoErr(err)
	is.New(t).Equal(report.Agents, rehearse.Range{Min: 21, Max: 21})

	usual := PastRun{Steps: []PastStep{step("plan", 1, 2), step("work", 0.1, 2), step("work", 0.3, 6)}}
	for want, past := range map[string][]PastRun{
		"About $5.00 at API list prices and about 7 to 12 minutes, going by 1 past run.": {usual},
		"About $5.00 to $12 at API list prices and about 7 to 13 minutes, going by 2 past runs.": {
			usual, {Elsewhere: true, Steps: []PastStep{step("plan", 2, 3), step("work", 0.5, 4)}},
		},
		"At least $1.00 at API list prices and at least 2 minutes, going by 1 past run. It leaves out 1 node that no past run reached.": {
			{Steps: []PastStep{step("plan", 1, 2)}},
		},
		"At least $1.00 at API list prices and about 3 to 4 minutes, going by 1 past run. No price is known for claude-next.": {
			{Steps: []PastStep{step("plan", 1, 2), step("work", 0, 1)}, Unpriced: unpriced},
		},
		"About 2 to 3 minutes, going by 1 past run. No price is known for claude-next.": {
			{Steps: []PastStep{step("plan", 0, 1), step("work", 0, 1)}, Unpriced: unpriced},
		},
		// Neither a run with other nodes nor another project's workflow of the same name says anything.
		"": {{Steps: []PastStep{step("gone", 1, 1)}}, {Elsewhere: true, Steps: []PastStep{step("plan", 1, 1), step("other", 1, 1)}}},
	} {
		got := ""
		if estimate := Estimate(report, past); estimate != nil {
			got = estimate.Text
		}
		if got != want {
			t.Errorf("the estimate is %q, want %q", got, want)
		}
	}
}
