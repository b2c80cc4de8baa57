package value

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/script"
)

// A Value is what is known of a JavaScript value before the run. It is a constant (string, float64, bool, Null or
// Undefined), or one of *Unknown, *Choice, *Concat, *Object, *List, *Function, Builtin, *Promise, *flow.Test and
// Counter. Values can be compared with ==.
type Value = any

type (
	// Null is JavaScript's null.
	Null struct{}
	// Undefined is JavaScript's undefined.
	Undefined struct{}
	// A Builtin is a global that the script did not define, by its dotted name.
	Builtin string
)

// An Unknown is a value that only the run can tell.
type Unknown struct {
	// Name is what captions call it.
	Name string
	// Root and Field say that the value is Root.Field, where Field is a dotted path. Root is nil for a value that is no
	// part of another.
	Root  *Unknown
	Field string
	// Agent is the node whose result the root is.
	Agent *flow.Node
}

var (
	// Anything is the unknown of which nothing at all is known.
	Anything = &Unknown{}
	// Overwritten is added to the options of a known value when another round, job or spread may replace that value.
	Overwritten = &Unknown{}
)

// A Choice is a value that is one of several options. No option is itself a Choice.
type Choice struct {
	Name    string
	Options []Value
	// Conditions holds, for words chosen by cond ? a : b, the condition that picks each.
	Conditions map[string]flow.Condition
	// Origin is set when the options come from the several returns of one call. It is the flag that records which return
	// was taken.
	Origin flow.FlagRef
}

// A Function is a closure.
type Function struct {
	Syntax     ast.Node
	Parameters *ast.ParameterList
	Body       ast.Node
	Scope      *Scope
	Script     *script.Script
	// Bound and This hold the leading arguments and the receiver that bind() fixed.
	Bound []Value
	This  Value
	// When is the condition under which the function is chosen, if there is one.
	When                    *flow.Condition
	Async, Arrow, Generator bool
	// Used tells that the value went somewhere; a helper that is declared and never named is dead code.
	Used bool
	// Escaped tells that code which is not followed may call it.
	Escaped bool
}

// A Counter is the number of a loop's current round, from 1, plus Offset. With Down set, it is the negative of that.
type Counter struct {
	Name   string
	Loop   *flow.Loop
	Offset int
	Down   bool
}

// MaxOptions bounds the options of a choice. Further ones become Anything, unless they hold functions or promises.
const MaxOptions = 32

// OptionsOf returns the options of a choice, and for any other value that value alone.
func OptionsOf(v Value) []Value {
	if c, ok := v.(*Choice); ok {
		return c.Options
	}
	return []Value{v}
}

// Union returns a value that is a or b. Either may be nil, for no value at all.
func Union(a, b Value) Value {
	if a == nil || a == b {
		return b
	} else if b == nil {
		return a
	}
	had := OptionsOf(a)
	options := slices.Clip(had)
	for _, option := range OptionsOf(b) {
		if len(options) >= MaxOptions && (!HoldsCode(option, 2) || len(options) >= flow.MaxNodes) {
			option = Anything
		}
		if !slices.ContainsFunc(options, func(known Value) bool { return known == option || IsAnonymous(known) && IsAnonymous(option) }) {
			options = append(options, option)
		}
	}
	if len(options) == 1 {
		return a
	}
	if c, ok := a.(*Choice); ok && len(options) == len(had) && c.Name == "" && c.Conditions == nil && c.Origin == (flow.FlagRef{}) {
		return a
	}
	return &Choice{Options: options}
}

// Same tells whether two unknowns are sure to be one value.
func (u *Unknown) Same(other *Unknown) bool {
	return u != Anything && u != Overwritten && cmp.Or(u.Root, u) == cmp.Or(other.Root, other) && u.Field == other.Field
}

// IsAnonymous tells whether v is unknown and from no known place.
func IsAnonymous(v Value) bool {
	u, ok := v.(*Unknown)
	return ok && u.Agent == nil && u != Overwritten
}

// MapOptions applies f to each option of v, and returns the union of the results.
func MapOptions(v Value, f func(Value) Value) (result Value) {
	for _, option := range OptionsOf(v) {
		result = Union(result, f(option))
	}
	return result
}

