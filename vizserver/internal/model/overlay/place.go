package overlay

import (
	"cmp"
	"math"
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// sharedLane holds the steps that have no slice. Each slice is a lane of its own, with its own rounds.
const sharedLane = 0

// A placer matches steps to nodes, and keeps the matches for as long as what they rest on stands.
type placer struct {
	plan    *plan
	nodeOf  func(*run.Step) string
	matcher *vizgraph.Matcher
	steps   []placedStep
	// slices names the lanes.
	slices []string
	lanes  map[string]int
	works  map[workKey]int
}

type placedStep struct {
	seen        stepFacts
	prompt      string
	wantsPrompt bool
	// promptMatters marks a step that another prompt could put elsewhere.
	promptMatters bool
	obsolete      bool

	node, lane int
	proved     bool
	fits       []string
	// round is the event's or the label's, and zero when neither has one.
	round, labelRound int
	name              workName
	// stage is kept for an unmapped step, as all that tells what work it is.
	stage string

	findings findings
}

// stepFacts are what placing reads of a step, besides its prompt.
type stepFacts struct {
	label, phase, stage, slice, assigned string
	hasRound, overlaps, alone            bool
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

func (p *placer) update(r *run.Run) {
	if p.lanes == nil || !p.stillHolds(r) {
		// Where a step goes can depend on every step before it.
		p.steps, p.slices = p.steps[:0], []string{sharedLane: ""}
		p.lanes, p.works = map[string]int{"": sharedLane}, make(map[workKey]int, len(r.Steps))
		if p.nodeOf == nil {
			p.matcher = vizgraph.NewMatcher(p.plan.graph)
		}
	}
	p.steps = slices.Grow(p.steps, len(r.Steps)-len(p.steps))
	var earlier earlierSteps
	for i, step := range r.Steps {
		if i == len(p.steps) {
			p.steps = append(p.steps, p.place(step, p.factsOf(step, earlier)))
		}
		earlier.add(step)
		p.steps[i].round, p.steps[i].obsolete = cmp.Or(max(step.Round, 0), p.steps[i].labelRound), step.Report.Obsolete
	}
}

func (p *placer) stillHolds(r *run.Run) bool {
	if len(r.Steps) < len(p.steps) {
		return false
	}
	var earlier earlierSteps
	for i := range p.steps {
		placed, step := &p.steps[i], r.Steps[i]
		if placed.seen != p.factsOf(step, earlier) || placed.promptMatters && placed.prompt != step.Prompt() {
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
		label: step.Label, phase: step.Phase, stage: step.Stage, slice: step.Slice, hasRound: step.Round > 0,
		overlaps: earlier.previousEnded > began, alone: earlier.allEnded <= began,
	}
	if p.nodeOf != nil {
		facts.assigned = p.nodeOf(step)
	}
	return facts
}

func (p *placer) place(step *run.Step, facts stepFacts) placedStep {
	placed := placedStep{seen: facts, prompt: step.Prompt()}
	var match vizgraph.Match
	if p.nodeOf == nil {
		match = p.matcher.Match(vizgraph.Step{Label: step.Label, Phase: step.Phase, Stage: step.Stage, Prompt: placed.prompt, Overlaps: facts.overlaps, Alone: facts.alone})
	} else {
		match.Slice, match.Stage, match.Round = vizgraph.ReadLabel(step.Label)
		match.Node, match.WantsPrompt = placed.seen.assigned, step.Label == "" && step.Stage == "" && placed.prompt == ""
		match.Proved = !match.WantsPrompt
	}
	placed.proved, placed.fits = match.Proved, match.Fits
	placed.wantsPrompt = match.WantsPrompt
	placed.promptMatters = match.WantsPrompt || placed.prompt != "" || step.Label == ""
	placed.node, placed.labelRound = p.plan.find(match.Node), match.Round
	placed.lane = p.laneOf(cmp.Or(step.Slice, match.Slice))
	if placed.node != none {
		placed.name = p.nameWork(&placed)
	} else {
		placed.stage = cmp.Or(step.Stage, match.Stage)
	}
	return placed
}

func (p *placer) laneOf(slice string) int {
	lane, ok := p.lanes[slice]
	if !ok {
		lane = len(p.slices)
		p.lanes[slice], p.slices = lane, append(p.slices, slice)
	}
	return lane
}
