package vizgraph

import (
	"reflect"
	"strings"

	"gopkg.in/yaml.v3"
)

const (
	// maxExpansion bounds the bytes that a file may stand for once its aliases are followed.
	maxExpansion = 8 * MaxFileBytes
	// valueCost is what each value counts for beside its text.
	valueCost = 16
	// maxMergeDepth stops a mapping that merges itself.
	maxMergeDepth = 32
)

// A decoder fills the schema's types from YAML. The library's own decoding names neither
// the node nor the field of a fault, and cannot tell a missing field from an empty one.
type decoder struct {
	*report
	budget int
}

type entry struct{ key, value *yaml.Node }

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// visit follows an alias and charges for the value.
func (d *decoder) visit(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	d.budget -= valueCost + len(n.Value)
	return n
}

// entries lists a mapping's own entries, then those that it merges in with "<<" and does not override.
func (d *decoder) entries(n *yaml.Node, depth int) []entry {
	if depth > maxMergeDepth {
		d.budget = -1
	}
	var own, merged []entry
	seen := map[string]bool{}
	for i := 0; i+1 < len(n.Content) && d.budget >= 0; i += 2 {
		key, value := d.visit(n.Content[i]), d.visit(n.Content[i+1])
		switch {
		case key.ShortTag() == "!!merge":
			merged = append(merged, d.merge(value, depth+1)...)
		case seen[key.Value]:
			d.addAt(key.Line, CodeDuplicateKey, key.Value, "key %q is given twice", key.Value)
		default:
			seen[key.Value] = true
			own = append(own, entry{key, value})
		}
	}
	for _, e := range merged {
		if !seen[e.key.Value] {
			seen[e.key.Value] = true
			own = append(own, e)
		}
	}
	return own
}

func (d *decoder) merge(n *yaml.Node, depth int) (merged []entry) {
	for _, source := range items(n) {
		source = d.visit(source)
		if source.Kind != yaml.MappingNode {
			d.addAt(source.Line, CodeBadValue, "<<", "<< must name a mapping")
			continue
		}
		merged = append(merged, d.entries(source, depth)...)
	}
	return merged
}

// items reads a single value as a list of one.
func items(n *yaml.Node) []*yaml.Node {
	if n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return []*yaml.Node{n}
}

func (d *decoder) mapping(n *yaml.Node, into reflect.Value) {
	part, firstFault := into.Addr().Interface(), len(d.faults)
	d.lines[place{part: part}] = n.Line
	for _, e := range d.entries(n, 0) {
		at := place{part, e.key.Value}
		field, ok := fieldByKey(into, at.field)
		if !ok {
			d.addAt(e.key.Line, CodeUnknownKey, at.field, "unknown key %q%s", at.field, keyHint(into, at.field))
			continue
		}
		d.lines[at] = e.key.Line
		d.value(e.value, field, at)
	}
	// The id may stand after the faulty key, so it is filled in last.
	if node, ok := part.(*Node); ok {
		for _, fault := range d.faults[firstFault:] {
			fault.Node = node.ID
		}
	}
}

func yamlKey(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	return key
}

func fieldByKey(part reflect.Value, key string) (reflect.Value, bool) {
	for i := range part.NumField() {
		if yamlKey(part.Type().Field(i)) == key {
			return part.Field(i), true
		}
	}
	return reflect.Value{}, false
}

// keyHint names the key that differs from an unknown one only in case or in how its words are joined.
func keyHint(part reflect.Value, unknown string) string {
	bare := func(key string) string {
		return strings.Join(strings.FieldsFunc(key, func(r rune) bool { return r == '_' || r == '-' || r == ' ' }), "")
	}
	for field := range part.Type().Fields() {
		if key := yamlKey(field); strings.EqualFold(bare(key), bare(unknown)) {
			return "; did you mean " + key + "?"
		}
	}
	return ""
}

