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

// A claim is the evidence for one terminal.
type claim struct {
	ending
	// fit is how well the run's result or error fits the terminal.
	fit int
	// detour is that of the best way there, and agreeing that of the best one that the verdicts agree with.
	detour, agreeing detour
}

func (s *scene) findEnding() ending {
	unreached := ending{terminal: none}
	if status := s.run.Status(); status != run.Completed && status != run.Failed {
		return unreached
	}
	fronts, result := s.fronts(), s.readResult()
	// A run that nobody reports the end of also looks finished between two steps.
	if s.run.End == nil && slices.ContainsFunc(fronts, s.canGoOn) {
		return unreached
	}
	var claims []claim
	for i := range s.plan.nodes {
		if s.plan.nodes[i].Terminal {
			claims = append(claims, s.claimFor(i, fronts, result))
		}
	}
	claims = slices.DeleteFunc(claims, func(c claim) bool { return !s.holds(c) })
	// Having some of a terminal's fields says nothing against one that may return anything.
	if slices.ContainsFunc(claims, func(c claim) bool { return c.fit == unknown && c.detour <= pastFanOuts }) {
		for i := range claims {
			if claims[i].fit < sameShape {
				claims[i].fit = unknown
			}
		}
	}
	compare := func(a, b claim) int { return slices.Compare(s.rank(a), s.rank(b)) }
	slices.SortFunc(claims, compare)
	if len(claims) == 0 || len(claims) > 1 && compare(claims[0], claims[1]) == 0 {
		return unreached
	}
	return claims[0].ending
}

// fronts returns the visits that nothing has followed, in the lanes that are shown. Nil stands for the start.
func (s *scene) fronts() []*visit {
	w := s.walker
	var fronts []*visit
	followed := s.plan.newSet()
	add := func(lane int) {
		copy(w.front, w.lanes[lane].passed)
		if lane == sharedLane {
			w.front.removeAll(followed)
		}
		s.plan.keepLatest(w.front)
		for node := range w.front.all() {
			if v := &w.visits[w.cell(lane, node).last]; s.showsLane(v.lane) {
				fronts = append(fronts, v)
				followed.addAll(s.plan.orderOf(node).before)
			}
		}
	}
	for _, lane := range w.unmerged {
		add(lane)
	}
	add(sharedLane)
	if w.latest == none {
		fronts = append(fronts, nil)
	}
	return fronts
}

// canGoOn tells whether a route that agrees with a visit's verdict and round leads straight to another agent.
func (s *scene) canGoOn(v *visit) bool {
	if v == nil {
		return true
	}
	loops := []int{none}
	for _, loop := range s.plan.nodes[v.node].loops {
		if s.plan.loops[loop].MaxRounds == 0 || !v.spent {
			loops = append(loops, loop)
		}
	}
	for next := range s.plan.orderOf(v.node).ahead.all() {
		leads := func(loop int) bool { return s.plan.pathFrom(v, next, loop).detour == direct }
		if s.plan.nodes[next].HasSteps() && slices.ContainsFunc(loops, leads) {
			return true
		}
	}
	return false
}

func (s *scene) claimFor(terminal int, fronts []*visit, result result) claim {
	n := &s.plan.nodes[terminal]
	c := claim{ending: ending{terminal: terminal, status: s.terminalStatus(n)}, fit: s.fit(n, result), detour: noPath, agreeing: noPath}
	if c.fit == contradicted {
		return c
	}
	// Slices can end in different ways, and a graph written by hand is followed only as its routes say.
	doubtful := len(s.walker.unmerged) > 1 || !s.plan.scripted && c.fit == unknown
	for _, v := range fronts {
		found := s.plan.pathFrom(v, terminal, none)
		c.agreeing = min(c.agreeing, found.detour)
		if !doubtful {
			found = s.plan.certainPath(v, terminal, none)
		}
		c.paths, c.detour = append(c.paths, found), min(c.detour, found.detour)
	}
	if c.detour < pastAgents {
		c.paths = slices.DeleteFunc(c.paths, func(p *path) bool { return p.detour >= pastAgents })
	}
	return c
}

// holds tells whether a claim has enough behind it, were it the only one.
func (s *scene) holds(c claim) bool {
	failed := s.run.Status() == run.Failed
	switch {
	case c.fit == contradicted:
		return false
	case s.run.End == nil:
		return c.agreeing == direct
	case c.fit > unknown:
		return true
	case s.plan.scripted && failed:
		// Any line can throw, so only a way that leads straight to a throw speaks for it.
		return c.detour <= pastFanOuts
	case s.plan.scripted:
		return c.detour < noPath
	case failed && c.status != run.Fail && c.status != run.Error:
		return false
	case c.agreeing == direct:
		return true
	default:
		return !failed && c.agreeing < noPath && s.plan.terminals() == 1
	}
}

// rank orders claims, the strongest first.
func (s *scene) rank(c claim) []int {
	if !s.plan.scripted {
		// Of slices that ended in different ways, the one that failed must show.
		return []int{-c.fit, int(c.agreeing), oneIf(len(s.walker.unmerged) > 1 && c.status != run.Fail)}
	}
	impossible := c.detour == noPath || c.detour == pastAgents && !s.walker.unmapped
	return []int{oneIf(impossible), -c.fit, oneIf(c.agreeing > c.detour), int(c.detour)}
}

func (p *plan) terminals() (count int) {
	for i := range p.nodes {
		count += oneIf(p.nodes[i].Terminal)
	}
	return count
}

func (s *scene) terminalStatus(n *node) run.Status {
	if n.Throws {
		return run.Error
	}
	var result verdict.Reading
	if s.run.End != nil {
		result = s.run.End.Result.Verdict(s.rules)
	}
	var facts []verdict.Fact
	for _, name := range []string{n.ID, n.Label} {
		facts = append(facts, verdict.Extract(strconv.Quote(strings.TrimRight(name, "-0123456789")))...)
	}
	switch name := s.rules.Read(facts); {
	case result.Outcome == verdict.Fail, name.Outcome == verdict.Fail:
		return run.Fail
	case result.Outcome == verdict.Pass, name.Outcome == verdict.Pass && result.Word == "":
		return run.Pass
	default:
		return run.Done
	}
}
