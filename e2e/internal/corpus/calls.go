package corpus

import (
	"slices"

	"github.com/cwviz/cwviz/e2e/internal/harness"
	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

// scriptRun is a run's script at work.
type scriptRun struct {
	*engine.Run
	keys engine.Keys
}

func (r *Run) startScript() {
	if r.spec.Unscripted {
		return
	}
	script, err := engine.Compile(r.spec.Script)
	harness.Must(r.t, err)
	r.script = &scriptRun{Run: script.Start(engine.Options{})}
}

// pair gives a starting agent the prompt and the key of its call.
func (r *Run) pair(a *Agent) {
	if r.script == nil {
		a.key, a.prompt = "v2:"+r.hex(64), r.sentence(60)
		return
	}
	pending := r.script.Pending()
	i := slices.IndexFunc(pending, func(c *engine.Call) bool { return c.Label == a.Label && c.Phase == a.Phase })
	if i < 0 {
		r.t.Fatalf("the script %s has not called %q in the phase %q", r.Name, a.Label, a.Phase)
	}
	a.call, a.key, a.prompt = pending[i], r.script.keys.Of(pending[i]), pending[i].Prompt
	r.Rows = append(r.Rows, retrace.Row{Kind: retrace.Started, Key: a.key, AgentID: a.ID, Label: a.Label, Phase: a.Phase})
}

// answer gives the script an agent's result.
func (r *Run) answer(a *Agent) {
	if r.script == nil {
		return
	}
	row := retrace.Row{Kind: retrace.Failed, Key: a.key, AgentID: a.ID}
	if a.Status != "error" {
		row.Kind, row.Value, row.Failing = retrace.Result, encode(a.result), a.Status == "fail"
	}
	r.Rows = append(r.Rows, row)
	r.script.Answer(a.call, engine.Answer{Value: row.Value})
	a.call = nil
}

// endScript checks that the script has ended as the run does, and lets go of its interpreter.
func (r *Run) endScript() {
	if r.script == nil {
		return
	}
	var got engine.EndKind
	if ending := r.script.Ending(); ending != nil {
		got = ending.Kind
	}
	if want := map[Ending]engine.EndKind{Completed: engine.Returned, Failed: engine.Threw}[r.spec.Ending]; got != want {
		r.t.Fatalf("the run of %s is %s, but its script's ending is %+v", r.Name, r.Status, r.script.Ending())
	}
	r.script = nil
	for _, a := range r.open {
		a.call = nil
	}
}
