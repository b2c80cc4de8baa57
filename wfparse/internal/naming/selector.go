package naming

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// promptLabels returns the patterns of the labels that the client makes from a prompt.
func promptLabels(prompt value.Value) (patterns []string) {
	for _, variant := range value.Templates(prompt, 3*vizgraph.DefaultLabelLength, value.MaxVariants) {
		units := utf16.Encode([]rune(variant.Literals[0]))
		switch {
		case len(units) < vizgraph.DefaultLabelLength && len(variant.Holes) == 0:
			patterns = append(patterns, variant.Pattern())
		default:
			// The last unit is left open, since the cut may split a character.
			start := strings.TrimRight(string(utf16.Decode(units[:min(len(units), vizgraph.DefaultLabelLength-1)])), "\uFFFD")
			patterns = append(patterns, vizgraph.Pattern(textutil.Collapse(start), ""))
		}
	}
	return patterns
}

// phasePatterns returns the patterns of a call's phases, or nil when it can have any.
func phasePatterns(call *Call) (patterns []string) {
	if call.Child != nil {
		if call.Child.Name == "" {
			return []string{vizgraph.Pattern(vizgraph.ChildPhasePrefix, "")}
		}
		// Further runs of one child may be numbered.
		title := vizgraph.ChildPhasePrefix + call.Child.Name
		return []string{vizgraph.Pattern(title), vizgraph.Pattern(title+" ", "")}
	}
	for _, option := range value.OptionsOf(call.Phases) {
		if text, ok := option.(string); ok {
			patterns = append(patterns, vizgraph.Pattern(text))
		} else if !value.IsNullish(option) {
			patterns = append(patterns, value.TemplateOf(option, textutil.MaxMessage).Pattern())
		}
	}
	return tidyPatterns(patterns)
}

// tidyPatterns drops repeats, and returns nil when the patterns match anything.
func tidyPatterns(patterns []string) (tidy []string) {
	for _, pattern := range patterns {
		if pattern == "*" {
			return nil
		} else if !slices.Contains(tidy, pattern) {
			tidy = append(tidy, pattern)
		}
	}
	return tidy
}

// SetSelectors says how steps find each of the nodes, in the plainest form that tells them apart.
func SetSelectors(nodes []*vizgraph.Node, calls []*Call, names []Name) {
	uses := map[string]int{}
	for _, n := range names {
		uses[n.general]++
	}
	prompts := promptPatterns(calls)
	for i, n := range names {
		node := nodes[i]
		node.Match = &vizgraph.Selector{Phases: phasePatterns(calls[i]), Prompts: prompts[i]}
		alone := uses[n.general] == 1
		switch {
		case node.Kind == vizgraph.KindWorkflow:
		case alone && n.general != "" && !strings.ContainsAny(n.general, `*\`):
			node.StepKey = n.general
		case alone && n.stage != "" && uses[n.stage] == 0:
			node.Stage = n.stage
		case alone && vizgraph.Slug(n.general) != "":
			node.Match.Labels = []string{n.general}
		case slices.Contains(n.specific, "*") && slices.ContainsFunc(n.specific, func(p string) bool { return p != "*" }):
			// One label can be anything. The others are still listed, since a step that has one of them matches better.
			node.Match.Labels = append(tidyPatterns(slices.DeleteFunc(n.specific, func(p string) bool { return p == "*" })), "*")
		default:
			node.Match.Labels = tidyPatterns(n.specific)
		}
	}
}
