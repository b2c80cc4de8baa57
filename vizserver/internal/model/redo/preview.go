package redo

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/rewound"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/engine/rewind"
)

// Apply returns what the new run is given, less its arguments and children, and what the user is shown of that.
func (o *Old) Apply(request *api.RewindRequest, change rewind.Change, plan *rewind.Plan) (*rewound.Run, api.RewindPlan, error) {
	given := &rewound.Run{Parent: o.ID, Note: request.Note, Steps: []rewound.Step{}, Refused: plan.Refused}
	if o.Rewound != nil && !request.DropNote {
		// An agent that is redone once more must not lose the correction that it had.
		given.Note = cmp.Or(given.Note, o.Rewound.Note)
	}
	shown := api.RewindPlan{Run: o.ID, Reused: []int{}, First: []string{}, Files: []string{}, Note: given.Note}
	if o.Imported {
		shown.Warnings = append(shown.Warnings, "This run was imported. Its script, arguments and results come from whoever made the file, "+
			"and will instruct agents that have your permissions: read them first.")
	}
	indexOf := make(map[string]int, len(o.Keys))
	for i, key := range o.Keys {
		indexOf[key] = i
	}
	work, answered := o.work(), map[int]bool{}
	for i := range plan.Answers {
		answer := &plan.Answers[i]
		index, known := indexOf[answer.Key]
		if !known {
			return nil, shown, errors.New("its files changed while they were read; try again")
		}
		step := work[index]
		step.Prompt, step.Repeat, step.Index, step.After = answer.Prompt, answer.Repeat, answer.Index, answer.After
		step.Label, step.Phase, step.Value, step.Throw = answer.Label, answer.Phase, answer.Value, answer.Throw
		if string(step.Value) == "null" {
			step.Value = nil
		}
		if answer.Key == change.Replace {
			if err := checkResult(answer.Value, answer.Schema); err != nil {
				return nil, shown, fmt.Errorf("that cannot be the result of %q: %w", answer.Label, err)
			}
			step.Given, step.Died, step.Cause, step.ByUser, step.Model, shown.Replaced = true, false, "", false, "", new(index)
		} else {
			shown.Reused, shown.SavedUSD = append(shown.Reused, index), shown.SavedUSD+api.Cost{CostUSD: step.USD}.USD()
		}
		given.Steps, answered[index] = append(given.Steps, step), true
	}
	if change.Replace != "" && shown.Replaced == nil {
		return nil, shown, fmt.Errorf("%q cannot be given a result: its call has changed or is not proved, or it waited for a step that runs again",
			o.Steps[indexOf[change.Replace]].Label)
	}
	slices.Sort(shown.Reused)
	shown.Redone = o.stepsWhere(func(s *api.Step) bool { return !answered[s.Index] })
	if plan.Ending == nil {
		o.addFirst(&shown, plan.First)
		shown.Cost = o.estimate(&shown, work)
		if request.Script != "" {
			shown.Warnings = append(shown.Warnings, "The list and the cost of what runs again are those of the old steps. The edited script may call fewer, or more.")
		}
	}
	if err := o.addEnding(&shown, request, plan.Ending); err != nil {
		return nil, shown, err
	}
	o.addFiles(&shown, work)
	o.addDeaths(&shown, work)
	return given, shown, nil
}

// work returns what each step cost, changed and came to. For one that was itself reused, that is what its origin did.
func (o *Old) work() []rewound.Step {
	work := make([]rewound.Step, len(o.Steps))
	for i := range o.Steps {
		step := &o.Steps[i]
		if earlier := o.Rewound.Step(o.Keys[i]); earlier != nil {
			work[i] = *earlier
			continue
		}
		work[i] = rewound.Step{Model: step.Model, Origin: rewound.Origin{Run: o.ID, Step: i}, USD: step.CostUSD}
		if step.Status == run.Error || step.Status == run.Interrupted {
			work[i].Died, work[i].Cause, work[i].ByUser = step.Status == run.Error, step.Cause, step.ByUser
		}
	}
	for i := range o.Files.Files {
		file := &o.Files.Files[i]
		for j := range file.Changes {
			if by := file.Changes[j].Step; by >= 0 && by < len(work) && !slices.Contains(work[by].Files, file.Name) {
				work[by].Files = append(work[by].Files, file.Name)
			}
		}
	}
	return work
}

