package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/dop251/goja"
)

// The turns of the microtask queue that Claude Code takes between two stages, and after the last job of a fan-out.
// With the turn of the event loop before the first job, they decide the order of calls in branches that run side by side.
const (
	ticksBetweenStages = 2
	ticksAfterParallel = 9
	ticksAfterPipeline = 10
)

// A fanOut is one call of parallel() or pipeline().
type fanOut struct {
	run     *Run
	name    string
	call    *link
	promise *deferred
	trip    Trip
	ticks   int
	results []goja.Value
	// failures holds the log line of each job that threw. They are logged at the end, in the order of the jobs.
	failures  []string
	left      int
	waitedFor callSet
	// chains holds the chain of keys of each job. All go on from branchedAt.
	chains     []chain
	branchedAt *chainEntry
}

func (r *Run) newFanOut(name string, kind TripKind, ticks int) *fanOut {
	f := &fanOut{run: r, name: name, call: r.takeCall(), trip: Trip{Kind: kind}, ticks: ticks}
	// The mark is left even by a call that then throws.
	f.branchedAt = r.chainOf(f.call).add(chainEntry{mark: name + "\x00fork"}).previous
	return f
}

func (r *Run) parallel(call goja.FunctionCall) goja.Value {
	f := r.newFanOut("parallel", Parallel, ticksAfterParallel)
	return r.promised(f.call, func(p *deferred) {
		jobs := f.listed(call.Argument(0), "parallel() expects an array of functions")
		functions := f.functions(jobs, "parallel() expects an array of functions, not promises. Wrap each call: () => agent(...)")
		f.start(p, len(jobs), func(jobs []*link) {
			for i, job := range jobs {
				f.attempt(job, functions[i], nil, 0, func(result goja.Value) { f.finishJob(job, result) })
			}
		})
	})
}

func (r *Run) pipeline(call goja.FunctionCall) goja.Value {
	f := r.newFanOut("pipeline", Pipeline, ticksAfterPipeline)
	return r.promised(f.call, func(p *deferred) {
		items := f.listed(call.Argument(0), "pipeline() expects an array as the first argument")
		var stages []goja.Callable
		if len(items) > 0 {
			stages = f.functions(call.Arguments[1:], "pipeline() stages must be functions: pipeline(items, item => ..., result => ...)")
		}
		f.start(p, len(items), func(jobs []*link) { f.awaitItems(jobs, stages, items) })
	})
}

// awaitItems starts each job of a pipeline once its item has settled. Items that are no promises all take one tick.
func (f *fanOut) awaitItems(jobs []*link, stages []goja.Callable, items []goja.Value) {
	if !slices.ContainsFunc(items, func(item goja.Value) bool { return promiseOf(item) != nil }) {
		f.run.await(jobs[0].thread, goja.Undefined(), false, 0, func(goja.Value, bool) {
			for i, job := range jobs {
				f.runStage(job, stages, items[i], items[i])
			}
		})
		return
	}
	for i, job := range jobs {
		f.run.await(job.thread, items[i], false, 0, func(value goja.Value, threw bool) {
			if threw {
				f.failJob(job, value)
			} else {
				f.runStage(job, stages, items[i], value)
			}
		})
	}
}

// runStage takes an item through the stage that its job names, and those after it.
func (f *fanOut) runStage(job *link, stages []goja.Callable, item, value goja.Value) {
	if len(stages) == 0 || goja.IsNull(value) {
		f.finishJob(job, value)
		return
	}
	ticks := ticksBetweenStages
	if len(stages) == 1 {
		ticks = 0
	}
	f.attempt(job, stages[0], []goja.Value{value, item, f.run.vm.ToValue(job.trip.Index)}, ticks, func(result goja.Value) {
		next := job.on(job.thread)
		next.trip.Stage++
		f.runStage(next, stages[1:], item, result)
	})
}

