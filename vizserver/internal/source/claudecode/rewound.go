package claudecode

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"slices"

	"github.com/cwviz/cwviz/vizgraph"
	"github.com/cwviz/cwviz/vizserver/internal/model/rewound"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
	"github.com/cwviz/cwviz/wfparse"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

// The steps that a rewind reuses are in no journal. They are read from its script, and told as if they had been the
// journal's first rows, which is the order in which the script got their answers.

// rewind is what the script as launched says of the run's parent.
type rewind struct {
	launched, original string
	// run is nil for a run that is no rewind.
	run *rewound.Run
	err error
}

func (r *Reader) readRewind(recordIsCurrent bool) *rewind {
	if launched := r.launchedScript(recordIsCurrent).Source; launched != r.rewind.launched {
		r.rewind = rewind{launched: launched, original: rewound.Original(launched)}
		r.rewind.run, r.rewind.err = rewound.Read(launched, r.readPart)
	}
	return &r.rewind
}

func (r *Reader) readPart(path string) (string, error) {
	file := path
	if r.kept != nil {
		file = r.kept.takeRewindPart(path)
	}
	text, err := readFile(file, wfparse.MaxLaunchBytes)
	if err != nil {
		return "", fmt.Errorf("%s: %s", path, reason(err))
	}
	return text, nil
}

// Rewound implements source.Journaled.
func (s *Source) Rewound() *rewound.Run { return s.reader.state.rewound }

// reusedSteps yields each step twice: when the script calls it, and with true when it is answered.
func reusedSteps(from *rewound.Run) iter.Seq2[*rewound.Step, bool] {
	return func(yield func(*rewound.Step, bool) bool) {
		if from == nil {
			return
		}
		uncalled := slices.SortedFunc(slices.Values(from.Steps), func(a, b rewound.Step) int { return cmp.Compare(a.Index, b.Index) })
		for i := range from.Steps {
			for ; len(uncalled) > 0 && uncalled[0].Index < from.Steps[i].After; uncalled = uncalled[1:] {
				if !yield(&uncalled[0], false) {
					return
				}
			}
			if !yield(&from.Steps[i], true) {
				return
			}
		}
	}
}

func appendReused(events []run.Event, from *rewound.Run) []run.Event {
	for step, answered := range reusedSteps(from) {
		named := run.Event{Kind: run.StepStart, Call: step.ID(), AgentID: step.ID(), Label: shortCopy(step.Label), Phase: shortCopy(step.Phase)}
		if !answered {
			events = append(events, named)
			continue
		}
		stop, activity, report := named, named, named
		if step.Died || step.Value == nil {
			stop.Kind, stop.Status, stop.Summary = run.StepStop, run.Error, step.Cause
		} else {
			setResult(&stop, string(step.Value))
		}
		activity.Kind, activity.Activity = run.StepActivity, &run.Activity{Prompt: textutil.FirstBytes(step.Prompt, vizgraph.PromptBytes)}
		report.Kind, report.Report = run.StepReport, &run.Report{Cached: true, Model: shortCopy(step.Model), Cause: step.Cause, ByUser: step.ByUser}
		events = append(events, stop, activity, report)
	}
	return events
}

// reusedRows returns the rows that the reused steps would have in a journal, and the result in each.
func reusedRows(from *rewound.Run) (rows []retrace.Row, values []string) {
	for step, answered := range reusedSteps(from) {
		row, value := retrace.Row{Key: step.ID(), AgentID: step.ID()}, json.RawMessage(nil)
		switch {
		case !answered:
			row.Kind = retrace.Started
		case step.Value == nil:
			row.Kind, row.Error, row.Finished = retrace.Failed, step.Throw, step.Throw != ""
		default:
			row.Kind, value = retrace.Result, step.Value
		}
		rows, values = append(rows, row), append(values, string(value))
	}
	return rows, values
}
