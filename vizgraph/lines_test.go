package vizgraph_test

import (
	"errors"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizgraph"
)

func TestEverySyntaxFaultHasItsLine(t *testing.T) {
	for text, line := range map[string]int{
		"name: a: b\nentry: x\n":            1,
		"name: @a\r\nentry: x\r\n":          1,
		"name: a\nentry: *gone\nnodes: []":  2,
		"name: a\nentry: x\nnodes: \x01\n#": 3,
	} {
		var faults vizgraph.Errors
		_, err := vizgraph.Parse([]byte(text))
		is.New(t).True(errors.As(err, &faults))
		is.New(t).Equal(faults[0].Line, line)
	}
}