func (f *fanOut) listed(value goja.Value, complaint string) []goja.Value {
	if lengthOf(value) < 0 {
		panic(f.run.newFailure(f.call, "TypeError", complaint))
	}
	f.run.checkLength(lengthOf(value), f.call)
	if lengthOf(value) > 0 {
		f.run.checkCaps(f.call)
	}
	return f.run.itemsOf(value)
}

func (f *fanOut) functions(values []goja.Value, complaint string) []goja.Callable {
	functions := make([]goja.Callable, len(values))
	for i, value := range values {
		function, ok := goja.AssertFunction(value)
		if !ok {
			panic(f.run.newFailure(f.call, "TypeError", complaint))
		}
		functions[i] = function
	}
	return functions
}

// start begins all jobs in the next turn of the event loop.
func (f *fanOut) start(p *deferred, size int, begin func(jobs []*link)) {
	r := f.run
	f.promise, f.left, f.results, f.failures = p, size, make([]goja.Value, size), make([]string, size)
	f.trip.Group, f.trip.Size = r.newGroup(), size
	f.chains = make([]chain, size)
	for i := range f.chains {
		f.chains[i].last = f.branchedAt
		f.chains[i].add(chainEntry{mark: f.name + "\x00slot:" + strconv.Itoa(i)})
	}
	r.later(p.thread, func() {
		if size == 0 {
			f.finish()
			return
		}
		jobs := make([]*link, size)
		for i := range jobs {
			f.trip.Index = i
			jobs[i] = f.call.item(f.trip, r.fork(p.thread))
			jobs[i].chain = &f.chains[i]
		}
		begin(jobs)
	})
}

// attempt calls a function for a job, and unless it throws, next with its result after that many ticks.
func (f *fanOut) attempt(job *link, function goja.Callable, arguments []goja.Value, ticks int, next func(goja.Value)) {
	r := f.run
	if r.options.Holds != nil {
		trip := job.trip
		trip.Place = job.place()
		if r.options.Holds(trip) {
			return
		}
	}
	r.step()
	value, err := r.invoke(job, function, goja.Undefined(), arguments...)
	if thrown := thrownBy(err); thrown != nil {
		value = thrown
	}
	r.await(job.thread, value, err != nil, ticks, func(result goja.Value, threw bool) {
		if threw {
			f.failJob(job, result)
		} else {
			next(result)
		}
	})
}

func (f *fanOut) failJob(job *link, thrown goja.Value) {
	r := f.run
	failed := FailedJob{Throw: r.describe(thrown)}
	failed.Job, failed.Trips = job.unwind()
	failed.Cause = failed.Call
	if failed.Cause < 0 {
		failed.Cause = job.thread.after.last()
	}
	if len(r.failedJobs) < maxLogs {
		r.failedJobs = append(r.failedJobs, failed)
	}
	f.failures[job.trip.Index] = fmt.Sprintf("%s[%d] failed: %s", f.name, job.trip.Index, cmp.Or(failed.Message, "<non-string error>"))
	f.finishJob(job, goja.Null())
}

func (f *fanOut) finishJob(job *link, result goja.Value) {
	f.results[job.trip.Index] = result
	f.waitedFor.join(&job.thread.after)
	f.left--
	if f.left == 0 {
		f.run.await(job.thread, goja.Undefined(), false, f.ticks-1, func(goja.Value, bool) { f.finish() })
	}
}

func (f *fanOut) finish() {
	for _, line := range f.failures {
		if line != "" {
			f.run.log(line, false)
		}
	}
	if len(f.chains) > 0 {
		join := chainEntry{mark: f.name + "\x00join"}
		for _, c := range f.chains {
			join.joined = append(join.joined, c.last)
		}
		f.run.chainOf(f.call).add(join)
	}
	f.promise.thread.after.join(&f.waitedFor)
	f.promise.try(func() { check(f.promise.resolve(f.run.clone(f.run.newArray(f.results), f.call))) })
}
