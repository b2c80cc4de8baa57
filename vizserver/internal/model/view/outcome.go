package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
)

// evidence is everything that bears on how a run went.
type evidence struct {
	// result is the verdict of the script's own result, and reason what that result says about why.
	result verdict.Reading
	reason string
	// Each step that needs a look is in one of these.
	waiting, limited, died, stopped, failed, unfinished []troubledStep
	// accepted are the failed verdicts that the script read before it returned a success of its own. They are no concern.
	accepted []troubledStep
	// mayBeUnread tells that the retrace shows, or may yet show, that the script never read one of the failed verdicts.
	// The script's own success then does not outweigh it.
	mayBeUnread bool
	// unkeptFailures counts the failed steps that a limit kept out of the run.
	unkeptFailures int
	// thrown has what each job of parallel() or pipeline() threw. mayHaveThrown tells that the list cannot be proved whole.
	thrown        []string
	mayHaveThrown bool
	// rulesMissing tells that the run's graph file did not load.
	rulesMissing bool
}

type troubledStep struct {
	step *run.Step
	run.Judgement
}

// assess fills in how the run went. The row's status, phase and UnseenSince must be set.
func assess(in *Input, row *api.Summary) {
	found := gatherEvidence(in)
	row.Verdict, row.Concerns = found.result.Word, found.concerns(in.Run, row)
	row.Provisional = in.TraceIsBehind && (in.Trace == nil || row.Status != run.Running) && found.mayBeCleared(in)
	row.Outcome = found.outcome(row)
	row.Cause = found.cause(in.Run, row)
	row.StatusText, row.SearchText = row.WordStatus(), found.searchText(in.Run, row)
}

func gatherEvidence(in *Input) *evidence {
	r := in.Run
	found := &evidence{unkeptFailures: r.UnkeptFailures, rulesMissing: in.Rules.IsFallback()}
	if end := r.End; end != nil {
		found.result, found.thrown, found.mayHaveThrown = end.Result.Verdict(in.Rules).OfRun(), end.ThrownCauses, end.LogsFull
		if end.Result != nil {
			found.reason = end.Result.Reason
		}
	}
	// The record's log has Claude Code's own words for what was thrown, but is only read, and whole, for a run that completed.
	if made := in.Trace; made != nil && (r.Status() != run.Completed || found.mayHaveThrown && made.Complete) {
		found.thrown, found.mayHaveThrown = made.Thrown, false
	}
	for _, step := range r.Steps {
		judged := r.Judge(step, step.Latest(), in.Rules)
		var list *[]troubledStep
		switch {
		case step.Report.Obsolete, isFailure(judged.Status) && in.wasRedone(step):
			continue
		case judged.Status == run.Waiting && judged.ForLimit:
			list = &found.limited
		case judged.Status == run.Waiting:
			list = &found.waiting
		case judged.Status == run.Error && judged.ByUser:
			list = &found.stopped
		case judged.Status == run.Error:
			list = &found.died
		case judged.Status == run.Fail && in.isAccepted(step):
			list = &found.accepted
		case judged.Status == run.Fail:
			list = &found.failed
			found.mayBeUnread = found.mayBeUnread || in.TraceIsBehind || in.Trace.CallOf(step) != nil && in.Trace.Ending != nil
		case judged.Status == run.Interrupted:
			list = &found.unfinished
		default:
			continue
		}
		*list = append(*list, troubledStep{step, judged})
	}
	return found
}

// mayBeCleared reports whether a retrace could show that something which counts against the run does not.
func (e *evidence) mayBeCleared(in *Input) bool {
	if e.mayHaveThrown || len(e.failed) > 0 && in.returnedSuccess() {
		return true
	}
	lastStart, lastResult := 0, 0
	for _, step := range in.Run.Steps {
		latest := step.Latest()
		lastStart = max(lastStart, latest.Began)
		if latest.Result != nil {
			lastResult = max(lastResult, latest.Ended)
		}
	}
	// Only an agent that started after a step had ended can have redone it. An old client's journal has no row for a
	// death, so the record tells of it after all results, and it may have come at any time since the agent began.
	return slices.ContainsFunc(slices.Concat(e.died, e.stopped, e.failed), func(t troubledStep) bool {
		latest := t.step.Latest()
		return latest.Ended < lastStart || latest.Ended > lastResult && latest.Began < lastStart
	})
}

// concerns lists what holds of the run, in the order in which its cause tells of them.
func (e *evidence) concerns(r *run.Run, row *api.Summary) (concerns []api.Concern) {
	add := func(concern api.Concern, holds bool) {
		if holds {
			concerns = append(concerns, concern)
		}
	}
	running, completed := row.Status == run.Running, row.Status == run.Completed
	add(api.Unseen, running && row.UnseenSince != 0)
	add(api.WaitsForUser, len(e.waiting) > 0 || running && r.Wait != "")
	add(api.WaitsForLimit, len(e.limited) > 0)
	add(api.FailingResult, completed && e.result.Outcome == verdict.Fail)
	add(api.InconclusiveResult, completed && e.result.Doubt == verdict.Inconclusive)
	add(api.UnknownVerdict, completed && e.result.Doubt == verdict.Unknown)
	add(api.AgentDied, len(e.died) > 0)
	add(api.JobThrew, len(e.thrown) > 0)
	add(api.FailingStep, len(e.failed)+e.unkeptFailures > 0)
	add(api.AgentStopped, len(e.stopped) > 0)
	add(api.AgentUnfinished, completed && len(e.unfinished) > 0)
	add(api.LogsFull, completed && e.mayHaveThrown)
	add(api.GraphNotLoaded, e.rulesMissing)
	return concerns
}

func (e *evidence) outcome(row *api.Summary) run.Status {
	passes := e.result.Outcome == verdict.Pass
	switch {
	case row.Status == run.Running && (row.Has(api.WaitsForUser) || row.Has(api.WaitsForLimit)):
		return run.Waiting
	case row.Status == run.Running:
		return run.Running
	case row.Status == run.Stopped, row.Status == run.Interrupted:
		return run.Interrupted
	case row.Status == run.Failed, row.Has(api.AgentDied), row.Has(api.JobThrew):
		return run.Error
	case row.Has(api.FailingResult), row.Has(api.FailingStep) && (!passes || e.mayBeUnread):
		return run.Fail
	case passes && len(row.Concerns) == 0:
		return run.Pass
	default:
		return run.Done
	}
}

// searchText has each different cause once and uncut, a line for each.
func (e *evidence) searchText(r *run.Run, row *api.Summary) string {
	texts := append([]string{row.Cause, row.Verdict, e.reason}, e.thrown...)
	if r.End != nil {
		texts = append(texts, r.End.Cause)
	}
	for _, troubled := range slices.Concat(e.waiting, e.limited, e.died, e.stopped, e.failed, e.accepted) {
		texts = append(texts, cmp.Or(troubled.Cause, troubled.Verdict), troubled.step.ShownPhase(), troubled.step.Latest().Summary)
	}
	slices.Sort(texts)
	return strings.TrimSpace(strings.Join(slices.Compact(texts), "\n"))
}
