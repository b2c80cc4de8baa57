package rehearse

import (
	"encoding/json"

	"github.com/cwviz/cwviz/wfparse"
	"github.com/cwviz/cwviz/wfparse/engine"
)

var tripKinds = map[engine.TripKind]string{
	engine.Loop: "loop", engine.ListLoop: "list-loop", engine.Callback: "callback", engine.Parallel: "parallel", engine.Pipeline: "pipeline",
}

// Engine returns the trip as the engine has it.
func (t Trip) Engine() engine.Trip {
	trip := engine.Trip{Place: engine.Place(t.Place), Group: t.Group, Index: t.Index, Size: t.Size, Stage: t.Stage}
	for kind, name := range tripKinds {
		if name == t.Kind {
			trip.Kind = kind
		}
	}
	return trip
}

// describeRun gives a run of the engine, with the answers by the index of their calls, as a report has it.
func describeRun(run *engine.Run, answers map[int]json.RawMessage, locator *wfparse.Locator) *Run {
	described := &Run{Calls: []Call{}, Logs: []Log{}, Ending: describeEnding(run.Ending(), locator)}
	for _, c := range run.Calls() {
		call := Call{
			Label: c.Label, Phase: c.Phase, Prompt: c.Prompt, Options: c.Options, Node: nodeOf(c, locator),
			Site: places[Place](c.Site), WaitedFor: c.WaitedFor, Answer: answers[c.Index], Error: c.Error,
		}
		for _, t := range c.Trips {
			call.Trips = append(call.Trips, Trip{tripKinds[t.Kind], Place(t.Place), t.Group, t.Index, t.Size, t.Stage})
		}
		described.Calls = append(described.Calls, call)
	}
	for _, line := range run.Logs() {
		described.Logs = append(described.Logs, Log{Text: line.Text, Before: line.Before})
	}
	return described
}

func describeEnding(ending *engine.Ending, locator *wfparse.Locator) Ending {
	if ending == nil || ending.Kind != engine.Returned && ending.Kind != engine.Threw {
		return Ending{Kind: Unfinished}
	}
	described := Ending{Kind: Returned, Result: ending.Result, Site: places[Place](ending.Site)}
	if ending.Throw != nil {
		described.Kind, described.Error = Threw, errorText(ending.Throw)
	}
	if ending.Throw == nil || ending.Throw.Deliberate {
		described.Node, _ = locator.Terminal(places[wfparse.Place](ending.Site), ending.Result)
	}
	return described
}

func errorText(throw *engine.Throw) string {
	if throw.Name == "" {
		return throw.Message
	}
	return throw.Name + ": " + throw.Message
}

func nodeOf(c *engine.Call, locator *wfparse.Locator) string {
	id, _ := locator.Node(wfparse.Call{Site: places[wfparse.Place](c.Site), Label: c.Label, Phase: c.Phase, Prompt: c.Prompt})
	return id
}

func places[P Place | wfparse.Place](site engine.Site) []P {
	converted := make([]P, len(site))
	for i, place := range site {
		converted[i] = P(place)
	}
	return converted
}
