package vizgraph

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// PromptBytes is how much of a prompt matching reads.
	PromptBytes = 4 << 10
	// ChildPhasePrefix starts the phase of every agent of a child workflow; the child's name follows.
	ChildPhasePrefix = "▸ "
	// cutPromptBytes is the length from which a prompt may have been cut. It leaves room for callers
	// that cut before they take off the transcript's indentation.
	cutPromptBytes = PromptBytes * 7 / 8
)

// Step is what is known of one agent() call. Old clients give no Label and no Phase.
type Step struct {
	Label, Phase string
	// Stage is the stage that an event named. When it is empty, it is read from Label.
	Stage string
	// Prompt is the first PromptBytes of the task, or empty when it was not read.
	Prompt string
	// Overlaps tells that the step before this one was still running when this one started.
	Overlaps bool
	// Alone tells that every earlier step had ended when this one started.
	Alone bool
}

// Match is where a step belongs.
type Match struct {
	// Node is the id of the step's node, or empty when no one node fits.
	Node string
	// Proved tells that the step's label, phase and prompt fit Node and no other. Otherwise Node, if there is one,
	// was chosen by the closest fit or by the order of the steps, and can be wrong.
	Proved bool
	// Fits holds the id of every node that a step which is not proved can be on. It must not be changed.
	Fits []string
	// Slice, Stage and Round are read from the label; Round is zero when the label has none.
	Slice, Stage string
	Round        int
	// WantsPrompt tells that label and phase did not settle the node and that no prompt was given.
	WantsPrompt bool
}

// Matcher puts the steps of one run on the nodes of a graph. It is not safe for concurrent use.
type Matcher struct {
	graph       *Graph
	stepPattern *regexp.Regexp
	// byKey, byStage and byID hold places in graph.Nodes.
	byKey, byStage, byID map[string]int
	selectors            []selector
	// patterned lists the nodes that have a selector and neither stage nor step_key, or have label patterns.
	patterned  []int
	position   position
	candidates []candidate
	// fitting is reused from step to step, and lastFits is shared by neighbouring steps that fit the same nodes.
	fitting  []candidate
	lastFits []string
}

type selector struct {
	labels, phases, prompts []glob
	// child marks a node that only a child workflow's agents run on.
	child bool
}

// A candidate is a node that a step may belong to, with how well its label and prompt fit.
type candidate struct{ node, label, prompt int }

// NewMatcher returns a matcher at the start of a run of g, which must not change while it is in use.
func NewMatcher(g *Graph) *Matcher {
	m := &Matcher{
		graph: g, byKey: map[string]int{}, byStage: map[string]int{}, byID: map[string]int{},
		selectors: make([]selector, len(g.Nodes)), position: newPosition(g),
	}
	if g.StepPattern != "" {
		// A graph that was never validated may have a bad pattern; the default then stands in.
		m.stepPattern, _ = regexp.Compile(g.StepPattern)
	}
	for i := range g.Nodes {
		if n := &g.Nodes[i]; n.HasSteps() {
			m.addNode(i, n)
		}
	}
	return m
}

func (m *Matcher) addNode(i int, n *Node) {
	if n.StepKey != "" {
		m.byKey[n.StepKey] = i
	}
	if n.Stage != "" {
		m.byStage[n.Stage] = i
	}
	if n.Match == nil {
		m.byID[n.ID] = i
		return
	}
	m.selectors[i] = selector{
		labels: compileGlobs(n.Match.Labels), phases: compileGlobs(n.Match.Phases), prompts: compileGlobs(n.Match.Prompts),
		child: slices.ContainsFunc(n.Match.Phases, isChildPhase),
	}
	if len(n.Match.Labels) > 0 || n.StepKey == "" && n.Stage == "" {
		m.patterned = append(m.patterned, i)
	}
}

func isChildPhase(phase string) bool { return strings.HasPrefix(phase, ChildPhasePrefix) }

