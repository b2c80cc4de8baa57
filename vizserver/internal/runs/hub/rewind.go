package hub

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cwviz/cwviz/vizserver/internal/graphs"
	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/redo"
	"github.com/cwviz/cwviz/vizserver/internal/model/rewound"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/sandbox"
	"github.com/cwviz/cwviz/vizserver/internal/source/transcript"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
	"github.com/cwviz/cwviz/wfparse"
)

// Rewind is a planned rewind. Nothing has been written or started.
type Rewind struct {
	Plan api.RewindPlan
	// Old is the run that it is made from, and Cwd the folder in which that worked. An imported run has none.
	Old *redo.Old
	Cwd string
	// Script and Given are what rewound.Write takes.
	Script string
	Given  *rewound.Run
}

// rewindInput is what is read of the old run under its lock.
type rewindInput struct {
	redo.Old
	retraceInput
	latestChildren *graphs.Children
	cwd, doubt     string
}

// PlanRewind works out what a rewind of the run would do. What keeps it from being made is an *api.Fault.
func (r *Run) PlanRewind(ctx context.Context, request *api.RewindRequest) (*Rewind, error) {
	var in rewindInput
	err := r.readCounted(func(m *model) {
		if in.Run, in.Imported = r.view(m), m.keeping().Imported; !in.Imported {
			in.cwd = m.facts.Cwd
		}
		if m.retrace.from == nil {
			return
		}
		in.retraceSetup, in.Journal, in.doubt = m.retraceSetup(), m.retrace.from.Journal(m.retrace.needsPrompts), m.source.Script().Doubt
		in.Rewound, in.latestChildren = in.rewound, graphs.LatestChildren(m.subject())
		for _, step := range m.run.Steps {
			in.Keys = append(in.Keys, step.Call)
		}
	})
	if err == nil {
		in.Files, err = r.Files(ctx, transcript.ChangesQuery{})
	}
	if err != nil {
		return nil, err
	}
	planned, err := in.plan(ctx, request)
	if err != nil && ctx.Err() == nil {
		return nil, &api.Fault{Code: "cannot_rewind", Message: fmt.Sprintf("cannot rewind %s: %v", r.ID(), err)}
	}
	return planned, err
}

func (in *rewindInput) check(request *api.RewindRequest) error {
	switch {
	case in.Values == nil:
		return errors.New("only a run of Claude Code has a script and results to reuse")
	case in.Status == run.Running:
		return errors.New("it is still running; wait for its end, or stop it first")
	case in.script == "":
		return errors.New("its script was not found, so nothing proves what its steps were")
	case in.rewound != nil && !in.argsKnown:
		return errors.New("the results that it reused cannot be read")
	case !in.argsKnown && mentionsArgs(in.script) && request.Args == nil:
		return errors.New("its arguments were not found; give them with --args JSON, or --args null if it had none")
	}
	if faults := wfparse.Check(request.Script); request.Script != "" && len(faults) > 0 {
		return fmt.Errorf("the new script would be refused: line %d: %s", faults[0].Line, faults[0].Message)
	}
	return nil
}

func (in *rewindInput) plan(ctx context.Context, request *api.RewindRequest) (*Rewind, error) {
	if err := in.check(request); err != nil {
		return nil, err
	}
	job, err := in.job(request)
	if err != nil {
		return nil, err
	}
	found, err := job.Plan(ctx, in.latestChildren.Find)
	switch {
	case err != nil:
		return nil, err
	case found.Missing != "":
		return nil, fmt.Errorf("the script of its child workflow %q was not found, so what waited for that child is not known", found.Missing)
	case found.Parted != nil && found.Proved == 0 && !in.argsKnown && request.Args != nil:
		return nil, fmt.Errorf("these are not the arguments that it had: %s", found.Parted.Reason)
	case found.Parted != nil && found.Proved == 0:
		return nil, fmt.Errorf("it cannot be retraced, so no step is proved reusable: %s", found.Parted.Reason)
	}
	planned := &Rewind{Old: &in.Old, Cwd: in.cwd, Script: job.Source}
	planned.Given, planned.Plan, err = in.Apply(request, job.Change, &found.Plan)
	if err != nil {
		return nil, err
	}
	planned.Given.Args, planned.Given.Children = job.Args, found.Children
	if job.NewArgs != nil {
		planned.Given.Args = job.NewArgs
	}
	if job.NewSource != "" {
		planned.Script = job.NewSource
	}
	if found.Parted != nil {
		planned.Plan.Warnings = append(planned.Plan.Warnings, fmt.Sprintf("The retrace parts from the journal after %s, and no later one is reused: %s.",
			textutil.Count(found.Proved, "step"), textutil.OneLine(found.Parted.Reason, 300)))
	}
	if in.doubt != "" {
		planned.Plan.Warnings = append(planned.Plan.Warnings, in.doubt)
	}
	return planned, nil
}

func (in *rewindInput) job(request *api.RewindRequest) (job sandbox.Rewind, err error) {
	job = sandbox.Rewind{Source: in.script, Reuse: in.rewound.Reuse(), Carried: in.rewound.ChildScripts(), NewSource: rewound.Original(request.Script)}
	switch {
	case in.argsKnown:
		job.NewArgs = request.Args
		if in.args != "" {
			job.Args = json.RawMessage(in.args)
		}
	case string(request.Args) != "null":
		job.Args = request.Args
	}
	if job.Change, err = in.Change(request); err != nil {
		return job, err
	}
	job.Rows, err = rowsWithValues(in.Journal, 0)
	return job, err
}
