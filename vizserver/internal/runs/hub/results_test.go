package hub_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/tally"
	"github.com/cwviz/cwviz/vizserver/internal/output/export"
	"github.com/cwviz/cwviz/vizserver/internal/runs/hub"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

// unlabelledRun is of a client that writes no labels and no phases, and of a script that cannot be retraced.
func unlabelledRun(t *testing.T, preamble string, results ...any) (*hub.Hub, *hub.Run) {
	t.Helper()
	config := newConfig(t)
	r := claudetest.NewRun(t, config, "wf_1")
	r.Write(r.SavedScript("port"), "export const meta = {name: 'port', description: 'd', phases: [{title: 'Port'}]}\nphase('Port')\n"+
		"await parallel(args.units.map(u => () => agent(`"+preamble+"${u}.`, {label: `port:${u}`})))")
	for i, result := range results {
		agent := fmt.Sprint("a", i)
		r.Append(r.Transcript(agent), claudetest.Message("user", "", fmt.Sprintf("%ssrc/secret%d.f.", preamble, i)))
		r.Append(r.Journal(), row{"type": "started", "key": "key-" + agent, "agentId": agent})
		r.Finish(agent, agent, result)
	}
	h := coldHub(t, config)
	found, err := h.Find("wf_1")
	is.New(t).NoErr(err)
	return h, found
}

func TestUnlabelledStepsAreNamedByWhatDiffers(t *testing.T) {
	for _, repeats := range []int{2, 200} {
		is, preamble := is.New(t), strings.Repeat("You are a porter and follow every rule. ", repeats)+"Your unit is "
		h, found := unlabelledRun(t, preamble, row{"done": "yes"}, row{"verdict": "FAIL"})
		shown := viewWithTokens(t, h, "wf_1")
		step := shown.Steps[1]
		is.Equal([]string{step.Name, step.Label, step.Phase}, []string{"port: secret1.f", vizgraph.DefaultLabel(preamble), "Port"})
		is.True(step.PhaseOfNode)
		is.Equal(len(shown.Phases), 1)
		is.True(strings.HasSuffix(shown.Cause, "1 failed verdict at Port"))
		for _, format := range []string{"mermaid", "otlp"} {
			file, err := export.Run(found, export.Options{Format: format})
			is.NoErr(err)
			is.True(!strings.Contains(string(file.Data), "secret") && !strings.Contains(string(file.Data), "porter"))
		}
	}
}

func TestACauseQuotesNoPrompt(t *testing.T) {
	config := newConfig(t)
	r := claudetest.NewRun(t, config, "wf_1")
	r.Append(r.Transcript("a0"), claudetest.Message("user", "", "Check the secret."))
	r.Append(r.Journal(), row{"type": "started", "key": "key-", "agentId": "a0", "label": "Check the secret."})
	r.Finish("a0", "", "FAIL")
	is.New(t).True(strings.HasSuffix(viewWithTokens(t, coldHub(t, config), "wf_1").Cause, "1 failed verdict at agent 1"))
}

func TestACardAndItsTableCountAlike(t *testing.T) {
	is := is.New(t)
	yes := row{"done": "yes"}
	h, found := unlabelledRun(t, "Port the unit ", yes, yes, row{"done": "deferred"}, nil, "I gave up")
	is.Equal(tally.Words(nodeOf(viewWithTokens(t, h, "wf_1"), "port").Found), "2 yes, 1 deferred, 1 with only text")
	results, err := found.Results("PORT")
	is.NoErr(err)
	table := results.Tables[0]
	is.Equal(tally.Words(table.Columns[0].Tally.Values), "2 yes, 1 deferred")
	is.Equal(table.Uncounted, []api.Tally{{Word: "died", Count: 1}, {Word: "with only text", Count: 1}})
	_, err = found.Results("absent")
	is.True(errors.Is(err, api.ErrNotFound) && strings.HasSuffix(err.Error(), "are port"))
}
