package memory

import (
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/script"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// A Memory is the variables, objects and lists of a script at the point that the interpreter has reached.
type Memory struct {
	// Script holds the current code. It is a child's while a child workflow is interpreted.
	Script *script.Script
	Scope  *value.Scope
	Region *value.Region
	// Methods holds, by name, every function that was stored as a property.
	Methods map[string]value.Value

	flow  *flow.Flow
	stack Stack
	// writes logs each write with the value before it, for KeepOldValues and Undo.
	writes []loggedWrite
	// mutations counts changes to objects and lists.
	mutations int
}

// Stack is what a memory needs to know of the function calls that are being interpreted.
type Stack interface {
	// Depth counts the active calls, the top level included.
	Depth() int
	// FunctionScope returns the scope of the innermost call.
	FunctionScope() *value.Scope
	// InFunction tells whether that is a function, and not the top level of a script.
	InFunction() bool
}

// New returns the memory at the start of a script, in which only args is defined.
func New(s *script.Script, f *flow.Flow, stack Stack) *Memory {
	m := &Memory{Script: s, flow: f, stack: stack, Region: &value.Region{}, Methods: map[string]value.Value{}}
	m.Region.Iteration = m.Region
	globals := &value.Scope{}
	globals.Put("args", &value.Unknown{Name: "args"}, m.Region)
	m.Scope = &value.Scope{Outer: globals}
	return m
}

// WriteCount returns the number of writes so far, which names this moment to the methods that go back to one.
func (m *Memory) WriteCount() int { return len(m.writes) }

// Set gives a value to a cell that is no variable of the script, such as the current phase.
func (m *Memory) Set(c *value.Cell, v value.Value) {
	m.writes = append(m.writes, loggedWrite{c, c.Value})
	c.Value = v
}

type loggedWrite struct {
	cell *value.Cell
	old  value.Value
}

// Enter begins a region. The caller says what kind it is, and the rest is filled in.
func (m *Memory) Enter(r *value.Region) {
	r.Outer, r.Iteration, r.Writes, r.Calls, r.Nodes = m.Region, r, len(m.writes), m.stack.Depth(), len(m.flow.Nodes)
	if r.IsSide {
		r.Iteration = m.Region.Iteration
	}
	m.Region = r
}

// Leave ends the current region. What it wrote may afterwards have the old value or the new.
func (m *Memory) Leave() {
	m.KeepOldValues(m.Region.Writes)
	m.Region.Closed, m.Region = true, m.Region.Outer
}

// KeepOldValues makes each cell that was written since the write count from a choice of its old and new values. It is
// for code that may not have run.
func (m *Memory) KeepOldValues(from int) {
	m.flow.Spend(len(m.writes) - from)
	for i := len(m.writes) - 1; i >= from; i-- {
		w := m.writes[i]
		w.cell.Value = value.Union(w.old, w.cell.Value)
	}
}

// Undo takes back the writes since from, for code after which the run has ended.
func (m *Memory) Undo(from int) {
	for i := len(m.writes) - 1; i >= from; i-- {
		m.writes[i].cell.Value = m.writes[i].old
	}
	m.writes = m.writes[:from]
}

// HidingWrites interprets code that cannot see the writes since from, such as the other side of a condition.
func (m *Memory) HidingWrites(from int, interpret func()) {
	hidden := make([]loggedWrite, 0, len(m.writes)-from)
	for _, w := range m.writes[from:] {
		hidden = append(hidden, loggedWrite{w.cell, w.cell.Value})
	}
	m.Undo(from)
	interpret()
	for _, w := range hidden {
		m.writes = append(m.writes, loggedWrite{w.cell, w.cell.Value})
		w.cell.Value = value.Union(w.cell.Value, w.old)
	}
}

// read returns what a cell can hold here. If it was written in another round or job and the script assigns to its
// name somewhere, it may be overwritten: a loop's body is interpreted once, but its later assignments run before the next
// round.
func (m *Memory) read(c *value.Cell) value.Value {
	assigned := m.Script.Assigned
	if c.Owner != nil {
		assigned = m.Script.AssignedVariables
	}
	if _, counts := c.Value.(value.Counter); c.Iteration == m.Region.Iteration || counts || !assigned[c.Name] {
		return c.Value
	}
	return value.Union(c.Value, value.Overwritten)
}

// Write assigns to a variable or property.
func (m *Memory) Write(c *value.Cell, v value.Value) {
	m.writes = append(m.writes, loggedWrite{c, m.read(c)})
	c.Value, c.Iteration = v, m.Region.Iteration
	c.Version++
	m.noteFlag(c)
}

// Declare makes a variable in the given scope.
func (m *Memory) Declare(s *value.Scope, name string, v value.Value) {
	if c := s.Find(name); c != nil {
		m.Write(c, v)
		return
	}
	c := s.Put(name, m.ForgetShapeIfMutated(name, v), m.Region.Iteration)
	c.Owner = m.stack.FunctionScope()
	m.noteFlag(c)
}

// ForgetShapeIfMutated forgets the shape of a list or object that is kept under a name through which the script changes it.
func (m *Memory) ForgetShapeIfMutated(name string, v value.Value) value.Value {
	switch v := v.(type) {
	case *value.List:
		v.Mutated = v.Mutated || m.Script.Mutated[name]
	case *value.Object:
		if v.Rest == nil && m.Script.Mutated[name] {
			v.AddUnknownKey(value.Anything)
		}
	}
	return v
}

// noteFlag puts the new value of a flag into the flow, where it can decide later tests.
func (m *Memory) noteFlag(c *value.Cell) {
	if c.Owner == nil || !m.Script.Flags[c.Name] {
		return
	}
	if c.Owner != m.stack.FunctionScope() {
		c.ID.Shared = true
		return
	}
	m.flow.Append(&flow.Node{Role: flow.RoleSet, Flag: &c.ID, Value: c.Value})
	m.flow.Jumps++
}

// Variable returns the value of a name in the current scope. One that is not declared is a builtin.
func (m *Memory) Variable(name string) value.Value {
	c := m.Scope.LookUp(name)
	if c == nil {
		if name == "undefined" {
			return value.Undefined{}
		}
		return value.Builtin(name)
	}
	v := m.read(c)
	if f, ok := v.(*value.Function); ok {
		f.Used = true
	} else if value.NameOf(v) == "" {
		v = value.Named(v, name)
	}
	return v
}
