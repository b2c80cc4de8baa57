package interpret

import (
	"cmp"
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/finding"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// method interprets receiver.name(args).
func (ip *interpreter) method(receiver value.Value, name string, args []value.Value, site ast.Expression) value.Value {
	if name == "then" || name == "finally" {
		return ip.then(receiver, name, args, site)
	}
	switch r := receiver.(type) {
	case value.Builtin:
		if r == "Reflect" && name == "apply" && len(args) > 0 {
			return ip.functionMethod(args[0], name, args[1:], site)
		}
		if name != "call" && name != "apply" {
			return ip.call(ip.memory.Member(r, name), args, r, site)
		}
		return ip.functionMethod(r, name, args, site)
	case *value.Function:
		return ip.functionMethod(r, name, args, site)
	case *value.Object:
		if r.IsMap {
			return ip.mapMethod(r, name, args, site)
		}
	case string, *value.Concat:
		return value.TextMethod(r, name, args)
	}
	if own := ip.memory.Member(receiver, name); value.HoldsCode(own, 0) {
		return ip.call(own, args, receiver, site)
	}
	if result := ip.listMethod(receiver, name, args, site); result != nil {
		return result
	}
	if isTextMethod(name) {
		ip.callBack(value.Argument(args, 1), site, value.Anything, value.Anything, value.Anything)
	} else {
		// The receiver is not known, so this may be any method of that name that the script has made.
		scriptHasMethod := ip.escapes.mark(ip.memory.Methods[name], 0)
		if scriptHasMethod {
			ip.escapes.noteUnknownCall(finding.UnsupportedConditional, calleePosition(site), "it is not known whose method is called here")
		}
		ip.escapes.passToUnknown(args, site)
	}
	return value.Named(value.MapOptions(receiver, func(option value.Value) value.Value { return value.TextMethod(option, name, args) }), value.NameOf(receiver))
}

func (ip *interpreter) functionMethod(f value.Value, name string, args []value.Value, site ast.Expression) value.Value {
	this, rest := value.Argument(args, 0), args[min(1, len(args)):]
	switch own, isOwn := f.(*value.Function); {
	case name == "call":
		return ip.call(f, rest, this, site)
	case name == "apply":
		var spread []value.Value
		for _, it := range ip.memory.ItemsOf(value.Argument(rest, 0)) {
			spread = append(spread, it.Value)
		}
		return ip.call(f, spread, this, site)
	case name == "bind" && isOwn:
		bound := *own
		bound.Bound = slices.Concat(own.Bound, rest)
		bound.This = cmp.Or(own.This, this)
		return &bound
	}
	return ip.call(value.Anything, args, f, site)
}

// mapMethod interprets a method of a Map, of which only the union of the values is kept.
func (ip *interpreter) mapMethod(m *value.Object, name string, args []value.Value, site ast.Expression) value.Value {
	switch name {
	case "set":
		ip.memory.Store(m, value.Anything, value.Argument(args, 1))
		return m
	case "get":
		return m.Rest
	case "keys", "values", "entries":
		return ip.memory.Entries(m, name)
	case "forEach":
		return ip.mapList(ip.memory.Entries(m, "values"), value.Argument(args, 0), site)
	}
	return value.Anything
}

// isTextMethod tells whether a name that a script may give its own methods is also one of strings or regular expressions.
func isTextMethod(name string) bool {
	return name == "test" || name == "exec" || name == "match" || name == "search" || name == "split" || name == "replace"
}
