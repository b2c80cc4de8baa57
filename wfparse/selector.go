package wfparse

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/cwviz/cwviz/vizgraph"
)

const (
	// maxVariants bounds the patterns for the label or the phase of one node.
	maxVariants = 24
)

// A naming is what a call is called in the picture and how its steps are labelled.
type naming struct {
	id, caption string
	// stage is set when the label has the form <slice>/<stage>:r<round>.
	stage string
	// general is one pattern for all labels; specific spells out the choices in them.
	general  string
	specific []string
	// fromPrompt tells that some of the above quotes the prompt.
	fromPrompt bool
}

func (call *agentCall) naming() naming {
	if call.name == nil {
		name := nameCall(call)
		call.name = &name
	}
	return *call.name
}

func nameCall(call *agentCall) (n naming) {
	var label value
	for _, option := range optionsOf(call.label) {
		if isNullish(option) {
			n.specific = append(n.specific, promptLabels(call.prompt)...)
			n.fromPrompt = true
		} else {
			label = union(label, option)
		}
	}
	if label == nil {
		shape := outline(firstOption(call.prompt), maxMessage)
		sentence := firstSentence(shape.caption())
		n.caption = cmp.Or(call.hint, sentence, "agent")
		n.id = cmp.Or(vizgraph.Slug(call.hint), vizgraph.Slug(firstWords(strings.Join(shape.literals, " "), 3)), "agent")
		return n
	}
	label = named(label, nameOf(call.label))
	shape := likelyOutline(label)
	if n.specific == nil {
		n.general = outline(label, maxMessage).pattern()
	}
	for _, variant := range variants(label, maxMessage, maxVariants) {
		n.specific = append(n.specific, variant.pattern())
	}
	if c, ok := label.(*choice); ok {
		if chosen, ok := shapeOfChoice(c, call.fanOut != nil); ok {
			shape = chosen
		}
	}
	n.caption, n.id = shape.caption(), vizgraph.Slug(strings.Join(shape.literals, " "))
	if _, stage, _ := vizgraph.ReadLabel(strings.Join(shape.literals, "1")); len(shape.holes) > 0 && strings.Contains(n.general, "/"+stage+":r") && stage != "" {
		n.caption, n.id = stage, vizgraph.Slug(stage)
		if n.general == "*/"+stage+":r*" {
			n.stage = stage
		}
	} else if n.id == "" {
		n.nameByOtherMeans(call)
	}
	return n
}

// shapeOfChoice sums up several labels: by the one that the others only add to, as fix does for fix:retry, by all of
// a few constants, or by the first with any text. A fan-out's many constants are better named by its list.
func shapeOfChoice(c *choice, fansOut bool) (_ template, ok bool) {
	var shapes []template
	var constants []string
	for _, option := range c.options {
		if typeOf(option) == "string" {
			shapes = append(shapes, likelyOutline(option))
		}
		if text, ok := option.(string); ok {
			constants = append(constants, text)
		}
	}
	if len(shapes) == 0 {
		return template{}, false
	}
	stem := slices.MinFunc(shapes, func(a, b template) int { return len(a.caption()) - len(b.caption()) })
	start, listed := stem.caption(), strings.Join(constants, " / ")
	switch {
	case len(shapes) > 1 && vizgraph.Slug(start) != "" && !slices.ContainsFunc(shapes, func(t template) bool { return !strings.HasPrefix(t.caption(), start) }):
		return stem, true
	case len(constants) > 1 && len(constants) == len(shapes) && (!fansOut || len(constants) == len(c.options) && len(listed) <= maxLabel):
		return template{literals: []string{listed}}, true
	}
	return shapes[0], !fansOut || len(shapes[0].holes) > 0
}

// nameByOtherMeans names a call whose label has no words of its own.
func (n *naming) nameByOtherMeans(call *agentCall) {
	phase, _ := firstOption(call.phase).(string)
	stem := cmp.Or(call.hint, strings.ToLower(collapse(phase)))
	if stem == "" {
		stem = firstWords(outline(firstOption(call.prompt), maxMessage).literals[0], 3)
		n.fromPrompt = n.fromPrompt || stem != ""
	}
	stem = cmp.Or(stem, "agent")
	n.id = cmp.Or(vizgraph.Slug(stem), "agent")
	if vizgraph.Slug(n.caption) == "" {
		n.caption = stem
	} else {
		n.caption = stem + " " + n.caption
	}
}

func firstOption(v value) value { return optionsOf(v)[0] }

func firstWords(text string, n int) string {
	words := strings.Fields(text)
	return strings.Join(words[:min(n, len(words))], " ")
}

func firstSentence(text string) string {
	sentence, _, _ := strings.Cut(strings.TrimLeft(text, "#*… "), ". ")
	return strings.TrimRight(sentence, ".:")
}

// promptLabels returns the patterns of the labels that the client makes from a prompt.
func promptLabels(prompt value) (patterns []string) {
	for _, variant := range variants(prompt, 3*vizgraph.DefaultLabelLength, maxVariants) {
		units := utf16.Encode([]rune(variant.literals[0]))
		switch {
		case len(units) < vizgraph.DefaultLabelLength && len(variant.holes) == 0:
			patterns = append(patterns, variant.pattern())
		default:
			// The last unit is left open, since the cut may split a character.
			start := strings.TrimRight(string(utf16.Decode(units[:min(len(units), vizgraph.DefaultLabelLength-1)])), "\uFFFD")
			patterns = append(patterns, vizgraph.Pattern(collapse(start), ""))
		}
	}
	return patterns
}

// phasePatterns returns the patterns of a call's phases, or nil when it can have any.
func phasePatterns(call *agentCall) (patterns []string) {
	if call.child != nil {
		if call.child.name == "" {
			return []string{vizgraph.Pattern(vizgraph.ChildPhasePrefix, "")}
		}
		// Further runs of one child may be numbered.
		title := vizgraph.ChildPhasePrefix + call.child.name
		return []string{vizgraph.Pattern(title), vizgraph.Pattern(title+" ", "")}
	}
	for _, option := range optionsOf(call.phases) {
		if text, ok := option.(string); ok {
			patterns = append(patterns, vizgraph.Pattern(text))
		} else if !isNullish(option) {
			patterns = append(patterns, outline(option, maxMessage).pattern())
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

// setSelectors says how steps find each of the nodes, in the plainest form that tells them apart.
func setSelectors(nodes []*vizgraph.Node, calls []*agentCall, names []naming) {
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
			// The labels that are known still count for more than a guess.
			node.Match.Labels = append(tidyPatterns(slices.DeleteFunc(n.specific, func(p string) bool { return p == "*" })), "*")
		default:
			node.Match.Labels = tidyPatterns(n.specific)
		}
	}
}
