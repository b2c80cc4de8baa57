package rehearse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/internal/usage"
)

const (
	// deathsPerSite bounds the runs in which a call of one site dies.
	deathsPerSite = 7
	// mostPicked bounds the calls of a site that each die because the script takes their answers by position.
	mostPicked = 5
)

// A victim is a call that is to die on a trial's route.
type victim struct {
	base  *trial
	death death
}

// tryDeaths lets the calls of each site die, one at a time. Every site has its first turn before any has a second.
func (r *rehearsal) tryDeaths(e *explorer) {
	bases := slices.DeleteFunc(slices.Clone(e.novel), func(t *trial) bool {
		return !t.ended() && (r.report.Failed() || t != e.novel[0]) || len(r.openLoops(t)) > 0
	})
	slices.SortStableFunc(bases, func(a, b *trial) int { return b.reach() - a.reach() })
	var sites []string
	turns := map[string][]victim{}
	for _, base := range bases {
		for _, site := range distinct(base.sites) {
			if turns[site] == nil {
				sites = append(sites, site)
			}
			turns[site] = append(turns[site], r.victimsAt(base, site, len(turns[site]) == 0)...)
		}
	}
	start, crashed := r.effort, map[string]bool{}
	for turn := range deathsPerSite {
		limit := start + deathsEffort
		if turn == 0 {
			limit += 10 * deathsEffort
		}
		for _, site := range sites {
			if turn < len(turns[site]) && !crashed[site] && r.effort < limit {
				crashed[site] = r.tryDeath(turns[site][turn])
			} else if turn == 0 {
				r.note("The script is too large to try the death of every agent.")
			}
		}
	}
}

// victimsAt returns the deaths to try at a site: that of its first call, and on the site's first route also that of
// its last call and a throw. Where the script takes answers by position, those between can each have a fault of their own.
func (r *rehearsal) victimsAt(base *trial, site string, isFirstRoute bool) []victim {
	victims := []victim{{base, death{site: site}}}
	if !isFirstRoute {
		return victims
	}
	first := base.run.Calls()[slices.Index(base.sites, site)]
	calls := len(slices.DeleteFunc(slices.Clone(base.sites), func(s string) bool { return s != site }))
	for ordinal := calls - 1; ordinal > 0; ordinal-- {
		if ordinal == calls-1 || calls <= mostPicked && r.isPicked(first) {
			victims = append(victims, victim{base, death{site: site, ordinal: ordinal}})
		}
	}
	if first.Schema() != nil {
		victims = append(victims, victim{base, death{site: site, throws: true}})
	}
	return victims
}

// isPicked tells whether the script takes a call's answer from a list by its position.
func (r *rehearsal) isPicked(call *engine.Call) bool {
	at := call.Site.Last()
	return r.scriptAt(at).usage.Answer(position(at)).Is(usage.Picked)
}

// tryDeath plays a route with a death, reports what that does, and tells whether it was fatal.
func (r *rehearsal) tryDeath(v victim) (fatal bool) {
	route := v.base.route
	route.death = &v.death
	t := r.play(route)
	if t.dead == nil {
		return false
	}
	r.report.Deaths++
	r.checkOptions(t)
	crash := t.crash()
	switch {
	case v.death.throws:
		return crash != nil && crash.Call < 0 && r.isNewCrash(t, v.base) && r.reportThrownDeath(t)
	case !t.ended() && v.base.ended() && !t.run.Capped():
		message := fmt.Sprintf("If %s dies, the script never ends: it stays %s.", r.deadName(t), onLine(t.run.Ending().Site.Last()))
		r.add(Finding{Code: CodeNeverEnds, Message: message, Mend: "Allow for a null answer there.", Fatal: true, Effect: effectAt(t.run.Ending().Site)}, t.dead.Site.Last(), t.dead)
		return true
	case crash != nil && crash.Call < 0 && t.ended() && r.isNewCrash(t, v.base):
		r.reportCrash(t)
		return true
	}
	r.checkLeak(t, v.base)
	return false
}

// isNewCrash tells whether a death caused a trial's crash. Where the death only opened a branch, the crash must not
// rest on a made-up value.
func (r *rehearsal) isNewCrash(t, base *trial) bool {
	crash := t.crash()
	if sameThrow(crash, base.crash()) || crash.Name == engine.BudgetError {
		return false
	}
	answeredAnew := slices.ContainsFunc(t.sites, func(site string) bool { return !slices.Contains(base.sites, site) })
	operand, origin := r.operandOf(crash)
	isOfArgs := origin&usage.FromArgs != 0 && !isNullish(crash)
	return !answeredAnew && !isOfArgs || !r.isNonsense(t, crash, operand, origin)
}

// deadName names the call that died. One in a helper is named with the line that calls the helper.
func (r *rehearsal) deadName(t *trial) string {
	name := "this agent"
	if isLabelled(t.dead) {
		name = quoted(r.labelOf(t.dead))
	}
	if top := t.dead.Site[0]; top.Line != t.dead.Site.Last().Line && !isInJob(t.dead) {
		name += " (called " + onLine(top) + ")"
	}
	return name
}

