package naming

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/wfparse/internal/textutil"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// A Name is what a call is called in the graph, and which labels its steps can have.
type Name struct {
	ID, Caption string
	// stage is set when the label has the form <slice>/<stage>:r<round>.
	stage string
	// general is one pattern for all labels; specific spells out the choices in them.
	general  string
	specific []string
	// FromPrompt tells that some of the above quotes the prompt.
	FromPrompt bool
}

func nameCall(call *Call) (n Name) {
	var label value.Value
	for _, option := range value.OptionsOf(call.Label) {
		if value.IsNullish(option) {
			n.specific = append(n.specific, promptLabels(call.Prompt)...)
			n.FromPrompt = true
		} else {
			label = value.Union(label, option)
		}
	}
	if label == nil {
		shape := value.TemplateOf(value.FirstOption(call.Prompt), textutil.MaxMessage)
		sentence := textutil.FirstSentence(shape.Caption())
		n.Caption = cmp.Or(call.AgentType, sentence, "agent")
		n.ID = cmp.Or(vizgraph.Slug(call.AgentType), vizgraph.Slug(textutil.FirstWords(strings.Join(shape.Literals, " "), 3)), "agent")
		return n
	}
	label = value.Named(label, value.NameOf(call.Label))
	shape := value.ReadableTemplate(label)
	if n.specific == nil {
		n.general = value.TemplateOf(label, textutil.MaxMessage).Pattern()
	}
	for _, variant := range value.Templates(label, textutil.MaxMessage, value.MaxVariants) {
		n.specific = append(n.specific, variant.Pattern())
	}
	if c, ok := label.(*value.Choice); ok {
		if chosen, ok := shapeOfChoice(c, call.FanOut != nil); ok {
			shape = chosen
		}
	}
	n.Caption, n.ID = shape.Caption(), vizgraph.Slug(strings.Join(shape.Literals, " "))
	if _, stage, _ := vizgraph.ReadLabel(strings.Join(shape.Literals, "1")); len(shape.Holes) > 0 && strings.Contains(n.general, "/"+stage+":r") && stage != "" {
		n.Caption, n.ID = stage, vizgraph.Slug(stage)
		if n.general == "*/"+stage+":r*" {
			n.stage = stage
		}
	} else if n.ID == "" {
		n.nameByOtherMeans(call)
	}
	return n
}

// shapeOfChoice picks one caption for a call that can have several labels. In order, it tries the label that all
// others begin with (fix, beside fix:retry), a list of them if all are constants (lint / test), and the first that is
// text. It fails for the many constants of a fan-out, which the name of the list says better.
func shapeOfChoice(c *value.Choice, fansOut bool) (_ value.Template, ok bool) {
	var shapes []value.Template
	var constants []string
	for _, option := range c.Options {
		if value.TypeOf(option) == "string" {
			shapes = append(shapes, value.ReadableTemplate(option))
		}
		if text, ok := option.(string); ok {
			constants = append(constants, text)
		}
	}
	if len(shapes) == 0 {
		return value.Template{}, false
	}
	stem := slices.MinFunc(shapes, func(a, b value.Template) int { return len(a.Caption()) - len(b.Caption()) })
	start, listed := stem.Caption(), strings.Join(constants, " / ")
	switch {
	case len(shapes) > 1 && vizgraph.Slug(start) != "" && !slices.ContainsFunc(shapes, func(t value.Template) bool { return !strings.HasPrefix(t.Caption(), start) }):
		return stem, true
	case len(constants) > 1 && len(constants) == len(shapes) && (!fansOut || len(constants) == len(c.Options) && len(listed) <= textutil.MaxLabel):
		return value.Template{Literals: []string{listed}}, true
	}
	return shapes[0], !fansOut || len(shapes[0].Holes) > 0
}

// nameByOtherMeans names a call whose label has no words of its own.
func (n *Name) nameByOtherMeans(call *Call) {
	phase, _ := value.FirstOption(call.Phase).(string)
	stem := cmp.Or(call.AgentType, strings.ToLower(textutil.Collapse(phase)))
	if stem == "" {
		stem = textutil.FirstWords(value.TemplateOf(value.FirstOption(call.Prompt), textutil.MaxMessage).Literals[0], 3)
		n.FromPrompt = n.FromPrompt || stem != ""
	}
	stem = cmp.Or(stem, "agent")
	n.ID = cmp.Or(vizgraph.Slug(stem), "agent")
	if vizgraph.Slug(n.Caption) == "" {
		n.Caption = stem
	} else {
		n.Caption = stem + " " + n.Caption
	}
}
