package wfparse

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// A textShape is the parts of a text that are known, less their white space, with anything between them.
type textShape []string

// withTextsOf returns the uses whose label, phase and prompt can be those of the call.
func withTextsOf(call Call, uses []*use) []*use {
	label, phase := withoutSpace(call.Label), withoutSpace(call.Phase)
	uses = keep(uses, func(u *use) bool { return canBe(u.labels, label) && canBe(u.phases, phase) })
	// Prompts are long, so they are read only if the label has not settled it.
	if len(uses) == 0 || len(uses) == 1 && (uses[0].labels != nil || uses[0].prompts == nil) {
		return uses
	}
	prompt := withoutSpace(call.Prompt)
	return keep(uses, func(u *use) bool { return canBe(u.prompts, prompt) })
}

// canBe tells whether a text has one of the shapes. Where either is not known, it can.
func canBe(shapes []textShape, text string) bool {
	return text == "" || shapes == nil || slices.ContainsFunc(shapes, func(shape textShape) bool { return shape.fits(text) })
}

func (shape textShape) fits(text string) bool {
	rest, ok := strings.CutPrefix(text, shape[0])
	if len(shape) == 1 {
		return ok && rest == ""
	}
	for _, part := range shape[1 : len(shape)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok && strings.HasSuffix(rest, shape[len(shape)-1])
}

func withoutSpace(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
}

// shapesOf returns the shapes that a text can have, or nil if it may be left out.
func shapesOf(text value.Value, room int) (shapes []textShape) {
	if slices.ContainsFunc(value.OptionsOf(text), func(option value.Value) bool { truth, known := value.TruthOf(option); return known && !truth }) {
		return nil
	}
	for _, variant := range value.Templates(text, room, value.MaxVariants) {
		var shape textShape
		for _, literal := range variant.Literals {
			shape = append(shape, withoutSpace(literal))
		}
		shapes = append(shapes, shape)
	}
	return shapes
}
