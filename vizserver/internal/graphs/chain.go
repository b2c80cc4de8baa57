package graphs

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// promptAsLabel is how many characters of its prompt Claude Code takes for the label of a step that has none.
const promptAsLabel = 60

// A chain sorts a run's steps into the families that its linear graph is made of.
type chain struct {
	name    string
	planned []string
	steps   []chainStep
	// families are in first-seen order.
	families []*family
	byKey    map[familyKey]*family
	turns    map[turn]string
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

// A family is the steps of one stage, or those of one phase whose labels start with the same word.
type family struct {
	familyKey
	// firstPhase is the phase of its first step.
	firstPhase string
	// common is what all its labels start with, and varied tells whether any goes on from there.
	common string
	varied bool
	// many tells that one round of one slice had several steps in it.
	many bool
	// node is the id that the latest drawing gave it.
	node string
}

type familyKey struct{ stage, phase, word string }

type turn struct {
	family *family
	slice  string
	round  int
}

func newChain(name string, planned []string) *chain {
	return &chain{name: name, planned: planned, byKey: map[familyKey]*family{}, turns: map[turn]string{}}
}

func factsOf(step *run.Step) stepFacts {
	facts := stepFacts{label: step.Label, phase: step.Phase, stage: step.Stage, slice: step.Slice, round: step.Round}
	if step.Label == "" {
		facts.prompt = step.Prompt()
	}
	return facts
}

// leadsTo tells whether r has the steps that the chain has, and at most more after them.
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
	label := cmp.Or(step.label, strings.Join(strings.Fields(textutil.FirstRunes(step.prompt, promptAsLabel)), " "))
	key := familyKey{stage: strings.TrimSpace(cmp.Or(step.stage, stage))}
	if key.stage == "" {
		key.phase, key.word = step.phase, firstWord(label)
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
	t := turn{f, cmp.Or(step.slice, slice), cmp.Or(step.round, round)}
	if first, ok := c.turns[t]; !ok {
		c.turns[t] = label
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
	if f.stage != "" || !f.varied {
		return cmp.Or(f.stage, f.common)
	}
	title, _, cut := strings.Cut(f.common, ":")
	if !cut {
		// The last word may be only the part that the labels happen to share.
		title = strings.TrimRightFunc(title, unicode.IsLetter)
	}
	if title = strings.TrimRightFunc(title, isNotLetter); strings.Contains(title, f.word) {
		return title
	}
	return f.word
}
