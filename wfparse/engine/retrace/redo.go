package retrace

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// A retry and the next shard look alike: the same call, made again after a failure. They differ in why it is made.
//
//	while (!ok) ok = await agent('Build')          the second call is made because the first one failed
//	for (n = 1; n <= 3; n++) await agent(`${n}`)   the second call is made whatever the first one gave
//
// So a suspected redo is put to a test. The script is run again with a success in place of the failure, and the redo is
// proved if the script then goes on without making that call.

// maxRedoEffort bounds the effort of such runs for one trace. Suspects that it leaves untested are not proved.
const maxRedoEffort = 20_000

// A suspect is a failed call with the first later call that does the same work.
type suspect struct {
	failed, redo *engine.Call
}

// isLaterTripOf tells whether s failed in a later trip of the very loop that went round for other.
func (s suspect) isLaterTripOf(other suspect) bool {
	if !s.failed.Follows(other.failed) || other.redo.Follows(s.failed) {
		return false
	}
	// Trips that the failure and its redo have in common are not what repeated.
	from, to := other.failed.Trips, other.redo.Trips
	shared := 0
	for shared < min(len(from), len(to)) && from[shared] == to[shared] {
		shared++
	}
	return shared == 0 || len(s.failed.Trips) >= shared && s.failed.Trips[shared-1] == from[shared-1]
}

// An outcome is what the test of a suspect found, with which success, and with real successes from how many sites to borrow.
type outcome struct {
	redo        int
	success     json.RawMessage
	passedSites int
	proved      bool
}

// A redoFinder remembers its work on a launch, so that a live run pays for each suspect once.
type redoFinder struct {
	launch *launch
	works  []work
	// searches has an entry for each failed call.
	searches map[int]*search
	// sendsBack holds what failureSendsBack found for each site.
	sendsBack map[string]bool
	// passedSites holds a call of each site that has given a success, among the first seen answers of the launch.
	passedSites []*engine.Call
	seen        int
	// successes holds the real success after each failure, and effort that of the trials, for the current trace.
	successes map[int]json.RawMessage
	effort    int
}

type search struct {
	// next is the first call that has not been compared with the failed one.
	next     int
	redo     *engine.Call
	likeness likeness
	naming   naming
	// changesSubject tells that redo only looks like the same task.
	changesSubject bool
	// standIn is the success that was made up, once made is set.
	standIn json.RawMessage
	made    bool
	outcome outcome
}

// find returns, for the index of each failed call that was redone, that of its redo.
func (f *redoFinder) find(l *launch) map[int]int {
	if f.launch != l {
		*f = redoFinder{launch: l, searches: map[int]*search{}, sendsBack: map[string]bool{}}
	}
	f.effort, f.successes = 0, map[int]json.RawMessage{}
	f.notePassedSites()
	var suspects []suspect
	for _, c := range l.run.Calls() {
		if redo := f.redoOf(c); redo != nil && f.successFor(c) != nil {
			suspects = append(suspects, suspect{c, redo})
		}
	}
	for open := slices.Clone(suspects); f.effort < maxRedoEffort; {
		open = slices.DeleteFunc(open, f.isDecided)
		if len(open) == 0 {
			break
		}
		f.test(open)
	}
	redos := map[int]int{}
	for _, s := range suspects {
		if f.isDecided(s) && f.searches[s.failed.Index].outcome.proved {
			redos[s.failed.Index] = s.redo.Index
		}
	}
	return redos
}

func (f *redoFinder) notePassedSites() {
	for _, c := range f.launch.answered[f.seen:] {
		if !f.launch.hasFailed(c) && !slices.ContainsFunc(f.passedSites, func(other *engine.Call) bool { return slices.Equal(other.Site, c.Site) }) {
			f.passedSites = append(f.passedSites, c)
		}
	}
	f.seen = len(f.launch.answered)
}

// isDecided tells whether a suspect has been tested. One that was not proved is tested again with a better success, or
// once a real answer can replace one that its trial may have made up for another call.
func (f *redoFinder) isDecided(s suspect) bool {
	o := f.searches[s.failed.Index].outcome
	return o.redo == s.redo.Index && (o.proved || o.passedSites == len(f.passedSites) && bytes.Equal(o.success, f.successFor(s.failed)))
}

// test decides the first of the suspects, and as many others as one run can tell of.
func (f *redoFinder) test(suspects []suspect) {
	t := f.try(suspects, f.successesFor(suspects))
	if !t.sound && len(suspects) > 1 {
		suspects = suspects[:1]
		t = f.try(suspects, f.successesFor(suspects))
	}
	for i, s := range suspects {
		proved := t.sound && t.omits(s)
		// The successes before a later suspect may have kept the script from its failure, or have ended its loop early.
		if i > 0 && (!t.reaches(s) || proved && slices.ContainsFunc(suspects[:i], s.isLaterTripOf)) {
			continue
		}
		if proved && f.needsControl(s) {
			proved = f.goesBack(s, f.launch.pairs[s.failed.Index].answer)
		}
		proved = proved && f.failureSendsBack(s)
		f.searches[s.failed.Index].outcome = outcome{redo: s.redo.Index, success: f.successFor(s.failed), passedSites: len(f.passedSites), proved: proved}
		if f.effort >= maxRedoEffort {
			return
		}
	}
}

