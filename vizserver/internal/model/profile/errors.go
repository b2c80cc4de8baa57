package profile

import (
	"fmt"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/price"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

const (
	// leastAgents is how many agents must do the same thing before it is more than chance.
	leastAgents = 3
	// leastRepeats is how often one agent must meet the same error before it is more than a few tries.
	leastRepeats = 5
)

// use is one call of one attempt.
type use struct {
	attempt *attempt
	call    *run.Call
}

func attemptsIn(uses []use) []*attempt {
	attempts := make([]*attempt, len(uses))
	for i, u := range uses {
		attempts[i] = u.attempt
	}
	return slices.Compact(attempts)
}

// sameError is one error, with the calls that met it.
type sameError struct {
	pattern string
	uses    []use
}

// sameErrors returns the errors that were met more than once or twice, the commonest first.
func (p *profiler) sameErrors() (groups []sameError) {
	type key struct {
		tool, pattern, input string
		rest                 uint64
		attempt              *attempt
	}
	places := map[key]int{}
	for _, a := range p.attempts {
		for i := range a.work.Calls {
			call := &a.work.Calls[i]
			if call.Error == nil {
				continue
			}
			for _, pattern := range call.Error.Patterns {
				k := key{tool: call.Tool, pattern: pattern, rest: call.Error.Rest}
				if pattern == "" {
					// A command that fails in silence is mostly a test, as "grep -q" is. Only trying it again and again is a fault.
					k.input, k.attempt = call.Error.Input, a
				}
				place, known := places[k]
				if !known {
					place, places[k], groups = len(groups), len(groups), append(groups, sameError{pattern: pattern})
				}
				groups[place].uses = append(groups[place].uses, use{a, call})
			}
		}
	}
	// A line that never made a call fail may be from a log that the agents were to read.
	groups = slices.DeleteFunc(groups, func(e sameError) bool { return len(e.uses) < leastAgents || !slices.ContainsFunc(e.uses, use.failed) })
	slices.SortStableFunc(groups, func(a, b sameError) int { return len(b.uses) - len(a.uses) })
	return groups
}

func (u use) failed() bool { return !u.call.Error.Masked }

// mostRepeats returns how often one agent met an error without editing a file in between.
// A build that fails again after an edit is work.
func mostRepeats(uses []use) (most int) {
	met := map[*run.Call]bool{}
	for _, u := range uses {
		met[u.call] = true
	}
	for _, a := range attemptsIn(uses) {
		repeats := 0
		for i := range a.work.Calls {
			if call := &a.work.Calls[i]; call.Changes != "" {
				repeats = 0
			} else if met[call] {
				repeats++
			}
			most = max(most, repeats)
		}
	}
	return most
}

// repeatedErrors finds the errors that many agents met, or one agent many times.
func (p *profiler) repeatedErrors() (findings []api.ProfileFinding) {
	reported := map[*run.Call]bool{}
	for _, same := range p.sameErrors() {
		fresh := slices.DeleteFunc(slices.Clone(same.uses), func(u use) bool { return reported[u.call] })
		if 2*len(fresh) <= len(same.uses) {
			// It is mostly a further line of an error that has its finding.
			continue
		}
		var b bill
		for _, u := range fresh {
			p.chargeCall(&b, u.attempt, u.call, 1)
		}
		found, isWorthIt := p.errorFinding(same, b.Cost)
		if !isWorthIt {
			continue
		}
		b.settle()
		for _, u := range fresh {
			reported[u.call] = true
		}
		findings = append(findings, found)
	}
	return findings
}

func (p *profiler) errorFinding(same sameError, cost price.Cost) (found api.ProfileFinding, isWorthIt bool) {
	masked := 0
	for _, u := range same.uses {
		if !u.failed() {
			masked++
		}
	}
	found = p.finding(api.FindingRepeatedError, cost, attemptsIn(same.uses))
	example := same.uses[slices.IndexFunc(same.uses, use.failed)].call
	switch agents := len(found.Steps); {
	case agents >= leastAgents && (4*agents >= p.peers(found.Steps) || p.matters(cost)):
		found.Message = fmt.Sprintf("%s hit the same %s error", howMany(agents, len(p.Run.Steps)), example.Tool)
		found.Advice = "Each agent found this out by itself. Mend the cause before they start, or say in the prompt what to do instead."
	case mostRepeats(same.uses) >= leastRepeats && p.matters(cost):
		found.Message = fmt.Sprintf("%s hit the same %s error %s", p.subject(found.Steps), example.Tool, times(len(same.uses)))
		found.Advice = "Mend the cause, or say in the prompt when to give up and report the failure."
	default:
		return found, false
	}
	found.Evidence = []string{fmt.Sprintf("It came in %d calls. The cost is their share of the turns that made them, without what it took to recover.", len(same.uses))}
	if masked > 0 {
		found.Evidence = append(found.Evidence, fmt.Sprintf("In %d of them the command as a whole succeeded, so they are in no count of failed calls.", masked))
	}
	if !p.NoQuotes {
		found.Example = example.Error.Input
		if same.pattern != "" {
			found.Message += ": “" + same.pattern + "”"
		}
	}
	return found, true
}