func (o *Old) addFirst(shown *api.RewindPlan, first []rewind.Call) {
	// An edited call has no counterpart, but is priced as the step with its label.
	labels := map[string]int{}
	for _, index := range shown.Redone {
		labels[o.Steps[index].Label]++
	}
	for i := range first {
		label := first[i].Label
		shown.First = append(shown.First, label)
		if labels[label]--; labels[label] < 0 {
			shown.New++
		}
	}
}

// estimate prices each redone step at what it cost before. One that did not finish is priced as the others on its node.
func (o *Old) estimate(shown *api.RewindPlan, work []rewound.Step) api.Cost {
	type total struct{ usd, steps float64 }
	finished := map[string]total{}
	isWhole := func(i int) bool { return work[i].USD != nil && !work[i].Died && o.Steps[i].Status != run.Interrupted }
	for i := range o.Steps {
		if node := o.Steps[i].Node; isWhole(i) && node != "" {
			finished[node] = total{finished[node].usd + *work[i].USD, finished[node].steps + 1}
		}
	}
	// What a run that ended early would still have done is not known.
	sum, atLeast := 0.0, shown.New > 0 || o.Status != run.Completed
	for _, i := range shown.Redone {
		usd, others := api.Cost{CostUSD: work[i].USD}.USD(), finished[o.Steps[i].Node]
		switch {
		case isWhole(i):
			atLeast = atLeast || o.Steps[i].CostAtLeast
		case others.steps > 0:
			usd = max(usd, others.usd/others.steps)
		default:
			atLeast = true
		}
		sum += usd
	}
	return api.NewCost(sum, atLeast)
}

// addEnding deals with a script that ends with no agent started.
func (o *Old) addEnding(shown *api.RewindPlan, request *api.RewindRequest, ending *engine.Ending) error {
	if ending == nil {
		return nil
	}
	isChanged := request.Script != "" || request.Result != "" || request.Args != nil
	switch {
	case ending.Kind == engine.Stuck:
		return errors.New("with these results the script would wait for ever")
	case !isChanged && len(request.From) > 0:
		return errors.New("the script does not wait for that step, and would end before it is done")
	case !isChanged && o.Status != run.Failed && o.Status != run.Completed:
		// The run was cut off after its last agent, and only its end is missing.
	case !isChanged && ending.Kind == engine.Threw:
		return fmt.Errorf("nothing would run again, and the script would throw as before (%s); give --from, --failed or a mended --script", ending.Throw.Message)
	case !isChanged && request.Failed:
		return errors.New("nothing to redo: no step died or was cut off; to redo one whose verdict failed, name it with --from")
	case !isChanged:
		return errors.New("nothing to redo: say what is to change, with --from, --failed or --script")
	case ending.Kind == engine.Threw:
		shown.Warnings = append(shown.Warnings, fmt.Sprintf("The script will throw on line %d: %s", ending.Site.Last().Line, textutil.OneLine(ending.Throw.Message, 300)))
	}
	shown.Cost = api.NewCost(0, false)
	return nil
}

func (o *Old) addFiles(shown *api.RewindPlan, work []rewound.Step) {
	for _, index := range shown.Redone {
		shown.Files = append(shown.Files, work[index].Files...)
	}
	slices.Sort(shown.Files)
	shown.Files = slices.Compact(shown.Files)
	// Those outside the project are mostly scratch files, and come last.
	outside := slices.DeleteFunc(slices.Clone(shown.Files), filepath.IsLocal)
	shown.Files = append(slices.DeleteFunc(shown.Files, func(name string) bool { return !filepath.IsLocal(name) }), outside...)
	if o.Files.Unread > 0 {
		shown.Warnings = append(shown.Warnings, fmt.Sprintf("%s could not be read, so more files may have been changed.", textutil.Count(o.Files.Unread, "transcript")))
	}
}

func (o *Old) addDeaths(shown *api.RewindPlan, work []rewound.Step) {
	var dead []string
	for _, index := range shown.Reused {
		if work[index].Died && !o.Steps[index].Superseded {
			dead = append(dead, o.Steps[index].Label)
		}
	}
	if len(dead) > 0 {
		shown.Warnings = append(shown.Warnings, "Steps that died stay dead unless you add --failed: "+Some(dead)+".")
	}
}
