package retrace

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"slices"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// An identity tells which call of one run is which of another: the same site in the same trips.
type identity struct {
	path string
	// repeat counts the earlier calls with the same path.
	repeat int
}

type identities map[string]int

func (seen identities) of(c *engine.Call) identity {
	var path []byte
	for _, place := range c.Site {
		path = binary.AppendUvarint(binary.AppendUvarint(append(path, place.Script...), uint64(place.Line)), uint64(place.Column))
	}
	for _, trip := range c.Trips {
		path = binary.AppendUvarint(binary.AppendUvarint(append(path, 0), uint64(trip.Index)), uint64(trip.Stage))
	}
	id := identity{string(path), seen[string(path)]}
	seen[id.path]++
	return id
}

// A trial is a run with successes in place of some failures.
type trial struct {
	launch *launch
	run    *engine.Run
	// originals finds a call of the launch by its identity.
	originals map[identity]*engine.Call
	seen      identities
	// counterparts holds, for the index of a call of the launch, the same call in the trial. novel holds the trial's others.
	counterparts map[int]*engine.Call
	novel        []*engine.Call
	noted        int
}

func (t *trial) answer(c *engine.Call, answer engine.Answer) {
	if c != nil {
		t.run.Answer(c, answer)
	}
	for _, c := range t.run.Calls()[t.noted:] {
		if original := t.originals[t.seen.of(c)]; original != nil {
			t.counterparts[original.Index] = c
		} else {
			t.novel = append(t.novel, c)
		}
	}
	t.noted = len(t.run.Calls())
}

// test runs the script with successes for a round of suspects, and records which redos it then does not make.
func (f *redoFinder) test(round []suspect) {
	l := f.launch
	t := &trial{launch: l, run: l.script.Start(l.options.Options), originals: map[identity]*engine.Call{}, seen: identities{}, counterparts: map[int]*engine.Call{}}
	successes, last := map[int]json.RawMessage{}, 0
	for _, s := range round {
		successes[s.failed.Index], last = s.success, max(last, s.redo.Index)
	}
	seen := identities{}
	for _, c := range l.run.Calls()[:last+1] {
		t.originals[seen.of(c)] = c
	}
	t.answer(nil, engine.Answer{})
	complete := t.advance(round, successes)
	f.effort += runEffort + t.noted

	// A script that crashes on a success has not shown what it does after one.
	ending := t.run.Ending()
	sound := complete && (ending == nil || ending.Kind == engine.Returned) && len(t.run.FailedJobs()) <= len(l.run.FailedJobs())
	for _, s := range round {
		f.searches[s.failed.Index].outcome = outcome{redo: s.redo.Index, success: string(s.success), proved: sound && t.omits(s)}
	}
}

// omits tells whether the trial got past a suspect's failure without making its redo.
func (t *trial) omits(s suspect) bool {
	failed, redo := t.counterparts[s.failed.Index], t.counterparts[s.redo.Index]
	if failed == nil || failed.State == engine.Pending {
		return false
	}
	// The script must look at the answer. It may only get to it in the trial, where no failure before it cuts a test short.
	if s.failed.State == engine.Answered && len(s.failed.Reads)+len(failed.Reads) == 0 {
		return false
	}
	// In a loop over a queue, the trip that repeated the failed item goes to the next item instead.
	return redo == nil || s.redo.Prompt == s.failed.Prompt && !slices.ContainsFunc(t.run.Calls()[failed.Index+1:], func(c *engine.Call) bool {
		return c.Prompt == s.redo.Prompt && c.Follows(failed)
	})
}

// maxTrialTimers bounds the timers that fire in a trial.
const maxTrialTimers = 200

// advance answers every call that could stand between the failures and their redos, and tells whether it could.
func (t *trial) advance(round []suspect, successes map[int]json.RawMessage) bool {
	l := t.launch
	needed := slices.DeleteFunc(slices.Clone(l.answered), func(c *engine.Call) bool {
		return !slices.ContainsFunc(round, func(s suspect) bool { return s.redo.Follows(c) })
	})
	for timers := 0; t.run.Ending() == nil; {
		if !slices.ContainsFunc(round, func(s suspect) bool { return t.counterparts[s.redo.Index] == nil }) {
			return true
		}
		// The answers keep their order, as far as the trial makes their calls.
		if i := slices.IndexFunc(needed, func(c *engine.Call) bool { return t.counterparts[c.Index] != nil }); i >= 0 {
			original, answer := needed[i], l.pairs[needed[i].Index].answer
			if success, replaced := successes[original.Index]; replaced {
				answer = engine.Answer{Value: success}
			}
			needed = slices.Delete(needed, i, i+1)
			t.answer(t.counterparts[original.Index], answer)
			continue
		}
		if c := t.nextInTheWay(round); c != nil {
			t.answer(c, engine.Answer{Value: l.typicalAnswer(c)})
			continue
		}
		if timers == maxTrialTimers || !t.run.FireTimer() {
			return !t.run.Capped()
		}
		timers++
		t.answer(nil, engine.Answer{})
	}
	return !t.run.Capped()
}

// nextInTheWay returns a pending call after which the script could still make a redo, or nil.
func (t *trial) nextInTheWay(round []suspect) *engine.Call {
	for _, c := range t.run.Pending() {
		for _, s := range round {
			failed := t.counterparts[s.failed.Index]
			if failed != nil && t.counterparts[s.redo.Index] == nil && c.Follows(failed) && mayLeadTo(c, s.redo) {
				return c
			}
		}
	}
	return nil
}

// mayLeadTo tells whether a call is within a loop around another, or comes before it in the script.
func mayLeadTo(c, target *engine.Call) bool {
	for _, trip := range target.Trips {
		if trip.Kind <= engine.ListLoop && slices.ContainsFunc(c.Trips, func(t engine.Trip) bool { return t.Place == trip.Place && t.Index <= trip.Index }) {
			return true
		}
	}
	return slices.CompareFunc(c.Site, target.Site, func(a, b engine.Place) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	}) < 0
}
