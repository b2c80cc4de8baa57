package draw

import (
	"slices"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// A valueSet is a set of the values of one flag. Each constant has a bit, after the two for all other values.
type valueSet uint64

const (
	otherFalsy valueSet = 1 << iota
	otherTruthy
	firstConstant

	otherValue   = otherFalsy | otherTruthy
	maxConstants = 62
	maxFlags     = 64
)

// A flag is a variable that is set to constants and tested later, as in
//
//	if (review.ok) { approved = true; break }  …  if (!approved) return
//
// Knowing its value at each node keeps impossible ways out of the graph.
type flag struct {
	constants []value.Value
	// after holds, by node index, the values that the flag can have once that node has run.
	after []valueSet
}

// findFlags works out the values of every variable that the flow both sets and tests.
func findFlags(s *simplified) map[*flow.CellID]*flag {
	set, flags := map[*flow.CellID]bool{}, map[*flow.CellID]*flag{}
	for _, n := range s.Nodes {
		if n.Role == flow.RoleSet && !n.Flag.Shared {
			set[n.Flag] = true
		}
	}
	for _, l := range s.Links {
		if l.When.Test == nil || len(flags) == maxFlags {
			continue
		}
		if c := l.When.Test.Reads.Cell; set[c] && flags[c] == nil {
			flags[c] = &flag{after: make([]valueSet, len(s.Nodes))}
			flags[c].propagate(s, c)
		}
	}
	return flags
}

func (f *flag) propagate(s *simplified, c *flow.CellID) {
	f.after[0] = otherValue
	for queue := []*flow.Node{s.Nodes[0]}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		s.spend(len(f.constants) + 1)
		for _, l := range s.out[from.Index] {
			values := f.after[from.Index]
			if l.When.Test != nil && l.When.Test.Reads.Cell == c {
				values = f.passing(values, l.When)
			}
			if l.To.Flag == c && values != 0 {
				values = f.setOf(l.To.Value)
			} else if values != 0 && slices.Contains(l.To.ResetFlags, c) {
				values = otherValue
			}
			if values&^f.after[l.To.Index] != 0 {
				f.after[l.To.Index] |= values
				queue = append(queue, l.To)
			}
		}
	}
}

func (f *flag) setOf(v value.Value) (values valueSet) {
	for _, option := range value.OptionsOf(v) {
		_, known := value.TruthOf(option)
		if known && !slices.Contains(f.constants, option) && len(f.constants) < maxConstants {
			f.constants = append(f.constants, option)
		}
		if i := slices.Index(f.constants, option); i >= 0 {
			values |= firstConstant << i
		} else {
			values |= otherValue
		}
	}
	return values
}

// passing returns those of the values for which the condition can hold.
func (f *flag) passing(values valueSet, when flow.Condition) valueSet {
	// A test of which return was taken expects the very object that it gave, which no other value can be.
	if _, isObject := when.Test.Expects.(*value.Object); isObject && when.Holds() && slices.Contains(f.constants, when.Test.Expects) {
		values &^= otherValue
	}
	if when.Test.Expects == nil && when.Test.Reads.Field == "" {
		if when.Holds() {
			values &^= otherFalsy
		} else {
			values &^= otherTruthy
		}
	}
	for i, constant := range f.constants {
		if fact, known := outcomeFor(when.Test, constant); known && fact != when.Holds() {
			values &^= firstConstant << i
		}
	}
	return values
}

// outcomeFor tells whether the test's fact holds when its flag has the value v.
func outcomeFor(c *flow.Test, v value.Value) (fact, known bool) {
	if c.Reads.Field != "" {
		o, isObject := v.(*value.Object)
		switch {
		case value.IsNullish(v), isObject && o.Rest == nil && o.Find(c.Reads.Field) == nil:
			v = value.Undefined{}
		case isObject && o.Find(c.Reads.Field) != nil:
			v = o.Find(c.Reads.Field).Value
		default:
			return false, false
		}
	}
	if c.Expects == nil {
		return value.TruthOf(v)
	}
	_, isObject := v.(*value.Object)
	return v == c.Expects, value.IsConstant(v) || isObject
}