// Match places the run's next step. Call it once for each step, in the order that they started.
func (m *Matcher) Match(step Step) Match {
	match := m.read(step.Label)
	match.Stage = cmp.Or(step.Stage, match.Stage)
	labelled := step.Label != "" || step.Stage != ""
	m.candidates = m.candidates[:0]
	if labelled {
		m.gatherByLabel(step, match.Stage)
	} else {
		m.gatherAll(step)
	}
	m.findFitting(step.Prompt, labelled)
	settled := m.settled()
	match.WantsPrompt = step.Prompt == "" && (!settled && m.hasPrompts(m.candidates) || len(m.fitting) > 1 && m.hasPrompts(m.fitting))
	if !settled {
		m.narrowByPrompt(step.Prompt)
	}
	if node, ok := m.choose(step, labelled); ok {
		match.Node = m.graph.Nodes[node].ID
		match.Proved = !match.WantsPrompt && len(m.fitting) == 1 && m.fitting[0].node == node
	} else {
		m.position.missed = true
	}
	if !match.Proved {
		match.Fits = m.fittingIDs()
	}
	return match
}

// choose picks one of the candidates by the order of the steps, unless that would be a mere guess.
func (m *Matcher) choose(step Step, labelled bool) (node int, ok bool) {
	if !labelled && step.Prompt == "" {
		return 0, false
	}
	name := step.Label
	if name == "" && len(step.Prompt) < cutPromptBytes {
		name = step.Prompt
	}
	if step.Alone && m.mayFollowFanOut(name) {
		m.position.lost = true
	}
	return m.position.choose(m.candidates, name, step.Overlaps)
}

// mayFollowFanOut tells whether a new name fits both the latest fan-out, whose size is not known, and another node.
// Once all of that fan-out's steps have ended, a late item of it looks just like the first step of what comes next.
func (m *Matcher) mayFollowFanOut(name string) bool {
	if _, seen := m.position.byName[name]; seen || len(m.candidates) < 2 {
		return false
	}
	node, open := m.position.openFanOut(m.candidates)
	return open && !m.position.wantsMore(node)
}

// findFitting lists the nodes that nothing known of the step rules out. It ignores the order of the steps.
func (m *Matcher) findFitting(prompt string, labelled bool) {
	m.fitting = append(m.fitting[:0], m.candidates...)
	if len(m.fitting) > 1 {
		m.fitPrompts(m.fitting, prompt)
		// A prompt that fits no node shows that the patterns are wrong, and so rules nothing out.
		if slices.ContainsFunc(m.fitting, func(c candidate) bool { return c.prompt != misfit }) {
			m.fitting = slices.DeleteFunc(m.fitting, func(c candidate) bool { return c.prompt == misfit })
		}
		// Among patterns that someone wrote, the closest fit wins by definition. A node with a line stands for
		// an agent() call, which can make any label that its pattern allows, however well another node fits it.
		best := slices.MaxFunc(m.fitting, func(a, b candidate) int { return cmp.Compare(a.label, b.label) })
		m.fitting = slices.DeleteFunc(m.fitting, func(c candidate) bool {
			return c.label < best.label && m.graph.Nodes[c.node].Line == 0 && (prompt != "" || best.label == exactFit || len(m.selectors[best.node].prompts) == 0)
		})
	}
	if labelled {
		return
	}
	// A node with no selector picks its steps by label, so it cannot be ruled out for a step whose label is not known.
	for node := range m.graph.Nodes {
		if n := &m.graph.Nodes[node]; n.HasSteps() && n.Match == nil {
			m.fitting = append(m.fitting, candidate{node: node})
		}
	}
}

func (m *Matcher) fittingIDs() []string {
	if !slices.EqualFunc(m.fitting, m.lastFits, func(c candidate, id string) bool { return m.graph.Nodes[c.node].ID == id }) {
		m.lastFits = nil
		for _, c := range m.fitting {
			m.lastFits = append(m.lastFits, m.graph.Nodes[c.node].ID)
		}
	}
	return m.lastFits
}

func (m *Matcher) hasPrompts(candidates []candidate) bool {
	return slices.ContainsFunc(candidates, func(c candidate) bool { return len(m.selectors[c.node].prompts) > 0 })
}

func (m *Matcher) read(label string) (match Match) {
	if m.stepPattern == nil {
		match.Slice, match.Stage, match.Round = ReadLabel(label)
		return match
	}
	for i, text := range m.stepPattern.FindStringSubmatch(label) {
		switch m.stepPattern.SubexpNames()[i] {
		case "slice":
			match.Slice = cmp.Or(match.Slice, text)
		case "stage":
			match.Stage = cmp.Or(match.Stage, text)
		case "round":
			if round, err := strconv.ParseUint(text, 10, 31); err == nil {
				match.Round = int(round)
			}
		}
	}
	return match
}

