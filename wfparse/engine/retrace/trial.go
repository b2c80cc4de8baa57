package retrace

import (
	"cmp"
	"encoding/binary"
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
	seen   identities
	// counterparts holds, for the index of a call of the launch, the same call in the trial.
	counterparts map[int]*engine.Call
	noted        int
	// holdsJobs tells that some jobs never start, so that the script cannot get past their fan-out.
	holdsJobs bool
	// sound is false for a script that crashed on a success, and so has not shown what it does after one.
	sound bool
}

func (t *trial) answer(c *engine.Call, answer engine.Answer) {
	if c != nil {
		t.run.Answer(c, answer)
	}
	for _, c := range t.run.Calls()[t.noted:] {
		if original := t.launch.originals[t.seen.of(c)]; original != nil {
			t.counterparts[original.Index] = c
		}
	}
	t.noted = len(t.run.Calls())
}

// runTrial runs the script of a launch with other answers, by the index of the call, until it has passed the suspects' redos.
func runTrial(l *launch, suspects []suspect, answers map[int]engine.Answer) *trial {
	needed := slices.DeleteFunc(slices.Clone(l.answered), func(c *engine.Call) bool {
		return !slices.ContainsFunc(suspects, func(s suspect) bool { return s.redo.Follows(c) })
	})
	options := l.options.Options
	if holds := otherJobs(suspects, needed); holds != nil {
		options.Holds = holds
		// Jobs can share a variable, so that one needs another to have started.
		if t := startTrial(l, options).play(suspects, slices.Clone(needed), answers); t.sound && t.reaches(suspects[0]) {
			return t
		}
	}
	return startTrial(l, l.options.Options).play(suspects, needed, answers)
}

// minJobsToHold is the size from which a fan-out is worth narrowing. It also leaves out workers that share a queue.
const minJobsToHold = 64

// otherJobs returns a test for the jobs that a trial need not start, or nil. Where each failure was redone within its
// job of one large fan-out, those are the jobs for which no redo waited.
func otherJobs(suspects []suspect, needed []*engine.Call) func(engine.Trip) bool {
	fanOut := jobOf(suspects[0].failed)
	isElsewhere := func(s suspect) bool {
		failed, redo := jobOf(s.failed), jobOf(s.redo)
		return failed.Group != fanOut.Group || redo.Group != fanOut.Group || failed.Index != redo.Index
	}
	if fanOut.Size < minJobsToHold || slices.ContainsFunc(suspects, isElsewhere) {
		return nil
	}
	wanted := make([]bool, fanOut.Size)
	for _, c := range needed {
		if job := jobOf(c); job.Group == fanOut.Group {
			wanted[job.Index] = true
		}
	}
	return func(job engine.Trip) bool {
		return job.Group == fanOut.Group && job.Place == fanOut.Place && job.Size == fanOut.Size && !wanted[job.Index]
	}
}

// jobOf returns the outermost job of parallel() or pipeline() that a call is in, or the zero Trip.
func jobOf(c *engine.Call) engine.Trip {
	for _, trip := range c.Trips {
		if trip.Kind == engine.Parallel || trip.Kind == engine.Pipeline {
			return trip
		}
	}
	return engine.Trip{}
}

func startTrial(l *launch, options engine.Options) *trial {
	if l.originals == nil {
		l.originals, l.seen = map[identity]*engine.Call{}, identities{}
	}
	for _, c := range l.run.Calls()[len(l.originals):] {
		l.originals[l.seen.of(c)] = c
	}
	return &trial{launch: l, run: l.script.Start(options), seen: identities{}, counterparts: map[int]*engine.Call{}, holdsJobs: options.Holds != nil}
}

func (t *trial) play(suspects []suspect, needed []*engine.Call, answers map[int]engine.Answer) *trial {
	t.answer(nil, engine.Answer{})
	t.advance(suspects, needed, answers)
	ending := t.run.Ending()
	goesOn := ending == nil || ending.Kind == engine.Stuck && t.holdsJobs
	t.sound = (goesOn || ending.Kind == engine.Returned) && !t.run.Capped() && !slices.ContainsFunc(t.run.FailedJobs(), t.isNew)
	return t
}

