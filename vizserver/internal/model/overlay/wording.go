package overlay

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// hole is a part of a label that only a run can tell, such as ‹file›. A label may be cut off within one.
var hole = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`‹[^›]*›?`) })

// wordEnding gives the terminal that the run reached the run's own text, where its label has holes.
func (s *walkedRun) wordEnding(g *api.Graph) {
	const longestText, longestLabel = 1000, 48
	if s.ending.terminal == none || s.run.End == nil {
		return
	}
	node := &g.Nodes[s.ending.terminal]
	literals := hole().Split(strings.TrimSuffix(node.Label, "…"), -1)
	if len(literals) == 1 {
		return
	}
	for i := range literals {
		literals[i] = regexp.QuoteMeta(literals[i])
	}
	pattern, err := regexp.Compile("(?i)" + strings.Join(literals, ".*") + ".*")
	if err != nil {
		return
	}
	for _, text := range s.endingTexts() {
		if found := pattern.FindString(textutil.OneLine(text, longestText)); found != "" {
			node.Label = textutil.OneLine(found, longestLabel)
			g.Shape += "-worded"
			return
		}
	}
}

// endingTexts returns the texts that a terminal can be named after, the likeliest first.
func (s *walkedRun) endingTexts() []string {
	if s.topology.nodes[s.ending.terminal].Throws {
		return []string{s.run.End.Cause}
	}
	result := s.readResult().value
	values := []gjson.Result{result}
	for _, field := range vizgraph.ReasonFields {
		values = append(values, result.Get(field))
	}
	values = slices.DeleteFunc(values, func(v gjson.Result) bool { return v.Type != gjson.String })
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = value.Str
	}
	return texts
}
