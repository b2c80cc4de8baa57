package notify

import (
	"cmp"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// The kinds of event.
const (
	Waiting = "waiting"
	Failure = "failure"
	AtCap   = "cap"
	Ended   = "ended"
)

// Event is what the command gets on its input. It leaves the machine, so it has the workflow's name and otherwise only
// cwviz's own words and figures: labels, phases, verdicts and causes can all be made from prompts or results.
type Event struct {
	Kind string `json:"event"`
	// Message is one line for people.
	Message    string        `json:"message"`
	Run        string        `json:"run"`
	Name       string        `json:"name"`
	Project    string        `json:"project"`
	Status     run.Status    `json:"status"`
	Outcome    run.Status    `json:"outcome"`
	StatusText string        `json:"status_text"`
	Concerns   []api.Concern `json:"concerns,omitempty"`
	Counts     api.Counts    `json:"counts"`
	api.Cost
	CapUSD    float64    `json:"cap_usd,omitempty"`
	StartedAt run.Millis `json:"started_at"`
	EndedAt   run.Millis `json:"ended_at"`
}

// newEvent describes a run. what follows the workflow's name in the message.
func newEvent(kind string, shown *api.Run, what string) Event {
	const longestName = 100
	name := textutil.OneLine(textutil.Printable(shown.Name), longestName)
	event := Event{
		Kind: kind, Message: cmp.Or(name, shown.ID) + " " + what, Run: shown.ID, Name: name, Project: shown.Project,
		Status: shown.Status, Outcome: shown.Outcome, StatusText: shown.StatusText, Concerns: shown.Concerns, Counts: shown.Counts,
		Cost: shown.Cost, StartedAt: shown.StartedAt, EndedAt: shown.EndedAt,
	}
	if shown.Cap != nil {
		event.CapUSD = shown.Cap.USD
	}
	return event
}
