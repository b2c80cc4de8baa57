package notify

import (
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
)

// told is what the user knows of one run. It is all that is needed to tell each event once.
type told struct {
	Format int `json:"format"`
	// Running tells that the run has been seen running since its last end was told, and EndedAt is that end.
	Running bool       `json:"running,omitempty"`
	EndedAt run.Millis `json:"ended_at,omitempty"`
	Failure bool       `json:"failure,omitempty"`
	// WaitsForUser and WaitsForLimit tell that a wait has been told and still lasts. Waiting are the agents of the first.
	WaitsForUser  bool     `json:"waits_for_user,omitempty"`
	Waiting       []string `json:"waiting,omitempty"`
	WaitsForLimit bool     `json:"waits_for_limit,omitempty"`
	// Cap is what was last said of the cap, while that holds, and CapUSD the cap then.
	Cap    string  `json:"cap,omitempty"`
	CapUSD float64 `json:"cap_usd,omitempty"`
}

// update takes the run as it is now, and returns the events that are new.
func (t *told) update(shown *api.Run) (events []Event) {
	running := shown.Status == run.Running
	if !running && !t.isNewEnd(&shown.Summary) {
		return nil
	}
	if what := firstFailure(&shown.Summary); what != "" && !t.Failure {
		t.Failure, events = true, append(events, newEvent(Failure, shown, what))
	}
	if t.updateCap(shown.Cap) {
		events = append(events, newEvent(AtCap, shown, t.Cap))
	}
	if !running {
		*t = told{EndedAt: shown.EndedAt, Failure: t.Failure}
		return append(events, newEvent(Ended, shown, endWords(&shown.Summary)))
	}
	t.Running = true
	if t.updateWait(shown) {
		events = append(events, newEvent(Waiting, shown, "is waiting for you"))
	}
	limited := shown.Has(api.WaitsForLimit)
	if limited && !t.WaitsForLimit {
		events = append(events, newEvent(Waiting, shown, "is waiting for a usage limit to reset"))
	}
	t.WaitsForLimit = limited
	return events
}

// isNewEnd also knows the end of a resume that was too short to be seen running. Only a record proves such an end:
// the end of an interrupted run is its last sign of life, which moves as its transcripts are read.
func (t *told) isNewEnd(row *api.Summary) bool {
	return t.Running || t.EndedAt == 0 || row.Status != run.Interrupted && row.EndedAt > t.EndedAt
}

// updateCap reports whether the cap has begun to hold. Lowering one that holds already lets no agent go on, and is no news.
func (t *told) updateCap(c *api.Cap) (began bool) {
	if !c.Holds() {
		t.Cap, t.CapUSD = "", 0
		return false
	}
	began = capWords(c) != t.Cap && c.USD >= t.CapUSD
	t.Cap, t.CapUSD = capWords(c), c.USD
	return began
}

// updateWait reports whether a wait for the user has begun. Agents that join one are no news, as a fan-out can have
// hundreds. Once all who waited have been answered, the next is, even if the run was not seen at work in between.
func (t *told) updateWait(shown *api.Run) (began bool) {
	var waiting []string
	for i := range shown.Steps {
		if step := &shown.Steps[i]; step.Status == run.Waiting && step.WaitsUntil == 0 && (step.Hold == nil || !step.Hold.AtCap) {
			waiting = append(waiting, step.AgentID)
		}
	}
	waits := shown.Has(api.WaitsForUser) && (len(waiting) > 0 || shown.Waiting != "")
	// After a restart the files may show that the run waits, but not who.
	isSame := len(waiting) == 0 || len(t.Waiting) == 0 || slices.ContainsFunc(waiting, func(id string) bool { return slices.Contains(t.Waiting, id) })
	began = waits && (!t.WaitsForUser || !isSame)
	t.WaitsForUser, t.Waiting = waits, waiting
	return began
}

// firstFailure words a failure within the run, or gives nothing.
func firstFailure(row *api.Summary) string {
	const first = "has its first failure: "
	switch {
	case row.Has(api.AgentDied):
		return first + "an agent died"
	case row.Has(api.JobThrew):
		return first + "a parallel job threw"
	case row.Counts[run.Fail] > 0:
		return first + "an agent reported one"
	default:
		return ""
	}
}

// capWords says why a cap holds.
func capWords(c *api.Cap) string {
	if c.Reached {
		return "has reached its cap of " + api.CapWords(c.USD)
	}
	return "is held by its cap, as its cost cannot be counted"
}

func endWords(row *api.Summary) string {
	if row.Status == run.Stopped || row.Status == run.Interrupted {
		return "was " + row.StatusText
	}
	return row.StatusText
}
