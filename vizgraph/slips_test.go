package vizgraph_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/cwviz/cwviz/vizgraph"
)

func TestASlipThatIsHardToSeeIsNamed(t *testing.T) {
	for _, c := range []struct {
		text, cause string
		line        int
	}{
		{"name: a\nnodes:\n\t- id: b\n", "a tab", 3},
		{"```yaml\nname: a\n```\n", "Markdown fence", 1},
		{"name:\u00A0a\nentry: b\n", "no-break space", 2},
	} {
		_, err := vizgraph.Parse([]byte(c.text))
		faults, _ := errors.AsType[vizgraph.Errors](err)
		if len(faults) != 1 || faults[0].Line != c.line || !strings.Contains(faults[0].Message, c.cause) {
			t.Errorf("%q gives %v, want %q on line %d", c.text, err, c.cause, c.line)
		}
	}
}
