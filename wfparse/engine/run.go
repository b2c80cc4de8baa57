package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
)

// MaxAgents is the number of calls after which agent() throws.
const MaxAgents = 1000

const (
	defaultConcurrency = 16
	defaultSteps       = 2_000_000
	defaultTime        = 2 * time.Second
	maxDepth           = 4000
	maxLogs            = 10_000
	maxReads           = 200
)

// Options sets up a run. The zero value is a run with no arguments and no children.
type Options struct {
	// Args is the JSON of args. Nil leaves args undefined.
	Args json.RawMessage
	// Child finds the script for workflow(name), or for workflow({scriptPath}) if isPath is set. Its error is thrown
	// at the call. If it returns no script and no error, or is nil, the child is taken to return {}; see Run.Assumed.
	Child func(reference string, isPath bool) (*Script, error)
	// Budget is budget.total in tokens. Zero is no budget.
	Budget int
	// Concurrency is the number of agents that run at a time; see Run.Running. The default is 16.
	Concurrency int
	// MaxSteps bounds the function calls and loop trips of the whole run. The default is 2,000,000.
	MaxSteps int
	// MaxTime bounds the time spent in the script over the whole run. The default is 2 s.
	MaxTime time.Duration
	// Holds, if set, picks jobs of parallel() and pipeline() that never start, for a caller that needs only the others.
	Holds func(job Trip) bool
	// Reuse is set for a run that a rewind made. It changes the keys of the calls, and nothing that the script sees.
	Reuse *Reuse
}

// A Run is one execution of a script. It is not safe for concurrent use, and needs no closing.
// The slices that it returns are its own, and must not be changed.
type Run struct {
	options Options
	vm      *goja.Runtime
	// The built-ins as they were before the script could change them.
	then, stringify goja.Callable
	waiter          goja.Callable
	hasExtras       bool

	calls, pending []*Call
	pendingShared  bool // a caller may hold pending
	logs           []Log
	failedJobs     []FailedJob
	assumed        []Site
	ending         *Ending
	phase          string
	chain          chain
	spent          int
	readBudget     bool
	capped         bool
	scopes         []*scope
	childRuns      map[string]int
	repeats        map[string]int // the calls with each prompt, counted only for Options.Reuse

	// The event loop. A turn runs one task, and then the microtasks that follow from it.
	tasks   []task
	timers  timers
	current func()
	turn    int
	trigger callSet

	steps    int
	deadline time.Time
	timeLeft time.Duration
	stopped  bool

	// announced is the call that is about to reach a function, and latest the link that the script passed last.
	announced, latest     *link
	groups, finishedCalls int
	origins               map[*goja.Promise]*thread
	lastDirect            struct {
		set   callSet
		calls []int
	}

	watched map[*goja.Object]*watchedObject
	texts   map[string][]*Call
	// childTexts holds the latest child workflow that returned each text.
	childTexts map[string]*Child
	looks      map[look]bool
	copied     []copiedField
	merges     int

	thrown     map[any]throwOrigin
	lastThrows map[any]*link
	madeErrors map[*goja.Object]bool
}

// A task is work that waits for a turn of the event loop, with the calls that it follows.
type task struct {
	run   func()
	after callSet
}

// Start runs the script until it ends or needs an answer.
func (s *Script) Start(options Options) *Run {
	options.Concurrency = cmp.Or(options.Concurrency, defaultConcurrency)
	options.MaxSteps = cmp.Or(options.MaxSteps, defaultSteps)
	r := &Run{
		options: options, vm: goja.New(), timeLeft: cmp.Or(options.MaxTime, defaultTime),
		origins: map[*goja.Promise]*thread{}, watched: map[*goja.Object]*watchedObject{}, texts: map[string][]*Call{},
		thrown: map[any]throwOrigin{}, lastThrows: map[any]*link{}, madeErrors: map[*goja.Object]bool{},
		childRuns: map[string]int{}, looks: map[look]bool{}, childTexts: map[string]*Child{},
	}
	r.vm.SetMaxCallStackSize(maxDepth)
	r.define(turnFunction, func(goja.FunctionCall) goja.Value {
		r.current()
		return goja.Undefined()
	})
	main := &scope{run: r, script: s}
	r.latest = &link{scope: main, thread: &thread{}}
	r.advance(task{run: func() {
		r.defineGlobals()
		args := goja.Undefined()
		if options.Args != nil {
			args = r.fromJSON(options.Args)
		}
		r.define("args", args)
		t := r.latest.thread
		r.await(t, main.start(r.latest, args), false, 0, func(result goja.Value, threw bool) { r.finish(main, t, result, threw) })
	}})
	return r
}

