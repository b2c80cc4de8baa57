package engine

import (
	"sync"

	"github.com/dop251/goja"
)

// Go code waits for a promise through this function, as that costs a fraction of what then() does.
var waiterProgram = sync.OnceValue(func() *goja.Program {
	return goja.MustCompile("await.js", `((proceed, settled) => async (waiting, value, isObject, threw, ticks) => {
		try {
			if (isObject) value = await value; else await settled;
		} catch (error) {
			value = error, threw = true;
		}
		while (ticks-- > 0) await settled;
		proceed(waiting, value, threw);
	})`, true)
})

// A continuation is Go code that waits for a value to settle.
type continuation struct {
	goja.DynamicObject // never used: only the waiter holds it

	thread *thread
	next   func(result goja.Value, threw bool)
}

func (r *Run) defineWaiter() {
	settled, resolve, _ := r.vm.NewPromise()
	check(resolve(goja.Undefined()))
	proceed := r.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		c := call.Argument(0).Export().(*continuation)
		r.resume(c.thread)
		c.next(call.Argument(1), call.Argument(2).ToBoolean())
		return goja.Undefined()
	})
	bind, _ := goja.AssertFunction(must(r.vm.RunProgram(waiterProgram())))
	r.waiter, _ = goja.AssertFunction(must(bind(goja.Undefined(), proceed, r.vm.ToValue(settled))))
}

// await has thread t wait for a value as an await in Claude Code's own code would, then for that many more turns of
// the microtask queue, and then calls next. If threw is set, the value is an exception that is already known.
func (r *Run) await(t *thread, value goja.Value, threw bool, ticks int, next func(result goja.Value, threw bool)) {
	t.awaited = value
	waiting := r.vm.NewDynamicObject(&continuation{thread: t, next: next})
	must(r.waiter(goja.Undefined(), waiting, value, r.vm.ToValue(!threw && is[*goja.Object](value)), r.vm.ToValue(threw), r.vm.ToValue(ticks)))
}
