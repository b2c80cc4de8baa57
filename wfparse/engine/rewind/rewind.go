// Package rewind plans a new run of a script from an old one: which calls get their old answers, and in which order.
//
//	const plan = await agent('Plan')                                     reused
//	const [a, b] = await parallel([() => agent('A'), () => agent('B')])  A is to be redone, and B is reused
//	await agent('Merge')                                                 waited for A, so it runs again
//
// The plan is made by running the script and giving it old answers for as long as one fits. A call that is to be redone
// gets none, so the script never reaches what waits for it. Whatever it calls once the old answers have run out is new
// work, even with an old prompt. That is why a second "Run the tests" is never answered with the result of the first.
package rewind

import (
	"encoding/json"
	"slices"

	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

// A Change is what is to be different in the new run. Calls are named by their keys in the old one.
type Change struct {
	// Redo lists the calls that run again, each with all that waited for it.
	Redo []string
	// Replace names a call that gives Result in place of its old answer. All that waited for it runs again.
	Replace string
	Result  json.RawMessage
}

// A Plan is the part of a new run that needs no agent.
type Plan struct {
	// Answers are in the order in which the script must get them.
	Answers []Answer
	// First are the calls that agents then start on.
	First []Call
	// Refused are the indexes of the calls that throw at once, because of their options.
	Refused []int
	// Ending is set if the script comes to its end on those answers alone.
	Ending *engine.Ending
	// Assumed lists the calls of workflow() whose script is not known. A plan that has any must not be used, since the
	// calls after such a child did not wait for its agents.
	Assumed []engine.Site
}

// A Call is a call of the new run.
type Call struct {
	engine.CallName
	// Index is its place among the calls of the new run.
	Index        int
	Label, Phase string
	Schema       json.RawMessage
	// Key is that of the same call in the old run. It is empty if there was none, or if no agent was started for it.
	Key string
}

// An Answer is a call with what it is given.
type Answer struct {
	Call
	engine.Answer
	// After is the number of calls that the script has made by the time of this answer.
	After int
}

// maxRestarts bounds the runs that are given up because a timer was fired in vain.
const maxRestarts = 8

// New plans a run of script, which may differ from the one whose history is given. A call is reused only if its key
// proves what it was, and its prompt and the options that reach the agent are unchanged.
func New(history []retrace.Past, script *engine.Script, options engine.Options, change Change) Plan {
	old := newOldRun(history, change)
	unreachable := map[*oldCall]bool{}
	for {
		r := newReplay(old, script.Start(options))
		missed := r.play(func(c *oldCall) bool { return len(unreachable) < maxRestarts && !unreachable[c] })
		if missed == nil {
			return r.plan()
		}
		unreachable[missed] = true
	}
}

// An oldCall is a call of the old run. Its Answer is the one that it gives in the new run.
type oldCall struct {
	retrace.Past
	reusable bool
}

type oldRun struct {
	calls []*oldCall
	// alike holds the calls by their signature.
	alike map[string][]*oldCall
	// reusable holds the calls that may be reused, in the order of their answers.
	reusable []*oldCall
	replaced *oldCall
	keys     engine.Keys
}

func newOldRun(history []retrace.Past, change Change) *oldRun {
	old := &oldRun{alike: map[string][]*oldCall{}}
	redo := map[string]bool{}
	for _, key := range change.Redo {
		redo[key] = true
	}
	for _, past := range history {
		c := &oldCall{Past: past}
		c.reusable = c.Proof == retrace.ByKey && c.Order > 0 && !redo[c.Key]
		if c.Key != "" && c.Key == change.Replace {
			old.replaced, c.Answer, c.reusable = c, engine.Answer{Value: change.Result}, c.Proof == retrace.ByKey
			if c.Order == 0 {
				c.Order = len(history)
			}
		}
		if slices.ContainsFunc(c.WaitedFor, func(i int) bool { return !old.calls[i].reusable || old.calls[i] == old.replaced }) {
			c.reusable = false
		}
		if c.reusable {
			old.reusable = append(old.reusable, c)
		}
		signature := old.signature(c.Call)
		old.calls, old.alike[signature] = append(old.calls, c), append(old.alike[signature], c)
	}
	slices.SortStableFunc(old.reusable, func(a, b *oldCall) int { return a.Order - b.Order })
	return old
}

// signature is the same for calls that ask an agent for the same thing.
func (o *oldRun) signature(c *engine.Call) string {
	return o.keys.After("", &engine.Call{Prompt: c.Prompt, Options: c.Options})
}
