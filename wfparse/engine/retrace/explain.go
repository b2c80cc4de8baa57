package retrace

import (
	"maps"
	"slices"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// A journal leaves some things out: whether a dead agent's call gave null or threw, some deaths altogether, and where a
// resume began. So when a row does not fit, the script is run again under each guess at these, until one makes it fit.

const (
	// maxEffort bounds the effort of those runs in all.
	maxEffort = 30_000
	// maxSuspects bounds the calls that are tried one by one, and maxMixed those that are tried in every mix.
	maxSuspects = 8
	maxMixed    = 4
)

// effortOf measures the work of a run in calls of agent(), counting its start and its other steps as some more.
// It is no measure of time, so that a retrace finds the same on every machine.
func effortOf(run *engine.Run) int { return 20 + len(run.Calls()) + run.Steps()/30 }

// guesses holds what a launch assumes beyond its rows.
type guesses struct {
	// firstRow is the first row after a resume. The results before it are cached.
	firstRow int
	// cachedInJournalOrder gives cached results in the order in which they first came, and not in that of their calls.
	cachedInJournalOrder bool
	// lenientFrom, if set, is the row from which a label will do where the key does not fit. A prompt can differ for
	// harmless reasons, such as the wording of an error that it quotes, and each key after it then differs too.
	lenientFrom int
	// threw lists the keys of the deaths that threw.
	threw []string
	// diedBefore lists, for a row, the keys of the agents that died before it with no row of their own.
	diedBefore map[int][]string
}

func (g guesses) withThrows(keys ...string) guesses {
	g.threw = slices.Concat(g.threw, keys)
	return g
}

func (g guesses) withDeaths(row int, keys ...string) guesses {
	deaths := map[int][]string{row: keys}
	maps.Copy(deaths, g.diedBefore)
	g.diedBefore = deaths
	return g
}

// rerun launches the script under guesses, and returns the launch if it takes every row before end.
func (r *Retrace) rerun(g guesses, end int) *launch {
	l := r.newLaunch(g)
	defer func() { r.effort += effortOf(l.run) }()
	for index := g.firstRow; index < end; index++ {
		if !l.take(index) {
			return nil
		}
	}
	return l
}

// explain looks for guesses under which the next row fits, and goes on with the first that it finds.
func (r *Retrace) explain() bool {
	return r.tryEach(r.launch.alternatives(r.next), r.next)
}

func (r *Retrace) tryEach(alternatives []guesses, row int) bool {
	for _, g := range alternatives {
		if r.effort > maxEffort {
			break
		}
		if l := r.rerun(g, row+1); l != nil {
			r.adopt(l)
			return true
		}
	}
	return false
}

// adopt goes on with another launch, and keeps the steps of the last one if this is a resume.
func (r *Retrace) adopt(l *launch) {
	if l.guesses.firstRow != r.launch.guesses.firstRow {
		r.earlier = slices.DeleteFunc(r.earlier, func(s Step) bool { return r.launch.calls[s.Key] != nil })
		for _, step := range r.launch.steps() {
			if step.Key != "" {
				step.WaitedFor = nil
				r.earlier = append(r.earlier, step)
			}
		}
	}
	r.launch = l
}

// alternatives returns the guesses that could make a row fit, the likeliest first.
func (l *launch) alternatives(index int) []guesses {
	var all []guesses
	row := l.rows[index]
	if c := l.calls[row.Key]; c == nil || c.State == engine.Pending {
		var undecided []string
		for _, c := range slices.Backward(l.answered) {
			if l.pairs[c.Index].undecided && c.State == engine.Died {
				undecided = append(undecided, l.pairs[c.Index].key)
			}
		}
		for _, keys := range subsets(undecided) {
			all = append(all, l.guesses.withThrows(keys...))
		}
		for _, keys := range subsets(l.silent(index)) {
			died := l.guesses.withDeaths(index, keys...)
			all = append(all, died, died.withThrows(keys...))
		}
	}
	if row.Kind != Ended {
		all = append(all, l.resumes(index)...)
	}
	if row.Kind == Started && l.keyed && !l.lenient {
		lenient := l.guesses
		lenient.lenientFrom = index
		all = append(all, lenient)
	}
	return all
}

// subsets returns the choices among keys that are worth a run: each of the first few, all, and any mix of the first fewer.
func subsets(keys []string) [][]string {
	choices := slices.Collect(slices.Chunk(keys[:min(len(keys), maxSuspects)], 1))
	if len(keys) > 1 {
		choices = append(choices, keys)
	}
	for mix := range uint(1) << min(len(keys), maxMixed) {
		var choice []string
		for i := range maxMixed {
			if mix&(1<<i) != 0 {
				choice = append(choice, keys[i])
			}
		}
		if len(choice) > 1 && len(choice) < len(keys) {
			choices = append(choices, choice)
		}
	}
	return choices
}

// resumes returns the guesses that a resume began at a row. Only keys can tell which results it took from the cache.
func (r *Retrace) resumes(index int) []guesses {
	if index == 0 {
		return nil
	}
	return []guesses{{firstRow: index}, {firstRow: index, cachedInJournalOrder: true}}
}

// rejoin tells whether a later row fits the script as the start of a resume, and then goes on from that row. The journal
// of a run that was resumed with an edited script begins with rows that the script no longer makes.
func (r *Retrace) rejoin() bool {
	if r.resumeKeys == nil {
		probe := r.newLaunch(guesses{firstRow: r.next})
		for probe.answerCached() {
			// The first call that is not cached is where a resume goes on.
		}
		r.resumeKeys, r.searched = probe.expected, r.next+1
	}
	for r.searched < len(r.rows) {
		index := r.searched
		r.searched++
		if row := r.rows[index]; row.Kind == Started && r.resumeKeys[row.Key] != nil && r.tryEach(r.resumes(index), index) {
			r.parted, r.resumeKeys, r.next = nil, nil, index+1
			return true
		}
	}
	return false
}
