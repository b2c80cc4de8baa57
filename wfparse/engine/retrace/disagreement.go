package retrace

import (
	"fmt"
	"slices"

	"github.com/cwviz/cwviz/wfparse/engine"
)

// disagreement says why a row does not fit the script as it stands.
func (l *launch) disagreement(row Row) string {
	run := "the run started an agent"
	switch {
	case row.Kind == Ended && row.Error == "":
		run = "the run returned"
	case row.Kind == Ended:
		run = "the run threw an error"
	case row.Kind != Started:
		run = "an agent of the run ended"
	case row.Label != "":
		run = fmt.Sprintf("the run started %q", row.Label)
	}
	reason := run + ", but " + l.describe(row)
	if l.run.ReadBudget() {
		reason += "; it asks what it has spent, which the journal does not say"
	}
	return reason
}

// describe says what the script does in place of a row.
func (l *launch) describe(row Row) string {
	if ending := l.run.Ending(); ending != nil {
		switch ending.Kind {
		case engine.Returned:
			return "the script returns" + at(ending.Site)
		case engine.Threw:
			return fmt.Sprintf("the script throws %q%s", ending.Throw.Message, at(ending.Site))
		case engine.Stuck:
			return "the script waits for ever" + at(ending.Site)
		default:
			return "the script takes too long to retrace" + at(ending.Site)
		}
	}
	unpaired := l.unpaired()
	if len(unpaired) == 0 {
		c := l.run.Pending()[0]
		return fmt.Sprintf("the script still waits for %q%s", c.Label, at(c.Site))
	}
	if i := slices.IndexFunc(unpaired, func(c *engine.Call) bool { return row.Label != "" && namesFit(row, c) }); i >= 0 {
		return "the script gives it another prompt or other options" + at(unpaired[i].Site)
	}
	return fmt.Sprintf("the script calls %q%s", unpaired[0].Label, at(unpaired[0].Site))
}

func at(site engine.Site) string {
	switch place := site.Last(); {
	case place.Line == 0:
		return ""
	case place.Script != "":
		return fmt.Sprintf(" on line %d of %s", place.Line, place.Script)
	default:
		return fmt.Sprintf(" on line %d", place.Line)
	}
}
