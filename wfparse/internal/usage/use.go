package usage

import "slices"

// Kinds is a set of types that a value is treated as.
type Kinds uint16

// The kinds.
const (
	Text Kinds = 1 << iota
	Number
	Boolean
	List
	// Sequence is a text or a list: it is sliced, searched or asked for its length.
	Sequence
	// Object is a value whose keys are listed. One whose fields are read has Use.Fields.
	Object
	// Shown is a value that is put in a text.
	Shown
	// Tested is a value that a condition takes as true or false.
	Tested
	// Key is a value by which another is looked up.
	Key
	// Sought is a field that the callback of a find() reads.
	Sought
	// Picked is an item that is taken from its list by position, as in results[1] or const [a, b] = results.
	Picked
)

// A Pattern is a regular expression of the script.
type Pattern struct {
	Source string
	// Extracts tells that the script takes the match, and does not merely ask whether there is one.
	Extracts bool
}

// A Use is all that a script does with a value. The zero Use is that of a value that it never looks at.
type Use struct {
	script *Script
	values []*value
	// below caches the uses of the value's fields.
	below map[string]Use
}

func (s *Script) useOf(starts ...*value) Use {
	use, seen := Use{script: s, below: map[string]Use{}}, map[*value]bool{}
	for _, start := range starts {
		if start == nil || seen[start] {
			continue
		}
		for _, v := range s.reach(start) {
			if !seen[v] {
				use.values, seen[v] = append(use.values, v), true
			}
		}
	}
	return use
}

// Known tells whether the script has the value at all.
func (u Use) Known() bool { return len(u.values) > 0 }

// And returns the use of a value that is used in both ways.
func (u Use) And(other Use) Use {
	if !u.Known() {
		return other
	}
	return Use{u.script, slices.Concat(u.values, other.values), map[string]Use{}}
}

// Field returns the use of a field.
func (u Use) Field(name string) Use {
	return u.follow(name, func(v *value) *value { return v.find(name) })
}

// Item returns the use of the items of a list.
func (u Use) Item() Use { return u.Field(item) }

// Parsed returns the use of what JSON.parse makes of a text.
func (u Use) Parsed() Use { return u.follow("JSON.parse()", func(v *value) *value { return v.parsed }) }

func (u Use) follow(key string, next func(*value) *value) Use {
	use, cached := u.below[key]
	if !cached && u.Known() {
		use = u.script.useOf(collect(u, func(v *value) []*value { return []*value{next(v)} })...)
		u.below[key] = use
	}
	return use
}

// Fields returns the names of the fields that are read.
func (u Use) Fields() []string {
	return collect(u, func(v *value) (names []string) {
		for _, f := range v.fields {
			if f.name != item {
				names = append(names, f.name)
			}
		}
		return names
	})
}

// Is tells whether the value is treated as any of the kinds.
func (u Use) Is(kinds Kinds) bool {
	return slices.ContainsFunc(u.values, func(v *value) bool { return v.kinds&kinds != 0 })
}

// OnlyShown tells that the value is at most passed on and put in texts: nothing tests, compares or reads a part of it.
func (u Use) OnlyShown() bool {
	return !slices.ContainsFunc(u.values, func(v *value) bool {
		return v.kinds&^Shown != 0 || v.parsed != nil || len(v.fields)+len(v.members)+len(v.words)+len(v.patterns)+len(v.numbers) > 0
	})
}

// HasFallback tells whether the script has a default for the value, other than an empty one.
func (u Use) HasFallback() bool {
	return slices.ContainsFunc(u.values, func(v *value) bool { return v.fallback })
}

// Words returns the texts that the value is compared with or searched for.
func (u Use) Words() []string { return collect(u, func(v *value) []string { return v.words }) }

// Patterns returns the regular expressions that the value is matched with.
func (u Use) Patterns() []Pattern { return collect(u, func(v *value) []Pattern { return v.patterns }) }

// Numbers returns the numbers that the value is compared with.
func (u Use) Numbers() []float64 { return collect(u, func(v *value) []float64 { return v.numbers }) }

// Separator returns the first text that the value is split at, or nothing.
func (u Use) Separator() string {
	for _, v := range u.values {
		if v.separator != "" {
			return v.separator
		}
	}
	return ""
}

// collect joins what each value has, in order and each once.
func collect[T comparable](u Use, of func(*value) []T) (all []T) {
	for _, v := range u.values {
		for _, one := range of(v) {
			if !slices.Contains(all, one) {
				all = append(all, one)
			}
		}
	}
	return all
}
