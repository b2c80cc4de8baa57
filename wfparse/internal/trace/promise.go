package trace

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// then traces promise.then(…) and promise.finally(…).
func (t *tracer) then(receiver value.Value, name string, args []value.Value, site ast.Expression) value.Value {
	p := t.jobs.promiseOf(receiver)
	return t.jobs.chain(p, func() value.Value {
		result := t.jobs.await(t.callBack(value.Argument(args, 0), site, p.Value))
		if name == "finally" {
			return p.Value
		}
		return value.Union(result, t.errorHandler(value.Argument(args, 1), nil, site))
	})
}

// catchCall traces promise.catch(…), which also catches what the making of the promise throws.
func (t *tracer) catchCall(receiver ast.Expression, site *ast.CallExpression) value.Value {
	var p *value.Promise
	thrown := t.catching(func() { p = t.jobs.promiseOf(t.eval(receiver)) })
	handler := value.Argument(t.arguments(site.ArgumentList), 0)
	return t.jobs.chain(p, func() value.Value { return value.Union(p.Value, t.errorHandler(handler, thrown, site)) })
}

// errorHandler traces the handler of a promise. It can be reached from the current exits, on an error, and from the
// exits of the throws that it catches.
func (t *tracer) errorHandler(handler value.Value, thrown []flow.Exit, site ast.Expression) (result value.Value) {
	if value.IsNullish(handler) {
		return nil
	}
	m := t.flow.Checkpoint()
	failed := t.side(slices.Concat(t.exitsWhen(flow.OnError), thrown), func() { result = t.jobs.await(t.callBack(handler, site, value.Anything)) })
	t.flow.Exits = slices.Concat(m.Exits, failed)
	if len(thrown) == 0 {
		t.flow.RollBackIfIdle(m)
	}
	return result
}
