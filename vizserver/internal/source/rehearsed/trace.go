package rehearsed

import (
	"github.com/cwviz/cwviz/vizserver/internal/model/trace"
	"github.com/cwviz/cwviz/wfparse"
	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
	"github.com/cwviz/cwviz/wfparse/rehearse"
)

// Trace returns what a retrace of the route would prove, so that its steps are placed just as those of a real run are.
func Trace(route *rehearse.Run, locator *wfparse.Locator) *trace.Trace {
	in := &trace.Input{Locator: locator, Ended: true}
	for i := range route.Calls {
		call := &route.Calls[i]
		step := retrace.Step{
			Key: keyOf(i), Proof: retrace.ByKey, Label: call.Label, Phase: call.Phase,
			Site: siteOf(call.Site), WaitedFor: call.WaitedFor, State: engine.Answered,
		}
		for _, trip := range call.Trips {
			step.Trips = append(step.Trips, trip.Engine())
		}
		in.Steps = append(in.Steps, step)
	}
	made := trace.New(in)
	// The rehearsal has found the terminal, and with the prompts at hand it can tell apart more nodes than a retrace.
	for i := range route.Calls {
		if node := route.Calls[i].Node; node != "" {
			made.Calls[i].Nodes = []string{node}
		}
	}
	if end := &route.Ending; end.Kind != rehearse.Unfinished {
		made.Ending, made.Complete = &trace.Ending{Terminal: end.Node, Threw: end.Kind == rehearse.Threw, WaitedFor: lastCalls(route)}, true
	}
	return made
}

// lastCalls returns the answered calls that no other waited for.
func lastCalls(route *rehearse.Run) (last []int) {
	followed := make([]bool, len(route.Calls))
	for i := range route.Calls {
		for _, waited := range route.Calls[i].WaitedFor {
			followed[waited] = true
		}
	}
	for i := range route.Calls {
		if !followed[i] && route.Calls[i].Answer != nil {
			last = append(last, i)
		}
	}
	return last
}

func siteOf(places []rehearse.Place) engine.Site {
	site := make(engine.Site, len(places))
	for i, place := range places {
		site[i] = engine.Place(place)
	}
	return site
}
