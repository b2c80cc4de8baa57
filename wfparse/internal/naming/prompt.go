package naming

import (
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

const (
	// excerptBytes is about the length of the pieces that a prompt is cut into.
	excerptBytes = 40
	// maxExcerpts bounds the pieces in one pattern, and maxPromptVariants the patterns of one node.
	maxExcerpts       = 6
	maxPromptVariants = 4
)

// A promptText is the literal text of one prompt that a call can have, in excerpts that each lie within a line.
type promptText struct {
	call     int
	excerpts []string
	// anchored tells that the prompt begins with its first excerpt.
	anchored bool
	// kept holds the excerpts that go into the pattern.
	kept []string
}

// promptPatterns returns for each call the shortest patterns that tell its prompts from those of the others.
func promptPatterns(calls []*Call) [][]string {
	var texts []*promptText
	holders := map[string][]*promptText{}
	for i, call := range calls {
		if call.Prompt == nil {
			continue
		}
		all := promptVariants(call.Prompt, call.promptShape())
		for _, duplicate := range call.merged {
			all = append(all, promptVariants(duplicate.Prompt, duplicate.promptShape())...)
		}
		for _, variant := range all {
			text := cutPrompt(variant)
			text.call, texts = i, append(texts, text)
			for _, excerpt := range text.excerpts {
				if list := holders[excerpt]; len(list) == 0 || list[len(list)-1] != text {
					holders[excerpt] = append(list, text)
				}
			}
		}
	}
	confusable := make([][]*promptText, len(texts))
	for i, text := range texts {
		confusable[i] = text.chooseExcerpts(holders)
	}
	// The pattern that matches the most text wins. So a prompt that has all the excerpts of another must keep
	// them too, or the other would take its steps.
	for i, text := range texts {
		for _, other := range confusable[i] {
			for _, excerpt := range text.kept {
				if !slices.Contains(other.kept, excerpt) && len(other.kept) < 2*maxExcerpts {
					other.kept = append(other.kept, excerpt)
				}
			}
		}
	}
	patterns := make([][]string, len(calls))
	for _, text := range texts {
		patterns[text.call] = append(patterns[text.call], text.pattern())
	}
	for i := range patterns {
		if slices.ContainsFunc(patterns[i], func(p string) bool { return p != "*" }) {
			patterns[i] = slices.Compact(slices.Sorted(slices.Values(patterns[i])))
		} else {
			patterns[i] = nil
		}
	}
	return patterns
}

// promptVariants spells out the choices of a prompt only where too little text is sure without them.
func promptVariants(prompt value.Value, shape value.Template) []value.Template {
	if slices.ContainsFunc(shape.Literals, func(literal string) bool { return len(literal) >= excerptBytes }) {
		return []value.Template{shape}
	}
	if options := value.OptionsOf(prompt); len(options) > 1 && len(options) <= value.MaxVariants {
		var shapes []value.Template
		for _, option := range options {
			if !value.IsNullish(option) {
				shapes = append(shapes, value.TemplateOf(option, vizgraph.PromptBytes))
			}
		}
		return shapes
	}
	return value.Templates(prompt, vizgraph.PromptBytes, maxPromptVariants)
}

func cutPrompt(prompt value.Template) *promptText {
	text := &promptText{anchored: strings.TrimSpace(prompt.Literals[0]) != ""}
	for _, literal := range prompt.Literals {
		for line := range strings.Lines(literal) {
			line = strings.TrimSpace(line)
			for line != "" {
				end := textutil.RuneStart(line, excerptBytes)
				if space := strings.IndexByte(line[end:], ' '); space >= 0 && space < excerptBytes/2 {
					end += space
				} else if len(line)-end < excerptBytes/2 {
					end = len(line)
				}
				text.excerpts = append(text.excerpts, strings.TrimSpace(line[:end]))
				line = strings.TrimSpace(line[end:])
			}
		}
	}
	return text
}

// chooseExcerpts keeps the first excerpt, and then those that rule out the most prompts of other calls. It returns
// the prompts that still have them all.
func (p *promptText) chooseExcerpts(holders map[string][]*promptText) (confusable []*promptText) {
	if len(p.excerpts) == 0 {
		return nil
	}
	others := func(excerpt string) []*promptText {
		return slices.DeleteFunc(slices.Clone(holders[excerpt]), func(other *promptText) bool { return other.call == p.call })
	}
	p.kept, confusable = []string{p.excerpts[0]}, others(p.excerpts[0])
	// A few characters may turn up in any prompt, so the longest excerpt is added to a first one that is short.
	longest := slices.MaxFunc(p.excerpts, func(a, b string) int { return min(len(a), excerptBytes) - min(len(b), excerptBytes) })
	if len(p.kept[0]) < excerptBytes/2 && longest != p.kept[0] {
		p.kept, confusable = append(p.kept, longest), sharing(confusable, holders[longest])
	}
	if len(confusable) == 0 {
		return nil
	}
	byRarity := slices.Clone(p.excerpts)
	slices.SortStableFunc(byRarity, func(a, b string) int {
		return len(holders[a])*2 + isShort(a) - len(holders[b])*2 - isShort(b)
	})
	const maxTries = 32
	for _, excerpt := range byRarity[:min(len(byRarity), maxTries)] {
		if len(confusable) == 0 || len(p.kept) == maxExcerpts {
			break
		}
		if left := sharing(confusable, holders[excerpt]); len(left) < len(confusable) {
			p.kept, confusable = append(p.kept, excerpt), left
		}
	}
	return confusable
}

func isShort(excerpt string) int {
	if len(excerpt) < excerptBytes/4 {
		return 1
	}
	return 0
}

// sharing returns the prompts that are in both lists. Each list is in the order of its calls.
func sharing(confusable, holders []*promptText) (both []*promptText) {
	for _, other := range confusable {
		for len(holders) > 0 && holders[0].call < other.call {
			holders = holders[1:]
		}
		if slices.Contains(holders[:min(len(holders), value.MaxVariants)], other) {
			both = append(both, other)
		}
	}
	return both
}

func (p *promptText) pattern() string {
	var literals []string
	if !p.anchored {
		literals = append(literals, "")
	}
	for _, excerpt := range p.excerpts {
		if slices.Contains(p.kept, excerpt) && !slices.Contains(literals, excerpt) {
			literals = append(literals, excerpt)
		}
	}
	return vizgraph.Pattern(append(literals, "")...)
}