// isNew tells whether a job threw in the trial that did not in the run.
func (t *trial) isNew(job engine.FailedJob) bool {
	return !slices.ContainsFunc(t.launch.run.FailedJobs(), func(other engine.FailedJob) bool {
		return slices.EqualFunc(job.Trips, other.Trips, func(a, b engine.Trip) bool { return a.Place == b.Place && a.Index == b.Index })
	})
}

// reaches tells whether the trial made a suspect's failed call as the run did, and answered it.
func (t *trial) reaches(s suspect) bool {
	failed := t.counterparts[s.failed.Index]
	return failed != nil && failed.State != engine.Pending && failed.Prompt == s.failed.Prompt
}

// omits tells whether the trial got past a suspect's failure without making its redo.
func (t *trial) omits(s suspect) bool {
	if !t.reaches(s) {
		return false
	}
	failed, redo := t.counterparts[s.failed.Index], t.counterparts[s.redo.Index]
	// The script must look at the answer. It may only get to it in the trial, where no failure before it cuts a test short.
	if s.failed.State == engine.Answered && len(s.failed.Reads)+len(failed.Reads) == 0 {
		return false
	}
	// In a loop over a queue, the trip that repeated the failed item goes to the next item instead.
	return redo == nil || s.redo.Prompt == s.failed.Prompt && !t.sendsRedoPrompt(s)
}

// sendsRedoPrompt tells whether the trial sends the prompt of a suspect's redo after its failure, in whichever trip.
func (t *trial) sendsRedoPrompt(s suspect) bool {
	failed := t.counterparts[s.failed.Index]
	return failed != nil && slices.ContainsFunc(t.run.Calls()[failed.Index+1:], func(c *engine.Call) bool {
		return c.Prompt == s.redo.Prompt && c.Follows(failed)
	})
}

// maxTrialTimers bounds the timers that fire in a trial.
const maxTrialTimers = 200

// advance answers every call that could stand between the failures and their redos.
func (t *trial) advance(suspects []suspect, needed []*engine.Call, answers map[int]engine.Answer) {
	l := t.launch
	for timers := 0; t.run.Ending() == nil; {
		if !slices.ContainsFunc(suspects, func(s suspect) bool { return t.counterparts[s.redo.Index] == nil }) {
			return
		}
		// The answers keep their order, as far as the trial makes their calls.
		if i := slices.IndexFunc(needed, func(c *engine.Call) bool { return t.counterparts[c.Index] != nil }); i >= 0 {
			original, answer := needed[i], l.pairs[needed[i].Index].answer
			if other, replaced := answers[original.Index]; replaced {
				answer = other
			}
			needed = slices.Delete(needed, i, i+1)
			t.answer(t.counterparts[original.Index], answer)
			continue
		}
		if c := t.nextInTheWay(suspects); c != nil {
			t.answer(c, engine.Answer{Value: l.typicalAnswer(c)})
			continue
		}
		if timers == maxTrialTimers || !t.run.FireTimer() {
			return
		}
		timers++
		t.answer(nil, engine.Answer{})
	}
}

// nextInTheWay returns a pending call after which the script could still make a redo, or nil. That need not be a call
// that follows the failure: a success in another job of its round adds calls too, and a trial that is left waiting for
// one would seem to have left the redo out.
func (t *trial) nextInTheWay(suspects []suspect) *engine.Call {
	for _, c := range t.run.Pending() {
		for _, s := range suspects {
			if t.counterparts[s.failed.Index] != nil && t.counterparts[s.redo.Index] == nil && mayLeadTo(c, s.redo) {
				return c
			}
		}
	}
	return nil
}

// mayLeadTo tells whether a call comes before another: in an earlier trip of a loop, or else earlier in the script.
func mayLeadTo(c, target *engine.Call) bool {
	for i := range min(len(c.Trips), len(target.Trips)) {
		own, wanted := c.Trips[i], target.Trips[i]
		if own.Place != wanted.Place {
			break
		}
		if own.Index != wanted.Index {
			return own.Index < wanted.Index && (own.Kind == engine.Loop || own.Kind == engine.ListLoop)
		}
	}
	return slices.CompareFunc(c.Site, target.Site, func(a, b engine.Place) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	}) < 0
}
