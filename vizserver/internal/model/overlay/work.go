package overlay

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/trace"
)

// This file is the fallback's proof that work was done again. The same label is not enough, since the next shard or
// ticket can have it too. It takes the same label in a later round, where the label or the runner numbers the rounds:
// test:r1 and test:r2, or fix:a and fix:a:retry. A runner that posts its steps is also believed when it goes round a loop.

// A workName is what a step's label says of its work.
type workName struct {
	// work is the same number for the steps of one node and slice whose labels differ at most in their round.
	work int
	// order rises with the round that ends the label, and is zero if none does.
	order int
}

type workKey struct {
	node, slice int
	text        string
}

func (p *placer) nameWork(step *placedStep) workName {
	text, order := trace.SplitRound(step.seen.label)
	if round := cmp.Or(step.seen.round, step.match.Round); round > 0 && order == 0 {
		text = withoutLast(text, strconv.Itoa(round))
	}
	if step.seen.label == "" {
		text = cmp.Or(step.seen.stage, step.prompt, "\x00"+strconv.Itoa(len(p.steps)))
	}
	key := workKey{step.matched, step.slice, text}
	work, known := p.works[key]
	if !known {
		work = len(p.works)
		p.works[key] = work
	}
	return workName{work, order}
}

func withoutLast(text, part string) string {
	i := strings.LastIndex(text, part)
	if i < 0 {
		return text
	}
	return text[:i] + text[i+len(part):]
}

// A work is what the walk has seen of the visits that share a workName's number.
type work struct {
	// last is the latest visit, and busyUntil when the last of them ended.
	last, busyUntil int
	// current are the visits of the latest round, and earlier those of the rounds before that nothing has superseded yet.
	current, earlier []int
	// owed is how many more visits the latest round needs to be as large as the one before. Where several agents share
	// a label, no one of them can be said to redo another, so a round is superseded only as a whole.
	owed int
}

// supersedeByLabel notes visit i under its work, and marks the visits that it is the last to do again.
func (w *walker) supersedeByLabel(i int) {
	v := &w.visits[i]
	same := &w.works[v.name.work]
	switch {
	case same.last < w.scope(v):
		same.current, same.earlier = same.current[:0], same.earlier[:0]
	case v.call == nil && !w.awaitsTrace && w.isLaterRound(v, same):
		if v.given == 0 {
			v.round = max(v.round, w.visits[same.last].round+1)
		}
		v.again = true
		same.earlier, same.owed, same.current = append(same.earlier, same.current...), len(same.current), same.current[:0]
	case v.given == 0 && len(same.earlier) > 0:
		v.round = max(v.round, w.visits[same.last].round)
	}
	same.last, same.busyUntil, same.current = i, max(same.busyUntil, v.ended()), append(same.current, i)
	if v.status == run.Interrupted {
		return
	}
	same.owed--
	if same.owed > 0 {
		return
	}
	for _, old := range same.earlier {
		w.supersede(old, i)
	}
	same.earlier = same.earlier[:0]
}

func (w *walker) isLaterRound(v *visit, same *work) bool {
	previous := &w.visits[same.last]
	switch {
	case v.given > previous.round, v.name.order > previous.name.order && same.busyUntil < never:
		return true
	case !w.posted || v.node == none:
		return false
	case v.round > previous.round:
		return true
	}
	// In a loop that each item goes round by itself, nothing but the item's label counts its rounds.
	retry := w.topology.nodes[v.node].retry
	return v.given == 0 && retry != none && w.topology.loops[retry].perItem && same.busyUntil < v.began()
}

// supersede notes that one visit did the work of another again. A node goes on showing a visit that was redone on
// another node, as it would otherwise seem never to have run.
func (w *walker) supersede(old, by int) {
	v := &w.visits[old]
	v.superseded = !v.status.Open()
	if v.node == w.visits[by].node {
		w.retire(old, by)
	}
}
