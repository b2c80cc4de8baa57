package forecast

import (
	"maps"
	"slices"
	"time"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

const (
	// mostAgents is where Claude Code ends a run, however long its lists are.
	mostAgents = 1000
	// fewestRoutes is how many completed runs it takes to tell which way the branches go and how often the loops do.
	fewestRoutes = 2
	// overdue is how many times longer than any before it an agent has to take for its end to be anyone's guess.
	// Within its first minute it never is.
	overdue, overdueAfterSeconds = 3, 60
)

// A stage is one node, with what is known of its agents and what it still has to do.
type stage struct {
	*api.Node
	index int
	// own are this run's finished steps, and past those of each past run.
	own  []PastStep
	past [][]PastStep
	pace *pace

	// running are the agents at work, and toCome counts those that are known to follow in this round.
	running []agent
	toCome  int
	// follows is a stage at work whose items have still to come through this one, or nil.
	follows *stage

	// visits is how often the run will come to the node again, on each of the plan's routes.
	visits []int
	// sizes are the numbers of agents that such a visit may have, and width how many of them work at once.
	sizes     []int
	isSizeSet bool
	width     int
}

// An agent is one that is at work, with what it has taken so far.
type agent struct{ seconds, usd float64 }

// A plan is the work that a run has left.
type plan struct {
	routes *routes
	// current are the stages under way. They share width places, and all the stages ahead come after them.
	current, ahead []*stage
	width          int
	// routeCount is the length of each stage's visits.
	routeCount int
	// gaps name the work that nothing is known of, which the plan leaves out.
	gaps []string
	// unpriced tells that the dollars of some of the work are not known.
	unpriced bool
}

// newPlan returns nil if there is nothing to go by for the agents at work.
func newPlan(r *api.Run, pastRuns []PastRun, now run.Millis) *plan {
	p := &plan{routes: newRoutes(&r.Graph), unpriced: len(r.Unpriced) > 0}
	pastRuns = slices.DeleteFunc(onSameModels(pastRuns, r.Steps), func(past PastRun) bool { return !past.Fits(p.routes.has) })
	stages := p.stagesOf(r, pastRuns, now)
	if !p.addCurrent(stages, now) {
		return nil
	}
	if r.GraphSource == "linear" {
		p.addGap("what the script has not called yet")
	}
	p.addAhead(stages, pastRuns)
	return p
}

func (p *plan) addGap(what string) {
	if !slices.Contains(p.gaps, what) {
		p.gaps = append(p.gaps, what)
	}
}

// stagesOf sorts the steps of all runs by node.
func (p *plan) stagesOf(r *api.Run, pastRuns []PastRun, now run.Millis) []*stage {
	stages, queued := make([]*stage, len(r.Graph.Nodes)), 0
	for i := range stages {
		stages[i] = &stage{Node: &r.Graph.Nodes[i], index: i, past: make([][]PastStep, len(pastRuns))}
		queued += stages[i].Queued
	}
	for _, step := range PastRunOf(r).Steps {
		if i, found := p.routes.index[step.Node]; found {
			stages[i].own = append(stages[i].own, step)
		}
	}
	for number, past := range pastRuns {
		p.unpriced = p.unpriced || len(past.Unpriced) > 0
		for _, step := range past.Steps {
			if i, found := p.routes.index[step.Node]; found {
				stages[i].past[number] = append(stages[i].past[number], step)
			}
		}
	}
	unplaced := queued < r.Queued
	for i := range r.Steps {
		step := &r.Steps[i]
		if at, found := p.routes.index[step.Node]; found && step.Status.Open() {
			took, _ := step.TimeAtWork(now.Time())
			stages[at].running = append(stages[at].running, agent{took.Seconds(), step.USD()})
		} else {
			unplaced = unplaced || step.Status.Open() && !step.Placing
		}
	}
	if unplaced {
		p.addGap("the agents that are on no node")
	}
	return stages
}

// addCurrent finds the stages under way, and reports whether enough is known of them.
func (p *plan) addCurrent(stages []*stage, now run.Millis) (known bool) {
	var steps []PastStep
	for _, s := range stages {
		begun := s.begun()
		if begun+s.Queued > 0 {
			s.toCome = max(s.Queued, min(s.Expected, mostAgents)-begun)
		}
		if len(s.running)+s.toCome == 0 {
			continue
		}
		p.current, steps = append(p.current, s), append(steps, s.own...)
		for _, a := range s.running {
			steps = append(steps, PastStep{EndedAt: now + 1, Took: time.Duration(a.seconds*float64(time.Second)) + time.Millisecond})
		}
		s.fitPace()
		switch {
		case s.pace == nil:
			p.addGap(s.Label)
		case slices.ContainsFunc(s.running, func(a agent) bool { return a.seconds > max(overdue*s.pace.longest, overdueAfterSeconds) }):
			return false
		case s.FanOut && s.Expected == 0:
			p.addGap("further agents of " + s.Label)
		}
		known = known || s.pace != nil
	}
	for _, s := range p.current {
		after := reachable(p.routes.forward, []int{s.index})
		for _, later := range p.current {
			if after[later.index] && later.toCome > later.Queued {
				later.follows = s
			}
		}
	}
	// Whether the client's limit holds agents back or the script does, it has shown in how many ran at once.
	p.width = max(1, mostAtOnce(steps))
	return known
}

func (s *stage) begun() (count int) {
	for _, n := range s.Counts {
		count += n
	}
	return count
}

func (s *stage) fitPace() {
	isThisRound := len(s.running)+s.toCome > 0 && len(s.own) > 0 && s.own[len(s.own)-1].Round == s.Round
	s.pace = newPace(s.own, slices.Concat(s.past...), s.running, isThisRound)
}

// addAhead adds the nodes that the run can still come to. With enough completed runs it follows the route of each.
// Otherwise it takes only what is as good as sure, and names the rest as gaps.
func (p *plan) addAhead(stages []*stage, pastRuns []PastRun) {
	from := make([]int, len(p.current))
	for i, s := range p.current {
		from[i] = s.index
	}
	next, ever := reachable(p.routes.forward, from), reachable(p.routes.all, from)
	examples := p.examples(stages, pastRuns)
	p.routeCount = max(1, len(examples))
	for _, s := range stages {
		isCurrent := slices.Contains(p.current, s)
		isNext, mayRepeat := next[s.index] && !isCurrent, ever[s.index] && s.Looped && (s.MaxRounds == 0 || s.Round < s.MaxRounds)
		if s.Kind != "agent" && s.Kind != "workflow" || !isNext && !mayRepeat {
			continue
		}
		if !isCurrent {
			s.fitPace()
		}
		sure := isNext && (p.routes.isCertain(s.index, from) || examples == nil && p.hasAlwaysCome(s))
		s.visits = s.visitsOn(examples, sure)
		switch {
		case examples != nil:
		case isNext && !sure:
			p.addGap(s.Label)
		case mayRepeat:
			p.addGap("further rounds")
		}
		if slices.Max(s.visits) == 0 {
			continue
		}
		if p.findSizes(s); s.pace == nil || len(s.sizes) == 0 {
			p.addGap(s.Label)
			continue
		}
		p.ahead = append(p.ahead, s)
	}
}

// examples returns the numbers of the completed runs that went round each loop as often as this one has, or nil if
// there are too few runs to go by.
func (p *plan) examples(stages []*stage, pastRuns []PastRun) (numbers []int) {
	completed := 0
	for number, past := range pastRuns {
		if !past.Completed {
			continue
		}
		completed++
		if !slices.ContainsFunc(stages, func(s *stage) bool { return s.Looped && s.visitsSoFar() > len(byRound(s.past[number])) }) {
			numbers = append(numbers, number)
		}
	}
	if completed < fewestRoutes {
		return nil
	}
	return numbers
}

// hasAlwaysCome reports whether the run came to a node in its last round, or failing that, every past run did.
func (p *plan) hasAlwaysCome(s *stage) bool {
	if round := p.current[0].Round; s.Looped && round > 1 {
		return s.visitsSoFar() >= round-1
	}
	return len(s.past) > 0 && !slices.ContainsFunc(s.past, func(steps []PastStep) bool { return len(steps) == 0 })
}

func (s *stage) visitsSoFar() int {
	rounds := byRound(s.own)
	if _, counted := rounds[s.Round]; !counted && len(s.running) > 0 {
		return len(rounds) + 1
	}
	return len(rounds)
}

// visitsOn returns the visits that are left on the route of each example, or with none, on the one that is sure.
func (s *stage) visitsOn(examples []int, sure bool) []int {
	visits := make([]int, max(1, len(examples)))
	for i := range visits {
		if sure {
			visits[i] = 1
		}
		if examples != nil {
			visits[i] = max(visits[i], len(byRound(s.past[examples[i]]))-s.visitsSoFar())
		}
	}
	return visits
}

func byRound(steps []PastStep) map[int][]PastStep {
	rounds := map[int][]PastStep{}
	for _, step := range steps {
		rounds[step.Round] = append(rounds[step.Round], step)
	}
	return rounds
}

// findSizes works out how many agents a visit to a node has, and how many of them work at once.
func (p *plan) findSizes(s *stage) {
	s.width = AgentsAtOnce
	for _, steps := range append([][]PastStep{s.own}, s.past...) {
		rounds := byRound(steps)
		for _, number := range slices.Sorted(maps.Keys(rounds)) {
			s.sizes = append(s.sizes, len(rounds[number]))
			if most := mostAtOnce(rounds[number]); most < len(rounds[number]) {
				s.width = most
			}
		}
	}
	sameList := slices.IndexFunc(p.current, func(c *stage) bool { return c.Over != "" && c.Over == s.Over && c.Expected > 0 })
	switch begun := s.begun(); {
	case !s.FanOut:
		s.isSizeSet = true
	case s.Looped:
	case begun == 0 && s.Expected > 0:
		s.sizes, s.isSizeSet = []int{min(s.Expected, mostAgents)}, true
	case begun == 0 && sameList >= 0:
		s.sizes, s.isSizeSet = []int{min(p.current[sameList].Expected, mostAgents)}, true
	case begun > 0:
		// Some items have come through, and it cannot be told how many more will.
		s.sizes = nil
	}
}
