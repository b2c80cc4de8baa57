package digest

import (
	"maps"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Denials words the tool calls that lacked a permission, and is empty if there were none. quote writes a tool's name.
func Denials(byTool map[string]int, quote func(string) string) string {
	if len(byTool) == 0 {
		return ""
	}
	var counts []string
	for _, tool := range slices.Sorted(maps.Keys(byTool)) {
		counts = append(counts, quote(tool)+" ("+textutil.Count(byTool[tool], "call")+")")
	}
	return "Agents were denied for lack of permission, so their work may be incomplete: " + strings.Join(counts, ", ") + "."
}
