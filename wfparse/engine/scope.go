package engine

import (
	"cmp"
	"fmt"

	"github.com/dop251/goja"
)

// ChildPhase begins the phase of every agent of a child workflow.
const ChildPhase = "▸ "

// A scope is one execution of the main script or of a child.
type scope struct {
	run    *Run
	script *Script
	// reference is what workflow() was given, name is the child's own, and phase is that of its agents.
	reference, name, phase string
	// returned is the return statement that ended the top level.
	returned *link
	// child is nil for the main script.
	child *Child
}

func (s *scope) isChild() bool { return s.phase != "" }

// start runs the script up to its first await, and returns the promise of its result.
func (s *scope) start(caller *link, args goja.Value) goja.Value {
	r := s.run
	r.scopes = append(r.scopes, s)
	if s.script.needsExtras {
		r.defineExtras()
	}
	arguments := make([]goja.Value, 0, len(hooks)+1)
	for _, hook := range hooks {
		arguments = append(arguments, r.vm.ToValue(func(call goja.FunctionCall) goja.Value { return hook.run(s, call) }))
	}
	bind, _ := goja.AssertFunction(must(r.vm.RunProgram(s.script.program)))
	body, _ := goja.AssertFunction(must(bind(goja.Undefined(), append(arguments, args)...)))
	return must(r.invoke(caller, body, r.vm.GlobalObject()))
}

func (r *Run) workflow(call goja.FunctionCall) goja.Value {
	l := r.takeCall()
	return r.promised(l, func(p *deferred) {
		child := r.findChild(l, call.Argument(0))
		if child == nil {
			r.assumed = append(r.assumed, l.site())
			r.later(p.thread, func() { check(p.resolve(r.vm.NewObject())) })
			return
		}
		args := r.clone(call.Argument(1), l)
		r.later(p.thread, func() {
			child.choosePhase()
			r.log(ChildPhase+"running dynamic workflow "+child.name, false)
			r.await(p.thread, child.start(l.on(p.thread), args), false, 0, func(result goja.Value, threw bool) {
				p.try(func() { child.finish(l, p, result, threw) })
			})
		})
	})
}

// findChild returns a scope for the script that workflow() names, or nil if that is not known.
func (r *Run) findChild(l *link, target goja.Value) *scope {
	if l.scope.isChild() {
		panic(r.newFailure(l, "Error", "workflow() cannot be called from within a child workflow — nesting is limited to one level. "+
			"Inline the inner script or call its agents directly."))
	}
	object, isPath := target.(*goja.Object)
	if isPath {
		target = object.Get("scriptPath")
	}
	if !goja.IsString(target) {
		panic(r.newFailure(l, "TypeError", "workflow() expects a workflow name (string) or {scriptPath: string}"))
	}
	if r.options.Child == nil {
		return nil
	}
	script, err := r.options.Child(target.String(), isPath)
	if err != nil {
		panic(r.newFailure(l, "Error", err.Error()))
	}
	if script == nil {
		return nil
	}
	return &scope{run: r, script: script, reference: target.String(), name: cmp.Or(script.name, target.String()), child: &Child{}}
}

// choosePhase numbers the phase of a child that has run before.
func (s *scope) choosePhase() {
	s.run.childRuns[s.name]++
	s.phase = ChildPhase + s.name
	if count := s.run.childRuns[s.name]; count > 1 {
		s.phase += fmt.Sprint(" #", count)
	}
}

// finish hands a child's result or error to its parent.
func (s *scope) finish(call *link, p *deferred, result goja.Value, threw bool) {
	r := s.run
	if !threw {
		result = r.watchResult(s.child, r.clone(result, call))
		r.log(ChildPhase+s.name+" done", false)
		check(p.resolve(result))
		return
	}
	throw := r.describe(result)
	failure := r.newFailure(call, cmp.Or(throw.Name, "Error"), throw.Message)
	if len(throw.Site) == 1 && throw.Site[0].Script != "" {
		throw.Site = append(call.site(), throw.Site...)
	}
	r.thrown[failure] = throwOrigin{site: throw.Site, deliberate: throw.Deliberate, call: throw.Call}
	r.log(fmt.Sprintf("%s%s failed: %s", ChildPhase, s.name, failure.String()), false)
	panic(failure)
}
