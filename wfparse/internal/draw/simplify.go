package draw

import (
	"slices"

	"github.com/cwviz/cwviz/wfparse/internal/flow"
)

// A simplified is a flow together with the choice of the nodes that are drawn. The other nodes only add their
// conditions to edges.
type simplified struct {
	*flow.Flow
	// out and in hold each node's links, by node index.
	out, in [][]flow.Link
	drawn   []bool
	flags   map[*flow.CellID]*flag
	// members tells for each loop, by node index less Loop.First, whether another round can follow the node.
	members map[*flow.Loop][]bool
	// canSkipAgents holds the loops that can go round without starting an agent. resetsFlags marks, by node index, where
	// a path forgets what it has learned of flags, as at the top of such a loop.
	canSkipAgents map[*flow.Loop]bool
	resetsFlags   []bool
	// visited and visit mark the nodes that the current search has seen.
	visited []int
	visit   int
	// work counts the links that all searches have followed.
	work int
}

const maxSearchWork = 10_000_000

func (s *simplified) spend(work int) {
	s.work += work
	if s.work > maxSearchWork {
		panic(flow.TooComplex{Message: "the script has too many ways through it to be drawn"})
	}
}

func simplify(f *flow.Flow) *simplified {
	n := len(f.Nodes)
	s := &simplified{
		Flow: f, out: make([][]flow.Link, n), in: make([][]flow.Link, n), drawn: make([]bool, n),
		members: map[*flow.Loop][]bool{}, visited: make([]int, n), canSkipAgents: map[*flow.Loop]bool{}, resetsFlags: make([]bool, n),
	}
	for _, l := range f.Links {
		s.out[l.From.Index], s.in[l.To.Index] = append(s.out[l.From.Index], l), append(s.in[l.To.Index], l)
	}
	s.flags = findFlags(s)
	for _, l := range f.Loops {
		s.findMembers(l)
		s.findRoundWithoutAgents(l)
	}
	for _, n := range f.Nodes {
		s.drawn[n.Index] = n.Role >= flow.RoleJoin
		s.resetsFlags[n.Index] = s.resetsFlags[n.Index] || n.ResetFlags != nil
	}
	s.chooseForks()
	s.chooseJoins()
	s.chooseBranches()
	return s
}

func (s *simplified) findMembers(l *flow.Loop) {
	members := make([]bool, l.Last-l.First)
	var reach func(n *flow.Node)
	reach = func(n *flow.Node) {
		if n.Index < l.First || n.Index >= l.Last || members[n.Index-l.First] {
			return
		}
		members[n.Index-l.First] = true
		for _, link := range s.in[n.Index] {
			reach(link.From)
		}
	}
	for _, n := range s.Nodes[l.First:l.Last] {
		if slices.ContainsFunc(s.out[n.Index], func(link flow.Link) bool { return link.Back == l }) {
			reach(n)
		}
	}
	s.members[l] = members
}

func (s *simplified) findRoundWithoutAgents(l *flow.Loop) {
	s.visit++
	for queue := []*flow.Node{l.Top}; len(queue) > 0; queue = queue[1:] {
		s.spend(1)
		for _, link := range s.out[queue[0].Index] {
			if link.Back == l {
				s.canSkipAgents[l], s.resetsFlags[l.Top.Index] = true, true
			} else if to := link.To; s.inLoop(l, to) && !to.HasSteps() && s.visited[to.Index] != s.visit {
				s.visited[to.Index], queue = s.visit, append(queue, to)
			}
		}
	}
}

func (s *simplified) inLoop(l *flow.Loop, n *flow.Node) bool {
	members := s.members[l]
	return n.Index >= l.First && n.Index-l.First < len(members) && members[n.Index-l.First]
}

