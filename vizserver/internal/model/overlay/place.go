package overlay

import (
	"cmp"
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
	hasRound, overlaps                   bool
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
	for i := len(p.steps); i < len(r.Steps); i++ {
		p.steps = append(p.steps, p.place(r.Steps[i], p.factsOf(r, i)))
	}
	for i, step := range r.Steps {
		p.steps[i].round, p.steps[i].obsolete = cmp.Or(max(step.Round, 0), p.steps[i].labelRound), step.Report.Obsolete
	}
}

func (p *placer) stillHolds(r *run.Run) bool {
	if len(r.Steps) < len(p.steps) {
		return false
	}
	for i := range p.steps {
		placed, step := &p.steps[i], r.Steps[i]
		if placed.seen != p.factsOf(r, i) || placed.promptMatters && placed.prompt != step.Prompt() {
			return false
		}
	}
	return true
}

func (p *placer) factsOf(r *run.Run, i int) stepFacts {
	step := r.Steps[i]
	facts := stepFacts{label: step.Label, phase: step.Phase, stage: step.Stage, slice: step.Slice, hasRound: step.Round > 0}
	if i > 0 {
		ended := r.Steps[i-1].Attempts[0].Ended
		facts.overlaps = ended == 0 || ended > step.Attempts[0].Began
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
		match = p.matcher.Match(vizgraph.Step{Label: step.Label, Phase: step.Phase, Stage: step.Stage, Prompt: placed.prompt, Overlaps: facts.overlaps})
	} else {
		match.Slice, match.Stage, match.Round = vizgraph.ReadLabel(step.Label)
		match.Node, match.WantsPrompt = placed.seen.assigned, step.Label == "" && step.Stage == "" && placed.prompt == ""
	}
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
