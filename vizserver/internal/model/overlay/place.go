package overlay

import (
	"cmp"
	"math"
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/trace"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// noSlice is the index of the steps that have no slice. Each slice goes through the graph by itself, with its own rounds.
const noSlice = 0

// A placer matches steps to nodes, and keeps the matches for as long as what they rest on stands.
type placer struct {
	topology *topology
	nodeOf   func(*run.Step) string
	matcher  *vizgraph.Matcher
	steps    []placedStep
	// slices names the slices by their indexes.
	slices       []string
	sliceIndexes map[string]int
	// works numbers the pieces of work that labels tell apart.
	works map[workKey]int
}

type placedStep struct {
	// The first fields come from the step's label and prompt, and are kept from one update to the next.
	seen   stepFacts
	prompt string
	match  vizgraph.Match
	// matched is the index of match.Node.
	matched, slice int
	name           workName
	findings       findings

	// The rest is decided at each update. call is the step's index in the trace, or trace.None.
	call, node                   int
	proved, placing, wantsPrompt bool
	fits                         []string
	obsolete                     bool
	// round is the event's or the label's, and zero when neither has one.
	round int
}

// promptMatters reports whether another prompt could put the step elsewhere.
func (s *placedStep) promptMatters() bool {
	return s.match.WantsPrompt || s.prompt != "" || s.seen.label == ""
}

// stepFacts are what placing reads of a step, besides its prompt.
type stepFacts struct {
	label, phase, stage, slice, assigned string
	round                                int
	overlaps, alone                      bool
}

// findings keeps a result's words for the tally.
type findings struct {
	result *run.Result
	rules  *verdict.Rules
	words  []string
}

func (f *findings) of(result *run.Result, rules *verdict.Rules) []string {
	if result == nil {
		return nil
	}
	if f.result != result || f.rules != rules {
		*f = findings{result, rules, rules.Findings(result.Facts)}
	}
	return f.words
}

func (p *placer) update(r *run.Run, opts *Options) {
	if p.sliceIndexes == nil || !p.stillHolds(r) {
		// Where a step goes can depend on every step before it.
		p.steps, p.slices = p.steps[:0], []string{noSlice: ""}
		p.sliceIndexes, p.works = map[string]int{"": noSlice}, make(map[workKey]int, len(r.Steps))
		if p.nodeOf == nil {
			p.matcher = vizgraph.NewMatcher(p.topology.graph)
		}
	}
	p.steps = slices.Grow(p.steps, len(r.Steps)-len(p.steps))
	var earlier earlierSteps
	for i, step := range r.Steps {
		if i == len(p.steps) {
			p.steps = append(p.steps, p.matchStep(step, p.factsOf(step, earlier)))
		}
		earlier.add(step)
		placed := &p.steps[i]
		placed.round, placed.obsolete = cmp.Or(max(step.Round, 0), placed.match.Round), step.Report.Obsolete
		placed.call = opts.Trace.IndexOf(step)
		p.decideNode(i, opts)
		// A posted step has no transcript to wait for.
		isUnread := !r.Unattended && step.Latest().AgentID != "" && step.Latest().Activity == nil
		placed.placing = placed.placing || placed.node == none && placed.wantsPrompt && isUnread
	}
}

// decideNode puts a step where the trace says, or else where its label and prompt do.
func (p *placer) decideNode(i int, opts *Options) {
	placed := &p.steps[i]
	match := &placed.match
	placed.node, placed.proved, placed.fits = placed.matched, match.Proved, match.Fits
	placed.wantsPrompt, placed.placing = match.WantsPrompt, false
	var atSite []string
	if placed.call != trace.None {
		atSite = opts.Trace.Calls[placed.call].Nodes
	}
	if !p.topology.ofRunScript {
		// A graph file's own rules come first. The trace only picks among the nodes that they leave.
		if len(atSite) == 1 && slices.Contains(match.Fits, atSite[0]) {
			placed.node, placed.proved, placed.fits, placed.wantsPrompt = p.topology.find(atSite[0]), true, nil, false
		}
		return
	}
	if len(atSite) > 1 {
		both := slices.DeleteFunc(slices.Clone(atSite), func(id string) bool { return id != match.Node && !slices.Contains(match.Fits, id) })
		if len(both) > 0 {
			atSite = both
		}
	}
	switch {
	case len(atSite) == 1:
		placed.node, placed.proved, placed.fits, placed.wantsPrompt = p.topology.find(atSite[0]), true, nil, false
	case len(atSite) > 1:
		placed.node, placed.proved, placed.fits = none, false, atSite
	case len(match.Fits) > 1 && opts.awaitsTrace():
		placed.node = none
	case len(match.Fits) > 1:
		placed.node = p.onlyNext(i)
	}
	placed.placing = placed.node == none && placed.call == trace.None && opts.awaitsTrace()
}

// onlyNext returns the one node that fits a step and can come right after the step before it, or none.
// That tells nothing unless all earlier steps had ended, since any of them could otherwise have led to this one.
func (p *placer) onlyNext(i int) int {
	placed, previous := &p.steps[i], none
	if i > 0 {
		previous = p.steps[i-1].node
	}
	if !placed.seen.alone || i > 0 && previous == none {
		return none
	}
	next, only := p.topology.nextAfter(previous), none
	for _, id := range placed.match.Fits {
		node := p.topology.find(id)
		if next.has(node) && only != none {
			return none
		}
		if next.has(node) {
			only = node
		}
	}
	return only
}

func (p *placer) stillHolds(r *run.Run) bool {
	if len(r.Steps) < len(p.steps) {
		return false
	}
	var earlier earlierSteps
	for i := range p.steps {
		placed, step := &p.steps[i], r.Steps[i]
		if placed.seen != p.factsOf(step, earlier) || placed.promptMatters() && placed.prompt != step.Prompt() {
			return false
		}
		earlier.add(step)
	}
	return true
}

// earlierSteps tells when the steps before some step ended: the one just before it, and the last of all.
// Both are places in the order of the run's events.
type earlierSteps struct{ previousEnded, allEnded int }

func (e *earlierSteps) add(step *run.Step) {
	e.previousEnded = cmp.Or(step.Attempts[0].Ended, math.MaxInt)
	e.allEnded = max(e.allEnded, cmp.Or(step.Latest().Ended, math.MaxInt))
}

func (p *placer) factsOf(step *run.Step, earlier earlierSteps) stepFacts {
	began := step.Attempts[0].Began
	facts := stepFacts{
		label: step.Label, phase: step.Phase, stage: step.Stage, slice: step.Slice, round: step.Round,
		overlaps: earlier.previousEnded > began, alone: earlier.allEnded <= began,
	}
	if p.nodeOf != nil {
		facts.assigned = p.nodeOf(step)
	}
	return facts
}

func (p *placer) matchStep(step *run.Step, facts stepFacts) placedStep {
	placed := placedStep{seen: facts, prompt: step.Prompt()}
	var match vizgraph.Match
	if p.nodeOf == nil {
		match = p.matcher.Match(vizgraph.Step{Label: step.Label, Phase: step.Phase, Stage: step.Stage, Prompt: placed.prompt, Overlaps: facts.overlaps, Alone: facts.alone})
	} else {
		match.Slice, match.Stage, match.Round = vizgraph.ReadLabel(step.Label)
		match.Node, match.WantsPrompt = placed.seen.assigned, step.Label == "" && step.Stage == "" && placed.prompt == ""
		match.Proved = !match.WantsPrompt
	}
	placed.match, placed.matched = match, p.topology.find(match.Node)
	placed.slice = p.sliceIndex(cmp.Or(step.Slice, match.Slice))
	placed.name = p.nameWork(&placed)
	return placed
}

func (p *placer) sliceIndex(name string) int {
	index, ok := p.sliceIndexes[name]
	if !ok {
		index = len(p.slices)
		p.sliceIndexes[name], p.slices = index, append(p.slices, name)
	}
	return index
}
