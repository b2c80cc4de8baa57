package terminal

import (
	"fmt"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/redo"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// Rewind draws what a rewind of a run would do, in a folder.
func (s Screen) Rewind(old *api.Run, plan *api.RewindPlan, folder string) []string {
	const indent, mostFiles = 12, 20
	lines := []string{s.line(styled(bold, "Rewind "+old.Name), gap(2), text(old.ID)), ""}
	row := func(title string, look style, value string) {
		wrapped := s.wrap(indent, styled(look, value))
		if len(wrapped) > 0 {
			wrapped[0] = s.line(styled(faint, title)) + wrapped[0][len(title):]
		}
		lines = append(lines, wrapped...)
	}
	steps := func(indexes []int) string {
		if len(indexes) == 0 {
			return "no step"
		}
		return textutil.Count(len(indexes), "step") + ": " + redo.Some(digest.StepNames(old, indexes))
	}
	row("Reused", plain, steps(plan.Reused))
	if plan.Replaced != nil {
		row("Replaced", plain, "the result of "+old.Steps[*plan.Replaced].Label)
	}
	switch {
	case len(plan.First) > 0 && len(plan.Redone) > 0:
		row("Run again", plain, steps(plan.Redone))
	case len(plan.Redone) > 0:
		row("Left out", plain, steps(plan.Redone))
	}
	if len(plan.First) > 0 && (plan.New > 0 || len(plan.First) < len(plan.Redone)) {
		row("Starts with", plain, redo.Some(plan.First))
	}
	if plan.Note != "" {
		row("Note", plain, textutil.OneLine(plan.Note, 400))
	}
	row("Cost", plain, digest.RewindCost(plan))
	if plan.SavedUSD > 0 {
		row("", faint, "The reused steps had cost "+digest.USD(plan.SavedUSD)+". Dollars are "+digest.Prices(old.Prices)+".")
	}
	row("Folder", plain, folder)
	if len(plan.Files) > 0 {
		row("Files", yellow, "The steps that are not reused had changed "+textutil.Count(len(plan.Files), "file")+". Nothing is rolled back:")
		for _, file := range plan.Files[:min(len(plan.Files), mostFiles)] {
			row("", plain, file)
		}
		if more := len(plan.Files) - mostFiles; more > 0 {
			row("", faint, fmt.Sprintf("and %d more; --dry-run --json lists all", more))
		}
	}
	for _, warning := range plan.Warnings {
		row("Warning", yellow, warning)
	}
	return lines
}
