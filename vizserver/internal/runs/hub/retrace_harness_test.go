package hub_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/source/claudecode/claudetest"
	"github.com/cwviz/cwviz/wfparse/engine"
)

const scriptHead = "export const meta = { name: 'jobs', description: 'Jobs' }\nconst schema = { type: 'object' }\n"

// scriptedRun stands in for Claude Code: it runs a script, and writes a journal with real keys.
type scriptedRun struct {
	*claudetest.Run
	script string
	args   json.RawMessage
	engine *engine.Run
	keys   engine.Keys
	// old leaves the labels out of the journal, as clients up to 2.1.250 do.
	old      bool
	started  int
	progress []claudetest.Row
}

// launch writes the script's copy, and starts no agent yet. The arguments are in no file until the record is written.
func launch(t testing.TB, config, id, body, args string) *scriptedRun {
	t.Helper()
	r := &scriptedRun{Run: claudetest.NewRun(t, config, id), script: scriptHead + body}
	if args != "" {
		r.args = json.RawMessage(args)
	}
	compiled, err := engine.Compile(r.script)
	is.New(t).NoErr(err)
	r.engine = compiled.Start(engine.Options{Args: r.args, Concurrency: 3})
	r.Write(r.SavedScript("jobs"), r.script)
	r.Own(nil)
	return r
}

func (r *scriptedRun) row(kind string, call *engine.Call) claudetest.Row {
	return claudetest.Row{"type": kind, "key": r.keys.Of(call), "agentId": fmt.Sprint("a", call.Index)}
}

// startAgents starts the calls that have a free slot.
func (r *scriptedRun) startAgents() {
	for _, call := range r.engine.Running() {
		if call.Index < r.started {
			continue
		}
		row := r.row("started", call)
		if !r.old {
			row["label"], row["phase"] = call.Label, call.Phase
		}
		r.Append(r.Journal(), row)
		r.started = call.Index + 1
		r.progress = append(r.progress, claudetest.Row{"agentId": row["agentId"], "label": call.Label, "state": "done", "startedAt": time.Now().UnixMilli()})
	}
}

// answer gives results, as JSON, each to the oldest agent at work.
func (r *scriptedRun) answer(results ...string) {
	for _, result := range results {
		r.startAgents()
		call := r.engine.Running()[0]
		row := r.row("result", call)
		row["result"] = json.RawMessage(result)
		r.Append(r.Journal(), row)
		r.engine.Answer(call, engine.Answer{Value: json.RawMessage(result)})
	}
	r.startAgents()
}

// complete writes the record of a script that has returned.
func (r *scriptedRun) complete() {
	record := claudetest.Row{"script": r.script, "workflowProgress": r.progress, "result": r.engine.Ending().Result}
	if r.args != nil {
		record["args"] = r.args
	}
	r.End("completed", record)
}

// placed spells each step as label@node, with a star if it is superseded.
func placed(shown *api.Run) string {
	var words []string
	for _, step := range shown.Steps {
		word := step.Label + "@" + step.Node
		if step.Superseded {
			word += "*"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func nodeOf(shown *api.Run, id string) api.Node {
	return shown.Graph.Nodes[slices.IndexFunc(shown.Graph.Nodes, func(n api.Node) bool { return n.ID == id })]
}
