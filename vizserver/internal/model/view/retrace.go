package view

import (
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

func isFailure(status run.Status) bool { return status == run.Fail || status == run.Error }

// wasRedone reports whether later work did a step's work again. Before the first retrace nothing is proved, and so a
// list has no need to draw the script.
func (in *Input) wasRedone(step *run.Step) bool {
	if in.Trace == nil && in.TraceIsBehind {
		return false
	}
	return in.Placements()[step.Index].Superseded
}

// isAccepted reports whether the script read a step's failed verdict, and went on to return a success of its own.
// That is the script's decision, as when two passing votes outweigh a failing one.
func (in *Input) isAccepted(step *run.Step) bool {
	call := in.Trace.CallOf(step)
	return call != nil && call.VerdictRead && in.Trace.Ending != nil && in.returnedSuccess()
}

// returnedSuccess reports whether the script's own result passes, or is a word such as "done".
func (in *Input) returnedSuccess() bool {
	if in.Run.End == nil || in.Run.End.Status != run.Completed {
		return false
	}
	result := in.Run.End.Result.Verdict(in.Rules).OfRun()
	saysDone := result.Outcome == "" && result.Doubt == "" && slices.Contains(in.Rules.Finished, vizgraph.NormalWord(result.Word))
	return result.Outcome == verdict.Pass || saysDone
}

// RowNeedsTrace reports whether a retrace could change a run's row in a list. Besides clearing failures, it can find
// jobs that threw in a run that did not complete, and the phases that an old client left out.
func RowNeedsTrace(in *Input) bool {
	return in.TraceIsBehind && (in.Run.Status() != run.Completed || gatherEvidence(in).mayBeCleared(in))
}

// addRetrace says whether the run was retraced, and adds the progress that only a retrace can see.
func addRetrace(in *Input, full *api.Run) {
	const longestLog = 200
	made := in.Trace
	switch {
	case made == nil && in.TraceIsBehind:
		full.Retrace = &api.Retrace{State: api.RetracePending}
		return
	case made == nil:
		return
	}
	full.Retrace, full.LogCount = new(made.Retrace), len(made.Logs)
	if len(made.Logs) > 0 {
		full.LastLog = textutil.OneLine(made.Logs[len(made.Logs)-1], longestLog)
	}
}
