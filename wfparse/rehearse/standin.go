package rehearse

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/wfparse/internal/usage"
)

// The lengths of lists, where the schema leaves them open.
const (
	usualLength = 2
	longLength  = 5
	// longestLength bounds a list whose schema allows or demands more.
	longestLength = 20
)

const (
	// Below maxDepth an answer is as small as its schema allows, which ends a schema that refers to itself.
	maxDepth = 6
	// maxValues ends an answer whose schema demands one without end.
	maxValues = 20_000
)

// A standIn makes up one answer, or the arguments.
type standIn struct {
	// choose takes an option of a choice. A choice in a part that the script never reads is not worth varying.
	choose func(at part, kind choiceKind, options []string) int
	// named gives the use of a field where the way of the answer could not be followed. It is nil for the arguments.
	named func(field string) usage.Use
	// serial sets the texts of this answer apart from those of others.
	serial int
	// echoes, if any, take the place of made-up texts.
	echoes []string
	values int
}

// A part is a place in an answer.
type part struct {
	// path is as in a choiceKey, and name is the last field of it.
	path, name string
	use        usage.Use
	// numbers has the position of the part in each list around it, from 1.
	numbers []int
	depth   int
}

// subject names the part in a sentence.
func (p part) subject() string {
	if p.path == "" {
		return "the answer"
	}
	return "`" + p.path + "`"
}

// number is the position of the part in the innermost list.
func (p part) number() int {
	if len(p.numbers) == 0 {
		return 1
	}
	return p.numbers[len(p.numbers)-1]
}

func (s *standIn) field(p part, name string) part {
	use := p.use.Field(name)
	if !use.Known() && s.named != nil {
		use = s.named(name)
	}
	return part{strings.TrimPrefix(p.path+"."+name, "."), name, use, p.numbers, p.depth + 1}
}

func (p part) item(index int) part {
	return part{p.path + "[]", singular(p.name), p.use.Item(), append(slices.Clip(p.numbers), index+1), p.depth + 1}
}

// oneOf chooses among values.
func (s *standIn) oneOf(at part, kind choiceKind, values []json.RawMessage) json.RawMessage {
	if len(values) == 1 {
		return values[0]
	}
	options := make([]string, len(values))
	for i, value := range values {
		options[i] = at.subject() + " is `" + string(value) + "`"
	}
	return values[s.choose(at, kind, options)]
}

// value returns JSON that satisfies a schema.
func (s *standIn) value(of *schema, at part) json.RawMessage {
	s.values++
	if s.values > maxValues || at.depth > 4*maxDepth {
		return encode(nil)
	}
	if branches := of.branches(); len(branches) > 0 {
		return s.alternative(of, at)
	}
	switch {
	case of.Const != nil:
		return of.Const
	case len(of.Enum) > 0:
		return s.oneOf(at, valueChoice, hopefulFirst(of.Enum))
	}
	types := of.types()
	if len(types) == 0 {
		types = []string{typeByUse(at)}
	}
	if len(types) == 1 || at.depth > maxDepth {
		return s.typed(types[len(types)-1], of, at)
	}
	options := make([]string, len(types))
	for i, name := range types {
		options[i] = at.subject() + " is " + typeNames[name]
	}
	return s.typed(types[s.choose(at, typeChoice, options)], of, at)
}

var typeNames = map[string]string{
	"object": "an object", "array": "a list", "string": "a text", "number": "a number", "integer": "a number", "boolean": "a boolean", "null": "null",
}

// alternative takes a branch of anyOf or oneOf. A branch that is null comes last.
func (s *standIn) alternative(of *schema, at part) json.RawMessage {
	var order, nulls []int
	for i := range of.branches() {
		if slices.Equal(of.branch(i).Type, []string{"null"}) {
			nulls = append(nulls, i)
		} else {
			order = append(order, i)
		}
	}
	options := make([]string, len(order), len(order)+len(nulls))
	for i, branch := range order {
		options[i] = fmt.Sprintf("%s takes form %d of its schema", at.subject(), branch+1)
	}
	for range nulls {
		options = append(options, at.subject()+" is null")
	}
	chosen := s.choose(at, typeChoice, options)
	if at.depth > maxDepth && len(nulls) > 0 {
		chosen = len(order)
	}
	at.depth++
	return s.value(of.branch(append(order, nulls...)[chosen]), at)
}

func (s *standIn) typed(name string, of *schema, at part) json.RawMessage {
	switch name {
	case "object":
		return s.object(of, at)
	case "array":
		return s.list(of, at)
	case "boolean":
		hopeful := !soundsBad(at.name)
		return s.oneOf(at, valueChoice, []json.RawMessage{encode(hopeful), encode(!hopeful)})
	case "number", "integer":
		return s.oneOf(at, valueChoice, numbers(of, at, name == "integer"))
	case "null":
		return encode(nil)
	}
	return s.oneOf(at, wordChoice, encodeAll(s.texts(of, at)))
}

