package overlay

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// An ending is the terminal that a run reached, and the ways there.
type ending struct {
	// terminal is none when the run reached none, or it cannot be told which.
	terminal int
	status   run.Status
	paths    []*path
}

// A candidate is a terminal that the run may have reached, with the evidence for it.
type candidate struct {
	ending
	// fit is how well the run's result or error fits the terminal.
	fit int
	// detour is that of the best way there, and agreeing that of the best one that the verdicts agree with.
	detour, agreeing detour
}

func (s *walkedRun) findEnding(opts *Options) ending {
	unreached := ending{terminal: none}
	if status := s.run.Status(); status != run.Completed && status != run.Failed {
		return unreached
	}
	result := s.readResult()
	if traced, ok := s.tracedEnding(result); ok {
		return traced
	}
	if s.topology.ofRunScript && opts.awaitsTrace() {
		return unreached
	}
	lastVisits := s.lastVisits()
	// A run that nobody reports the end of also looks finished between two steps.
	if s.run.End == nil && slices.ContainsFunc(lastVisits, s.canGoOn) {
		return unreached
	}
	var candidates []candidate
	for i := range s.topology.nodes {
		if s.topology.nodes[i].Terminal {
			candidates = append(candidates, s.candidateFor(i, lastVisits, result))
		}
	}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return !s.isSupported(c) })
	// Having some of a terminal's fields says nothing against one that may return anything.
	if slices.ContainsFunc(candidates, func(c candidate) bool { return c.fit == unknown && c.detour <= pastFanOuts }) {
		for i := range candidates {
			if candidates[i].fit < sameShape {
				candidates[i].fit = unknown
			}
		}
	}
	compare := func(a, b candidate) int { return slices.Compare(s.rank(a), s.rank(b)) }
	slices.SortFunc(candidates, compare)
	if len(candidates) == 0 || len(candidates) > 1 && compare(candidates[0], candidates[1]) == 0 {
		return unreached
	}
	return candidates[0].ending
}

// lastVisits returns the visits that nothing has followed, in the slices that are shown. Nil stands for the start.
func (s *walkedRun) lastVisits() []*visit {
	w := s.walker
	var lastVisits []*visit
	followed := s.topology.newSet()
	add := func(slice int) {
		copy(w.front, w.progress[slice].passed)
		if slice == noSlice {
			w.front.removeAll(followed)
		}
		s.topology.keepLatest(w.front)
		for node := range w.front.all() {
			if v := &w.visits[w.cell(slice, node).last]; s.showsSlice(v.slice) {
				lastVisits = append(lastVisits, v)
				followed.addAll(s.topology.orderOf(node).before)
			}
		}
	}
	for _, slice := range w.unmerged {
		add(slice)
	}
	add(noSlice)
	if w.latest == none {
		lastVisits = append(lastVisits, nil)
	}
	return lastVisits
}

// canGoOn tells whether a route that agrees with a visit's verdict and round leads straight to another agent.
func (s *walkedRun) canGoOn(v *visit) bool {
	if v == nil {
		return true
	}
	loops := []int{none}
	for _, loop := range s.topology.nodes[v.node].loops {
		if s.topology.loops[loop].MaxRounds == 0 || !v.lastRound {
			loops = append(loops, loop)
		}
	}
	for next := range s.topology.orderOf(v.node).ahead.all() {
		leads := func(loop int) bool { return s.topology.pathFrom(v, next, loop).detour == direct }
		if s.topology.nodes[next].HasSteps() && slices.ContainsFunc(loops, leads) {
			return true
		}
	}
	return false
}

func (s *walkedRun) candidateFor(terminal int, lastVisits []*visit, result result) candidate {
	n := &s.topology.nodes[terminal]
	c := candidate{ending: ending{terminal: terminal, status: s.terminalStatus(n)}, fit: s.fit(n, result), detour: noPath, agreeing: noPath}
	if c.fit == contradicted {
		return c
	}
	// Slices can end in different ways, and a graph written by hand is followed only as its routes say.
	doubtful := len(s.walker.unmerged) > 1 || !s.topology.scripted && c.fit == unknown
	for _, v := range lastVisits {
		found := s.topology.pathFrom(v, terminal, none)
		c.agreeing = min(c.agreeing, found.detour)
		if !doubtful {
			found = s.topology.takenPath(v, terminal, none)
		}
		c.paths, c.detour = append(c.paths, found), min(c.detour, found.detour)
	}
	if c.detour < pastAgents {
		c.paths = slices.DeleteFunc(c.paths, func(p *path) bool { return p.detour >= pastAgents })
	}
	return c
}

// isSupported tells whether the evidence for a candidate would be enough if it were the only one.
func (s *walkedRun) isSupported(c candidate) bool {
	failed := s.run.Status() == run.Failed
	switch {
	case c.fit == contradicted:
		return false
	case s.run.End == nil:
		return c.agreeing == direct
	case c.fit > unknown:
		return true
	case s.topology.scripted && failed:
		// Any line can throw, so only a way that leads straight to a throw speaks for it.
		return c.detour <= pastFanOuts
	case s.topology.scripted:
		return c.detour < noPath
	case failed && c.status != run.Fail && c.status != run.Error:
		return false
	case c.agreeing == direct:
		return true
	default:
		return !failed && c.agreeing < noPath && s.topology.terminals() == 1
	}
}

// rank orders candidates, the strongest first.
func (s *walkedRun) rank(c candidate) []int {
	if !s.topology.scripted {
		// Of slices that ended in different ways, the one that failed must show.
		return []int{-c.fit, int(c.agreeing), oneIf(len(s.walker.unmerged) > 1 && c.status != run.Fail)}
	}
	impossible := c.detour == noPath || c.detour == pastAgents && !s.walker.unmapped
	return []int{oneIf(impossible), -c.fit, oneIf(c.agreeing > c.detour), int(c.detour)}
}

func (p *topology) terminals() (count int) {
	for i := range p.nodes {
		count += oneIf(p.nodes[i].Terminal)
	}
	return count
}

func (s *walkedRun) terminalStatus(n *node) run.Status {
	if n.Throws {
		return run.Error
	}
	var result verdict.Reading
	if s.run.End != nil {
		result = s.run.End.Result.Verdict(s.rules).OfRun()
	}
	// A terminal that a script's parser named after its fields, such as "errors", says nothing that the result does not.
	var name verdict.Reading
	if !s.topology.scripted || s.run.End == nil || s.run.End.Result == nil {
		name = s.verdictInName(n)
	}
	switch {
	case result.Outcome == verdict.Fail, name.Outcome == verdict.Fail:
		return run.Fail
	case result.Outcome == verdict.Pass, name.Outcome == verdict.Pass && result.Word == "":
		return run.Pass
	default:
		return run.Done
	}
}

// verdictInName reads a terminal's id and label, such as "blocked-2". One known word is enough.
func (s *walkedRun) verdictInName(n *node) (best verdict.Reading) {
	for _, name := range []string{n.ID, n.Label} {
		reading := s.rules.Read(verdict.Extract(strconv.Quote(strings.TrimRight(name, "-0123456789"))))
		if reading.Outcome != "" && best.Outcome != verdict.Fail {
			best = reading
		}
	}
	return best
}
