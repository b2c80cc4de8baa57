package printable_test

import (
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/printable"
)

func TestText(t *testing.T) {
	is.New(t).Equal(printable.Text("a\x1b[2J\u009b\u202eé\tb\r\n"), "a[2Jé\tb\n")
}