func (d *decoder) value(n *yaml.Node, into reflect.Value, at place) {
	if isNull(n) || d.budget < 0 {
		return
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.value(n, into.Elem(), at)
	case reflect.Struct:
		d.part(n, into, at)
	case reflect.Slice:
		d.list(n, into, at)
	case reflect.Map:
		d.texts(n, into, at)
	case reflect.String:
		// A scalar's own spelling is kept, so that the id 1.10 is not 1.1.
		if n.Kind != yaml.ScalarNode {
			d.refuse(CodeBadValue, at, "text")
		}
		into.SetString(n.Value)
	case reflect.Int:
		d.number(n, into, at)
	case reflect.Bool:
		d.flag(n, into, at)
	}
}

func (d *decoder) refuse(code Code, at place, want string) {
	d.add(code, at, "%s must be %s", at.field, want)
	d.spoiled[at] = true
}

func (d *decoder) part(n *yaml.Node, into reflect.Value, at place) {
	part := into.Addr().Interface()
	if n.Kind == yaml.MappingNode {
		d.mapping(n, into)
		return
	}
	if route, ok := part.(*Route); ok && n.Kind == yaml.ScalarNode {
		route.To, d.lines[place{part: part}] = n.Value, n.Line
		return
	}
	if _, ok := part.(*Node); ok {
		d.addAt(n.Line, CodeNodeNotMapping, at.field, "a node must be a mapping with id and label")
	} else {
		d.addAt(n.Line, CodeBadValue, at.field, "%s must hold a mapping", at.field)
	}
	d.spoiled[place{part: part}] = true
}

func (d *decoder) list(n *yaml.Node, into reflect.Value, at place) {
	if into.Type() == reflect.TypeFor[[]Node]() && n.Kind != yaml.SequenceNode {
		d.refuse(CodeNoNodes, at, "a list")
		return
	}
	list := items(n)
	// The list counts against the budget before its memory is allocated.
	d.budget -= len(list) * valueCost
	if len(list) == 0 || d.budget < 0 {
		return
	}
	into.Set(reflect.MakeSlice(into.Type(), len(list), len(list)))
	for i, item := range list {
		item = d.visit(item)
		if into.Index(i).Kind() == reflect.Struct {
			d.part(item, into.Index(i), at)
		} else {
			d.value(item, into.Index(i), at)
		}
	}
}

func (d *decoder) texts(n *yaml.Node, into reflect.Value, at place) {
	if n.Kind != yaml.MappingNode {
		d.refuse(CodeBadValue, at, "a mapping")
		return
	}
	texts := map[string]string{}
	for _, e := range d.entries(n, 0) {
		if e.value.Kind != yaml.ScalarNode {
			d.refuse(CodeBadValue, at, "a mapping of plain values")
		}
		texts[e.key.Value] = e.value.Value
	}
	if len(texts) > 0 {
		into.Set(reflect.ValueOf(texts))
	}
}

func (d *decoder) number(n *yaml.Node, into reflect.Value, at place) {
	var number int
	isInteger := n.Kind == yaml.ScalarNode && n.ShortTag() == "!!int" && n.Decode(&number) == nil
	switch {
	case at.field == "max_rounds" && (!isInteger || number < 1):
		d.refuse(CodeBadMaxRounds, at, "an integer of 1 or more")
	case !isInteger:
		d.refuse(CodeBadValue, at, "an integer")
	default:
		into.SetInt(int64(number))
	}
}

// flag also takes yes and no, as YAML 1.1 does.
func (d *decoder) flag(n *yaml.Node, into reflect.Value, at place) {
	var flag bool
	switch {
	case n.Kind == yaml.ScalarNode && n.Style == 0 && n.Decode(&flag) == nil:
		into.SetBool(flag)
	case at.field == "terminal":
		d.refuse(CodeBadTerminalFlag, at, "true or false")
	default:
		d.refuse(CodeBadValue, at, "true or false")
	}
}
