package value

import (
	"slices"

	"github.com/dop251/goja/ast"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
)

// An Object has the given cells as properties. If Rest is not nil it may have any other key too, with that value.
type Object struct {
	Cells
	Name  string
	Rest  Value
	IsMap bool
	// Class is set when the object is a class.
	Class *Class
}

// AddUnknownKey records that any key of the object may have been given the value v.
func (o *Object) AddUnknownKey(v Value) {
	o.Rest = Union(o.Rest, v)
	for _, c := range o.All {
		c.Value = Union(c.Value, Overwritten)
	}
}

// A Class is an object that holds its methods, static or not, and from which instances copy them.
type Class struct {
	// Parent is what the class extends, or undefined.
	Parent Value
	// Fields are those of an instance, the inherited ones first.
	Fields []Field
}

// A Field is the declaration of an instance field, with the scope in which its initial value is worked out.
type Field struct {
	*ast.FieldDefinition
	Scope *Scope
}

// A List is an array, a Set or the values of a Map.
type List struct {
	Name  string
	Items []Item
	// Mutated marks a list that is changed in place, so that neither its length nor its order is known.
	Mutated bool
	MadeIn  *Region
	// Queue marks a list that was empty until a function pushed to it.
	Queue bool
	// Derived marks a list that has the name of its source until a variable gives it one.
	Derived bool
	// When is the condition under which the list is chosen, if there is one.
	When *flow.Condition
}

// An Item is one element of a list or, if Many is set, any number of elements that are alike.
type Item struct {
	Value Value
	Many  *FanOut
	// Optional marks an element that may be missing; When is the condition that puts it there, if known.
	Optional bool
	When     *flow.Condition
}

// A FanOut is a number of things done or kept side by side.
type FanOut struct {
	Over string
	// Count is zero when it is not known.
	Count int
	// Numbered marks a list that was made from a number, such as the workers in Array.from({length: 4}).
	Numbered bool
}

// Size returns the number of elements, or zero when it is not known.
func (l *List) Size() (n int) {
	for _, item := range l.Items {
		switch {
		case l.Mutated || item.Optional || item.Many != nil && item.Many.Count == 0:
			return 0
		case item.Many != nil:
			n += item.Many.Count
		default:
			n++
		}
	}
	return n
}

// IsExact tells whether each item is one element, at its own index.
func (l *List) IsExact() bool {
	return !l.Mutated && !slices.ContainsFunc(l.Items, func(i Item) bool { return i.Optional || i.Many != nil })
}

// IsList tells whether v is known to be a list.
func IsList(v Value) bool {
	_, ok := v.(*List)
	return ok
}

// FanOutOver describes doing something for each element of source.
func FanOutOver(source Value) *FanOut {
	f := &FanOut{Over: NameOf(source)}
	if l, ok := source.(*List); ok {
		f.Count = l.Size()
		f.Numbered = len(l.Items) == 1 && l.Items[0].Many != nil && l.Items[0].Many.Numbered
	}
	return f
}