func (m *Matcher) gatherByLabel(step Step, stage string) {
	lookUp := func(nodes map[string]int, value string, fit int) bool {
		node, ok := nodes[value]
		return ok && m.consider(node, fit, step.Phase)
	}
	named := lookUp(m.byStage, step.Stage, exactFit) || lookUp(m.byKey, step.Label, exactFit) ||
		lookUp(m.byStage, stage, len(stage)+len("/:r"))
	for _, node := range m.patterned {
		fit := 0
		if labels := m.selectors[node].labels; len(labels) > 0 {
			fit = bestFit(labels, step.Label, false)
		}
		if fit != misfit && m.consider(node, fit, step.Phase) && fit > 0 {
			named = true
		}
	}
	if step.Phase == "" {
		// With no phase to say so, a step is a child's only if its label says so and no node of the parent fits as well.
		m.dropChildrenIfMatched()
	}
	if !named {
		_ = lookUp(m.byID, stage, exactFit) || lookUp(m.byID, step.Label, exactFit) || lookUp(m.byStage, step.Label, exactFit)
	}
}

func (m *Matcher) dropChildrenIfMatched() {
	own := 0
	for _, c := range m.candidates {
		if !m.selectors[c.node].child {
			own = max(own, c.label)
		}
	}
	m.candidates = slices.DeleteFunc(m.candidates, func(c candidate) bool { return m.selectors[c.node].child && c.label <= own })
}

// gatherAll is for a step with no label, which can be on any node that has a selector.
func (m *Matcher) gatherAll(step Step) {
	for node := range m.graph.Nodes {
		if n := &m.graph.Nodes[node]; n.HasSteps() && n.Match != nil {
			m.consider(node, 0, step.Phase)
		}
	}
}

// consider makes the node a candidate, unless the phase rules it out.
func (m *Matcher) consider(node, labelFit int, phase string) bool {
	s := &m.selectors[node]
	switch {
	case phase == "":
	case len(s.phases) > 0 && bestFit(s.phases, phase, false) == misfit:
		return false
	case isChildPhase(phase) && !s.child && m.graph.Nodes[node].Match != nil:
		return false
	}
	if i := slices.IndexFunc(m.candidates, func(c candidate) bool { return c.node == node }); i >= 0 {
		m.candidates[i].label = max(m.candidates[i].label, labelFit)
	} else {
		m.candidates = append(m.candidates, candidate{node: node, label: labelFit})
	}
	return true
}

// settled tells whether the label leaves nothing for the prompt to decide.
func (m *Matcher) settled() bool {
	if i := slices.IndexFunc(m.candidates, func(c candidate) bool { return c.label == exactFit }); i >= 0 {
		// Another use of the same agent() call may have the same label, made from a value that only the run knows.
		line := m.graph.Nodes[m.candidates[i].node].Line
		m.candidates = slices.DeleteFunc(m.candidates, func(c candidate) bool {
			return c.label != exactFit && (line == 0 || m.graph.Nodes[c.node].Line != line)
		})
	}
	return len(m.candidates) == 0 || len(m.candidates) == 1 && m.candidates[0].label > 0
}

// fitPrompts notes how well a prompt fits each candidate. A prompt that was not read fits all alike.
func (m *Matcher) fitPrompts(candidates []candidate, prompt string) {
	if prompt == "" {
		return
	}
	cut := len(prompt) >= cutPromptBytes
	prompt = strings.TrimSpace(prompt[:min(len(prompt), PromptBytes)])
	for i := range candidates {
		if prompts := m.selectors[candidates[i].node].prompts; len(prompts) > 0 {
			candidates[i].prompt = bestFit(prompts, prompt, cut)
		}
	}
}

func (m *Matcher) narrowByPrompt(prompt string) {
	m.fitPrompts(m.candidates, prompt)
	m.candidates = slices.DeleteFunc(m.candidates, func(c candidate) bool { return c.prompt == misfit })
	m.candidates = m.position.dropOutOfReach(m.candidates)
	m.keepBest(func(c candidate) int { return c.label })
	m.keepBest(func(c candidate) int { return c.prompt })
}

func (m *Matcher) keepBest(fit func(candidate) int) {
	best := misfit
	for _, c := range m.candidates {
		best = max(best, fit(c))
	}
	m.candidates = slices.DeleteFunc(m.candidates, func(c candidate) bool { return fit(c) < best })
}