// nearest returns the drawn nodes that the links lead to, or with backwards, that they come from.
func (s *simplified) nearest(links []flow.Link, backwards bool) (found []*flow.Node) {
	s.visit++
	var follow func(links []flow.Link)
	follow = func(links []flow.Link) {
		s.spend(len(links))
		for _, l := range links {
			n, next := l.To, s.out
			if backwards {
				n, next = l.From, s.in
			}
			if s.visited[n.Index] == s.visit {
				continue
			}
			s.visited[n.Index] = s.visit
			if s.drawn[n.Index] || n.Index == 0 {
				found = append(found, n)
			} else {
				follow(next[n.Index])
			}
		}
	}
	follow(links)
	return found
}

// chooseForks draws the forks that start several things, and drops their links that only wait for a join.
func (s *simplified) chooseForks() {
	for _, n := range slices.Backward(s.Nodes) {
		if n.Role != flow.RoleFork || len(s.out[n.Index]) < 2 {
			continue
		}
		var working []flow.Link
		for _, l := range s.out[n.Index] {
			if slices.ContainsFunc(s.nearest([]flow.Link{l}, false), func(to *flow.Node) bool { return to.Role != flow.RoleJoin }) {
				working = append(working, l)
			}
		}
		if len(working) == 0 {
			continue
		}
		for _, l := range s.out[n.Index] {
			if !slices.Contains(working, l) {
				s.in[l.To.Index] = slices.DeleteFunc(s.in[l.To.Index], func(other flow.Link) bool { return other == l })
			}
		}
		s.out[n.Index], s.drawn[n.Index] = working, len(working) > 1
	}
	// A fork that only another fork leads to is a part of that one.
	for _, n := range s.Nodes {
		if n.Role == flow.RoleFork && s.drawn[n.Index] {
			sources := s.nearest(s.in[n.Index], true)
			s.drawn[n.Index] = len(sources) != 1 || sources[0].Role != flow.RoleFork
		}
	}
}

// chooseJoins draws the joins that a drawn fork needs, once where one leads straight to another.
func (s *simplified) chooseJoins() {
	for _, n := range s.Nodes {
		if n.Role == flow.RoleJoin {
			targets := s.nearest(s.out[n.Index], false)
			s.drawn[n.Index] = len(s.nearest(s.in[n.Index], true)) > 1 && s.followsFork(n) &&
				(len(targets) != 1 || targets[0].Role != flow.RoleJoin || targets[0].Index < n.Index)
		}
	}
}

// followsFork tells whether several things were started since the first job that the join waits for.
func (s *simplified) followsFork(join *flow.Node) bool {
	return slices.ContainsFunc(s.Nodes[min(join.FirstFork, join.Index):join.Index], func(n *flow.Node) bool {
		return n.Role == flow.RoleFork && len(s.out[n.Index]) > 1
	})
}

// chooseBranches draws a branch where that takes fewer edges than joining each source to each target.
func (s *simplified) chooseBranches() {
	for _, n := range s.Nodes {
		if n.Role != flow.RoleBranch {
			continue
		}
		sources := s.nearest(s.in[n.Index], true)
		if len(sources) < 2 {
			continue
		}
		targets := s.nearest(s.out[n.Index], false)
		edges, withBranch := len(sources)*len(targets), len(sources)+len(targets)
		if edges <= withBranch || len(sources) < 8 && s.decidedBySource(n, sources) {
			continue
		}
		// A test whose sides both lead to the same places decides nothing that is drawn.
		s.drawn[n.Index] = slices.ContainsFunc(s.out[n.Index], func(l flow.Link) bool { return len(s.nearest([]flow.Link{l}, false)) < len(targets) })
	}
}

// decidedBySource tells whether the way through a branch depends on where the flow comes from.
func (s *simplified) decidedBySource(branch *flow.Node, sources []*flow.Node) bool {
	if len(s.out[branch.Index]) == 0 {
		return true
	}
	on := s.out[branch.Index][0].When.Test
	return on != nil && (on.Limit != nil || s.flags[on.Reads.Cell] != nil ||
		(on.Verdict != "" || on.IsPresence()) && slices.ContainsFunc(sources, func(n *flow.Node) bool { return slices.Contains(on.Agents, n) }))
}
