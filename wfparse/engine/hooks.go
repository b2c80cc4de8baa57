package engine

import (
	"cmp"
	"slices"

	"github.com/dop251/goja"
)

// A link is a call or a trip on the way from the top level to the code that runs. Links form a tree, and the way from
// the root to one of them gives a Site and its Trips.
type link struct {
	parent *link
	scope  *scope
	point  *point
	// trip has no Kind in the link of a call. Its Place is filled in only when it is handed out.
	trip Trip
	// thread is the one that makes the call, and callee the one that the call started, if any.
	thread, callee *thread
	// chain is set in the link of a job.
	chain *chain
}

func (l *link) place() Place {
	return Place{Script: l.scope.reference, Line: l.point.line, Column: l.point.column}
}

// unwind returns the calls and the trips that lead to a link.
func (l *link) unwind() (site Site, trips []Trip) {
	for ; l != nil; l = l.parent {
		if l.point == nil {
			continue
		}
		if l.trip.Kind == 0 {
			site = append(site, l.place())
			continue
		}
		trip := l.trip
		trip.Place = l.place()
		trips = append(trips, trip)
	}
	slices.Reverse(site)
	slices.Reverse(trips)
	return site, trips
}

func (l *link) site() Site {
	site, _ := l.unwind()
	return site
}

// item returns the link for one item of the fan-out that l calls.
func (l *link) item(trip Trip, t *thread) *link {
	return &link{parent: l, scope: l.scope, point: l.point, trip: trip, thread: t}
}

// on returns the same call as made by another thread.
func (l *link) on(t *thread) *link {
	moved := *l
	moved.thread, moved.callee = t, nil
	return &moved
}

// An activation is one execution of a function, which the rewritten script holds as %self.
type activation struct {
	goja.DynamicObject // never used: the script cannot reach %self

	caller *link
	thread *thread
	// trips holds the current trip of each loop that the function is in, the outermost first.
	trips []*link
	// list describes the items of the for…of that is about to begin.
	list Trip
	// call is the latest call that the function made.
	call *link
}

// within returns the innermost link around a point of the function.
func (a *activation) within(p *point) *link {
	if p.depth == 0 {
		return a.caller
	}
	return a.trips[p.depth-1]
}

// hooks lists the functions that a rewritten script calls.
var hooks = []struct {
	name string
	run  func(*scope, goja.FunctionCall) goja.Value
}{
	{"step", (*scope).step}, {"enter", (*scope).enter}, {"at", (*scope).at}, {"done", (*scope).done}, {"each", (*scope).each},
	{"save", (*scope).save}, {"restore", (*scope).restore},
	{"trip", (*scope).trip}, {"items", (*scope).items},
	{"wait", (*scope).wait}, {"return", (*scope).returning}, {"throw", (*scope).throwing},
	{"inspect", (*scope).inspect}, {"merging", (*scope).merging}, {"merged", (*scope).merged},
	{"use", (*scope).use}, {"dispose", (*scope).dispose}, {"generator", (*scope).generator},
}

// self returns the function that calls a hook. Since it runs, whatever it awaited has settled.
func (s *scope) self(call goja.FunctionCall) *activation {
	a := call.Arguments[0].Export().(*activation)
	s.run.resume(a.thread)
	return a
}

// locate returns the function that calls a hook, and a link for the point that it names.
func (s *scope) locate(call goja.FunctionCall) (*activation, *link) {
	a, p := s.self(call), &s.script.points[call.Arguments[1].ToInteger()]
	s.run.latest = &link{parent: a.within(p), scope: s, point: p, thread: a.thread}
	return a, s.run.latest
}

// step() begins a function that needs no %self.
func (s *scope) step(goja.FunctionCall) goja.Value {
	s.run.step()
	return goja.Undefined()
}

// enter(async) begins a function, and gives its %self.
func (s *scope) enter(call goja.FunctionCall) goja.Value {
	r := s.run
	r.step()
	a := &activation{caller: r.takeCall()}
	a.thread = a.caller.thread
	if call.Arguments[0].ToBoolean() {
		a.thread = r.fork(a.thread)
		a.caller.callee = a.thread
	}
	return r.vm.NewDynamicObject(a)
}

// at(self, point, lastArgument) announces the call that comes next.
func (s *scope) at(call goja.FunctionCall) goja.Value {
	a, l := s.locate(call)
	a.call, s.run.announced = l, l
	if l.point.promises {
		return s.run.watchExecutor(l, call.Arguments[2])
	}
	return call.Arguments[2]
}

// done(self, result) follows an announced call.
func (s *scope) done(call goja.FunctionCall) goja.Value {
	a, result := s.self(call), call.Arguments[1]
	s.run.finishCall(a.call, result)
	s.run.noteMade(result, a.call)
	a.call = nil
	return result
}

// each(self, point, callback) gives a callback for an array method that announces each of its calls.
func (s *scope) each(call goja.FunctionCall) goja.Value {
	a, l := s.locate(call)
	callback, ok := goja.AssertFunction(call.Arguments[2])
	if !ok {
		return call.Arguments[2]
	}
	r := s.run
	trip := Trip{Kind: Callback, Group: r.newGroup(), Index: -1}
	if l.point.sized {
		trip.Size, a.list = a.list.Size, Trip{}
	}
	return r.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		trip.Index++
		if trip.Index == 0 && !l.point.sized {
			trip.Size = max(lengthOf(call.Argument(l.point.itemArgument+2)), 0)
		}
		return must(r.invoke(l.item(trip, l.thread), callback, call.This, call.Arguments...))
	})
}

