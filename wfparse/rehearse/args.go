package rehearse

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/internal/usage"
)

// An argsForm is a type to try for args.
type argsForm struct {
	name string
	// asText gives the value as JSON in a string, as models often do.
	asText bool
}

// inferArgs plays the script with the arguments that its use of args suggests. It returns the trial that got furthest,
// and every trial that it made, of which the first has no arguments.
func (r *rehearsal) inferArgs() (best *trial, all []*trial) {
	best = r.play(route{})
	all = []*trial{best}
	played := map[string]*trial{"": best}
	try := func(form argsForm, fixed map[choiceKey]int) (*trial, []choice) {
		args, choices := r.makeArgs(form, fixed)
		if played[string(args)] == nil {
			played[string(args)] = r.play(route{args: args})
			all = append(all, played[string(args)])
		}
		return played[string(args)], choices
	}
	limit := r.effort + argsEffort
	for _, form := range r.argsForms() {
		var chosen route
		leader, choices := try(form, nil)
		// Each option is tried once, and kept if the script gets further with it. The list grows with what is kept.
		for i := 0; i < len(choices) && (r.effort < limit || r.effort < limit+2*argsEffort && r.stopsEarly(leader)) && !r.isComplete(leader); i++ {
			for option := 1; option < len(choices[i].options); option++ {
				varied := chosen.with(choices[i].key, option)
				if t, more := try(form, varied.fixed); r.compareProgress(t, leader) > 0 {
					leader, chosen, choices = t, varied, more
				}
			}
		}
		if r.compareProgress(leader, best) > 0 {
			best = leader
		}
	}
	// What runs soundly without arguments is most often run so, whatever more they could make it do.
	if bare := all[0]; len(bare.sites) > 0 && bare.crash() == nil && r.blanksIn(bare) <= r.blanksIn(best) && 2*bare.reach() > best.reach() {
		best = bare
	}
	return best, all
}

func (r *rehearsal) argsUse() usage.Use {
	use := r.main.usage.Args()
	return use.And(use.Parsed())
}

func (r *rehearsal) argsForms() (forms []argsForm) {
	use := r.argsUse()
	if len(use.Fields()) > 0 || use.Is(usage.Object) {
		forms = append(forms, argsForm{name: "object"})
	}
	if use.Is(usage.List) || use.Is(usage.Sequence) && !use.Is(usage.Text) {
		forms = append(forms, argsForm{name: "array"})
	}
	if len(forms) > 0 && r.main.usage.Args().Parsed().Known() {
		forms = append(forms, argsForm{forms[0].name, true})
	}
	if use.Is(usage.Text | usage.Sequence | usage.Shown | usage.Tested) {
		forms = append(forms, argsForm{name: "string"})
	}
	if use.Is(usage.Number) {
		forms = append(forms, argsForm{name: "number"})
	}
	return forms
}

// makeArgs returns arguments of a form, and the choices in them.
func (r *rehearsal) makeArgs(form argsForm, fixed map[choiceKey]int) (args json.RawMessage, choices []choice) {
	met := map[choiceKey]bool{}
	s := &standIn{choose: func(at part, kind choiceKind, options []string) int {
		key := choiceKey{path: at.path, kind: kind}
		if !met[key] && kind != lengthChoice {
			met[key], choices = true, append(choices, choice{key: key, options: options})
		}
		return min(fixed[key], len(options)-1)
	}}
	root := part{name: "input", use: r.argsUse()}
	if form.name == "string" {
		good, bad := soughtWords(root.use)
		return s.oneOf(root, wordChoice, encodeAll(append(append([]string{"example"}, good...), bad...))), choices
	}
	args = s.typed(form.name, newSchema(nil), root)
	if form.asText {
		args = encode(string(args))
	}
	return args, choices
}

// isComplete tells whether other arguments could take a trial no further.
func (r *rehearsal) isComplete(t *trial) bool {
	return t.crash() == nil && len(r.unreached([]*trial{t})) == 0 && r.blanksIn(t) == 0
}

// compareProgress is positive if a got further than b.
func (r *rehearsal) compareProgress(a, b *trial) int {
	sound := func(t *trial) int {
		if t.crash() != nil {
			return -1 - len(t.run.FailedJobs())
		}
		return -len(t.run.FailedJobs())
	}
	if order := cmp.Or(a.reach()-b.reach(), sound(a)-sound(b), r.blanksIn(b)-r.blanksIn(a)); order != 0 || !r.stopsEarly(a) {
		return order
	}
	// Of two runs that turn their arguments down, the one that stops later has passed more checks. At the same place, the
	// one that says less has fewer complaints, which are counted by their separators.
	return cmp.Or(slices.CompareFunc(a.run.Ending().Site, b.run.Ending().Site, func(p, q engine.Place) int { return p.Line - q.Line }),
		complaints(b)-complaints(a))
}

// stopsEarly tells whether a trial started no agent, or of several only one, as a script does to clean up before it stops.
func (r *rehearsal) stopsEarly(t *trial) bool {
	return t.reach() == 0 || t.reach() == 1 && len(r.main.usage.Agents()) > 1
}

func complaints(t *trial) int {
	ending := t.run.Ending()
	text := string(ending.Result)
	if ending.Throw != nil {
		text = ending.Throw.Message
	}
	return strings.Count(text, ",") + strings.Count(text, ";") + strings.Count(text, "\n")
}