// Calls returns every call of agent() so far, in order.
func (r *Run) Calls() []*Call { return r.calls }

// Pending returns the calls that have no answer yet, in order. A script can end and leave some.
// The slice stays as it is when calls are answered.
func (r *Run) Pending() []*Call {
	r.pendingShared = true
	return slices.Clip(r.pending)
}

// Running returns the pending calls whose agents Claude Code would have started. The others wait in its queue.
func (r *Run) Running() []*Call { return r.Pending()[:min(len(r.pending), r.options.Concurrency)] }

// Logs returns the first 10,000 lines of the log.
func (r *Run) Logs() []Log { return r.logs }

// FailedJobs returns the first 10,000 jobs that threw, in the order in which they did.
func (r *Run) FailedJobs() []FailedJob { return r.failedJobs }

// Assumed returns the calls of workflow() whose script was not found, and that were taken to return {}.
func (r *Run) Assumed() []Site { return r.assumed }

// ReadBudget tells whether the script asked what it had spent, and so may depend on the tokens of its answers.
func (r *Run) ReadBudget() bool { return r.readBudget }

// Capped tells whether the script tried to call more than MaxAgents agents.
func (r *Run) Capped() bool { return r.capped }

// Steps returns the number of steps taken; see Options.MaxSteps.
func (r *Run) Steps() int { return r.steps }

// Ending tells how the script ended. It is nil until then.
func (r *Run) Ending() *Ending { return r.ending }

// Answer settles a pending call, and runs the script until it ends or needs another answer.
// It does nothing for a call that is not pending. After the ending it only marks the call.
func (r *Run) Answer(c *Call, answer Answer) {
	at, found := slices.BinarySearchFunc(r.pending, c.Index, func(c *Call, index int) int { return c.Index - index })
	if !found || r.pending[at] != c {
		return
	}
	switch {
	case at == 0:
		r.pending = r.pending[1:]
	case r.pendingShared:
		r.pending, r.pendingShared = slices.Concat(r.pending[:at], r.pending[at+1:]), false
	default:
		r.pending = slices.Delete(r.pending, at, at+1)
	}
	r.spent += answer.Tokens
	switch {
	case answer.Throw != "":
		c.State, c.Error = Thrown, answer.Throw
	case answer.Value == nil || string(answer.Value) == "null":
		c.State = Died
	default:
		c.State = Answered
	}
	c.promise.thread.after.add(c.Index)
	r.advance(task{after: c.promise.thread.after, run: func() { r.settle(c, answer.Value) }})
}

// FireTimer lets time pass until the next timer fires, and tells whether there was one. Agents take no time here, so
// timers fire by themselves only when no call is pending.
func (r *Run) FireTimer() bool {
	if r.ending != nil || len(r.timers.waiting) == 0 {
		return false
	}
	r.advance(r.timers.next())
	return true
}

// advance runs a task, and then the event loop until only answers can move the script on.
func (r *Run) advance(first task) {
	if r.ending != nil {
		return
	}
	r.deadline = time.Now().Add(r.timeLeft)
	r.tasks = append(r.tasks, first)
	for r.ending == nil {
		switch {
		case len(r.tasks) > 0:
			next := r.tasks[0]
			r.tasks = r.tasks[1:]
			r.takeTurn(next)
		case len(r.pending) > 0:
			r.timeLeft = time.Until(r.deadline)
			return
		case len(r.timers.waiting) > 0:
			r.takeTurn(r.timers.next())
		default:
			r.ending = &Ending{Kind: Stuck, Site: r.latest.site()}
		}
	}
}

// later queues work for a turn of its own, after what thread t has waited for.
func (r *Run) later(t *thread, work func()) {
	r.tasks = append(r.tasks, task{run: work, after: t.after})
}

// goja runs microtasks whenever its stack empties, which includes the end of each call from Go. So that they
// run only at the end of a turn, the turn is called by a program, which stays on the stack until they are done.
const turnFunction = "%turn"