// typeByUse returns the type that the script expects of a value whose schema does not say.
func typeByUse(at part) string {
	use := at.use
	switch {
	case at.depth > maxDepth:
		return "string"
	case use.Is(usage.List):
		return "array"
	case len(use.Fields()) > 0 || use.Is(usage.Object):
		return "object"
	case use.Is(usage.Number) || len(use.Numbers()) > 0:
		return "number"
	case use.Is(usage.Text):
		return "string"
	case use.Is(usage.Boolean):
		return "boolean"
	case len(use.Words())+len(use.Patterns()) > 0:
		return "string"
	case use.Is(usage.Sequence) && singular(at.name) != at.name:
		return "array"
	}
	return "string"
}

func (s *standIn) object(of *schema, at part) json.RawMessage {
	fields := slices.Clone(of.Properties.names)
	add := func(name string) {
		if !slices.Contains(fields, name) {
			fields = append(fields, name)
		}
	}
	isOpen := len(fields) == 0 && string(of.AdditionalProperties) != "false"
	for _, name := range of.Required {
		add(name)
	}
	if isOpen {
		for _, name := range at.use.Fields() {
			add(name)
		}
		for i := 1; len(fields) < min(max(of.MinProperties, 1), longestLength); i++ {
			add(fmt.Sprint("key", i))
		}
	}
	text := []byte("{")
	for _, name := range fields {
		if field := s.field(at, name); s.gives(of, field) {
			text = append(append(append(append(text, encode(name)...), ':'), s.value(of.property(name), field)...), ',')
		}
	}
	return closed(text, '}')
}

// gives tells whether an object has a field. Agents fill in a schema that requires nothing as if it required everything,
// so a field counts as optional only beside others that are required.
func (s *standIn) gives(of *schema, field part) bool {
	if s.named == nil {
		return s.givesArgument(field)
	}
	switch {
	case slices.Contains(of.Required, field.name) || of.MinProperties > 0:
		return true
	case field.depth > maxDepth:
		return false
	case of.Required == nil || of.Properties.parts[field.name] == nil:
		return true
	}
	return s.choose(field, presenceChoice, []string{field.subject() + " is given", field.subject() + " is left out"}) == 0
}

// givesArgument leaves out at first what the script has a default for.
func (s *standIn) givesArgument(field part) bool {
	return (s.choose(field, presenceChoice, []string{"", ""}) == 0) != (field.use.HasFallback() && len(field.numbers) == 0)
}

func (s *standIn) list(of *schema, at part) json.RawMessage {
	fixed := len(of.PrefixItems)
	if len(of.Items) > 1 {
		fixed = len(of.Items)
	}
	least, most := max(of.MinItems, fixed), longLength
	switch {
	case at.depth > maxDepth || fixed > 0:
		most = least
	case of.MaxItems != nil:
		most = min(*of.MaxItems, longestLength)
	case len(at.numbers) > 0:
		most = usualLength
	}
	if enum := of.item(0).Enum; of.UniqueItems && len(enum) > 0 {
		most = min(most, len(enum))
	}
	lengths, options := []int{usualLength, 0, 1, most}, make([]string, 4)
	for i, length := range lengths {
		lengths[i] = max(min(length, most), least)
		options[i] = at.subject() + " has " + count(lengths[i], "item")
	}
	if least == 0 {
		options[shortest] = at.subject() + " is empty"
	}
	text := []byte("[")
	for i := range min(lengths[s.choose(at, lengthChoice, options)], maxValues) {
		text = append(append(text, s.listItem(of, at, i)...), ',')
	}
	return closed(text, ']')
}

// listItem returns an item of a list. The items of an enum take its values in turn.
func (s *standIn) listItem(list *schema, at part, index int) json.RawMessage {
	item := list.item(index)
	switch {
	case len(item.Enum) > 0:
		return item.Enum[index%len(item.Enum)]
	case list.UniqueItems && (slices.Contains(item.Type, "integer") || slices.Contains(item.Type, "number")):
		return encode(withinBounds(item, withinBounds(item, 1, true)+float64(index)*max(item.MultipleOf, 1), true))
	}
	return s.value(item, at.item(index))
}

// closed ends a list or an object each of whose members was followed by a comma.
func closed(text []byte, bracket byte) json.RawMessage {
	if len(text) > 1 {
		text = text[:len(text)-1]
	}
	return append(text, bracket)
}

// hopefulFirst moves the values that tell of trouble to the end.
func hopefulFirst(values []json.RawMessage) []json.RawMessage {
	return slices.SortedStableFunc(slices.Values(values), func(a, b json.RawMessage) int {
		return oneIf(soundsBad(string(a))) - oneIf(soundsBad(string(b)))
	})
}

func encode(value any) json.RawMessage {
	text, _ := json.Marshal(value) // only texts, booleans and finite numbers are given
	return text
}

func encodeAll[T any](values []T) []json.RawMessage {
	encoded := make([]json.RawMessage, len(values))
	for i, value := range values {
		encoded[i] = encode(value)
	}
	return encoded
}