// goesBack tells whether the script makes a suspect's redo when the failed call gives answer, and the other failures of
// its round are gone.
func (f *redoFinder) goesBack(s suspect, answer engine.Answer) bool {
	answers := f.successesFor([]suspect{s})
	answers[s.failed.Index] = answer
	control := f.try([]suspect{s}, answers)
	return control.sound && (control.counterparts[s.redo.Index] != nil || control.sendsRedoPrompt(s))
}

// failureSendsBack tells whether it is the failure that sends the script back, and not a field beside it. A success
// that is borrowed from a later trip can also say {more: false}, which ends a loop over pages whatever the verdict.
// A site is tested once, as all its calls are followed by the same code.
func (f *redoFinder) failureSendsBack(s suspect) bool {
	mixed := f.launch.failureWithFieldsOf(s.failed, f.successFor(s.failed))
	if mixed == nil {
		return true
	}
	site := fmt.Sprint(s.failed.Site)
	sendsBack, known := f.sendsBack[site]
	if !known {
		sendsBack = f.goesBack(s, engine.Answer{Value: mixed})
		f.sendsBack[site] = sendsBack
	}
	return sendsBack
}

// needsControl tells whether another failure may be the only reason for a redo whose prompt does not show that it is the
// same work. The script must then be seen to make the redo when that other failure is gone and this one is left.
func (f *redoFinder) needsControl(s suspect) bool {
	return f.searches[s.failed.Index].likeness != samePrompt && slices.ContainsFunc(f.launch.run.Calls()[:s.redo.Index], func(c *engine.Call) bool {
		return c != s.failed && f.launch.hasFailed(c) && f.stands(c, s)
	})
}

// stands tells whether a failure is of the same round as a suspect's: it came before the redo, and had not been
// redone itself before the suspect failed.
func (f *redoFinder) stands(failure *engine.Call, s suspect) bool {
	if !s.failed.Follows(failure) {
		return s.redo.Follows(failure)
	}
	search := f.searches[failure.Index]
	return search != nil && search.redo != nil && search.redo.Follows(s.failed)
}

// successesFor returns a success for every failure of the suspects' rounds, by the index of the call. A script that
// repeats a round until all of it passes goes back for as long as one failure is left.
func (f *redoFinder) successesFor(suspects []suspect) map[int]engine.Answer {
	successes := map[int]engine.Answer{}
	for _, c := range f.launch.answered {
		if f.launch.hasFailed(c) && slices.ContainsFunc(suspects, func(s suspect) bool { return f.stands(c, s) }) {
			if success := f.successFor(c); success != nil {
				successes[c.Index] = engine.Answer{Value: success}
			}
		}
	}
	return successes
}

func (f *redoFinder) try(suspects []suspect, answers map[int]engine.Answer) *trial {
	t := runTrial(f.launch, suspects, answers)
	f.effort += effortOf(t.run)
	return t
}

func (l *launch) hasFailed(c *engine.Call) bool {
	return c.State == engine.Died || c.State == engine.Thrown || l.pairs[c.Index].failing
}

// redoOf returns the first call that waited for a failed one and does the same work, or nil.
// Of calls that were made side by side, it takes the one that is most alike.
func (f *redoFinder) redoOf(failed *engine.Call) *engine.Call {
	l := f.launch
	if !l.hasFailed(failed) || l.pairs[failed.Index].proof == Unproved {
		return nil
	}
	calls := l.run.Calls()
	for _, c := range calls[len(f.works):] {
		f.works = append(f.works, workOf(c))
	}
	s := f.searches[failed.Index]
	if s == nil {
		s = &search{next: failed.Index + 1}
		f.searches[failed.Index] = s
	}
	if s.next < len(calls) && s.redo == nil {
		s.naming = namingOf(f.works[failed.Index], f.works)
	}
	for ; s.next < len(calls) && s.likeness != samePrompt; s.next++ {
		c := calls[s.next]
		if !c.Follows(failed) || c.State == engine.Refused {
			continue
		}
		// A later call with the very same prompt wins over an earlier one that is merely alike: the item was queued again.
		if alike := compare(f.works[failed.Index], f.works[c.Index], s.naming); alike > s.likeness && (s.redo == nil || !c.Follows(s.redo) || c.Prompt == failed.Prompt) {
			s.redo, s.likeness = c, alike
			s.changesSubject = alike == sameTask && f.changesSubject(f.works[failed.Index], f.works[c.Index])
		}
	}
	// A redo counts only if the journal has a row for it.
	if s.redo == nil || s.changesSubject || l.pairs[s.redo.Index].proof == Unproved {
		return nil
	}
	return s.redo
}

// successFor returns what a failed call could have given instead: the answer of the first attempt that did not fail,
// or else one that is made up.
func (f *redoFinder) successFor(failed *engine.Call) json.RawMessage {
	if success := f.realSuccess(failed); success != nil {
		return success
	}
	s := f.searches[failed.Index]
	if s == nil {
		return nil
	}
	if !s.made {
		s.standIn, s.made = f.launch.madeUpSuccess(failed), true
	}
	return s.standIn
}

func (f *redoFinder) realSuccess(failed *engine.Call) json.RawMessage {
	success, known := f.successes[failed.Index]
	if known {
		return success
	}
	if redo := f.redoOf(failed); redo != nil && f.launch.hasFailed(redo) {
		success = f.realSuccess(redo)
	} else if redo != nil {
		success = f.launch.pairs[redo.Index].answer.Value
	}
	f.successes[failed.Index] = success
	return success
}
