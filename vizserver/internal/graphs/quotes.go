package graphs

import (
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizgraph"
)

// A node's FromPrompt tells that its call has no label. These functions find the other nodes that are named after a prompt.

// copiesPrompt reports whether a node's label holds the first words of its prompt, as with label: prompt.slice(0, 30).
// A word or two in common, as when "Review" labels "Review the cart", is no copy.
func copiesPrompt(n *vizgraph.Node) bool {
	const telltale = 16
	if n.Match == nil {
		return false
	}
	labels := append([]string{n.Label, n.StepKey}, n.Match.Labels...)
	return slices.ContainsFunc(n.Match.Prompts, func(prompt string) bool {
		start, _, _ := strings.Cut(prompt, "*")
		return len(start) >= telltale && slices.ContainsFunc(labels, func(label string) bool { return strings.Contains(label, start[:telltale]) })
	})
}

// mayLackLabel stands in for FromPrompt in a graph file that was drawn from a script and does not have that field.
// Such a node is matched by no label, or by labels that open as its prompts do.
func mayLackLabel(n *vizgraph.Node) bool {
	if n.Match == nil || n.Match.Prompts == nil || n.StepKey != "" || n.Stage != "" {
		return false
	}
	return n.Match.Labels == nil || slices.ContainsFunc(n.Match.Labels, func(label string) bool {
		return slices.ContainsFunc(n.Match.Prompts, func(prompt string) bool { return openingWord(prompt) == openingWord(label) })
	})
}

func openingWord(pattern string) string {
	return pattern[:strings.IndexAny(pattern+" ", " *")]
}
