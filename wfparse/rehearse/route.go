package rehearse

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// The trips of a loop after which stand-ins give up their route's answers and look for those that end it.
const (
	shortPatience = 4
	longPatience  = 60
)

const (
	// usualSteps ends a loop that starts no agents; most runs take a few hundred. The first run to pass it is
	// played again with mostSteps, in case the script only has much to compute.
	usualSteps = 30_000
	mostSteps  = 1_000_000
	// answerTokens is what each answer adds to budget.spent(), and someBudget a budget that lasts for a few of them.
	answerTokens = 25_000
	someBudget   = 20 * answerTokens
)

// A route says how stand-ins answer in one run.
type route struct {
	args json.RawMessage
	// fixed has the options that the route takes, and mood takes all others. seed is for the mixed mood.
	fixed map[choiceKey]int
	mood  mood
	seed  int
	// echo makes stand-ins repeat texts of their prompts; see echoesIn.
	echo int
	// patient lets loops go on for longPatience trips.
	patient bool
	budget  int
	death   *death
}

// with returns the route with one more option fixed.
func (r route) with(key choiceKey, option int) route {
	fixed := map[choiceKey]int{}
	maps.Copy(fixed, r.fixed)
	fixed[key] = option
	r.fixed = fixed
	return r
}

// A death names the call that gives null, or throws: the one with that many before it at its site.
type death struct {
	site    string
	ordinal int
	throws  bool
}

// A trial is a route that was played.
type trial struct {
	route route
	// from is the trial that this one varies, if any, and change the one way in which it does.
	from   *trial
	change *change

	run *engine.Run
	// sites has the siteKey of each call, and answers its answer.
	sites   []string
	answers map[int]json.RawMessage
	// choices are those that the stand-ins met, each once.
	choices []choice
	// dead is the call that died.
	dead *engine.Call
	// relented has the loops that the stand-ins had to end.
	relented []engine.Place
	// incomplete tells that an answer lacked an optional field or had a null.
	incomplete bool
}

// A change is one option taken in place of another.
type change struct {
	choice
	option int
}

// play runs the script on a route.
func (r *rehearsal) play(route route) *trial {
	t := r.playWithin(route, cmp.Or(r.maxSteps, usualSteps))
	if t.run.Ending().Kind == engine.OutOfSteps && !t.run.Capped() && r.maxSteps == 0 {
		t, r.maxSteps = r.playWithin(route, mostSteps), mostSteps
		if !t.ended() {
			r.maxSteps = usualSteps
		}
	}
	return t
}

func (r *rehearsal) playWithin(route route, maxSteps int) *trial {
	// The time is only a last resort against built-in operations, which take no steps.
	options := engine.Options{Args: route.args, Child: r.child, Budget: route.budget, MaxSteps: maxSteps, MaxTime: 10 * time.Second}
	t := &trial{route: route, run: r.main.script.Start(options), answers: map[int]json.RawMessage{}}
	var ordinals []int
	atSite, met := map[string]int{}, map[choiceKey]bool{}
	for {
		for _, call := range t.run.Calls()[len(t.sites):] {
			site := siteKey(call.Site)
			t.sites, ordinals = append(t.sites, site), append(ordinals, atSite[site])
			atSite[site]++
		}
		if t.run.Ending() != nil {
			break
		}
		call := t.run.Pending()[0]
		answer := engine.Answer{Tokens: answerTokens}
		switch d := route.death; {
		case d == nil || d.site != t.sites[call.Index] || d.ordinal != ordinals[call.Index]:
			answer.Value = r.answer(t, call, ordinals[call.Index], met)
		case d.throws:
			t.dead, answer.Throw = call, "agent({schema}): the agent ended without its structured output"
		default:
			t.dead = call
		}
		t.answers[call.Index] = answer.Value
		t.run.Answer(call, answer)
	}
	t.run.Release()
	r.effort += len(r.main.source)/20 + effortOf(t.run)
	return t
}

// effortOf measures a run in units of about a microsecond.
func effortOf(run *engine.Run) int {
	effort := 500 + 3*run.Steps()
	for _, call := range run.Calls() {
		effort += 150 + len(call.Prompt)/100 + len(call.Schema())/4
	}
	return effort
}

// answer makes up the answer to a call, and notes on the trial what was chosen for it.
func (r *rehearsal) answer(t *trial, call *engine.Call, ordinal int, met map[choiceKey]bool) json.RawMessage {
	site, route := t.sites[call.Index], t.route
	if loop, overdue := overdueLoop(call, route.patient); overdue >= 0 {
		route = relenting(overdue)
		t.relented = distinct(append(t.relented, loop))
	}
	return r.answerTo(call, site, ordinal, echoesIn(call.Prompt, route.echo), func(q question) int {
		if !met[q.key] {
			met[q.key], t.choices = true, append(t.choices, q.choice)
		}
		option, isFixed := route.fixed[q.key]
		if !isFixed {
			option = route.mood.take(q.key.kind, len(q.options), func() uint64 { return draw(route.seed, q.key, ordinal, q.numbers) })
		}
		t.incomplete = t.incomplete || option > 0 && (q.key.kind == presenceChoice || q.key.kind == typeChoice)
		return min(option, len(q.options)-1)
	})
}

// overdueLoop returns the outermost loop or recursion around a call that has outlasted the stand-ins' patience, and by
// how many trips. That is negative if there is none.
func overdueLoop(call *engine.Call, patient bool) (loop engine.Place, overdue int) {
	patience := shortPatience
	if patient {
		patience = longPatience
	}
	overdue = -1
	note := func(place engine.Place, trips int) {
		if trips >= patience {
			if overdue < 0 {
				loop = place
			}
			overdue = max(overdue, 0) + trips - patience
		}
	}
	for _, trip := range call.Trips {
		// A loop over a list ends by itself, unless the list grows.
		if trip.Kind == engine.Loop || trip.Kind == engine.ListLoop && trip.Index >= trip.Size {
			note(trip.Place, trip.Index)
		}
	}
	if len(call.Site) > patience {
		depths := map[engine.Place]int{}
		for _, place := range call.Site {
			depths[place]++
		}
		deepest := slices.MaxFunc(call.Site, func(a, b engine.Place) int { return depths[a] - depths[b] })
		note(deepest, depths[deepest])
	}
	return loop, overdue
}

// relenting returns the answers to try on an overdue trip. Each mood lasts for a few trips, since some loops end only
// when they have heard the same thing several times.
func relenting(overdue int) route {
	const held = 4
	if moods := []mood{sparse, curt, usual, contrary}; overdue/held < len(moods) {
		return route{mood: moods[overdue/held]}
	}
	return route{mood: mixed, seed: overdue}
}

// changed tells whether the trial varies another in a choice of a kind.
func (t *trial) changed(kind choiceKind) bool { return t.change != nil && t.change.key.kind == kind }

// crash returns what the run threw, unless the script meant it.
func (t *trial) crash() *engine.Throw {
	if throw := t.run.Ending().Throw; throw != nil && !throw.Deliberate {
		return throw
	}
	return nil
}

// ended tells whether the script came to an end of its own.
func (t *trial) ended() bool {
	kind := t.run.Ending().Kind
	return (kind == engine.Returned || kind == engine.Threw) && !t.run.Capped()
}

// reach is the number of sites at which the trial made calls.
func (t *trial) reach() int { return len(distinct(t.sites)) }
