package interpret

import (
	"github.com/cwviz/cwviz/wfparse/internal/flow"
	"github.com/cwviz/cwviz/wfparse/internal/memory"
	"github.com/cwviz/cwviz/wfparse/internal/value"
)

// A phaseLog follows the calls of phase(), which set the phase of the agents that name none.
type phaseLog struct {
	flow   *flow.Flow
	memory *memory.Memory
	// current holds the phase at this point. A child workflow has its own.
	current *value.Cell
	// titles lists the argument of each phase() call of the main script.
	titles []value.Value
}

// count returns the number of phase() calls so far, which names this moment to widen.
func (p *phaseLog) count() int { return len(p.titles) }

// set interprets phase(title).
func (p *phaseLog) set(title value.Value, inChild bool) {
	if !inChild {
		p.titles = append(p.titles, title)
	}
	p.memory.Set(p.current, title)
}

// widen allows for phase() setting a global. In a loop, or in work that runs side by side, a call can get a phase
// that is set after it in the text. So the calls from that count of nodes on may also have any phase that was set
// from that count of phases on.
func (p *phaseLog) widen(nodes, phases int, sideBySide bool) {
	var all value.Value
	for _, title := range p.titles[phases:] {
		all = value.Union(all, title)
	}
	if all == nil {
		return
	}
	for _, call := range p.flow.CallsSince(nodes) {
		p.flow.Spend(value.MaxOptions)
		if _, unsure := call.Phase.(*value.Choice); call.PhaseCallsBefore >= 0 && (sideBySide || unsure || call.PhaseCallsBefore == phases) {
			call.Phases = value.Union(call.Phases, all)
		}
	}
	p.current.Value = value.Union(p.current.Value, all)
}
