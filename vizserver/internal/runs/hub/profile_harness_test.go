package hub_test

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
)

// profiledRun writes a run whose agents have clocks and contexts of their own.
type profiledRun struct {
	*claudetest.Run
	t      testing.TB
	agents int
	model  string
}

func newProfiledRun(t testing.TB) *profiledRun {
	t.Helper()
	r := &profiledRun{Run: claudetest.NewRun(t, newConfig(t), "wf_1"), t: t, model: "claude-sonnet-4-5"}
	r.StartedAt = time.Now().Add(-24 * time.Hour)
	return r
}

func (r *profiledRun) profile() *api.Profile {
	r.t.Helper()
	is := is.New(r.t)
	found, err := coldHub(r.t, r.Config).Find(r.ID)
	is.NoErr(err)
	made, err := found.Profile(r.t.Context())
	is.NoErr(err)
	return made
}

type profiledAgent struct {
	run       *profiledRun
	id, label string
	clock     time.Duration
	// cached is the context that the cache holds, and added what the next turn has beyond it.
	cached, added int
	turns         int
	hourly        bool
}

// start starts an agent some time into the run.
func (r *profiledRun) start(label string, at time.Duration) *profiledAgent {
	r.agents++
	a := &profiledAgent{run: r, id: fmt.Sprint("a", r.agents), label: label, clock: at, added: 10_000}
	r.Append(r.Journal(), claudetest.Row{"type": "started", "key": label, "agentId": a.id, "label": label, "phase": "Work"})
	a.write(claudetest.Message("user", "", "Do "+label), 0)
	return a
}

func (a *profiledAgent) write(row claudetest.Row, after time.Duration) {
	a.clock += after
	row["timestamp"], row["cwd"] = a.run.StartedAt.Add(a.clock).UTC().Format("2006-01-02T15:04:05.000Z"), "/trees/"+a.id
	a.run.Append(a.run.Transcript(a.id), row)
}

// answer is a turn of two seconds.
func (a *profiledAgent) answer(block claudetest.Row) {
	a.turns++
	usage := claudetest.Row{"output_tokens": 100, "cache_read_input_tokens": a.cached, "cache_creation_input_tokens": a.added}
	if a.hourly {
		usage["cache_creation"] = claudetest.Row{"ephemeral_1h_input_tokens": a.added}
	}
	a.cached, a.added = a.cached+a.added, 100
	a.write(claudetest.Row{"type": "assistant", "message": claudetest.Row{
		"id": fmt.Sprint(a.id, "-", a.turns), "model": a.run.model, "content": []claudetest.Row{block}, "stop_reason": "end_turn", "usage": usage,
	}}, 2*time.Second)
}

// toolCall takes a second unless it says otherwise.
type toolCall struct {
	tool, field, input, output string
	failed                     bool
	took                       time.Duration
	offset                     int
}

func bash(command, output string, failed bool) toolCall {
	return toolCall{tool: "Bash", field: "command", input: command, output: output, failed: failed}
}

func (a *profiledAgent) call(calls ...toolCall) *profiledAgent {
	for _, c := range calls {
		id := fmt.Sprint("t", a.turns)
		a.answer(claudetest.Row{"type": "tool_use", "id": id, "name": c.tool, "input": claudetest.Row{c.field: c.input, "offset": c.offset}})
		result := claudetest.Row{"type": "tool_result", "tool_use_id": id, "content": c.output, "is_error": c.failed}
		a.write(claudetest.Message("user", "", []claudetest.Row{result}), cmp.Or(c.took, time.Second))
		a.added += len(c.output) / 4
	}
	return a
}

func (a *profiledAgent) loseCache() *profiledAgent {
	a.cached, a.added = 0, a.cached+a.added
	return a
}

// stall has Claude Code end the agent after three minutes of silence, and returns the next attempt.
func (a *profiledAgent) stall() *profiledAgent {
	row := claudetest.Message("user", "", []claudetest.Row{{"type": "text", "text": "[Request interrupted by user]"}})
	row["interruptedBySystem"] = true
	a.write(row, 3*time.Minute)
	return a.run.start(a.label, a.clock)
}

func (a *profiledAgent) finish() {
	a.answer(claudetest.Row{"type": "text", "text": "Done."})
	a.run.Append(a.run.Journal(), claudetest.Row{"type": "result", "key": a.label, "agentId": a.id, "result": "Done."})
}

// fanOut runs agents side by side.
func (r *profiledRun) fanOut(count int, work func(i int, a *profiledAgent)) {
	agents := make([]*profiledAgent, count)
	for i := range agents {
		agents[i] = r.start(fmt.Sprint("job:", i), 0)
	}
	for i, a := range agents {
		work(i, a)
		a.finish()
	}
}
