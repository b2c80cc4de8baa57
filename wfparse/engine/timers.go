package engine

import (
	"math"
	"slices"
	"sort"

	"github.com/dop251/goja"
)

// timers holds the calls of setTimeout that are still to fire, on a clock that jumps to each in turn.
type timers struct {
	waiting []*timer
	now     float64
	lastID  int64
}

type timer struct {
	task
	id  int64
	due float64
}

// next takes the timer that is due first.
func (t *timers) next() task {
	first := t.waiting[0]
	t.waiting, t.now = t.waiting[1:], first.due
	return first.task
}

func (r *Run) setTimeout(call goja.FunctionCall) goja.Value {
	l, t := r.takeCall(), &r.timers
	delay := call.Argument(1).ToFloat()
	if !(delay >= 1 && delay <= math.MaxInt32) { // also for NaN
		delay = 1
	}
	t.lastID++
	if callback, ok := goja.AssertFunction(call.Argument(0)); ok {
		own := r.fork(l.thread)
		added := &timer{id: t.lastID, due: t.now + delay, task: task{after: own.after, run: func() {
			_, err := r.invoke(l.on(own), callback, goja.Undefined())
			thrownBy(err) // Claude Code drops what a timer throws.
		}}}
		t.waiting = slices.Insert(t.waiting, sort.Search(len(t.waiting), func(i int) bool { return t.waiting[i].due > added.due }), added)
	}
	return r.vm.ToValue(t.lastID)
}

func (r *Run) clearTimeout(call goja.FunctionCall) goja.Value {
	id := call.Argument(0).ToInteger()
	r.timers.waiting = slices.DeleteFunc(r.timers.waiting, func(t *timer) bool { return t.id == id })
	return goja.Undefined()
}
