package interpret

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// then interprets promise.then(…) and promise.finally(…).
func (ip *interpreter) then(receiver value.Value, name string, args []value.Value, site ast.Expression) value.Value {
	p := ip.jobs.promiseOf(receiver)
	return ip.jobs.chain(p, func() value.Value {
		result := ip.jobs.await(ip.callBack(value.Argument(args, 0), site, p.Value))
		if name == "finally" {
			return p.Value
		}
		return value.Union(result, ip.errorHandler(value.Argument(args, 1), nil, site))
	})
}

// catchCall interprets promise.catch(…), which also catches what the making of the promise throws.
func (ip *interpreter) catchCall(receiver ast.Expression, site *ast.CallExpression) value.Value {
	var p *value.Promise
	thrown := ip.catching(func() { p = ip.jobs.promiseOf(ip.eval(receiver)) })
	handler := value.Argument(ip.arguments(site.ArgumentList), 0)
	return ip.jobs.chain(p, func() value.Value { return value.Union(p.Value, ip.errorHandler(handler, thrown, site)) })
}

// errorHandler interprets the handler of a promise. It can be reached from the current exits, on an error, and from the
// exits of the throws that it catches.
func (ip *interpreter) errorHandler(handler value.Value, thrown []flow.Exit, site ast.Expression) (result value.Value) {
	if value.IsNullish(handler) {
		return nil
	}
	m := ip.flow.Checkpoint()
	failed := ip.side(slices.Concat(ip.exitsWhen(flow.OnError), thrown), func() { result = ip.jobs.await(ip.callBack(handler, site, value.Anything)) })
	ip.flow.Exits = slices.Concat(m.Exits, failed)
	if len(thrown) == 0 {
		ip.flow.RollBackIfIdle(m)
	}
	return result
}
