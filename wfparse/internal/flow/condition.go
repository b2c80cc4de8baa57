package flow

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/script"
)

// A Condition is what makes the flow take a link. The zero condition always holds.
type Condition struct {
	Test *Test
	// Truth is the value of the test's expression.
	Truth bool
	// Text is the caption of a condition that has no test.
	Text string
	// IsDefault marks the default way, which needs no caption.
	IsDefault bool
}

// Holds tells whether the fact that the test describes is true under this condition.
func (c Condition) Holds() bool { return c.Truth != c.Test.Negated }

// ReachedLimit returns the limit that the condition says has been reached, or nil.
func (c Condition) ReachedLimit() *Limit {
	if c.Test == nil || !c.Holds() {
		return nil
	}
	return c.Test.Limit
}

// Caption words a condition for an edge.
func (c Condition) Caption() string {
	if c.Test == nil || c.Test.Syntax == nil {
		return c.Text
	}
	return c.Test.Script.Caption(c.Test.Syntax, c.Truth, 0)
}

// Detached returns the condition for use far from where it was tested, where its variables may have changed.
func (c Condition) Detached() Condition {
	if c.Test != nil {
		copied := *c.Test
		copied.Subject, copied.Reads, copied.Limit = Subject{}, FlagRef{}, nil
		c.Test = &copied
	}
	c.IsDefault = false
	return c
}

// AsDefault returns a copy of the exits that are marked as the default way, and so get no caption.
func AsDefault(exits []Exit) []Exit {
	exits = slices.Clone(exits)
	for i := range exits {
		exits[i].When.IsDefault = true
	}
	return exits
}

// A Test is a boolean whose value only the run can tell, with what is known of its meaning. The fields describe a
// fact, such as "the verdict of that agent is PASS". The expression is true when the fact holds or, if Negated is
// set, when it does not.
type Test struct {
	Script  *script.Script
	Syntax  ast.Expression
	Negated bool
	// Subject is equal for two tests of the same thing. Its Cell is nil when the thing cannot be identified.
	Subject Subject
	// Reads is the flag that the test reads, if its cell is not nil.
	Reads FlagRef
	// Expects is the value that the flag is compared with; with none, the fact is that it is truthy.
	Expects any
	// Agents are the nodes whose result the test reads. Field is the dotted path in that result, or "" for all of it.
	Agents []*Node
	Field  string
	// Word is the constant that the field is compared with; with none, the fact is that it is truthy.
	Word any
	// Operand is the value that is tested.
	Operand any
	// Verdict is vizgraph.Pass or vizgraph.Fail when the fact is plainly that verdict.
	Verdict string
	// MayBeReassigned marks a test of a variable that holds the described fact on some ways only.
	MayBeReassigned bool
	// Limit is set when the fact is that a loop has reached a certain round.
	Limit *Limit
}

// IsPresence tells whether the fact is that an agent gave a result at all.
func (c *Test) IsPresence() bool { return len(c.Agents) > 0 && c.Field == "" && c.Word == nil }

// A FlagRef names a flag: a variable, or one field of the object in it.
type FlagRef struct {
	Cell  *CellID
	Field string
}

// A Subject is a variable, or a path in it, together with the constant that it is compared with. Version and
// Mutations differ if the variable, or any object, may have changed between two tests.
type Subject struct {
	Cell               *CellID
	Path               string
	Version, Mutations int
	Word               any
}

// A Limit is the fact that a loop has come to a certain round, as in round >= 3.
type Limit struct {
	Loop *Loop
	// Rounds is how many rounds have started agents by then, or zero when that is not known.
	Rounds int
}

// A CellID stands for one variable or property of the script. Only its address matters.
type CellID struct {
	// Shared tells that a function other than the one that declared the variable writes it too.
	Shared bool
}

// OnError is the caption of the way into a handler.
const OnError = "on error"
