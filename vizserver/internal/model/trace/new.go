package trace

import (
	"encoding/binary"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/model/verdict"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
	"github.com/cwviz/cwviz/wfparse"
	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

const (
	// longestLabel bounds labels and phases, as the journal's are bounded.
	longestLabel  = 1000
	longestReason = 300
)

// Input is a retrace with what is needed to judge it.
type Input struct {
	retrace.Trace
	// Locator is nil unless the run is shown on its script's own graph, or on a file with the same agent nodes.
	Locator *wfparse.Locator
	Rules   *verdict.Rules
	// Failing holds the JSON of each result whose verdict fails, by its key.
	Failing map[string]string
	// Ended tells that the retrace was given the record of a script that ran to its end.
	Ended bool
	// ArgsUnknown tells that the script uses its arguments, and was run without them because they were not found.
	ArgsUnknown bool
	// Last is the trace that was made of fewer rows of the same retrace, or nil. It only saves work.
	Last *Trace
}

// New judges a retrace. It keeps nothing that no row of the journal bears out.
func New(in *Input) *Trace {
	b := builder{Input: in, sites: map[string]int{}, recursions: map[engine.Place]int{}}
	t := &Trace{generation: in.Generation, byKey: make(map[string]int, len(in.Steps)), Calls: make([]Call, 0, len(in.Steps)+len(in.Earlier))}
	for i := range in.Steps {
		t.add(b.call(&in.Steps[i]))
	}
	for i := range in.Earlier {
		call := b.call(&in.Earlier[i])
		// The numbers of another launch's loops mean nothing in this one.
		call.Trips, call.WaitedFor = nil, nil
		t.add(call)
	}
	if len(t.byKey) == 0 && (in.Parted != nil || in.ArgsUnknown) {
		return Unavailable(b.whyParted())
	}
	t.followRedos()
	switch {
	case in.Parted != nil:
		note := "The retrace parts from the journal after " + textutil.Count(len(t.byKey), "step") + ": " + b.whyParted() + ". "
		t.Retrace = api.Retrace{State: api.RetracePartial, Note: note + fallback("Later")}
	case len(in.Assumed) > 0:
		note := "The script of a child workflow was not found, so the child was not retraced. "
		t.Retrace = api.Retrace{State: api.RetracePartial, Note: note + fallback("Its")}
	default:
		t.State = api.RetraceFull
		b.addWhatNoRowShows(t)
	}
	return t
}

func (t *Trace) add(call Call) {
	if call.Key != "" {
		t.byKey[call.Key] = len(t.Calls)
	}
	t.Calls = append(t.Calls, call)
}

type builder struct {
	*Input
	// sites numbers the sites, and nodesAt has the nodes of each.
	sites   map[string]int
	nodesAt [][]string
	// recursions gives each recursive call a group. They are negative, as those of the engine are not.
	recursions map[engine.Place]int
	siteKey    []byte
}

func (b *builder) whyParted() string {
	switch {
	case b.Parted == nil:
		return "its arguments were not found"
	case b.ArgsUnknown:
		return "its arguments were not found, so it was tried with none; " + textutil.OneLine(b.Parted.Reason, longestReason)
	default:
		return textutil.OneLine(b.Parted.Reason, longestReason)
	}
}

// addWhatNoRowShows adds the queue, the log and the ending, which hold only if the whole retrace agrees with the journal.
func (b *builder) addWhatNoRowShows(t *Trace) {
	for i := range b.Steps {
		t.Calls[i].Queued = t.Calls[i].Open && b.Steps[i].Key == ""
	}
	t.Logs = make([]string, len(b.Logs))
	for i, line := range b.Logs {
		t.Logs[i] = line.Text
	}
	for _, job := range b.FailedJobs {
		// Only a record tells whether a dead agent's call gave null, on which the job then tripped, or threw itself.
		inDoubt := !b.Ended && job.Cause >= 0 && b.Steps[job.Cause].State == engine.Died
		if job.Call < 0 && !inDoubt {
			t.Thrown = append(t.Thrown, textutil.OneLine(job.Message, run.MaxCause))
		}
	}
	if end := b.Ending; end != nil && (end.Kind == engine.Returned || end.Kind == engine.Threw) {
		t.Ending, t.Complete = &Ending{Threw: end.Kind == engine.Threw, WaitedFor: end.WaitedFor}, b.Ended
		// An error of the language has a terminal only if a throw statement passed it on.
		if end.Kind == engine.Returned || end.Throw.Deliberate || !slices.Equal(end.Site, end.Throw.Site) {
			t.Ending.Terminal, _ = b.Locator.Terminal(placesOf(end.Site), end.Result)
		}
	}
}

func (b *builder) call(step *retrace.Step) Call {
	call := Call{
		Label: textutil.FirstBytes(step.Label, longestLabel), Phase: textutil.FirstBytes(step.Phase, longestLabel),
		Site: b.numberOf(step.Site), WaitedFor: step.WaitedFor, Open: step.State == engine.Pending, RedoneBy: None,
	}
	if call.WaitedFor == nil {
		call.WaitedFor = []int{}
	}
	for _, place := range step.Site {
		if place.Script != "" {
			break
		}
		call.Line = place.Line
	}
	call.Nodes = b.nodesOf(step, call.Site)
	call.Trips = b.tripsOf(step, call.Nodes)
	if step.Proof == retrace.Unproved {
		return call
	}
	result, failing := b.Failing[step.Key]
	call.Key, call.Failed = step.Key, failing || step.State == engine.Died || step.State == engine.Thrown
	call.VerdictRead = failing && b.verdictWasRead(step, result)
	call.reads = len(step.Reads)
	if step.RedoneBy != 0 {
		call.RedoneBy = step.RedoneBy
	}
	return call
}

// verdictWasRead takes the answer from the last trace where it can, as a live run would parse every failing result at each row.
func (b *builder) verdictWasRead(step *retrace.Step, result string) bool {
	if last := b.Last; last != nil && last.generation == b.Generation {
		if i, ok := last.byKey[step.Key]; ok && last.Calls[i].Failed && last.Calls[i].reads == len(step.Reads) {
			return last.Calls[i].VerdictRead
		}
	}
	return readsFailure(step.Reads, result, b.Rules)
}

func (b *builder) numberOf(site engine.Site) int {
	key := b.siteKey[:0]
	for _, place := range site {
		key = binary.AppendUvarint(binary.AppendUvarint(append(key, place.Script...), uint64(place.Line)), uint64(place.Column))
	}
	b.siteKey = key
	number, ok := b.sites[string(key)]
	if !ok {
		number = len(b.sites)
		b.sites[string(key)] = number
		b.nodesAt = append(b.nodesAt, b.Locator.Nodes(wfparse.Call{Site: placesOf(site)}))
	}
	return number
}

// nodesOf asks for each call anew only where its site leaves the node open, as a stage made by a factory does.
func (b *builder) nodesOf(step *retrace.Step, site int) []string {
	if len(b.nodesAt[site]) == 1 {
		return b.nodesAt[site]
	}
	return b.Locator.Nodes(wfparse.Call{Site: placesOf(step.Site), Label: step.Label, Phase: step.Phase})
}

func (b *builder) tripsOf(step *retrace.Step, nodes []string) []Trip {
	loopAt := func(place engine.Place) (id string) {
		if len(nodes) > 0 {
			id, _ = b.Locator.Loop(nodes[0], wfparse.Place(place))
		}
		return id
	}
	var trips []Trip
	for _, place := range step.Site {
		loop := loopAt(place)
		if loop == "" || slices.ContainsFunc(step.Trips, func(t engine.Trip) bool { return t.Place == place }) {
			continue
		}
		if i := slices.IndexFunc(trips, func(t Trip) bool { return t.Place == place }); i >= 0 {
			trips[i].Index++
			continue
		}
		if b.recursions[place] == 0 {
			b.recursions[place] = -1 - len(b.recursions)
		}
		trips = append(trips, Trip{engine.Trip{Kind: Recursion, Place: place, Group: b.recursions[place], Index: 1}, loop})
	}
	for _, trip := range step.Trips {
		trips = append(trips, Trip{trip, loopAt(trip.Place)})
	}
	return trips
}

func placesOf(site engine.Site) []wfparse.Place {
	places := make([]wfparse.Place, len(site))
	for i, place := range site {
		places[i] = wfparse.Place(place)
	}
	return places
}
