package vizgraph

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"sort"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// MaxFileBytes is the size of the largest .viz.yaml that Load and Parse read.
const MaxFileBytes = 1 << 20

// Load reads and validates the .viz.yaml file at path. Its error is an [Errors].
func Load(path string) (*Graph, error) {
	data, err := readLimited(path)
	if err != nil {
		return nil, Errors{{Code: CodeUnreadable, Message: err.Error(), cause: err}}
	}
	return Parse(data)
}

func readLimited(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
}

// Parse reads and validates the text of a .viz.yaml file. Its error is an [Errors] with every fault.
func Parse(data []byte) (*Graph, error) {
	root, fault := document(data)
	if fault != nil {
		return nil, Errors{fault}
	}
	graph := new(Graph)
	d := decoder{report: newReport(), budget: maxExpansion}
	d.mapping(root, reflect.ValueOf(graph).Elem())
	if d.budget < 0 {
		return nil, Errors{{Code: CodeTooLarge, Message: "the file's aliases expand too far"}}
	}
	validate(graph, d.report)
	if err := d.err(); err != nil {
		return nil, err
	}
	return graph, nil
}

// document returns the mapping at the top of the file.
func document(data []byte) (*yaml.Node, *Error) {
	if len(data) > MaxFileBytes {
		return nil, &Error{Code: CodeTooLarge, Message: fmt.Sprintf("the file is larger than %d MiB", MaxFileBytes>>20)}
	}
	stream := yaml.NewDecoder(bytes.NewReader(data))
	var root *yaml.Node
	for {
		var doc yaml.Node
		switch err := stream.Decode(&doc); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, &Error{Code: CodeNotMapping, Line: 1, Message: "the file is empty"}
		case errors.Is(err, io.EOF) && root.Kind != yaml.MappingNode:
			return nil, &Error{Code: CodeNotMapping, Line: root.Line, Message: "the file must be a mapping with name, entry and nodes"}
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxFault(err, data)
		case isNull(doc.Content[0]):
		case root != nil:
			return nil, &Error{Code: CodeBadYAML, Line: doc.Line, Message: "the file holds more than one YAML document"}
		default:
			root = doc.Content[0]
		}
	}
}

// syntaxFault takes the line out of the library's message, which is the only place that has it.
func syntaxFault(err error, data []byte) *Error {
	fault := &Error{Code: CodeBadYAML, Message: strings.TrimPrefix(err.Error(), "yaml: ")}
	if place, message, ok := strings.Cut(fault.Message, ": "); ok {
		if line, err := strconv.Atoi(strings.TrimPrefix(place, "line ")); err == nil {
			fault.Line, fault.Message = line, message
		}
	}
	if fault.Line == 0 {
		fault.Line = firstLineWith(err, data)
	}
	return withCause(fault, string(data))
}

// firstLineWith finds the line of a fault for which the library gives none: any on the first line, an unknown alias, or
// a character that YAML forbids. It is the last line of the shortest start of the file that has the same fault.
func firstLineWith(fault error, data []byte) int {
	var ends []int
	end := 0
	for line := range bytes.Lines(data) {
		end += len(line)
		ends = append(ends, end)
	}
	before := sort.Search(len(ends), func(i int) bool {
		err := yaml.Unmarshal(data[:ends[i]], new(yaml.Node))
		return err != nil && err.Error() == fault.Error()
	})
	if before == len(ends) {
		return 0
	}
	return before + 1
}

// withCause names a slip on a fault's line that is hard to see, and that the library's message does not name.
func withCause(fault *Error, text string) *Error {
	number, lines := max(fault.Line, 1), strings.Split(text, "\n")
	if number > len(lines) {
		return fault
	}
	var cause string
	switch line := strings.TrimLeft(lines[number-1], " \uFEFF"); {
	case strings.HasPrefix(line, "\t"):
		cause = "the line is indented with a tab, where YAML takes only spaces"
	case strings.HasPrefix(line, "```"):
		cause = "remove the Markdown fence"
	case strings.Contains(line, ":\u00A0") || number > 1 && strings.Contains(lines[number-2], ":\u00A0"):
		cause = "a colon on this line or the one before has a no-break space (U+00A0) after it"
	default:
		return fault
	}
	fault.Line, fault.Message = number, fault.Message+"; "+cause
	return fault
}

// YAML returns the graph as the text of a .viz.yaml file.
func (g *Graph) YAML() ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(g), encoder.Close()); err != nil {
		return nil, fmt.Errorf("write graph: %w", err)
	}
	return text.Bytes(), nil
}
