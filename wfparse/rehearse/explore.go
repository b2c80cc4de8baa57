package rehearse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// The effort that each stage may take, in the units of effortOf.
const (
	argsEffort    = 60_000
	exploreEffort = 120_000
	deathsEffort  = 400_000
)

// mixedRoutes is the number of routes on which stand-ins answer by chance.
const mixedRoutes = 4

// An explorer looks for routes that show something new.
type explorer struct {
	*rehearsal
	// trials has all that were played, and novel those that showed something that none before them had.
	trials, novel []*trial
	features      map[string]bool
	varied        map[variation]bool
}

type variation struct {
	key    choiceKey
	option int
}

// explore varies the answers of a first trial. The others are trials with other arguments, which are varied too if
// they reach something that it does not.
func (r *rehearsal) explore(first *trial, others []*trial) *explorer {
	e := &explorer{rehearsal: r, features: map[string]bool{}, varied: map[variation]bool{}}
	e.add(first)
	if !first.ended() {
		return e
	}
	limit := r.effort + exploreEffort
	for _, t := range others {
		if t != first && slices.ContainsFunc(t.sites, func(site string) bool { return !e.features[site] }) {
			e.add(t)
		}
	}
	if strings.Contains(r.main.source, "budget.total") {
		e.add(r.play(route{args: first.route.args, budget: someBudget}))
	}
	if !slices.ContainsFunc(e.trials, func(t *trial) bool { return len(t.choices) > 0 }) {
		e.outlastLoops()
		return e
	}
	next := e.varyFrom(0, limit)
	// The moods find what takes several changes at once, and the fewest and most agents.
	widest := e.widest(first.route.args).route
	for _, m := range []mood{sparse, curt, contrary, ample} {
		e.add(r.play(route{args: widest.args, mood: m}))
	}
	e.echo(widest)
	if len(widest.fixed) > 0 {
		widest.mood = ample
		e.add(r.play(widest))
	}
	for seed := 0; seed < mixedRoutes || seed < 8*mixedRoutes && r.effort < limit && len(r.unreached(e.novel)) > 0; seed++ {
		e.add(r.play(route{args: widest.args, mood: mixed, seed: seed}))
	}
	e.varyFrom(next, limit+exploreEffort/2)
	e.outlastLoops()
	return e
}

// varyFrom tries each option that has not been tried, one at a time, on the novel trials from an index on. It returns
// the index that it came to.
func (e *explorer) varyFrom(next, limit int) int {
	for ; next < len(e.novel) && e.effort < limit; next++ {
		from := e.novel[next]
		for _, c := range changesOf(from) {
			if v := (variation{c.key, c.option}); !e.varied[v] && e.effort < limit {
				e.varied[v] = true
				t := e.play(from.route.with(c.key, c.option))
				t.from, t.change = from, &c
				e.add(t)
			}
		}
	}
	return next
}

// changesOf lists the changes that can be made to a trial, those that most often decide a branch first.
func changesOf(t *trial) (changes []change) {
	for _, c := range t.choices {
		// The moods still vary such a value, in case the script does more with it than could be seen.
		if c.isOnlyShown {
			continue
		}
		for option, text := range c.options {
			isLong := c.key.kind == lengthChoice && option == longest
			if option > 0 && !isLong && !slices.Contains(c.options[:option], text) {
				changes = append(changes, change{c, option})
			}
		}
	}
	rank := func(c change) int {
		if c.key.kind == presenceChoice || c.key.kind == lengthChoice && c.option != shortest {
			return 2
		}
		return min(strings.Count(c.key.path, "[]"), 1)
	}
	slices.SortStableFunc(changes, func(a, b change) int { return rank(a) - rank(b) })
	return changes
}

// outlastLoops plays again, with more patience, a trial for each loop that the stand-ins had to end. That finds the
// loop's bound, and what follows when it is reached.
func (e *explorer) outlastLoops() {
	const mostLoops = 4
	outlasted := map[engine.Place]bool{}
	for _, t := range slices.Clone(e.trials) {
		if len(outlasted) < mostLoops && slices.ContainsFunc(t.relented, func(loop engine.Place) bool { return !outlasted[loop] }) {
			for _, loop := range t.relented {
				outlasted[loop] = true
			}
			patient := t.route
			patient.patient = true
			e.add(e.play(patient))
		}
	}
}

func (e *explorer) add(t *trial) {
	e.trials = append(e.trials, t)
	ending := t.run.Ending()
	features := append(slices.Clone(t.sites), fmt.Sprint(ending.Kind, ending.Site))
	// A call that follows another for the first time is on a new edge of the graph.
	for i := 1; i < len(t.sites); i++ {
		if waited := t.run.Calls()[i].WaitedFor; len(waited) > 0 {
			features = append(features, t.sites[waited[len(waited)-1]]+"→"+t.sites[i])
		}
	}
	known := len(e.features)
	for _, feature := range features {
		e.features[feature] = true
	}
	if len(e.features) > known {
		e.novel = append(e.novel, t)
	}
}

// widest returns the trial with some arguments that shows most of the script: one that returns, reaches the most sites,
// and has the fewest calls that only repeat others.
func (e *explorer) widest(args []byte) *trial {
	rank := func(t *trial) []int {
		return []int{oneIf(slices.Equal(t.route.args, args)), oneIf(t.ended() && t.crash() == nil), t.reach(), oneIf(!t.incomplete), -len(t.relented)}
	}
	return slices.MaxFunc(e.novel, func(a, b *trial) int { return slices.Compare(rank(a), rank(b)) })
}

// unreached returns the lines of the main script's calls of agent() that none of the trials made.
func (r *rehearsal) unreached(trials []*trial) (lines []int) {
	reached := map[engine.Place]bool{}
	for _, t := range trials {
		for _, call := range t.run.Calls() {
			reached[call.Site.Last()] = true
		}
	}
	for _, at := range r.main.usage.Agents() {
		if !reached[engine.Place{Line: at.Line, Column: at.Column}] {
			lines = append(lines, at.Line)
		}
	}
	slices.SortFunc(lines, cmp.Compare)
	return slices.Compact(lines)
}
