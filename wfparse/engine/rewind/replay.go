package rewind

import (
	"slices"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// maxTimers bounds the timers that may fire on the way to one call.
const maxTimers = 2000

// A replay is the new script, run on old answers.
type replay struct {
	old *oldRun
	run *engine.Run
	// calls describes each call so far, and repeats counts their prompts.
	calls   []Call
	repeats map[string]int
	// paired holds the old calls that have been made again, and open those among them that are still to be answered.
	paired, open map[*oldCall]*engine.Call
	reused       map[*oldCall]bool
	answers      []Answer
}

func newReplay(old *oldRun, run *engine.Run) *replay {
	r := &replay{
		old: old, run: run, repeats: map[string]int{},
		paired: map[*oldCall]*engine.Call{}, open: map[*oldCall]*engine.Call{}, reused: map[*oldCall]bool{},
	}
	r.pairNewCalls()
	return r
}

// play gives the old answers in their old order, as far as the script makes their calls. A call that is next and has not
// been made may come after a sleep, so time passes for it if mayWait allows. Where that does not bring it, a timeout may
// have fired that never did in the old run. The replay is then void, and play returns that call.
func (r *replay) play(mayWait func(*oldCall) bool) (missed *oldCall) {
	left := slices.Clone(r.old.reusable)
	for r.run.Ending() == nil {
		i := slices.IndexFunc(left, func(c *oldCall) bool {
			if r.paired[c] == nil && r.isDue(c) && mayWait(c) && r.sleepUntil(c) && r.paired[c] == nil {
				missed = c
			}
			return missed != nil || r.open[c] != nil
		})
		if i < 0 || missed != nil {
			break
		}
		r.answer(left[i])
		left = slices.Delete(left, i, i+1)
	}
	return missed
}

// isDue tells whether all that an old call waited for has been answered again.
func (r *replay) isDue(c *oldCall) bool {
	return !slices.ContainsFunc(c.WaitedFor, func(i int) bool { return !r.reused[r.old.calls[i]] })
}

// sleepUntil fires timers until the script makes a call, and tells whether there was any to fire.
func (r *replay) sleepUntil(c *oldCall) (slept bool) {
	for timers := 0; r.paired[c] == nil && timers < maxTimers && r.run.FireTimer(); timers++ {
		slept = true
		r.pairNewCalls()
	}
	return slept
}

func (r *replay) answer(old *oldCall) {
	c := r.open[old]
	r.answers = append(r.answers, Answer{Call: r.calls[c.Index], Answer: old.Answer, After: len(r.calls)})
	r.reused[old] = true
	delete(r.open, old)
	r.run.Answer(c, old.Answer)
	r.pairNewCalls()
}

func (r *replay) pairNewCalls() {
	for _, c := range r.run.Calls()[len(r.calls):] {
		call := Call{
			CallName: engine.CallName{Prompt: c.Prompt, Repeat: r.repeats[c.Prompt]},
			Index:    c.Index, Label: c.Label, Phase: c.Phase, Schema: c.Schema(),
		}
		r.repeats[c.Prompt]++
		if old := r.counterpart(c); old != nil {
			call.Key, r.paired[old] = old.Key, c
			replaced := r.paired[r.old.replaced]
			if old.reusable && c.State == engine.Pending && (replaced == nil || !c.Follows(replaced)) {
				r.open[old] = c
			}
		}
		r.calls = append(r.calls, call)
	}
}

// counterpart returns the old call that a new one is, or nil. Calls that are to be redone are found too, so that one of
// three voters with the same prompt does not get another's vote.
func (r *replay) counterpart(c *engine.Call) (best *oldCall) {
	alike := r.old.alike[r.old.signature(c)]
	bestRank := -1
	for _, old := range alike {
		if r.paired[old] != nil {
			continue
		}
		due := r.isDue(old)
		// A prompt that was sent again asked about what had happened in between, which this run has not got to.
		if !due && slices.ContainsFunc(alike, func(earlier *oldCall) bool { return old.Follows(earlier.Call) }) {
			continue
		}
		rank := 0
		for _, fits := range [...]bool{due, old.Label == c.Label, slices.EqualFunc(old.Trips, c.Trips, isSameTrip), slices.Equal(old.Site, c.Site)} {
			rank *= 2
			if fits {
				rank++
			}
		}
		if rank > bestRank {
			best, bestRank = old, rank
		}
	}
	return best
}

func isSameTrip(a, b engine.Trip) bool { return a.Index == b.Index && a.Stage == b.Stage }

func (r *replay) plan() Plan {
	plan := Plan{Answers: r.answers, Ending: r.run.Ending(), Assumed: r.run.Assumed()}
	for _, c := range r.run.Pending() {
		plan.First = append(plan.First, r.calls[c.Index])
	}
	for _, c := range r.run.Calls() {
		if c.State == engine.Refused {
			plan.Refused = append(plan.Refused, c.Index)
		}
	}
	return plan
}
