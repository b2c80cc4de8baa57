package hub

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/rewound"
	"github.com/cwviz/cwviz/vizserver/internal/model/trace"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/vizserver/internal/sandbox"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/wfparse"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

// retraceInput is all that a trace depends on.
type retraceInput struct {
	retraceSetup
	source.Journal
}

// retraceSetup is the part of it that a growing journal leaves as it is.
type retraceSetup struct {
	script, args string
	argsKnown    bool
	rewound      *rewound.Run
	children     *graphs.Children
	locator      *wfparse.Locator
	rules        *verdict.Rules
	verdicts     *vizgraph.Verdicts
}

// A retracer keeps one run's script waiting in the sandbox, so that new rows cost only what the script does with them.
// It knows nothing of the run's lock or model, and is safe for concurrent use.
type retracer struct {
	ctx    context.Context
	cancel context.CancelFunc
	log    *slog.Logger

	mu sync.Mutex
	// script is nil until the first retrace. It was started with setup, and has taken the rows in fed.
	script *sandbox.Retrace
	setup  retraceSetup
	fed    []retrace.Row
	// lacksArgs tells that the script may read arguments that were not found.
	lacksArgs bool
	// agreed counts the rows of fed up to the one where the script and the journal first disagreed.
	agreed int
	// failing holds the JSON of each failing result by its key.
	failing map[string]string
	// last is the latest trace that script gave.
	last *trace.Trace
}

func newRetracer(log *slog.Logger) *retracer {
	ctx, cancel := context.WithCancel(context.Background())
	return &retracer{ctx: ctx, cancel: cancel, log: log}
}

// close returns at once, also while a script runs.
func (t *retracer) close() {
	t.cancel()
	go func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.stop()
	}()
}

func (t *retracer) stop() {
	if t.script != nil {
		t.script.Close()
	}
	t.script, t.fed, t.agreed, t.failing, t.last = nil, nil, 0, nil, nil
}

// retrace returns the trace of a run, and whether prompts are needed to make a better one.
func (t *retracer) retrace(in retraceInput) (made *trace.Trace, needsPrompts bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer func() {
		// A panic in one run must not take the others with it.
		if cause := recover(); cause != nil {
			t.log.Error("retracing a run panicked", "cause", cause, "stack", string(debug.Stack()))
			t.stop()
			made = trace.Unavailable(fmt.Sprint(cause))
		}
	}()
	if in.script == "" {
		return trace.Unavailable("its script was not found"), false
	}
	found, err := t.feed(in)
	if err != nil {
		return trace.Unavailable(err.Error()), false
	}
	last := len(in.Rows) - 1
	made = trace.New(&trace.Input{
		Trace: found, Locator: in.locator, Rules: in.rules, Failing: t.failing, Last: t.last,
		Ended: last >= 0 && in.Rows[last].Kind == retrace.Ended, ArgsUnknown: t.lacksArgs,
	})
	t.last = made
	return made, !found.Keyed && slices.ContainsFunc(in.Rows, func(row retrace.Row) bool { return row.AgentID != "" })
}

// feed gives the script the rows that it lacks. If earlier rows have changed, as when the record tells why an agent
// died, it starts over. So a run that was followed gets the same trace as one that is read for the first time.
func (t *retracer) feed(in retraceInput) (retrace.Trace, error) {
	if err := t.ctx.Err(); err != nil {
		return retrace.Trace{}, err
	}
	if !t.canGoOn(in) {
		t.stop()
		script := sandbox.Script{Source: in.script, Children: in.children.Find, Verdicts: in.verdicts, Reuse: in.rewound.Reuse()}
		if in.args != "" {
			script.Args = json.RawMessage(in.args)
		}
		t.script, t.setup, t.failing = sandbox.NewRetrace(script), in.retraceSetup, map[string]string{}
		t.lacksArgs = !in.argsKnown && mentionsArgs(in.script)
	}
	rows, err := rowsWithValues(in.Journal, len(t.fed))
	if err != nil {
		return retrace.Trace{}, err
	}
	for i := range rows {
		row := &rows[i]
		if row.Failing {
			t.failing[row.Key] = string(row.Value)
		} else {
			delete(t.failing, row.Key)
		}
	}
	found, err := t.script.Feed(t.ctx, rows...)
	t.fed, t.agreed = in.Rows, len(in.Rows)
	if found.Parted != nil {
		t.agreed = found.Parted.Row + 1
	}
	return found, err
}

// rowsWithValues returns a copy of the rows from an index on, with their results read.
func rowsWithValues(journal source.Journal, from int) ([]retrace.Row, error) {
	values, err := journal.Values(from)
	if err != nil {
		return nil, err
	}
	rows := slices.Clone(journal.Rows[from:])
	for i := range rows {
		rows[i].Value = json.RawMessage(values[i])
	}
	return rows, nil
}

// canGoOn reports whether the input only adds rows to those that were fed.
func (t *retracer) canGoOn(in retraceInput) bool {
	if t.script == nil || in.retraceSetup != t.setup || len(in.Rows) < len(t.fed) {
		return false
	}
	for i, fed := range t.fed {
		// Rows after the one where script and journal disagreed were not used, so a new prompt in them changes nothing.
		if i >= t.agreed {
			fed.Prompt, fed.PromptCut = in.Rows[i].Prompt, in.Rows[i].PromptCut
		}
		if !sameRow(fed, in.Rows[i]) {
			return false
		}
	}
	return true
}

// sameRow compares rows whose values have not been read.
func sameRow(a, b retrace.Row) bool {
	return a.Kind == b.Kind && a.Key == b.Key && a.AgentID == b.AgentID &&
		a.Failing == b.Failing && a.Finished == b.Finished && a.Error == b.Error && a.Prompt == b.Prompt
}
