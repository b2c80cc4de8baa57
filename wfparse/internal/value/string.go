package value

import (
	"cmp"
	"strings"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
)

// A Concat is two values joined as text. Prompts are built from many long parts and only
// their beginnings are ever read, so the joining is put off until then.
type Concat struct {
	Left, Right Value
	// notEmpty tells that the text cannot be empty.
	notEmpty bool
}

// ShortText is the length up to which constants are joined at once, so that they can be keys and be compared.
const ShortText = 100

// Join returns the two values joined as text.
func Join(left, right Value) Value {
	a, leftKnown := ConstantText(left)
	b, rightKnown := ConstantText(right)
	if leftKnown && rightKnown && (len(a)+len(b) <= ShortText || a == "" || b == "") {
		return a + b
	}
	filled := func(v Value) bool { c, ok := v.(*Concat); return ok && c.notEmpty }
	return &Concat{left, right, a != "" || b != "" || filled(left) || filled(right)}
}

// WholeText returns the text of v when all of it is known, and otherwise "".
func WholeText(v Value) string {
	if text := TemplateOf(v, vizgraph.PromptBytes); len(text.Holes) == 0 && TypeOf(v) == "string" {
		return text.Literals[0]
	}
	return ""
}

// TextMethod applies a string method, keeping as much literal text as is sure to stay.
func TextMethod(receiver Value, name string, args []Value) Value {
	text, known := receiver.(string)
	_, isUnknown := receiver.(*Unknown)
	switch name {
	case "trim", "trimStart", "trimEnd", "toString":
		// Patterns pass over the white space at the ends of their literals.
		if known && name == "trim" {
			return strings.TrimSpace(text)
		} else if isUnknown || TypeOf(receiver) == "string" {
			return receiver
		}
	case "toLowerCase", "toUpperCase":
		if known && name == "toLowerCase" {
			return strings.ToLower(text)
		} else if known {
			return strings.ToUpper(text)
		} else if u, ok := receiver.(*Unknown); ok {
			// It still tells the same verdict, but is no longer the same text.
			return &Unknown{Name: u.Name, Field: u.Field, Agent: u.Agent}
		}
	case "slice", "substring":
		if end, ok := Argument(args, 1).(float64); ok && args[0] == 0.0 && end > 0 && TypeOf(receiver) == "string" {
			start := TemplateOf(receiver, int(min(end, textutil.MaxMessage)))
			if len(start.Holes) == 0 {
				return start.Literals[0]
			}
			return Join(start.Literals[0], start.Holes[0])
		}
	case "replace", "replaceAll":
		if old, ok := Argument(args, 0).(string); ok && known {
			before, _, found := strings.Cut(text, old)
			if !found {
				return text
			}
			return Join(before, Anything)
		}
	}
	if c, ok := receiver.(*Concat); ok {
		return &Unknown{Name: cmp.Or(NameOf(c.Right), NameOf(c.Left))}
	}
	return &Unknown{Name: NameOf(receiver)}
}

// JoinItems interprets list.join(separator). name is what the parts that are not known are called.
func JoinItems(items []Item, separator Value, name string) Value {
	if separator == (Undefined{}) {
		separator = ","
	}
	text := Value("")
	sure := false
	for _, it := range items {
		switch {
		case it.Optional || it.Many != nil:
			text, sure = Join(text, &Unknown{Name: name}), false
		case sure:
			text = Join(text, separator)
			fallthrough
		default:
			part := it.Value
			if IsNullish(part) {
				part = ""
			}
			text, sure = Join(text, part), true
		}
	}
	return text
}