// save() gives the announced call, and restore(saved, result) announces it again.
func (s *scope) save(goja.FunctionCall) goja.Value {
	return s.run.vm.NewDynamicObject(&activation{call: s.run.announced})
}

func (s *scope) restore(call goja.FunctionCall) goja.Value {
	s.run.announced = call.Arguments[0].Export().(*activation).call
	return call.Arguments[1]
}

// trip(self, point) begins a trip of a loop.
func (s *scope) trip(call goja.FunctionCall) goja.Value {
	a, l := s.locate(call)
	s.run.step()
	depth := l.point.depth
	// Within one execution of a function, a loop can begin anew only in another trip of the loop around it.
	if depth < len(a.trips) && a.trips[depth].point == l.point && a.trips[depth].parent == l.parent {
		l.trip = a.trips[depth].trip
		l.trip.Index++
	} else {
		l.trip, a.list = a.list, Trip{}
		l.trip.Kind, l.trip.Group = cmp.Or(l.trip.Kind, l.point.kind), s.run.newGroup()
	}
	a.trips = append(a.trips[:depth], l)
	return goja.Undefined()
}

// items(self, list) comes before a for…of or Array.from. A loop over the numbers 0, 1, 2… or 1, 2, 3… only counts.
func (s *scope) items(call goja.FunctionCall) goja.Value {
	a, list := s.self(call), call.Arguments[1]
	a.list = Trip{}
	if object, ok := list.(*goja.Object); ok && goja.IsNumber(object.Get("length")) {
		a.list.Size = int(object.Get("length").ToInteger())
	}
	if items := s.run.itemsOf(list); len(items) > 0 && (counts(items, 0) || counts(items, 1)) {
		a.list.Kind = Loop
	}
	return list
}

func counts(items []goja.Value, from int) bool {
	for i, item := range items {
		if !goja.IsNumber(item) || item.ToFloat() != float64(from+i) {
			return false
		}
	}
	return true
}

// wait(self, value) gives the promise to await or return in place of value. Claude Code wraps it likewise, which takes
// turns of the microtask queue and so decides the order of calls.
func (s *scope) wait(call goja.FunctionCall) goja.Value {
	s.self(call).thread.awaited = call.Arguments[1]
	s.run.announced = nil
	if origin := s.run.origins[promiseOf(call.Arguments[1])]; origin != nil && origin.awaitsAnswer {
		// Such a promise cannot settle in this turn. So one that follows it takes as many ticks, and costs far less.
		return must(s.run.then(call.Arguments[1]))
	}
	promise, resolve, _ := s.run.vm.NewPromise()
	check(resolve(call.Arguments[1]))
	return s.run.vm.ToValue(promise)
}

// returning(self, point, value) notes a return statement of the top level.
func (s *scope) returning(call goja.FunctionCall) goja.Value {
	_, s.returned = s.locate(call)
	return call.Argument(2)
}

// throwing(self, point, value) notes a throw statement.
func (s *scope) throwing(call goja.FunctionCall) goja.Value {
	_, l := s.locate(call)
	s.run.noteThrow(call.Arguments[2], l)
	return call.Arguments[2]
}

// use(resources, value) adds the value of a using declaration to those of its block.
func (s *scope) use(call goja.FunctionCall) goja.Value {
	r, resources, value := s.run, call.Arguments[0].(*goja.Object), call.Arguments[1]
	if isNullish(value) {
		return value
	}
	if _, ok := goja.AssertFunction(value.ToObject(r.vm).GetSymbol(symbolDispose)); !ok {
		panic(r.vm.NewTypeError("@@dispose must be callable"))
	}
	check(resources.Set(resources.Get("length").String(), value))
	return value
}

// dispose(resources) disposes of them all, the last first, and then throws the last error that this raised.
func (s *scope) dispose(call goja.FunctionCall) goja.Value {
	var failure error
	for _, resource := range slices.Backward(s.run.itemsOf(call.Arguments[0])) {
		if dispose, ok := goja.AssertFunction(resource.ToObject(s.run.vm).GetSymbol(symbolDispose)); ok {
			if _, err := dispose(resource); err != nil {
				failure = err
			}
		}
	}
	check(failure)
	return goja.Undefined()
}

// takeCall returns the call that has reached a function. A getter, a tagged template or a callback of a built-in comes
// unannounced, and gets a link with no site.
func (r *Run) takeCall() *link {
	l := r.announced
	r.announced = nil
	if l == nil {
		return &link{scope: r.latest.scope, thread: r.latest.thread}
	}
	return l
}

// finishCall notes that the promise which a call gave is that of the async function which it started.
func (r *Run) finishCall(l *link, result goja.Value) {
	r.announced = nil
	r.finishedCalls++
	if l != nil && l.callee != nil {
		r.setOrigin(result, l.callee)
	}
}

// invoke calls a function of the script on behalf of a link.
func (r *Run) invoke(l *link, function goja.Callable, this goja.Value, arguments ...goja.Value) (goja.Value, error) {
	r.announced, r.latest = l, l
	result, err := function(this, arguments...)
	r.finishCall(l, result)
	return result, err
}

func (r *Run) newGroup() int {
	r.groups++
	return r.groups
}
