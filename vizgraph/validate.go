package vizgraph

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

const maxStepPatternLength = 200

// Validate checks a graph built in code by the rules that [Parse] applies. Its error is an [Errors].
func (g *Graph) Validate() error {
	r := newReport()
	validate(g, r)
	return r.err()
}

type validator struct {
	*report
	graph *Graph
	nodes map[string]*Node
	// groups maps each group's id to its parent's.
	groups map[string]string
	loops  map[string]bool
}

func validate(g *Graph, r *report) {
	v := validator{r, g, map[string]*Node{}, map[string]string{}, map[string]bool{}}
	v.required(place{g, "name"}, g.Name)
	v.identities()
	if v.required(place{g, "entry"}, g.Entry) {
		v.reference(place{g, "entry"}, g.Entry)
	}
	v.stepPattern()
	v.rounds(g, g.MaxRounds, g.OnRoundsExhausted)
	if g.MaxRounds > 0 && g.OnRoundsExhausted == "" && !v.spoiled[place{g, "on_rounds_exhausted"}] {
		v.addAt(v.lines[place{g, "max_rounds"}], CodeOnRoundsExhaustedRequired, "on_rounds_exhausted",
			"max_rounds needs on_rounds_exhausted, the node that follows the last round")
	}
	v.checkGroups()
	v.checkLoops()
	for i := range g.Nodes {
		v.node = &g.Nodes[i]
		v.checkNode(v.node)
	}
}

// required faults a blank field, and tells whether it has a value.
func (v *validator) required(at place, value string) bool {
	switch {
	case strings.TrimSpace(value) != "":
		return true
	case value != "" || v.lines[at] > 0:
		v.add(CodeEmptyField, at, "%s is empty", at.field)
	default:
		v.add(CodeMissingField, at, "%s is missing", at.field)
	}
	return false
}

func (v *validator) reference(at place, id string) {
	// With no nodes at all, every reference would only repeat that fault.
	if id != "" && v.nodes[id] == nil && len(v.graph.Nodes) > 0 {
		v.add(CodeUnknownNodeReference, at, "%s names %q, which is no node", at.field, id)
	}
}

// identities checks the values that must each belong to one node.
func (v *validator) identities() {
	if len(v.graph.Nodes) == 0 {
		v.add(CodeNoNodes, place{v.graph, "nodes"}, "nodes must list at least one node")
	}
	stages, keys := map[string]*Node{}, map[string]*Node{}
	for i := range v.graph.Nodes {
		n := &v.graph.Nodes[i]
		v.node = n
		v.required(place{n, "id"}, n.ID)
		v.unique(v.nodes, CodeDuplicateNodeID, "id", n.ID)
		v.unique(stages, CodeDuplicateStage, "stage", n.Stage)
		v.unique(keys, CodeDuplicateStepKey, "step_key", n.StepKey)
		if other := keys[n.Stage]; other != nil && other != n {
			v.add(CodeAmbiguousValue, place{n, "stage"}, "%q is the stage of %q and the step_key of %q", n.Stage, n.ID, other.ID)
		}
		if other := stages[n.StepKey]; other != nil && other != n {
			v.add(CodeAmbiguousValue, place{n, "step_key"}, "%q is the stage of %q and the step_key of %q", n.StepKey, other.ID, n.ID)
		}
	}
	v.node = nil
}

// unique faults a value of the current node that an earlier node has.
func (v *validator) unique(owners map[string]*Node, code Code, field, value string) {
	if other := owners[value]; other != nil {
		v.add(code, place{v.node, field}, "%s %q is already used by node %q", field, value, other.ID)
	} else if value != "" {
		owners[value] = v.node
	}
}

func (v *validator) stepPattern() {
	at, pattern := place{v.graph, "step_pattern"}, v.graph.StepPattern
	if pattern == "" {
		return
	}
	if utf8.RuneCountInString(pattern) > maxStepPatternLength {
		v.add(CodeBadStepPatternLength, at, "step_pattern is longer than %d characters", maxStepPatternLength)
	} else if compiled, err := regexp.Compile(pattern); err != nil {
		v.add(CodeUncompilablePattern, at, "step_pattern does not compile: %q", err)
	} else if compiled.SubexpIndex("stage") < 0 {
		v.add(CodeMissingStageGroup, at, "step_pattern needs the group (?P<stage>…)")
	}
}

