package retrace

import (
	"encoding/json"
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

// maxRedoEffort bounds the calls that such runs may make in all. Past it, no more redos are proved.
const maxRedoEffort = 40_000

// A suspect is a failed call with the first later call that does the same work.
type suspect struct {
	failed, redo *engine.Call
	// success is what stands in for the failure.
	success json.RawMessage
}

// An outcome is what the test of a suspect found, and with which success.
type outcome struct {
	redo    int
	success string
	proved  bool
}

// A redoFinder remembers its work on a launch, so that a live run pays for each suspect once.
type redoFinder struct {
	launch *launch
	works  []work
	// searches has an entry for each failed call.
	searches map[int]*search
	effort   int
}

type search struct {
	// next is the first call that has not been compared with the failed one.
	next      int
	redo      *engine.Call
	likeness  likeness
	namesItem bool
	// standIn is the success that was made up, once made is set.
	standIn json.RawMessage
	made    bool
	outcome outcome
}

// find returns, for the index of each failed call that was redone, that of its redo.
func (f *redoFinder) find(l *launch) map[int]int {
	if f.launch != l {
		*f = redoFinder{launch: l, searches: map[int]*search{}, effort: f.effort}
	}
	var suspects []suspect
	for _, c := range l.run.Calls() {
		if redo := f.redoOf(c); redo != nil {
			if success := f.successFor(c); success != nil {
				suspects = append(suspects, suspect{c, redo, success})
			}
		}
	}
	for _, round := range rounds(suspects) {
		if f.effort < maxRedoEffort && slices.ContainsFunc(round, f.needsTest) {
			f.test(round)
		}
	}
	redos := map[int]int{}
	for _, s := range suspects {
		if o := f.searches[s.failed.Index].outcome; o.proved && o.redo == s.redo.Index {
			redos[s.failed.Index] = o.redo
		}
	}
	return redos
}

func (f *redoFinder) needsTest(s suspect) bool {
	o := f.searches[s.failed.Index].outcome
	return o.redo != s.redo.Index || !o.proved && o.success != string(s.success)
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
		s = &search{next: failed.Index + 1, namesItem: namesItem(f.works[failed.Index], f.works)}
		f.searches[failed.Index] = s
	}
	for ; s.next < len(calls) && s.likeness != samePrompt; s.next++ {
		c := calls[s.next]
		if !c.Follows(failed) || c.State == engine.Refused {
			continue
		}
		// A later call with the very same prompt wins over an earlier one that is merely alike: the item was queued again.
		if alike := compare(f.works[failed.Index], f.works[c.Index], s.namesItem); alike > s.likeness && (s.redo == nil || !c.Follows(s.redo) || c.Prompt == failed.Prompt) {
			s.redo, s.likeness = c, alike
		}
	}
	// Only a redo that the journal bears out counts.
	if s.redo == nil || l.pairs[s.redo.Index].proof == Unproved {
		return nil
	}
	return s.redo
}

// successFor returns what a failed call could have given instead: the answer of the first attempt that did not fail,
// or else one that is made up.
func (f *redoFinder) successFor(failed *engine.Call) json.RawMessage {
	l := f.launch
	for attempt := f.redoOf(failed); attempt != nil; attempt = f.redoOf(attempt) {
		if attempt.State == engine.Answered && !l.hasFailed(attempt) {
			return l.pairs[attempt.Index].answer.Value
		}
	}
	s := f.searches[failed.Index]
	if !s.made {
		s.standIn, s.made = l.madeUpSuccess(failed), true
	}
	return s.standIn
}

// rounds groups suspects so that none waited for another of its group. A group is tested in one run, since a script that
// repeats a whole fan-out until all of it passes goes back for as long as one failure is left.
func rounds(suspects []suspect) [][]suspect {
	var groups [][]suspect
	for _, s := range suspects {
		round := len(groups)
		for round > 0 && !slices.ContainsFunc(groups[round-1], func(other suspect) bool { return s.failed.Follows(other.failed) }) {
			round--
		}
		if round == len(groups) {
			groups = append(groups, nil)
		}
		groups[round] = append(groups[round], s)
	}
	return groups
}
