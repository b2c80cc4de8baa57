package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/rewound"
	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
	"github.com/cwviz/cwviz/wfparse/engine/rewind"
)

// A Rewind is an old run, and what is to be different in a new one.
type Rewind struct {
	// Source, Args, Reuse and Rows are the old run's, as for a retrace.
	Source string
	Args   json.RawMessage
	Reuse  *engine.Reuse
	Rows   []retrace.Row
	// Carried are the child workflows that it had in its script, if it was itself a rewind.
	Carried []rewound.Child
	// NewSource and NewArgs take the place of Source and Args in the new run, if they are set.
	NewSource string
	NewArgs   json.RawMessage
	Change    rewind.Change
}

// A RewindPlan is a plan with what it rests on.
type RewindPlan struct {
	rewind.Plan
	// Proved counts the old calls that their keys prove. Parted is where the old script left its journal, or nil.
	Proved int
	Parted *retrace.Parting
	// Children are the child workflows that either script ran, and Missing names one that was not found.
	Children []rewound.Child
	Missing  string
}

var rewindJob = NewJob("rewind", planRewind)

// Plan retraces the old run and plans the new one, in a process of its own.
func (r Rewind) Plan(ctx context.Context, children Children) (RewindPlan, error) {
	return rewindJob.Run(ctx, r, children)
}

func (r Rewind) carried(reference string, isPath bool) (source string, found bool) {
	for _, child := range r.Carried {
		if child.Reference == reference && child.IsPath == isPath {
			return child.Source, true
		}
	}
	return "", false
}

func planRewind(in Rewind, children Children) (out RewindPlan, err error) {
	old, err := engine.Compile(in.Source)
	if err != nil {
		return out, fmt.Errorf("its script cannot be run: %w", err)
	}
	script := old
	if in.NewSource != "" {
		if script, err = engine.Compile(in.NewSource); err != nil {
			return out, fmt.Errorf("the new script cannot be run: %w", err)
		}
	}
	// The old run is retraced with the children that it had. The new one gets their files, where those are still there.
	find := func(reference string, isPath bool) (string, bool) {
		source, found := children(reference, isPath)
		if !found {
			source, found = in.carried(reference, isPath)
		}
		if child := (rewound.Child{Reference: reference, IsPath: isPath, Source: source}); !found {
			out.Missing = cmp.Or(out.Missing, reference)
		} else if !slices.Contains(out.Children, child) {
			out.Children = append(out.Children, child)
		}
		return source, found
	}
	findOld := func(reference string, isPath bool) (string, bool) {
		latest, found := find(reference, isPath)
		source, _ := in.carried(reference, isPath)
		return cmp.Or(source, latest), found
	}
	r := retrace.New(old, retrace.Options{Options: engine.Options{Args: in.Args, Child: compiled(findOld), Reuse: in.Reuse}})
	r.Feed(in.Rows...)
	history := r.History()
	for _, past := range history {
		if past.Proof == retrace.ByKey {
			out.Proved++
		}
	}
	// Only a child that the new run reaches has to be there.
	out.Parted, out.Missing = r.Trace().Parted, ""
	options := engine.Options{Args: in.Args, Child: compiled(find)}
	if in.NewArgs != nil {
		options.Args = in.NewArgs
	}
	out.Plan = rewind.New(history, script, options, in.Change)
	if end := out.Ending; end != nil && (end.Kind == engine.OutOfSteps || end.Kind == engine.OutOfTime) {
		return out, ErrTime
	}
	return out, nil
}
