package usage

import "slices"

// item is the key of the items of a list among the fields of a value.
const item = "[]"

// maxReach bounds the values that one is followed to.
const maxReach = 400

// A value is an expression or a variable.
type value struct {
	// flows has the values that this one becomes, and stored the fields of other values that it is put in.
	flows  []*value
	stored []field
	// fields has what is read of it, and parsed what JSON.parse makes of it.
	fields []field
	parsed *value
	// calls has the calls of it, and members the values that are looked up in it.
	calls   []call
	members []*value

	kinds    Kinds
	fallback bool
	words    []string
	patterns []Pattern
	numbers  []float64
	// separator is what it is split at.
	separator string
}

type field struct {
	name  string
	value *value
}

type call struct {
	arguments []*value
	result    *value
}

func (v *value) flowTo(target *value) { v.flows = append(v.flows, target) }

func (v *value) storeIn(container *value, name string) {
	v.stored = append(v.stored, field{name, container})
}

func (v *value) find(name string) *value {
	if i := slices.IndexFunc(v.fields, func(f field) bool { return f.name == name }); i >= 0 {
		return v.fields[i].value
	}
	return nil
}

// field returns the value that a read of a field gives.
func (v *value) field(name string) *value {
	found := v.find(name)
	if found == nil {
		found = &value{}
		v.fields = append(v.fields, field{name, found})
	}
	return found
}

// item returns an item of a value that is used as a list.
func (v *value) item() *value {
	v.kinds |= List
	return v.field(item)
}

func (v *value) parts() (parts []*value) {
	for _, f := range v.fields {
		parts = append(parts, f.value)
	}
	if v.parsed != nil {
		parts = append(parts, v.parsed)
	}
	return parts
}

// reach returns a value and all that it can become.
func (s *Script) reach(start *value) []*value {
	if len(start.flows)+len(start.stored) == 0 {
		return []*value{start}
	}
	if known, ok := s.reached[start]; ok {
		return known
	}
	found, seen := []*value{start}, map[*value]bool{start: true}
	s.reached[start] = found // a value that is stored in itself finds this, and so ends the search
	add := func(v *value) {
		if v != nil && !seen[v] && len(found) < maxReach {
			found, seen[v] = append(found, v), true
		}
	}
	for i := 0; i < len(found); i++ { //nolint:intrange // found grows within the loop
		for _, next := range found[i].flows {
			add(next)
		}
		for _, place := range found[i].stored {
			for _, container := range s.reach(place.value) {
				add(container.find(place.name))
			}
		}
	}
	s.reached[start] = found
	return found
}
