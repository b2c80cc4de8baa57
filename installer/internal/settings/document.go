package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const byteOrderMark = "\ufeff"

// document is a settings file as a syntax tree that keeps every byte.
type document struct {
	text []byte // the source of root, for line numbers
	root hujson.Value
	// bom is the file's byte order mark, if it has one.
	bom string
	// newline and indent are the file's own, for text that is added.
	newline, indent string
}

// parse reads a settings file. One that holds only white space counts as an empty object.
func parse(file []byte) (*document, error) {
	d := &document{text: file, newline: "\n", indent: "  "}
	if text, ok := bytes.CutPrefix(file, []byte(byteOrderMark)); ok {
		d.text, d.bom = text, byteOrderMark
	}
	if bytes.Contains(file, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if isBlank(file) {
		d.text = []byte("{}" + d.newline)
	}
	// hujson would take comments and trailing commas, for which Claude Code ignores the whole file.
	var syntax *json.SyntaxError
	if errors.As(json.Unmarshal(d.text, new(json.RawMessage)), &syntax) {
		return nil, d.syntaxError(syntax)
	}
	var err error
	d.root, err = hujson.Parse(d.text)
	if err != nil {
		return nil, err
	}
	top, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, d.errorAt(d.root.StartOffset, "the settings must be an object")
	}
	if len(top.Members) > 0 {
		if indent, ok := lineIndent(top.Members[0].Name.BeforeExtra); ok {
			d.indent = indent
		} else {
			d.newline = "" // a file on one line stays on one line
		}
	}
	return d, nil
}

func isBlank(file []byte) bool {
	return len(bytes.TrimSpace(bytes.TrimPrefix(file, []byte(byteOrderMark)))) == 0
}

func (d *document) syntaxError(err *json.SyntaxError) error {
	at := max(int(err.Offset)-1, 0)
	switch before := bytes.TrimSpace(d.text[:at]); {
	case bytes.IndexByte(d.text, 0) >= 0:
		return d.errorAt(at, "the file is not UTF-8 text (is it UTF-16?); save it as UTF-8")
	case d.text[at] == '/':
		return d.errorAt(at, "Claude Code does not allow comments in settings")
	case (d.text[at] == '}' || d.text[at] == ']') && bytes.HasSuffix(before, []byte(",")):
		return d.errorAt(bytes.LastIndexByte(d.text[:at], ','), "Claude Code does not allow a comma after the last item")
	}
	return d.errorAt(at, "not valid JSON: "+err.Error())
}

func (d *document) errorAt(offset int, message string) error {
	return fmt.Errorf("line %d: %s", 1+bytes.Count(d.text[:offset], []byte("\n")), message)
}

func (d *document) bytes() []byte {
	return append([]byte(d.bom), d.root.Pack()...)
}

// lineIndent returns what follows the last line break in space, if there is one.
func lineIndent(space hujson.Extra) (string, bool) {
	i := bytes.LastIndexByte(space, '\n')
	return string(space[i+1:]), i >= 0
}

// container is an object or an array, with its depth below the top object.
type container struct {
	*hujson.Value
	depth int
}

// len counts the items: the members of an object or the elements of an array.
func (c container) len() int {
	if object, ok := c.Value.Value.(*hujson.Object); ok {
		return len(object.Members)
	}
	return len(c.Value.Value.(*hujson.Array).Elements)
}

// item returns the first token of item i, which is a member's name, and its value.
func (c container) item(i int) (first *hujson.Value, value container) {
	if object, ok := c.Value.Value.(*hujson.Object); ok {
		return &object.Members[i].Name, container{&object.Members[i].Value, c.depth + 1}
	}
	element := &c.Value.Value.(*hujson.Array).Elements[i]
	return element, container{element, c.depth + 1}
}

// closing points to the white space before the closing bracket.
func (c container) closing() *hujson.Extra {
	if object, ok := c.Value.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &c.Value.Value.(*hujson.Array).AfterExtra
}

// name returns the name of an object's member i.
func (c container) name(i int) string {
	name, _ := c.item(i)
	return name.Value.(hujson.Literal).String()
}

// member finds a member of an object. The last of a name counts, as it does for Claude Code.
func (c container) member(name string) (value container, index int, ok bool) {
	for i := c.len() - 1; i >= 0; i-- {
		if c.name(i) == name {
			_, value := c.item(i)
			return value, i, true
		}
	}
	return container{}, 0, false
}

// remove drops item i with its comma, which undoes [document.add].
func (c container) remove(i int) {
	if i == 0 && c.len() > 1 {
		first, _ := c.item(0)
		second, _ := c.item(1)
		second.BeforeExtra = first.BeforeExtra
	}
	switch v := c.Value.Value.(type) {
	case *hujson.Object:
		v.Members = slices.Delete(v.Members, i, i+1)
	case *hujson.Array:
		v.Elements = slices.Delete(v.Elements, i, i+1)
	}
	if c.len() > 0 {
		// Anything else here makes hujson write a trailing comma.
		_, last := c.item(c.len() - 1)
		last.AfterExtra = nil
	}
}

// add appends value to c, laid out like its neighbours. Only an object uses name.
func (d *document) add(c container, name string, value any) container {
	var lead hujson.Extra
	if c.len() > 0 {
		last, _ := c.item(c.len() - 1)
		lead = last.BeforeExtra
	} else if d.newline != "" {
		*c.closing() = hujson.Extra(d.newline + strings.Repeat(d.indent, c.depth))
		lead = hujson.Extra(d.newline + strings.Repeat(d.indent, c.depth+1))
	}

	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	prefix, onOwnLine := lineIndent(lead)
	if onOwnLine && d.newline != "" {
		encoder.SetIndent(prefix, d.indent)
	}
	// Neither call can fail: the values are this package's own.
	_ = encoder.Encode(value)
	added, _ := hujson.Parse([]byte(strings.ReplaceAll(strings.TrimSpace(text.String()), "\n", d.newline)))

	switch v := c.Value.Value.(type) {
	case *hujson.Object:
		if onOwnLine {
			added.BeforeExtra = hujson.Extra(" ")
		}
		v.Members = append(v.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: lead, Value: hujson.String(name)}, Value: added})
	case *hujson.Array:
		added.BeforeExtra = lead
		v.Elements = append(v.Elements, added)
	}
	_, item := c.item(c.len() - 1)
	return item
}
