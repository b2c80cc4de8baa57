package rehearse

import (
	"bytes"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// maxReferences bounds the $ref and allOf that one schema is put together from.
const maxReferences = 32

// A schema is the part of a JSON Schema that a stand-in needs to satisfy it.
type schema struct {
	Type     oneOrMore[string]
	Nullable bool
	Enum     []json.RawMessage
	Const    json.RawMessage

	Properties           properties
	Required             names
	AdditionalProperties json.RawMessage
	MinProperties        int

	Items       oneOrMore[json.RawMessage]
	PrefixItems []json.RawMessage
	MinItems    int
	MaxItems    *int
	UniqueItems bool

	Minimum, Maximum, ExclusiveMinimum, ExclusiveMaximum *float64
	MultipleOf                                           float64

	MinLength       int
	MaxLength       *int
	Pattern, Format string

	Ref                 string `json:"$ref"`
	AllOf, AnyOf, OneOf []json.RawMessage

	root json.RawMessage
	// parts are the schemas that this one was made of, and inner caches those below it.
	parts []json.RawMessage
	inner map[string]*schema
}

// newSchema returns the schema that satisfies all parts. Each is decoded over the last, so the later keyword wins.
func newSchema(root json.RawMessage, parts ...json.RawMessage) *schema {
	s := &schema{root: root, parts: parts, inner: map[string]*schema{}}
	queue := slices.Clone(parts)
	for i := 0; i < len(queue) && i < len(parts)+maxReferences; i++ {
		_ = json.Unmarshal(queue[i], s) // the schema true, or a keyword in another form, leaves that much open
		queue = append(queue, s.AllOf...)
		if s.Ref != "" {
			queue = append(queue, pointedAt(root, s.Ref))
		}
		s.Ref, s.AllOf = "", nil
	}
	return s
}

// pointedAt returns what a reference such as #/$defs/finding points at, or nil.
func pointedAt(root json.RawMessage, reference string) json.RawMessage {
	reference, _ = url.PathUnescape(reference)
	for _, key := range strings.Split(reference, "/")[1:] {
		var object map[string]json.RawMessage
		var list []json.RawMessage
		if index, err := strconv.Atoi(key); err == nil && json.Unmarshal(root, &list) == nil && index >= 0 && index < len(list) {
			root = list[index]
			continue
		}
		_ = json.Unmarshal(root, &object) // anything else has no members
		root = object[strings.NewReplacer("~1", "/", "~0", "~").Replace(key)]
	}
	return root
}

func (s *schema) below(key string, parts ...json.RawMessage) *schema {
	if s.inner[key] == nil {
		s.inner[key] = newSchema(s.root, parts...)
	}
	return s.inner[key]
}

func (s *schema) property(name string) *schema {
	if parts := s.Properties.parts[name]; parts != nil {
		return s.below("."+name, parts...)
	}
	return s.below("other", s.AdditionalProperties)
}

func (s *schema) item(index int) *schema {
	switch {
	case index < len(s.PrefixItems):
		return s.below(strconv.Itoa(index), s.PrefixItems[index])
	case len(s.Items) == 0:
		return s.below("item")
	}
	index = min(index, len(s.Items)-1)
	return s.below("item"+strconv.Itoa(index), s.Items[index])
}

func (s *schema) branches() []json.RawMessage { return slices.Concat(s.AnyOf, s.OneOf) }

// branch returns the schema with one of its alternatives taken.
func (s *schema) branch(index int) *schema {
	key := "branch" + strconv.Itoa(index)
	if s.inner[key] == nil {
		chosen := newSchema(s.root, s.branches()[index])
		both := s.below(key, slices.Concat(s.parts, chosen.parts)...)
		both.AnyOf, both.OneOf = chosen.AnyOf, chosen.OneOf
	}
	return s.inner[key]
}

// types returns the types that the schema allows, null last. It is empty for a schema that says nothing of them.
func (s *schema) types() []string {
	types := slices.DeleteFunc(slices.Clone(s.Type), func(name string) bool { return name == "null" })
	switch {
	case len(s.Type) > 0:
	case len(s.Properties.names)+len(s.Required) > 0:
		types = []string{"object"}
	case len(s.Items)+len(s.PrefixItems) > 0:
		types = []string{"array"}
	}
	// The keyword nullable is OpenAPI's, and counts only beside a type.
	if slices.Contains(s.Type, "null") || s.Nullable && len(s.Type) > 0 {
		types = append(types, "null")
	}
	return types
}

// oneOrMore is a keyword that takes a value or a list of them.
type oneOrMore[T any] []T

func (o *oneOrMore[T]) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	*o = nil
	return json.Unmarshal(text, (*[]T)(o))
}

// names is a list that grows with each part of a schema.
type names []string

func (n *names) UnmarshalJSON(text []byte) error {
	var more []string
	err := json.Unmarshal(text, &more)
	*n = append(append(names{}, *n...), more...)
	return err
}

// properties keeps the order in which they were written, and all that the parts of a schema say of each.
type properties struct {
	names []string
	parts map[string][]json.RawMessage
}

func (p *properties) UnmarshalJSON(text []byte) error {
	if p.parts == nil {
		p.parts = map[string][]json.RawMessage{}
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		key, _ := decoder.Token() // an error shows again in Decode
		var part json.RawMessage
		if err := decoder.Decode(&part); err != nil {
			return err
		}
		name, _ := key.(string)
		if p.parts[name] == nil {
			p.names = append(p.names, name)
		}
		p.parts[name] = append(p.parts[name], part)
	}
	return nil
}
