package engine

import (
	_ "embed"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dop251/goja"
)

var symbolDispose = goja.NewSymbol("Symbol.dispose")

func (r *Run) define(name string, value any) {
	check(r.vm.GlobalObject().DefineDataProperty(name, r.vm.ToValue(value), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// defineGlobals gives the script what Claude Code gives it, and takes away what Claude Code takes away.
func (r *Run) defineGlobals() {
	vm := r.vm
	codec := vm.Get("JSON").(*goja.Object)
	r.stringify, _ = goja.AssertFunction(codec.Get("stringify"))
	r.defineWaiter()
	r.watchPromises()

	r.define("agent", r.agent)
	r.define("parallel", r.parallel)
	r.define("pipeline", r.pipeline)
	r.define("workflow", r.workflow)
	r.define("phase", r.setPhase)
	r.define("log", r.logger(func(call goja.FunctionCall) string { return plainText(call.Argument(0)) }))
	r.define("console", r.newConsole())
	r.define("budget", r.newBudget())
	r.define("setTimeout", r.setTimeout)
	r.define("clearTimeout", r.clearTimeout)
	check(vm.GlobalObject().Delete("GoError"))

	vm.SetTimeSource(func() time.Time {
		panic(r.newError("Error", "Date.now() / new Date() are unavailable in workflow scripts (breaks resume)."))
	})
	vm.SetRandSource(func() float64 {
		panic(r.newError("Error", "Math.random() is unavailable in workflow scripts (breaks resume)."))
	})
	r.forbidCode()
}

// forbidCode keeps the script from compiling text, which would run without hooks and so without limits.
func (r *Run) forbidCode() {
	refuse := r.vm.ToValue(func(goja.ConstructorCall) *goja.Object {
		panic(r.newError("EvalError", "Code generation from strings disallowed for this context"))
	}).(*goja.Object)
	check(refuse.Set("prototype", refuse.Prototype()))
	r.define("eval", refuse)
	r.define("Function", refuse)
	for _, function := range r.itemsOf(must(r.vm.RunProgram(functionKinds()))) {
		check(function.(*goja.Object).Prototype().DefineDataProperty("constructor", refuse, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
}

var functionKinds = sync.OnceValue(func() *goja.Program {
	return goja.MustCompile("", "[function () {}, async function () {}, function* () {}]", true)
})

func (r *Run) newError(kind, message string) *goja.Object {
	object, err := r.vm.New(r.vm.Get(kind), r.vm.ToValue(message))
	check(err)
	return object
}

func (r *Run) setPhase(call goja.FunctionCall) goja.Value {
	if !r.takeCall().scope.isChild() {
		r.phase = plainText(call.Argument(0))
	}
	return goja.Undefined()
}

// logger returns a function that logs a line made from its arguments.
func (r *Run) logger(line func(goja.FunctionCall) string) func(goja.FunctionCall) goja.Value {
	return func(call goja.FunctionCall) goja.Value {
		prefix := ""
		if s := r.takeCall().scope; s.isChild() {
			prefix = "[" + s.name + "] "
		}
		r.log(prefix+line(call), true)
		return goja.Undefined()
	}
}

func (r *Run) newConsole() *goja.Object {
	console := r.vm.NewObject()
	for _, level := range [][2]string{{"log"}, {"info"}, {"debug"}, {"error", "[error] "}, {"warn", "[warn] "}} {
		check(console.Set(level[0], r.logger(func(call goja.FunctionCall) string {
			words := make([]string, len(call.Arguments))
			for i, value := range call.Arguments {
				words[i] = r.consoleText(value)
			}
			return level[1] + strings.Join(words, " ")
		})))
	}
	return console
}

func (r *Run) consoleText(value goja.Value) string {
	if object, ok := value.(*goja.Object); goja.IsString(value) || ok && object.ClassName() == "Error" {
		return value.String()
	}
	text := plainText(value)
	_ = r.vm.Try(func() { text = string(r.toJSON(value)) }) // a value with no JSON keeps its plain text
	return text
}

func (r *Run) newBudget() *goja.Object {
	budget, total, limit := r.vm.NewObject(), goja.Null(), math.Inf(1)
	if r.options.Budget > 0 {
		total, limit = r.vm.ToValue(r.options.Budget), float64(r.options.Budget)
	}
	check(budget.Set("total", total))
	check(budget.Set("spent", func(goja.FunctionCall) goja.Value {
		r.readBudget = true
		return r.vm.ToValue(r.spent)
	}))
	check(budget.Set("remaining", func(goja.FunctionCall) goja.Value {
		r.readBudget = true
		return r.vm.ToValue(max(limit-float64(r.spent), 0))
	}))
	return budget
}

//go:embed extras.js
var extrasSource string

var extras = sync.OnceValue(func() *goja.Program { return goja.MustCompile("extras.js", extrasSource, true) })

// namesExtras tells whether a script may need extras.js, which takes time to load.
func namesExtras(source string) bool {
	return slices.ContainsFunc([]string{"Intl", "toLocale", "localeCompare", "fromAsync", "dispose"}, func(name string) bool {
		return strings.Contains(source, name)
	})
}

func (r *Run) defineExtras() {
	if !r.hasExtras {
		r.hasExtras = true
		define, _ := goja.AssertFunction(must(r.vm.RunProgram(extras())))
		must(define(goja.Undefined(), symbolDispose))
	}
}
