package run_test

import (
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

func TestALargeResultKeepsItsShape(t *testing.T) {
	is := is.New(t)
	list := "[" + strings.Repeat(`"claim",`, 3000) + "1]"
	is.Equal(run.NewResult(`{"claims":`+list+`,"mode":"live","n":3,"by":{"a":1}}`).Outline, `{"claims":[],"mode":"live","n":3,"by":{}}`)
	is.Equal(run.NewResult(list).Outline, "[]")
	is.Equal(run.NewResult(`{"n":3}`).Outline, "")
}
