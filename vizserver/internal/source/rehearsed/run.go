// Package rehearsed turns the report of a rehearsal into what a source gives of a run. It is pure.
package rehearsed

import (
	"encoding/json"
	"strconv"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
	"github.com/cwviz/cwviz/wfparse/rehearse"
)

// longestName bounds labels and phases, which every view of the run carries.
const longestName = 1000

// Events returns the steps of a route and its end. They have no times, and steps have no results that could be read as verdicts.
func Events(route *rehearse.Run) []run.Event {
	events := make([]run.Event, 0, 2*len(route.Calls)+1)
	stopped := make([]bool, len(route.Calls))
	stop := func(index int) {
		if !stopped[index] {
			stopped[index] = true
			events = append(events, run.Event{Kind: run.StepStop, Call: keyOf(index), Status: run.Done, Summary: noAnswer(&route.Calls[index])})
		}
	}
	for i := range route.Calls {
		call := &route.Calls[i]
		// A step stays open until another needs its answer, so that calls which run side by side are drawn so.
		for _, waited := range call.WaitedFor {
			stop(waited)
		}
		events = append(events, run.Event{
			Kind: run.StepStart, Call: keyOf(i),
			Label: textutil.FirstBytes(call.Label, longestName), Phase: textutil.FirstBytes(call.Phase, longestName),
		})
	}
	for i := range route.Calls {
		stop(i)
	}
	return append(events, end(&route.Ending))
}

// keyOf stands in for the journal's key of the call with an index.
func keyOf(index int) string { return strconv.Itoa(index) }

// noAnswer says why a call has no answer, if it has none.
func noAnswer(call *rehearse.Call) string {
	switch {
	case call.Error != "":
		return "agent() threw: " + textutil.OneLine(call.Error, run.MaxCause)
	case call.Answer == nil:
		return "The script did not wait for its answer"
	default:
		return ""
	}
}

func end(ending *rehearse.Ending) run.Event {
	switch ending.Kind {
	case rehearse.Returned:
		returned := run.Event{Kind: run.RunStop, Status: run.Completed}
		// A terminal is lit only if the run's result fits it.
		if ending.Result != nil {
			returned.Result = run.NewResult(string(ending.Result))
		}
		return returned
	case rehearse.Threw:
		return run.Event{Kind: run.RunStop, Status: run.Failed}
	default:
		return run.Event{Kind: run.RunStop, Status: run.Stopped}
	}
}

// Details returns the arguments of a report, and the logs and the end of its route.
func Details(report *rehearse.Report) api.Details {
	details := api.Details{Args: report.Args, Logs: []string{}}
	route := report.Run
	if route == nil {
		return details
	}
	for _, line := range route.Logs {
		details.Logs = append(details.Logs, line.Text)
	}
	details.Result, details.Error = route.Ending.Result, route.Ending.Error
	if route.Ending.Kind == rehearse.Unfinished {
		details.Error = "The script did not come to an end."
	}
	if site := route.Ending.Site; details.Error != "" && len(site) > 0 && site[len(site)-1].Script == "" {
		details.ErrorLine = site[len(site)-1].Line
	}
	return details
}

// Step returns a call's prompt and options, and its stand-in's answer.
func Step(call *rehearse.Call) api.StepDetails {
	details := api.StepDetails{Prompt: call.Prompt, Result: call.Answer}
	if len(call.Options) > 0 {
		details.Options, _ = json.Marshal(call.Options) // each value came from JSON
	}
	return details
}
