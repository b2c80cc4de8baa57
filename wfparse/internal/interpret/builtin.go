package interpret

import (
	"math"
	"strings"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// callBuiltin interprets a call of a global: the workflow API, and what of JavaScript's own can carry labels or jobs.
func (ip *interpreter) callBuiltin(name value.Builtin, args []value.Value, site ast.Expression) value.Value {
	first := value.Argument(args, 0)
	switch name {
	case "agent":
		return ip.agent(first, value.Argument(args, 1), site)
	case "workflow":
		return ip.workflow(first, value.Argument(args, 1), site)
	case "phase":
		ip.phases.set(first, ip.child != nil)
		return value.Undefined{}
	case "parallel":
		return ip.parallel(first, site)
	case "pipeline":
		return ip.pipeline(first, args[min(1, len(args)):], site)
	case "Promise.all", "Promise.allSettled", "Promise.race", "Promise.any":
		return ip.jobs.promiseAll(first, name == "Promise.all")
	case "Promise.resolve":
		return ip.jobs.promiseOf(first)
	case "setTimeout", "queueMicrotask":
		ip.jobs.spawn(nil, func() value.Value { return ip.callBack(first, site) })
	case "eval", "Function":
		ip.findings.Fail(finding.UnsupportedControlFlow, calleePosition(site), "code that is built from text cannot be followed")
	case "String":
		if value.MayBeText(first) || value.IsConstant(first) {
			return value.Join("", first)
		}
		return value.OriginOnly(first)
	case "Boolean":
		if truth, known := value.TruthOf(first); known {
			return truth
		}
		return value.OriginOnly(first)
	case "Number", "parseInt", "Math.floor", "Math.ceil", "Math.round":
		if n, ok := first.(float64); ok && n == math.Trunc(n) {
			return n
		}
	case "Math.min", "Math.max":
		a, firstKnown := first.(float64)
		if b, ok := value.Argument(args, 1).(float64); ok && firstKnown && len(args) == 2 && name == "Math.min" {
			return min(a, b)
		} else if ok && firstKnown && len(args) == 2 {
			return max(a, b)
		}
	case "Object.freeze":
		return first
	case "Object.keys", "Object.values", "Object.entries":
		return ip.memory.Entries(first, strings.TrimPrefix(string(name), "Object."))
	case "Object.assign":
		return ip.memory.Assign(first, args[min(1, len(args)):])
	case "Object.fromEntries":
		return &value.Object{Rest: value.Union(ip.memory.Member(ip.memory.Element(first), "1"), value.Anything)}
	case "Array":
		return ip.memory.ListOfLength(first)
	case "Array.from":
		return ip.arrayFrom(first, value.Argument(args, 1), site)
	case "Array.isArray":
		if _, isList := first.(*value.List); isList || value.IsConstant(first) {
			return isList
		}
	case "Error", "TypeError", "RangeError":
		failure := &value.Object{Rest: value.Anything}
		failure.Put("message", first, ip.memory.Region.Iteration)
		return failure
	case "log", "console.log", "JSON.stringify", "Object.hasOwn", "resolve":
	default:
		ip.escapes.passToUnknown(args, site)
	}
	return &value.Unknown{Name: value.NameOf(first)}
}

// callBack calls v if it can be a function.
func (ip *interpreter) callBack(v value.Value, site ast.Expression, args ...value.Value) value.Value {
	if !value.HoldsCode(v, 0) && !value.IsBuiltin(v) {
		return value.Anything
	}
	// In return pipeline(…), what a stage returns goes to the next stage, and does not end the run.
	if ip.finalCall == site {
		ip.finalCall = nil
	}
	return ip.call(v, args, value.Undefined{}, site)
}

func (ip *interpreter) arrayFrom(source, mapper value.Value, site ast.Expression) value.Value {
	if like, ok := source.(*value.Object); ok {
		source = ip.memory.ListOfLength(ip.memory.Member(like, "length"))
	}
	if mapper != (value.Undefined{}) {
		return ip.mapList(source, mapper, site)
	}
	return ip.memory.Derive(source, ip.memory.ItemsOf(source))
}

func (ip *interpreter) construct(e *ast.NewExpression) value.Value {
	class, args := ip.eval(e.Callee), ip.arguments(e.ArgumentList)
	if own, ok := class.(*value.Object); ok && own.Class != nil {
		return ip.instantiate(own, args, e)
	}
	first := value.Argument(args, 0)
	switch class {
	case value.Builtin("Set"):
		set := ip.memory.Derive(first, ip.memory.ItemsOf(first))
		set.Mutated = true
		return set
	case value.Builtin("Map"):
		return &value.Object{IsMap: true, Rest: value.Union(ip.memory.Member(ip.memory.Element(first), "1"), value.Anything)}
	case value.Builtin("Promise"):
		return ip.jobs.spawn(nil, func() value.Value {
			jobs := ip.jobs.count()
			ip.callBack(first, e, value.Builtin("resolve"), value.Builtin("reject"))
			ip.jobs.join(ip.jobs.pendingSince(jobs))
			return value.Anything
		})
	}
	return unknownIfMissing(ip.call(class, args, &value.Object{Rest: value.Anything}, e))
}

func unknownIfMissing(v value.Value) value.Value {
	if value.IsConstant(v) {
		return value.Anything
	}
	return v
}
