package overlay

import (
	"math"
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/trace"
)

// never is the end of a visit that has not ended.
const never = math.MaxInt

// A visit is one round of a step: the whole step, unless a runner reopened it.
type visit struct {
	step, node, slice int
	first, last       *run.Attempt
	status            run.Status
	verdict           string
	name              workName
	// call is nil for a step that was not retraced.
	call *trace.Call
	// given is the round that the event or the label gave, or zero.
	given int

	round int
	// earlier is the same step's visit before it was reopened.
	earlier int
	// again marks work that is known to be a second go.
	again bool
	// lastRound tells that one of the node's loops may have been in its last round.
	lastRound bool
	// carried tells that round counts the tries of earlier passes of an outer loop too.
	carried bool
	// replacedBy is the visit from whose start on the node no longer shows this one.
	replacedBy int
	superseded bool
	// below is the previous visit of its slice that its node shows.
	below int
}

func (v *visit) began() int { return v.first.Began }

func (v *visit) ended() int {
	if v.last.Ended == 0 {
		return never
	}
	return v.last.Ended
}

func (v *visit) failed() bool { return v.status == run.Fail || v.status == run.Error }

// gatherVisits lists the visits of this launch in start order.
func (w *walker) gatherVisits(r *run.Run, placed []placedStep, opts *Options) {
	w.visits, w.unmapped = slices.Grow(w.visits[:0], len(r.Steps)), false
	reopened := false
	for i, step := range r.Steps {
		if placed[i].obsolete {
			continue
		}
		w.unmapped = w.unmapped || placed[i].node == none
		first, trips := step.Attempts[0], step.Latest().Trip
		reopened = reopened || trips > 0
		for j, attempt := range step.Attempts {
			if j+1 < len(step.Attempts) && step.Attempts[j+1].Trip == attempt.Trip {
				continue
			}
			judged := r.Judge(step, attempt, opts.Rules)
			w.visits = append(w.visits, visit{
				step: i, node: placed[i].node, slice: placed[i].slice, name: placed[i].name,
				first: first, last: attempt, status: judged.Status, verdict: judged.Verdict,
				given: givenRound(step, placed[i].match.Round, attempt.Trip), call: opts.Trace.CallOf(step), earlier: none, replacedBy: none,
			})
			first = step.Attempts[min(j+1, len(step.Attempts)-1)]
		}
	}
	if reopened {
		slices.SortFunc(w.visits, func(a, b visit) int { return a.began() - b.began() })
		latest := slices.Repeat([]int{none}, len(r.Steps))
		for i := range w.visits {
			v := &w.visits[i]
			v.earlier, latest[v.step] = latest[v.step], i
		}
	}
}

// givenRound returns the round that is known of one trip of a step. An event's round is about the latest trip.
func givenRound(step *run.Step, labelRound, trip int) int {
	switch {
	case step.Round > 0:
		return max(step.Round-(step.Latest().Trip-trip), 0)
	case labelRound > 0:
		return labelRound + trip
	default:
		return 0
	}
}

// outcomeOf returns which of its node's routes a visit's verdict picks, or nothing when that cannot be told.
func (p *topology) outcomeOf(v *visit) string {
	switch {
	case p.nodes[v.node].many:
		return ""
	case v.failed():
		return vizgraph.Fail
	case v.status == run.Pass, v.status == run.Done && v.verdict == "" && !p.scripted:
		return vizgraph.Pass
	default:
		return ""
	}
}
