package graphs

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// A chain sorts a run's steps into families of similar steps, from which its linear graph is drawn.
// It is kept between updates, so that only new steps need sorting.
type chain struct {
	name    string
	planned []string
	steps   []chainStep
	// families are in first-seen order.
	families []*family
	byKey    map[familyKey]*family
	// firstLabels holds the label of the first step of each round, which later steps are compared with.
	firstLabels map[familyRound]string
}

type chainStep struct {
	seen   stepFacts
	family *family
}

// stepFacts are all that a chain reads of a step. prompt is set only for a step with no label.
type stepFacts struct {
	label, prompt, phase, stage, slice string
	round                              int
}

// A family is the steps of one stage, or those of one phase whose labels start with the same word or give the same role.
type family struct {
	familyKey
	// firstPhase is the phase of its first step.
	firstPhase string
	// common is what all its labels start with, and varied tells whether any goes on from there.
	common string
	varied bool
	// many tells that one round of one slice had several steps, so that the family is drawn as a fan-out.
	many bool
	// node is the id that the latest drawing gave it.
	node string
}

type familyKey struct {
	stage, phase, word string
	// isRole tells that word is the role that a prompt gives its agent, or empty for one that gives none.
	isRole bool
}

// A familyRound is one round of one slice in a family.
type familyRound struct {
	family *family
	slice  string
	round  int
}

func newChain(name string, planned []string) *chain {
	return &chain{name: name, planned: planned, byKey: map[familyKey]*family{}, firstLabels: map[familyRound]string{}}
}

func factsOf(step *run.Step) stepFacts {
	facts := stepFacts{label: step.Label, phase: step.Phase, stage: step.Stage, slice: step.Slice, round: step.Round}
	if step.Label == "" {
		facts.prompt = step.Prompt()
	}
	return facts
}

// leadsTo reports whether r starts with exactly the steps that the chain has sorted, so that extend can carry on.
func (c *chain) leadsTo(r *run.Run) bool {
	if len(r.Steps) < len(c.steps) {
		return false
	}
	for i := range c.steps {
		if c.steps[i].seen != factsOf(r.Steps[i]) {
			return false
		}
	}
	return true
}

func (c *chain) extend(r *run.Run) {
	for _, step := range r.Steps[len(c.steps):] {
		facts := factsOf(step)
		c.steps = append(c.steps, chainStep{facts, c.add(facts)})
	}
}

func (c *chain) nodeOf(step *run.Step) string { return c.steps[step.Index].family.node }

func (c *chain) add(step stepFacts) *family {
	slice, stage, round := vizgraph.ReadLabel(step.label)
	label := cmp.Or(step.label, vizgraph.DefaultLabel(step.prompt))
	key := familyKey{stage: strings.TrimSpace(cmp.Or(step.stage, stage))}
	if key.stage == "" {
		key.phase, key.word = step.phase, firstWord(label)
		if role, isAddress := roleIn(label); isAddress {
			key.word, key.isRole = role, true
		}
	}
	f := c.byKey[key]
	if f == nil {
		f = &family{familyKey: key, firstPhase: step.phase, common: label}
		c.byKey[key], c.families = f, append(c.families, f)
	}
	if label != f.common {
		f.common, f.varied = commonStart(f.common, label), true
	}
	// A stage that comes up again under the same label is a repeat, and does not make it a fan-out.
	thisRound := familyRound{f, cmp.Or(step.slice, slice), cmp.Or(step.round, round)}
	if first, ok := c.firstLabels[thisRound]; !ok {
		c.firstLabels[thisRound] = label
	} else if first != label || key.stage == "" {
		f.many = true
	}
	return f
}

func firstWord(label string) string {
	label = strings.TrimLeftFunc(label, isNotLetter)
	if end := strings.IndexFunc(label, isNotLetter); end >= 0 {
		return label[:end]
	}
	return label
}

func isNotLetter(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }

func commonStart(a, b string) string {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	for n < len(a) && n > 0 && !utf8.RuneStart(a[n]) {
		n--
	}
	return a[:n]
}

// title returns the family's name: "move" for move:src/a.go and move:src/b.go.
func (f *family) title() string {
	if f.isRole {
		return f.word
	}
	if f.stage != "" || !f.varied {
		return cmp.Or(f.stage, f.common)
	}
	title, _, cut := strings.Cut(f.common, ":")
	if !cut {
		// The last word may be only the part that the labels happen to share.
		title = strings.TrimRightFunc(title, unicode.IsLetter)
	}
	title = strings.TrimRightFunc(title, isNotLetter)
	if strings.Contains(title, f.word) {
		return title
	}
	return f.word
}