var turnProgram = sync.OnceValue(func() *goja.Program {
	program, err := goja.CompileAST(&ast.Program{Body: []ast.Statement{&ast.ExpressionStatement{Expression: hookCall(1, "turn")}}}, true)
	check(err)
	return program
})

func (r *Run) takeTurn(t task) {
	defer func() {
		// goja has faults of its own, which must end only the run.
		if cause := recover(); cause != nil {
			r.fail(Throw{Name: "InternalError", Message: fmt.Sprint(cause), Call: -1})
		}
	}()
	r.turn++
	r.current, r.trigger, r.announced = t.run, t.after, nil
	r.step()
	_, err := r.vm.RunProgram(turnProgram())
	if overflow, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		r.fail(Throw{Name: "RangeError", Message: stackOverflow, Site: r.innermost(overflow.Stack()), Call: -1})
	} else if exception, ok := errors.AsType[*goja.Exception](err); ok {
		r.fail(r.describe(exception.Value()))
	}
}

// step counts a function call or a trip, and stops a script that is past a limit.
func (r *Run) step() {
	r.steps++
	if r.stopped || r.steps <= r.options.MaxSteps && (r.steps%32 != 0 || time.Now().Before(r.deadline)) {
		return
	}
	r.stopped = true
	r.vm.Interrupt(nil)
	if r.ending == nil {
		r.ending = &Ending{Kind: OutOfTime, Site: r.runningAt()}
		if r.steps > r.options.MaxSteps {
			r.ending.Kind = OutOfSteps
		}
	}
}

// runningAt returns the site of the loop with the most trips around the code that runs, or else that of the latest call.
func (r *Run) runningAt() Site {
	var longest *link
	for l := r.latest; l != nil; l = l.parent {
		if (l.trip.Kind == Loop || l.trip.Kind == ListLoop) && (longest == nil || l.trip.Index > longest.trip.Index) {
			longest = l
		}
	}
	if longest == nil {
		return r.latest.site()
	}
	return append(longest.site(), longest.place())
}

func (r *Run) fail(throw Throw) {
	if r.ending == nil {
		r.ending = &Ending{Kind: Threw, Throw: &throw, Site: throw.Site, WaitedFor: r.direct(r.trigger)}
	}
}

// finish ends the run with what the main script returned or threw.
func (r *Run) finish(main *scope, t *thread, result goja.Value, threw bool) {
	ending := &Ending{Kind: Returned, Site: main.returned.site()}
	if !threw {
		exception := r.vm.Try(func() {
			if isFunction(result) {
				panic(r.newFailure(main.returned, "Error", "workflow result cannot be a function"))
			}
			ending.Result = r.toJSON(r.clone(result, main.returned))
		})
		if exception != nil {
			result, threw = exception.Value(), true
		}
	}
	if threw {
		throw := r.describe(result)
		ending = &Ending{Kind: Threw, Throw: &throw, Site: throw.Site}
		if last := r.lastThrows[throwKey(result)]; last != nil {
			ending.Site = last.site()
		}
	}
	ending.WaitedFor = r.direct(t.after)
	if r.ending == nil {
		r.ending = ending
	}
}

func (r *Run) log(text string, byScript bool) {
	if len(r.logs) < maxLogs {
		r.logs = append(r.logs, Log{Text: text, Before: len(r.calls), ByScript: byScript})
	}
}

// promised returns a promise that work settles, on a thread of its own. What work throws rejects it, as Claude Code's
// functions never throw directly.
func (r *Run) promised(l *link, work func(p *deferred)) goja.Value {
	promise, resolve, reject := r.vm.NewPromise()
	p := &deferred{run: r, thread: r.fork(l.thread), resolve: resolve, reject: reject}
	r.origins[promise] = p.thread
	p.try(func() { work(p) })
	return r.vm.ToValue(promise)
}

// A deferred is the promise of a call of agent(), parallel(), pipeline() or workflow().
type deferred struct {
	run             *Run
	thread          *thread
	resolve, reject func(any) error
}

// try rejects the promise with what work throws. The rejection takes a turn to arrive.
func (p *deferred) try(work func()) {
	if exception := p.run.vm.Try(work); exception != nil {
		p.run.later(p.thread, func() { check(p.reject(exception.Value())) })
	}
}
