package rehearse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/internal/usage"
)

const mendLength = "Check the length first, or give the schema `minItems`."

func (r *rehearsal) hasReportedArgs(t *trial) bool { return slices.Equal(t.route.args, r.report.Args) }

// checkNeedForArgs reports a script that goes wrong without arguments, and not with the inferred ones. One that stops
// of its own accord has checked for them.
func (r *rehearsal) checkNeedForArgs(bare, inferred *trial) {
	if bare == inferred {
		return
	}
	mend := fmt.Sprintf("Launch it with arguments such as `%s`, and have it check for them first.", shortened(string(inferred.route.args)))
	if crash := bare.crash(); crash != nil && !sameThrow(crash, inferred.crash()) {
		r.add(Finding{Code: CodeNeedsArgs, Message: fmt.Sprintf("Without arguments, %s.", r.whatThrew(crash)), Mend: mend}, crash.Site.Last(), nil)
		return
	}
	if call, b := r.newBlank(bare, inferred); call != nil {
		r.add(Finding{Code: CodeNeedsArgs, Message: fmt.Sprintf("Without arguments, this agent's prompt says “%s”.", b.word), Mend: mend}, call.Site.Last(), call)
	}
}

func sameThrow(a, b *engine.Throw) bool {
	return a != nil && b != nil && a.Name == b.Name && a.Site.Last() == b.Site.Last()
}

// checkEnding reports a trial that crashed or did not end, and the jobs that crashed in it.
func (r *rehearsal) checkEnding(t, first *trial) {
	ending := t.run.Ending()
	switch {
	case t.run.Capped():
		r.checkCap(t, first)
		return
	case ending.Kind == engine.Stuck && r.once(CodeNeverEnds):
		message := fmt.Sprintf("The script waits here for a promise that nothing settles%s, so the run never ends.", r.condition(t))
		r.add(Finding{Code: CodeNeverEnds, Message: message, Mend: "Resolve or reject it on every route.", Fatal: true}, ending.Site.Last(), nil)
	// A loop that steps through a list by a made-up size of 0 never ends either.
	case !t.ended() && r.hasReportedArgs(t) && t.route.mood == usual && r.once(CodeNeverEnds):
		message := fmt.Sprintf("The script goes round here without end%s, and starts no more agents.", r.condition(t))
		r.add(Finding{Code: CodeNeverEnds, Message: message, Mend: "Make sure that the loop's condition changes, or bound it.", Fatal: true}, ending.Site.Last(), nil)
	}
	for _, job := range t.run.FailedJobs() {
		if !job.Deliberate {
			r.checkThrow(t, &job.Throw, " The job gives null, and the run goes on without its work.")
		}
	}
	// After a job has crashed, what its null does is no fault of its own.
	if crash := t.crash(); crash != nil && (!isNullish(crash) || !slices.ContainsFunc(t.run.FailedJobs(), isAccident)) {
		r.checkThrow(t, crash, "")
	}
}

func isAccident(job engine.FailedJob) bool { return !job.Deliberate }

// checkCap reports a trial that asked for too many agents.
func (r *rehearsal) checkCap(t, first *trial) {
	last := t.run.Calls()[engine.MaxAgents-1]
	loop, overdue := overdueLoop(last, true)
	switch isEndless := overdue >= 0 && !r.scriptAt(loop).usage.Counted(position(loop)); {
	case isEndless && t.route.patient:
		// The same route with less patience tells whether the stand-ins can end the loop.
	case isEndless && (t == first || t.from == first) && !r.waitsForMadeUpText(t, loop) && r.once(CodeNeverEnds):
		message := "Whatever its agents answer, this loop goes on until Claude Code stops the run at 1,000 agents."
		mend := "Give it a way out, and a limit on its rounds."
		if t.run.ReadBudget() {
			message = "With no token budget, `budget.remaining()` is infinite, so this loop goes on until Claude Code stops the run at 1,000 agents."
			mend = "Check `budget.total` first, or limit its rounds."
		}
		r.add(Finding{Code: CodeNeverEnds, Message: message, Mend: mend, Fatal: true}, loop, last)
	case isEndless:
		r.report.Agents.Unbounded = true
		r.note("No stand-in's answer ended the loop %s before the limit of 1,000 agents. Make sure that a real one can.", onLine(loop))
	case t == first:
		message := "The script asks for more than 1,000 agents, and Claude Code throws at the next call."
		mend := "Give each agent a batch of items, or split the work over several runs."
		r.add(Finding{Code: CodeTooManyAgents, Message: message, Mend: mend, Fatal: true}, last.Site.Last(), last)
	default:
		r.note("When its agents give long lists, the script asks for more than the 1,000 agents that a run may have.")
	}
}

// waitsForMadeUpText tells whether a loop looks into a free text, in which a real agent may say what no stand-in did.
func (r *rehearsal) waitsForMadeUpText(t *trial, loop engine.Place) bool {
	for i, call := range t.run.Calls()[:longPatience] {
		for _, read := range call.Reads {
			isText := func(c choice) bool { return c.key == choiceKey{t.sites[i], read.Field, wordChoice} }
			if isWithin(call, loop) && (read.Field == "" || slices.ContainsFunc(t.choices, isText)) {
				return true
			}
		}
	}
	return false
}

