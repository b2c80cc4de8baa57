package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/matryer/is"
)

func TestThePageExportsASummary(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	scene, ids := newPageScene(t, "retry-loop")
	for choice, hasResults := range map[string]bool{"Markdown summary": false, "summary with results": true} {
		text, err := os.ReadFile(strings.TrimPrefix(exportFrom(scene, ids[0], choice), "file://"))
		is.NoErr(err)
		is.True(strings.Contains(string(text), "\n```mermaid\n"))
		is.Equal(strings.Contains(string(text), "#### Results"), hasResults)
	}
}
