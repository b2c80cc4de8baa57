package draw

import (
	"slices"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
)

// A path is one way from a drawn node to the next.
type path struct {
	from, to   *flow.Node
	conditions []flow.Condition
	// job is the first node of the fork's job that the path is in, or nil. It tells paths that run side by side from
	// those that are alternatives.
	job *flow.Node
	// loop is the loop whose next round the path starts.
	loop *flow.Loop
}

// maxPathSteps bounds the search from one node. Past it, that node's edges lose their captions.
const maxPathSteps = 4000

// A pathFinder lists the paths from one node, leaving out those whose conditions contradict each other.
type pathFinder struct {
	*simplified
	from *flow.Node
	// followAll follows every link, whatever its conditions.
	followAll bool
	steps     int
	trail     []flow.Link
	paths     []path
}

// A flagValues holds the values that a flag can have at some point of a path.
type flagValues struct {
	flag   *flag
	values valueSet
}

func (s *simplified) pathsFrom(from *flow.Node, followAll bool) []path {
	f := pathFinder{simplified: s, from: from, followAll: followAll}
	// The search is depth first, so all paths can share one buffer of each kind.
	f.follow(from, from, make([]flow.Condition, 0, 16), make([]flagValues, 0, 8))
	if f.steps <= maxPathSteps {
		return f.paths
	}
	var plain []path
	for _, to := range s.nearest(s.out[from.Index], false) {
		p := path{from: from, to: to, job: to}
		for _, l := range s.Loops {
			if p.loop == nil && to.Index <= from.Index && s.inLoop(l, from) && s.inLoop(l, to) {
				p.loop = l
			}
		}
		plain = append(plain, p)
	}
	return plain
}

// follow extends the trail by each link out of n. known holds what the trail has shown of flags, the latest last. Any
// other flag can have the values that it can have after the node since.
func (f *pathFinder) follow(n, since *flow.Node, conditions []flow.Condition, known []flagValues) {
	for _, l := range f.out[n.Index] {
		f.steps++
		if f.steps > maxPathSteps {
			return
		}
		f.spend(len(f.trail)/4 + 1)
		if slices.Contains(f.trail, l) || !f.followAll && f.contradicts(l) {
			continue
		}
		when, known, since := l.When, known, since
		if flag := f.flagOf(when); flag != nil {
			before := flag.valuesIn(known, since)
			after := flag.passing(before, when)
			if after == 0 {
				continue
			}
			// The condition that set the flag says more than the flag does.
			when.IsDefault = when.IsDefault || after == before
			known = append(known, flagValues{flag, after})
		}
		if n.Role == flow.RoleBranch && len(f.out[n.Index]) == 1 {
			// The other side was left out, so there is nothing to tell apart.
			when = flow.Condition{}
		}
		conditions := conditions
		if when.Test != nil || when.Text != "" {
			conditions = append(conditions, when)
		}
		f.trail = append(f.trail, l)
		if flag := f.flags[l.To.Flag]; flag != nil {
			known = append(known, flagValues{flag, flag.setOf(l.To.Value)})
		} else if l.To.Role == flow.RoleJoin || f.resetsFlags[l.To.Index] {
			// The other ways into a join may have set flags too, as may the rounds of a loop that start no agent.
			known, since = nil, l.To
		}
		if f.drawn[l.To.Index] {
			f.paths = append(f.paths, path{f.from, l.To, slices.Clone(conditions), f.job(), f.loopTo(l.To)})
		} else {
			f.follow(l.To, since, conditions, known)
		}
		f.trail = f.trail[:len(f.trail)-1]
	}
}

// job returns where the trail went from the last fork on it that starts several jobs.
func (f *pathFinder) job() *flow.Node {
	for _, l := range slices.Backward(f.trail) {
		if l.From.Role == flow.RoleFork && len(f.out[l.From.Index]) > 1 {
			return l.To
		}
	}
	return nil
}

func (f *pathFinder) flagOf(when flow.Condition) *flag {
	if when.Test == nil || f.followAll {
		return nil
	}
	return f.flags[when.Test.Reads.Cell]
}

func (f *flag) valuesIn(known []flagValues, since *flow.Node) valueSet {
	for _, k := range slices.Backward(known) {
		if k.flag == f {
			return k.values
		}
	}
	return f.after[since.Index]
}

// loopTo returns the loop that the trail goes round to reach a node, or nil.
func (f *pathFinder) loopTo(to *flow.Node) *flow.Loop {
	for _, l := range slices.Backward(f.trail) {
		if l.Back != nil && f.inLoop(l.Back, to) && f.inLoop(l.Back, f.from) {
			return l.Back
		}
	}
	return nil
}

// contradicts tells whether the link's condition cannot hold after those on the trail in this round.
func (f *pathFinder) contradicts(l flow.Link) bool {
	now := l.When.Test
	if now == nil {
		return false
	}
	for _, earlier := range slices.Backward(f.trail) {
		if earlier.Back != nil || f.resetsFlags[earlier.To.Index] {
			break
		}
		then := earlier.When.Test
		if then == nil {
			continue
		}
		opposed := earlier.When.Holds() != l.When.Holds()
		if opposed && now.Subject.Cell != nil && now.Subject == then.Subject {
			return true
		}
		if now.MayBeReassigned || then.MayBeReassigned || !slices.Contains(now.Agents, f.from) || !slices.Contains(then.Agents, f.from) {
			continue
		}
		switch {
		case now.Field == then.Field && now.Word == then.Word && opposed,
			now.Field == then.Field && now.Word != then.Word && now.Word != nil && then.Word != nil && earlier.When.Holds() && l.When.Holds(),
			opposed && now.IsPresence() && earlier.When.Holds(), opposed && then.IsPresence() && l.When.Holds():
			return true
		}
	}
	return false
}