// checkThrow reports a throw on a route where every agent answered, unless a made-up value caused it.
func (r *rehearsal) checkThrow(t *trial, throw *engine.Throw, aftermath string) {
	operand, origin := r.operandOf(throw)
	if throw.Call >= 0 || r.isNonsense(t, throw, operand, origin) || !r.once("throw", throw.Site.Last()) {
		return
	}
	code, mend := CodeCrash, ""
	switch {
	case throw.Name == "ReferenceError" && strings.Contains(throw.Message, "meta is"):
		mend = "The body of a script cannot see `meta`: repeat the value."
	case throw.Name == "ReferenceError" && strings.Contains(throw.Message, "not defined"):
		mend = "Declare it or mend its spelling; a script has none of Node's globals."
	case throw.Name == "ReferenceError":
		mend = "Move the declaration above the code that first runs this line."
	case strings.Contains(throw.Message, "constant variable"):
		mend = "Declare it with `let`."
	case throw.Name != "TypeError":
	case strings.Contains(throw.Message, "No initial value"):
		mend = "Give `reduce()` a value to start from, or check first that the list has items."
	case t.changed(presenceChoice):
		mend = "Add the field to the schema's `required`, or allow for its absence."
	case t.changed(lengthChoice):
		mend = mendLength
	case t.change != nil:
		mend = "Allow for that answer, or rule it out in the schema."
	case t.incomplete && isNullish(throw):
		mend = "Allow for a field that the schema lets be missing or null, or make it `required`."
	case origin&usage.FromArgs != 0 && isNullish(throw):
		code, mend = CodeNeedsArgs, "Pass it in the arguments, or give it a default."
	case isNullish(throw):
		mend = "Check that the value is awaited, and that the schema or object that it comes from has that field."
	}
	message := sentence(capitalised(r.whatThrew(throw))+r.condition(t)) + aftermath
	r.add(Finding{Code: code, Message: message, Mend: mend, Fatal: true}, throw.Site.Last(), nil)
}

// isNonsense tells whether a throw may come only from a value that no real agent or caller would give.
func (r *rehearsal) isNonsense(t *trial, throw *engine.Throw, operand usage.Operand, origin usage.Origin) bool {
	switch {
	case throw.Name == "ReferenceError", strings.Contains(throw.Message, "constant variable"), strings.Contains(throw.Message, "not promises"):
		return false
	case throw.Name == engine.BudgetError:
		return true
	case throw.Name == "SyntaxError", throw.Name == "URIError":
		// JSON.parse and its kin throw for what a text holds. That is the script's fault only if no text was made up.
		return len(t.sites) > 0 || r.options.Args == nil
	case throw.Name == "RangeError":
		return t.route.mood != usual || t.change != nil || r.report.ArgsInferred || strings.Contains(throw.Message, "time value")
	case throw.Name != "TypeError":
		return false
	case !r.hasReportedArgs(t), operand == usage.Operand{} && (r.report.ArgsInferred || t.change == nil && len(t.sites) > 0):
		return true
	}
	// A lookup by one value of an enum that fails, where it worked for another, is a case that the script forgot.
	if t.changed(valueChoice) && t.change.isKey {
		origin &^= usage.FromLookup
	}
	return r.isMadeUp(origin, t) || t.changed(wordChoice)
}

// isMadeUp tells whether a value of an origin rests on something that the rehearsal made up.
func (r *rehearsal) isMadeUp(origin usage.Origin, t *trial) bool {
	if origin&usage.FromArgs != 0 && r.options.Args == nil || origin&usage.FromChild != 0 && len(t.run.Assumed()) > 0 {
		return true
	}
	return origin&(usage.FromLookup|usage.FromText) != 0 && (len(t.sites) > 0 || r.report.ArgsInferred)
}

// condition says what sets a trial apart, as in " when `bugs` is empty in the answer on line 5".
func (r *rehearsal) condition(t *trial) string {
	switch {
	case t.change != nil:
		call := t.from.run.Calls()[slices.Index(t.from.sites, t.change.key.site)]
		option := shortened(t.change.options[t.change.option])
		if rest, whole := strings.CutPrefix(option, "the answer"); whole {
			return " when the answer of " + r.agentName(call) + rest
		}
		return fmt.Sprintf(" when %s in the answer of %s", option, r.agentName(call))
	case t.route.mood == sparse:
		return " when the agents give empty lists"
	case t.route.mood != usual || t.route.patient || t.route.echo > 0:
		return " for some answers"
	}
	return ""
}

func (r *rehearsal) agentName(call *engine.Call) string {
	if !isLabelled(call) {
		return "the agent " + onLine(call.Site.Last())
	}
	return fmt.Sprintf("%s (%s)", quoted(r.labelOf(call)), lineOf(call.Site.Last()))
}