// HoldsCode tells whether v is a function or a promise, or has one within depth levels.
func HoldsCode(v Value, depth int) bool {
	const sample = 64
	switch v := v.(type) {
	case *Function, *Promise:
		return true
	case *Choice:
		return slices.ContainsFunc(v.Options, func(option Value) bool { return HoldsCode(option, depth) })
	case *Object:
		return depth > 0 && slices.ContainsFunc(v.All[:min(len(v.All), sample)], func(c *Cell) bool { return HoldsCode(c.Value, depth-1) })
	case *List:
		return depth > 0 && slices.ContainsFunc(v.Items[:min(len(v.Items), sample)], func(i Item) bool { return HoldsCode(i.Value, depth-1) })
	}
	return false
}

// IsConstant tells whether v is a known string, number, boolean, null or undefined.
func IsConstant(v Value) bool {
	switch v.(type) {
	case string, float64, bool, Null, Undefined:
		return true
	}
	return false
}

// IsNullish tells whether v is known to be null or undefined.
func IsNullish(v Value) bool { return v == Null{} || v == Undefined{} }

// TruthOf tells whether v is truthy, if that is known.
func TruthOf(v Value) (truth, known bool) {
	switch v := v.(type) {
	case bool:
		return v, true
	case string:
		return v != "", true
	case float64:
		return v != 0 && !math.IsNaN(v), true
	case Null, Undefined:
		return false, true
	case *Concat:
		return true, v.notEmpty
	case *Object, *List, *Function, *Promise:
		return true, true
	case *Choice:
		truth, _ = TruthOf(v.Options[0])
		return truth, !slices.ContainsFunc(v.Options, func(option Value) bool {
			same, known := TruthOf(option)
			return !known || same != truth
		})
	}
	return false, false
}

// ConstantText spells a constant as JavaScript does.
func ConstantText(v Value) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	case bool:
		return strconv.FormatBool(v), true
	case Null:
		return "null", true
	case Undefined:
		return "undefined", true
	}
	return "", false
}

// NameOf returns what captions call a value, or "".
func NameOf(v Value) string {
	switch v := v.(type) {
	case *Unknown:
		return v.Name
	case *Choice:
		return v.Name
	case *List:
		return v.Name
	case Counter:
		return v.Name
	}
	return ""
}

// Named returns v under the name that captions should use for it.
func Named(v Value, name string) Value {
	switch v := v.(type) {
	case *Unknown:
		if v == Anything || v == Overwritten {
			return &Unknown{Name: name}
		}
		return &Unknown{name, cmp.Or(v.Root, v), v.Field, v.Agent}
	case *Choice:
		return &Choice{name, v.Options, v.Conditions, v.Origin}
	case *List:
		if name != "" && (v.Name == "" || v.Derived) {
			v.Name, v.Derived = name, false
		}
	case *Object:
		v.Name = cmp.Or(v.Name, name)
	}
	return v
}

// IsBuiltin tells whether v is a global that the script did not define.
func IsBuiltin(v Value) bool {
	_, ok := v.(Builtin)
	return ok
}

// MayBeNull tells whether too little is known of v to say that it is truthy or falsy.
func MayBeNull(v Value) bool {
	_, known := TruthOf(v)
	return !known
}

// ResultsIn returns the agents whose results, at the dotted path field, v can be.
func ResultsIn(v Value, field string) (agents []*flow.Node) {
	for _, option := range OptionsOf(v) {
		if u, ok := option.(*Unknown); ok && u.Agent != nil && u.Field == field {
			agents = append(agents, u.Agent)
		}
	}
	return agents
}

// OriginOnly keeps what is known of where a value came from, and nothing of what it is.
func OriginOnly(v Value) Value {
	return Named(MapOptions(v, func(option Value) Value {
		switch option.(type) {
		case *Unknown, *flow.Test, Counter:
			return option
		}
		return Anything
	}), NameOf(v))
}

// FirstOption returns the first of [OptionsOf].
func FirstOption(v Value) Value { return OptionsOf(v)[0] }

// Argument returns the argument at an index, or undefined if the call has fewer.
func Argument(args []Value, i int) Value {
	if i < len(args) {
		return args[i]
	}
	return Undefined{}
}