func (v *validator) rounds(part any, maxRounds int, onExhausted string) {
	if maxRounds < 0 {
		v.add(CodeBadMaxRounds, place{part, "max_rounds"}, "max_rounds must be an integer of 1 or more")
	}
	v.reference(place{part, "on_rounds_exhausted"}, onExhausted)
}

func (v *validator) checkGroups() {
	for i := range v.graph.Groups {
		group := &v.graph.Groups[i]
		v.required(place{group, "label"}, group.Label)
		if _, taken := v.groups[group.ID]; taken {
			v.add(CodeDuplicateGroupID, place{group, "id"}, "two groups have the id %q", group.ID)
		} else if v.required(place{group, "id"}, group.ID) {
			v.groups[group.ID] = group.Parent
		}
	}
	// Each group is walked through once, by the first walk to reach it.
	walkedBy := map[string]int{}
	for i := range v.graph.Groups {
		group := &v.graph.Groups[i]
		v.groupReference(place{group, "parent"}, group.Parent)
		id := group.ID
		for ; id != "" && walkedBy[id] == 0; id = v.groups[id] {
			walkedBy[id] = i + 1
		}
		if walkedBy[id] == i+1 {
			v.add(CodeGroupCycle, place{group, "parent"}, "group %q is inside itself", id)
		}
	}
}

func (v *validator) groupReference(at place, id string) {
	if _, known := v.groups[id]; id != "" && !known {
		v.add(CodeUnknownGroupReference, at, "%s names %q, which is no group", at.field, id)
	}
}

func (v *validator) checkLoops() {
	for i := range v.graph.Loops {
		loop := &v.graph.Loops[i]
		if v.loops[loop.ID] {
			v.add(CodeDuplicateLoopID, place{loop, "id"}, "two loops have the id %q", loop.ID)
		}
		v.loops[loop.ID] = v.required(place{loop, "id"}, loop.ID)
		if len(loop.Nodes) == 0 {
			v.required(place{loop, "nodes"}, "")
		}
		for _, id := range loop.Nodes {
			if v.required(place{loop, "nodes"}, id) {
				v.reference(place{loop, "nodes"}, id)
			}
		}
		v.rounds(loop, loop.MaxRounds, loop.OnRoundsExhausted)
	}
}

func (v *validator) checkNode(n *Node) {
	v.required(place{n, "label"}, n.Label)
	v.groupReference(place{n, "group"}, n.Group)
	switch n.Kind {
	case KindAgent, KindWorkflow, KindBranch, KindFork, KindJoin:
	default:
		v.add(CodeBadValue, place{n, "kind"}, "kind must be workflow, branch, fork or join, or be left out for an agent")
	}
	if n.FanOut != nil && n.FanOut.Count < 0 {
		v.add(CodeBadValue, place{n.FanOut, "count"}, "count must not be negative")
	}
	if n.Terminal {
		v.checkTerminal(n)
		return
	}
	unsure := v.spoiled[place{n, "terminal"}] || v.spoiled[place{n, "on_fail"}]
	if n.OnPass == "" && n.OnFail == "" && len(n.Next) == 0 && !unsure {
		v.add(CodeMissingField, place{n, "on_pass"}, "there is no way on: give on_pass, on_fail or next, or set terminal: true")
	}
	v.reference(place{n, "on_pass"}, n.OnPass)
	v.reference(place{n, "on_fail"}, n.OnFail)
	for i := range n.Next {
		v.checkRoute(&n.Next[i])
	}
}

func (v *validator) checkTerminal(n *Node) {
	for _, field := range []struct {
		key string
		set bool
	}{
		{"kind", n.Kind != KindAgent}, {"stage", n.Stage != ""}, {"step_key", n.StepKey != ""}, {"match", n.Match != nil},
		{"fan_out", n.FanOut != nil}, {"gate", n.Gate}, {"on_pass", n.OnPass != ""}, {"on_fail", n.OnFail != ""}, {"next", len(n.Next) > 0},
	} {
		if field.set {
			v.add(CodeBadTerminal, place{n, field.key}, "a terminal cannot have %s", field.key)
		}
	}
}

func (v *validator) checkRoute(route *Route) {
	if v.required(place{route, "to"}, route.To) {
		v.reference(place{route, "to"}, route.To)
	}
	if route.Loop != "" && !v.loops[route.Loop] {
		v.add(CodeUnknownLoopReference, place{route, "loop"}, "loop names %q, which is no loop", route.Loop)
	}
	if route.On != "" && route.On != Pass && route.On != Fail {
		v.add(CodeBadValue, place{route, "on"}, "on must be pass or fail")
	}
}
