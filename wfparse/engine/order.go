package engine

import (
	"math/bits"
	"slices"

	"github.com/dop251/goja"
)

// This file works out which answers had to come before which calls.
//
// Each async function, job and callback of a promise is a thread, which knows the calls that it has waited for. It
// starts with those of the thread that began it. When it goes on after an await, it gains those of the thread behind
// the awaited promise. It also gains the run's trigger, the answer or timer that set the script going again, which is
// all that is known of a promise that is not watched here, such as one from Promise.withResolvers.

// A callSet is a set of indexes of calls. With each call it holds all that this call waited for.
type callSet [(MaxAgents + 63) / 64]uint64

func (s *callSet) has(index int) bool { return s[index/64]&(1<<(index%64)) != 0 }

func (s *callSet) add(index int) { s[index/64] |= 1 << (index % 64) }

func (s *callSet) join(other *callSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

// last returns the highest index, or -1.
func (s *callSet) last() int {
	for i, word := range slices.Backward(s[:]) {
		if word != 0 {
			return i*64 + bits.Len64(word) - 1
		}
	}
	return -1
}

// direct returns the calls of a set that no other call of it waited for.
func (r *Run) direct(set callSet) []int {
	// The jobs of a fan-out all wait for the same calls, and share one list.
	if set == r.lastDirect.set {
		return r.lastDirect.calls
	}
	var calls []int
	for rest := set; rest.last() >= 0; {
		index := rest.last()
		calls = append(calls, index)
		rest[index/64] &^= 1 << (index % 64)
		for i, word := range r.calls[index].after {
			rest[i] &^= word
		}
	}
	slices.Reverse(calls)
	r.lastDirect.set, r.lastDirect.calls = set, slices.Clip(calls)
	return r.lastDirect.calls
}

type thread struct {
	after callSet
	// turn is the latest turn of the run whose trigger is in after.
	turn int
	// awaited is what the thread awaits or has returned, until it is counted in after.
	awaited goja.Value
	// awaitsAnswer tells that the thread stands for a call of agent() that is pending.
	awaitsAnswer bool
	// inputs holds the promises given to Promise.all or the like, where the thread stands for that call.
	inputs []goja.Value
	// needsAll tells that the promise of such a call is fulfilled only when all inputs have settled.
	needsAll bool
}

func (r *Run) fork(parent *thread) *thread {
	t := &thread{after: parent.after}
	r.resume(t)
	return t
}

// resume brings a thread that runs up to date.
func (r *Run) resume(t *thread) {
	if t.turn != r.turn {
		t.turn = r.turn
		t.after.join(&r.trigger)
	}
	r.absorb(t)
}

// absorb counts what a thread awaited, if that has settled. A closure can run on a thread that is still waiting.
func (r *Run) absorb(t *thread) {
	awaited := t.awaited
	if awaited == nil {
		return
	}
	if promise := promiseOf(awaited); promise == nil || promise.State() != goja.PromiseStatePending {
		t.awaited = nil
		r.inherit(t, awaited)
	}
}

// inherit gives a thread the calls that a settled promise waited for.
func (r *Run) inherit(t *thread, value goja.Value) {
	promise := promiseOf(value)
	origin := r.origins[promise]
	if origin == nil {
		return
	}
	r.absorb(origin)
	inputs := origin.inputs
	origin.inputs = nil
	for _, input := range inputs {
		if origin.needsAll && promise.State() == goja.PromiseStateFulfilled {
			r.inherit(origin, input)
		} else if p := promiseOf(input); p != nil && p.State() == promise.State() && p.Result().SameAs(promise.Result()) {
			r.inherit(origin, input)
			break
		}
	}
	t.after.join(&origin.after)
}

// setOrigin notes the thread that settles a promise.
func (r *Run) setOrigin(value goja.Value, t *thread) {
	if promise := promiseOf(value); promise != nil && r.origins[promise] == nil {
		r.origins[promise] = t
	}
}

// watchPromises makes then(), and the functions that combine promises, pass on what was waited for.
func (r *Run) watchPromises() {
	constructor := r.vm.Get("Promise").(*goja.Object)
	prototype := constructor.Get("prototype").(*goja.Object)
	r.then, _ = goja.AssertFunction(prototype.Get("then"))
	check(prototype.Set("then", r.watchedThen))
	for name, needsAll := range map[string]bool{"all": true, "allSettled": true, "race": false, "any": false} {
		combine, _ := goja.AssertFunction(constructor.Get(name))
		check(constructor.Set(name, func(call goja.FunctionCall) goja.Value {
			r.announced = nil
			combined := must(combine(call.This, call.Arguments...))
			r.setOrigin(combined, &thread{inputs: r.itemsOf(call.Argument(0)), needsAll: needsAll})
			return combined
		}))
	}
}

func (r *Run) watchedThen(call goja.FunctionCall) goja.Value {
	l := r.announced
	if l == nil || l.point == nil || !l.point.chains {
		// goja calls then() too, whenever one promise follows another.
		return must(r.then(call.This, call.Arguments...))
	}
	r.announced = nil
	t := r.fork(l.thread)
	t.awaited = call.This
	watch := func(value goja.Value) goja.Value {
		handler, ok := goja.AssertFunction(value)
		if !ok {
			return value
		}
		return r.vm.ToValue(func(call goja.FunctionCall) goja.Value {
			r.step()
			r.resume(t)
			t.awaited = must(r.invoke(l.on(t), handler, goja.Undefined(), call.Arguments...))
			return t.awaited
		})
	}
	derived := must(r.then(call.This, watch(call.Argument(0)), watch(call.Argument(1))))
	r.setOrigin(derived, t)
	return derived
}

// watchExecutor wraps the function given to new Promise, so that the promise follows the thread that settles it.
func (r *Run) watchExecutor(l *link, value goja.Value) goja.Value {
	executor, ok := goja.AssertFunction(value)
	if !ok {
		return value
	}
	origin, settled := &thread{}, false
	watch := func(value goja.Value) goja.Value {
		settle, ok := goja.AssertFunction(value)
		if !ok {
			return value
		}
		return r.vm.ToValue(func(call goja.FunctionCall) goja.Value {
			if !settled {
				settled = true
				*origin = *r.fork(r.takeCall().thread)
				origin.awaited = call.Argument(0)
			}
			return must(settle(call.This, call.Arguments...))
		})
	}
	return r.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		defer func() { l.callee = origin }()
		return must(r.invoke(l, executor, call.This, watch(call.Argument(0)), watch(call.Argument(1))))
	})
}