func isInJob(call *engine.Call) bool {
	return slices.ContainsFunc(call.Trips, func(trip engine.Trip) bool { return trip.Kind == engine.Parallel || trip.Kind == engine.Pipeline })
}

func (r *rehearsal) reportCrash(t *trial) {
	crash := t.crash()
	what := fmt.Sprintf("If %s dies, its answer is null, so %s", r.deadName(t), r.whatThrew(crash))
	mend := "Check the answer before you use it."
	switch operand, _ := r.operandOf(crash); {
	case isInJob(t.dead) && strings.Contains(operand.Code, ".") && !strings.Contains(operand.Code, "("):
		mend = fmt.Sprintf("Check `%s` first; `.filter(Boolean)` does not drop an object that has a null in it.", operand.Code)
	case isInJob(t.dead) && !r.isPicked(t.dead): // a filter would shift the positions
		mend = "Drop the nulls from the results with `.filter(Boolean)`, or check each before you use it."
	case !isNullish(crash):
		mend = "Mend the code that handles the missing answer."
	case operand.Code != "":
		mend = fmt.Sprintf("Check it first, as in `if (!%s) …`.", operand.Code)
	}
	if i := slices.IndexFunc(t.run.FailedJobs(), func(job engine.FailedJob) bool { return job.Cause == t.dead.Index }); i >= 0 {
		job := t.run.FailedJobs()[i]
		what = fmt.Sprintf("If %s dies, its job throws %s and gives null. Then %s", r.deadName(t), onLine(job.Site.Last()), r.whatThrew(crash))
	}
	if paid := answered(t); paid > 0 {
		what += ". That ends the run, with " + count(paid, "other agent") + " already paid for"
	} else {
		what += ". That ends the run"
	}
	r.add(Finding{Code: CodeCrashOnDeadAgent, Message: what + ".", Mend: mend, Fatal: true, Effect: effectAt(crash.Site)}, t.dead.Site.Last(), t.dead)
}

func answered(t *trial) (calls int) {
	for _, call := range t.run.Calls() {
		if call.State == engine.Answered {
			calls++
		}
	}
	return calls
}

// reportThrownDeath handles a crash after an agent with a schema threw. Nearly every script lets that throw end the
// run, so it is a finding only where the script catches it, and so means to go on.
func (r *rehearsal) reportThrownDeath(t *trial) (fatal bool) {
	crash := t.crash()
	if slices.ContainsFunc(t.run.FailedJobs(), func(job engine.FailedJob) bool { return job.Call == t.dead.Index }) {
		if r.once("thrown", crash.Site.Last()) {
			r.note("An agent with a schema throws when it is stopped or gives no output. If %s does, its whole job gives null, and %s.",
				r.agentName(t.dead), r.whatThrew(crash))
		}
		return false
	}
	message := fmt.Sprintf("If %s is stopped or gives no output, it throws. The script catches that, but then %s.", r.deadName(t), r.whatThrew(crash))
	mend := "Allow for the missing answer there too."
	r.add(Finding{Code: CodeCrashOnDeadAgent, Message: message, Mend: mend, Fatal: true, Effect: effectAt(crash.Site)}, t.dead.Site.Last(), t.dead)
	return true
}

// checkLeak reports a death that puts a blank in a later prompt.
func (r *rehearsal) checkLeak(t, base *trial) {
	call, b := r.newBlank(t, base)
	if call == nil || !r.once("leak", t.sites[t.dead.Index]) {
		return
	}
	at, where := call.Site.Last(), ""
	if gaps := r.gapsOf(b, call); len(gaps) == 1 {
		gap := gaps[0]
		at.Line, at.Column = gap.Line, gap.Column
		if gap.Code != "" {
			where = fmt.Sprintf(" for `%s`", gap.Code)
		}
	}
	mend := "Stop when the answer is null, or say in words that it is missing."
	if isInJob(t.dead) && !isInJob(call) {
		mend = "Drop the missing answers, or say in words that they are missing."
	}
	message := fmt.Sprintf("If %s dies, the prompt of %s says “%s”%s, and that agent works on as if it were an answer.",
		r.deadName(t), r.agentName(call), b.word, where)
	r.add(Finding{Code: CodeNullInPrompt, Message: message, Mend: mend, Effect: new(Place(at))}, t.dead.Site.Last(), t.dead)
}

// newBlank finds a prompt of a trial with more blanks than any at the same site of another trial has.
func (r *rehearsal) newBlank(t, base *trial) (*engine.Call, blank) {
	for i, call := range t.run.Calls() {
		blanks := r.blanksFor(call)
		if len(blanks) == 0 {
			continue
		}
		most, known := 0, map[blank]bool{}
		for j, other := range base.run.Calls() {
			if base.sites[j] == t.sites[i] {
				found := r.blanksFor(other)
				most = max(most, len(found))
				for _, b := range found {
					known[b] = true
				}
			}
		}
		if len(blanks) > most {
			return call, blanks[max(slices.IndexFunc(blanks, func(b blank) bool { return !known[b] }), 0)]
		}
	}
	return nil, blank{}
}
