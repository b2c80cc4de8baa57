package value

import (
	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
)

// A Cell is a variable, or a property of an object.
type Cell struct {
	// ID is how the flow refers to the cell.
	ID    flow.CellID
	Name  string
	Value Value
	// Iteration is the round or job that last wrote the cell.
	Iteration *Region
	// Version counts the writes, so that two tests can be known to see the same value.
	Version int
	// Owner is the scope of the function call that declared the variable. It is nil for a property.
	Owner *Scope
	// Definition is the expression that gave a variable its value, if that says more than its name does.
	Definition ast.Expression
}

// Cells keeps cells by name, in the order that they were added.
type Cells struct {
	All []*Cell
	// byName is made only for a large set.
	byName map[string]*Cell
}

// Find returns the cell of a name, or nil.
func (cs *Cells) Find(name string) *Cell {
	if cs.byName != nil {
		return cs.byName[name]
	}
	for _, c := range cs.All {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// Put gives name a value, in a new cell if it has none.
func (cs *Cells) Put(name string, v Value, iteration *Region) *Cell {
	const large = 16
	c := cs.Find(name)
	if c == nil {
		c = &Cell{Name: name}
		cs.All = append(cs.All, c)
		if cs.byName != nil {
			cs.byName[name] = c
		} else if len(cs.All) > large {
			cs.byName = make(map[string]*Cell, 2*large)
			for _, c := range cs.All {
				cs.byName[c.Name] = c
			}
		}
	}
	c.Value, c.Iteration = v, iteration
	return c
}

// A Scope holds the variables of one block or function call.
type Scope struct {
	Cells
	Outer *Scope
	// Parameters is set while a function's parameters are being bound.
	Parameters bool
}

// LookUp returns the variable that a name means in this scope, or nil.
func (s *Scope) LookUp(name string) *Cell {
	for ; s != nil; s = s.Outer {
		if c := s.Find(name); c != nil {
			return c
		}
	}
	return nil
}

// A Region is code that need not run exactly once, or not right away. Each is interpreted once,
// and what it wrote is afterwards taken to be either the old value or the new.
type Region struct {
	Outer *Region
	// IsSide marks one side of a condition. When is that condition, if it is known.
	IsSide bool
	When   *flow.Condition
	// WhenHolds tells that When is the only way into the side, and so is true throughout it.
	WhenHolds bool
	Loop      *flow.Loop
	FanOut    *FanOut
	// Iteration is the nearest region, this one included, that is a round of a loop or a job.
	Iteration *Region
	// Optional marks a job that some items never reach.
	Optional bool
	// Writes, Calls and Nodes count the writes, the active calls and the flow's nodes when the region began.
	Writes, Calls, Nodes int
	Closed               bool
}

// Contains tells whether inner is r or lies within it.
func (r *Region) Contains(inner *Region) bool {
	for inner != nil && inner != r {
		inner = inner.Outer
	}
	return inner != nil
}
